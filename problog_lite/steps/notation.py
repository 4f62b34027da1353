"""The expressions of a worked solution, as mathematics."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.language.spelling import name_text, value_text
from problog_lite.language.value_lookup import Values
from problog_lite.network.network import unused_name
from problog_lite.network.variable import TRUE, TRUE_FALSE
from problog_lite.render.document import Identifier, Math, Ratio, SumOver, Value, joined, math
from problog_lite.steps.equations import (
    Alpha,
    Combination,
    FactorTerm,
    Independent,
    ProbabilityTerm,
    StepExpression,
    Summed,
)

_SHOWN_OPERANDS = 16
_Item = TypeVar("_Item")


class StepNotation(Struct, frozen=True, dict=True):
    domains: Mapping[str, Values]  # The values of each variable that the steps name.
    made_up: frozenset[str]  # The names among those that the model does not have.
    certain: frozenset[str]  # These stay behind the bar,
    done: frozenset[str]  # and these of them inside `do(...)`.
    symbols: frozenset[str]
    decimals: bool  # Whether the model's numbers were written as decimals.

    def expression(self, expression: StepExpression) -> Math:
        match expression:
            case ProbabilityTerm():
                return self._probability(expression)
            case FactorTerm():
                # The plus of `+A` tells one cell of a factor from the whole of it.
                cell = [self._fact(*fact, true_sign="+") for fact in expression.facts]
                name = Identifier(f"{self._factor_letter}{expression.number}")
                return math(name, "(", _listed(cell), ")") if cell else math(name)
            case Alpha():
                return math(self._constant)
            case Summed():
                names = _cut([self._name(name) for name in expression.variables], "...")
                return math(SumOver(tuple(names)), self.expression(expression.body))
            case Combination():
                return self._operation(expression)
        return math(self.number(expression))

    def number(self, number: Number) -> Value:
        return Value(number, "decimal" if self.decimals else "fraction")

    def facts(self, facts: Sequence[tuple[str, int | None]]) -> Math:
        return _listed([self._fact(*fact) for fact in facts])

    def independence(self, claim: Independent) -> Math:
        def names(group: Sequence[str]) -> Math:
            return self.facts([(name, None) for name in group])

        first, second = (
            math("{", names(side), "}") if len(side) > 1 else names(side)
            for side in (claim.first, claim.second)
        )
        given = (" | ", names(claim.given)) if claim.given else ()
        return math("I(", first, ", ", second, *given, ")")

    # The normalising constant and the factors must not look like the model's own names.

    @cached_property
    def _constant(self) -> str:
        taken = {*self.domains, *self.symbols}
        return unused_name("α" if taken.isdisjoint(["α", "alpha"]) else "k", taken.__contains__)

    @cached_property
    def _factor_letter(self) -> str:
        taken = (*self.domains, *self.symbols)
        return "g" if any(re.fullmatch(r"f[0-9]+", name) for name in taken) else "f"

    def _probability(self, term: ProbabilityTerm) -> Math:
        certain, done = ((), ()) if term.is_tabled else (self.certain, self.done)
        facts = [fact for fact in term.facts if fact.variable not in certain]
        if not facts:
            return math("1")
        behind = [fact for fact in term.facts if fact.variable in certain] + [*term.given]
        given = [
            math("do(", self._fact(*fact), ")") if fact.variable in done else self._fact(*fact)
            for fact in behind
        ]
        bar = (" | ", _listed(given)) if given else ()
        return math("P(", self.facts(facts), *bar, ")")

    def _operation(self, operation: Combination) -> Math:
        operands, sign = operation.operands, operation.sign
        if sign == "/":
            return math(Ratio(*map(self.expression, operands)))
        parts = _cut([self._operand(each, sign) for each in operands], math("..."))
        is_formula = any(
            isinstance(operand, ProbabilityTerm | FactorTerm | Alpha) for operand in operands
        )
        return joined(" " if is_formula and sign == "×" else f" {sign} ", parts)

    def _operand(self, operand: StepExpression, sign: str) -> Math:
        written = self.expression(operand)
        is_symbolic = not isinstance(operand, Fraction | Struct)
        is_sum = is_symbolic and (" " in str(operand) or "-" in str(operand))
        is_sum |= isinstance(operand, Combination) and operand.sign in "+-"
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


def _listed(parts: list[Math]) -> Math:
    return joined(", ", _cut(parts, math("...")))


def _cut(items: list[_Item], gap: _Item) -> list[_Item]:
    half = _SHOWN_OPERANDS // 2
    return items if len(items) <= _SHOWN_OPERANDS else [*items[:half], gap, *items[-half:]]
