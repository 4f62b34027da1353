"""The expressions of a worked solution, as mathematics."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.language.spelling import name_text, value_text
from problog_lite.network.network import unused_name
from problog_lite.network.variable import TRUE, TRUE_FALSE
from problog_lite.questions.working import Notation
from problog_lite.render.document import Identifier, Math, Ratio, SumOver, Value, math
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


class Writer:
    def __init__(self, notation: Notation) -> None:
        self.notation, self.domains, self.made_up = notation, notation.domains, notation.made_up
        # The normalising constant and the factors must not look like the model's own names.
        taken = {*notation.domains, *notation.symbols}
        self._constant = unused_name(
            "α" if taken.isdisjoint(["α", "alpha"]) else "k", taken.__contains__
        )
        self._factor = "g" if any(re.fullmatch(r"f[0-9]+", name) for name in taken) else "f"

    def expression(self, expression: Expression) -> Math:
        match expression:
            case Chance():
                return self._chance(expression)
            case Entry():
                # The plus of `+A` tells one cell of a factor from the whole of it.
                cell = [self._fact(*fact, true_sign="+") for fact in expression.facts]
                inside = ["(", *_listed(cell), ")"] if cell else []
                return math(Identifier(f"{self._factor}{expression.number}"), *inside)
            case Alpha():
                return math(self._constant)
            case Summed():
                names = _cut([self._name(name) for name in expression.variables], "...")
                return math(SumOver(tuple(names)), self.expression(expression.body))
            case Operation():
                return self._operation(expression)
        return math(self.number(expression))

    def number(self, number: Number) -> Value:
        return Value(number, "decimal" if self.notation.decimals else "fraction")

    def facts(self, facts: Sequence[tuple[str, int | None]]) -> list[str | Math]:
        return _listed([self._fact(*fact) for fact in facts])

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

    def _chance(self, chance: Chance) -> Math:
        certain, done = (
            (frozenset(), frozenset())
            if chance.is_tabled
            else (self.notation.certain, self.notation.done)
        )
        facts = [fact for fact in chance.facts if fact.variable not in certain]
        behind = [fact for fact in chance.facts if fact.variable in certain] + [*chance.given]
        given = [
            math("do(", self._fact(*fact), ")") if fact.variable in done else self._fact(*fact)
            for fact in behind
        ]
        if not facts:
            return math("1")
        return math("P(", *self.facts(facts), *([" | ", *_listed(given)] if given else []), ")")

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
        is_sum = is_symbolic and (" " in str(operand) or "-" in str(operand))
        is_sum |= isinstance(operand, Operation) and operand.sign in "+-"
        return math("(", written, ")") if is_sum and sign != "+" else written

    def _fact(self, variable: str, value: int | None, true_sign: str = "") -> Math:
        name, values = Identifier(self._name(variable)), self.domains[variable]
        if value is None:
            return math(name)
        if values == TRUE_FALSE:
            return math(true_sign if value == TRUE else "~", name)
        if variable in self.made_up and "+" in variable:
            return math(Identifier(values[value]))  # A cluster's value names its members already.
        return math(name, " = ", Identifier(value_text(values[value])))

    def _name(self, variable: str) -> str:
        return variable if variable in self.made_up else name_text(variable)


def _listed(parts: list[Math]) -> list[str | Math]:
    return _between(", ", _cut(parts, math("...")))


def _cut(items: list[_Item], gap: _Item) -> list[_Item]:
    half = _SHOWN_OPERANDS // 2
    return items if len(items) <= _SHOWN_OPERANDS else [*items[:half], gap, *items[-half:]]


def _between(separator: str, parts: Iterable[Math]) -> list[str | Math]:
    joined: list[str | Math] = []
    for part in parts:
        joined += [separator, part]
    return joined[1:]
