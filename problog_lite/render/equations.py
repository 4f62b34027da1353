"""The expressions of a worked solution, as mathematics."""

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Literal, TypeVar

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.language.spelling import name_text, value_text
from problog_lite.network.variable import TRUE, TRUE_FALSE
from problog_lite.render.document import Math, Name, Ratio, SumOver, Value, math
from problog_lite.steps.algebra import (
    Alpha,
    Chance,
    Entry,
    Expression,
    Independent,
    Operation,
    Summed,
)

_SHOWN_OPERANDS = 16
_Item = TypeVar("_Item")


class Writer(Struct, frozen=True):
    domains: Mapping[str, tuple[str, ...]]
    made_up: Set[str]  # Clusters, sensors and sentences, whose names need no quotes.
    style: Literal["decimal", "fraction"]

    def expression(self, expression: Expression) -> Math:
        match expression:
            case Chance():
                given = [" | ", *self.facts(expression.given)] if expression.given else []
                return math("P(", *self.facts(expression.facts), *given, ")")
            case Entry():
                inside = ["(", *self.facts(expression.facts), ")"] if expression.facts else []
                return math(Name(f"f{expression.number}"), *inside)
            case Alpha():
                return math("α")
            case Summed():
                names = _cut([self._name(name) for name in expression.variables], "...")
                return math(SumOver(tuple(names)), self.expression(expression.body))
            case Operation():
                return self._operation(expression)
        return math(self.number(expression))

    def number(self, number: Number) -> Value:
        return Value(number, self.style)

    def facts(self, facts: Sequence[tuple[str, int | None]]) -> list[str | Math]:
        return _between(", ", _cut([self._fact(*fact) for fact in facts], math("...")))

    def independence(self, claim: Independent) -> Math:
        first, second, given = (
            [(name, None) for name in each] for each in (claim.first, claim.second, claim.given)
        )
        sides = [
            math("{", *self.facts(s), "}") if len(s) > 1 else math(*self.facts(s))
            for s in (first, second)
        ]
        return math(
            "I(", sides[0], ", ", sides[1], *([" | ", *self.facts(given)] if given else []), ")"
        )

    def _operation(self, operation: Operation) -> Math:
        operands = operation.operands
        if operation.sign == "/":
            return math(Ratio(*map(self.expression, operands)))
        parts = _cut([self._operand(each, operation.sign) for each in operands], math("..."))
        is_formula = any(isinstance(operand, Chance | Entry | Alpha) for operand in operands)
        return math(
            *_between(" " if is_formula and operation.sign == "×" else f" {operation.sign} ", parts)
        )

    def _operand(self, operand: Expression, sign: str) -> Math:
        written = self.expression(operand)
        is_symbolic = not isinstance(operand, Fraction | Struct)
        needs_brackets = is_symbolic and (" " in str(operand) or "-" in str(operand))
        return math("(", written, ")") if needs_brackets and sign == "×" else written

    def _fact(self, variable: str, value: int | None) -> Math:
        name, values = Name(self._name(variable)), self.domains[variable]
        if value is None or (values == TRUE_FALSE and value == TRUE):
            return math(name)
        if values == TRUE_FALSE:
            return math("~", name)
        if variable in self.made_up and "+" in variable:
            return math(Name(values[value]))  # A cluster's value names its members already.
        return math(name, " = ", Name(value_text(values[value])))

    def _name(self, variable: str) -> str:
        return variable if variable in self.made_up else name_text(variable)


def _cut(items: list[_Item], gap: _Item) -> list[_Item]:
    half = _SHOWN_OPERANDS // 2
    return items if len(items) <= _SHOWN_OPERANDS else [*items[:half], gap, *items[-half:]]


def _between(separator: str, parts: Iterable[Math]) -> list[str | Math]:
    joined: list[str | Math] = []
    for part in parts:
        joined += [separator, part]
    return joined[1:]
