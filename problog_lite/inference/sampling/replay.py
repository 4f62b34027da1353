"""Sampling by hand: given random numbers, exact arithmetic, and a record of every draw."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias, cast

from msgspec import Struct

from problog_lite.exact.numbers import ONE, ZERO
from problog_lite.inference.sampling.tallies import Allowed, Method
from problog_lite.network.network import Network
from problog_lite.network.variable import Rules, Variable

Fractions: TypeAlias = tuple[Fraction, ...]
Instantiation: TypeAlias = Mapping[str, int]


class VariableDraw(Struct, frozen=True):
    """A variable gets its value, given the values of some others."""

    name: str
    given: Instantiation
    row: Fractions  # The distribution that it is drawn from.
    value: int
    number: Fraction | None = None  # None if it is evidence, or cannot take any other value.
    weight: Fraction | None = None  # In likelihood weighting, the probability of its evidence.
    terms: tuple[
        Fractions, ...
    ] = ()  # In a Gibbs step, the entries that each value's weight multiplies.


class Particle(Struct, frozen=True):
    draws: tuple[VariableDraw, ...]
    values: Instantiation
    weight: Fraction
    rejected_at: str | None = None


class OutOfNumbersError(Exception):
    """Carries the name of the variable that no number was left for."""


class Replay:
    """The network has no symbols and no cycles. The `certain` variables take no number.

    A number on the boundary of two values picks the first or, if `is_strict`, the second.
    """

    def __init__(
        self,
        network: Network,
        allowed: Allowed,
        certain: frozenset[str],
        numbers: Fractions,
        is_strict: bool = False,
    ) -> None:
        self.is_strict = is_strict
        self.network, self.allowed, self.certain = network, allowed, certain
        self.order = network.in_order()
        self._numbers = iter(numbers)

    def forward(self, method: Method) -> Particle:
        values: dict[str, int] = {}
        draws, rejected_at = [], None
        for variable in self.order:
            draws.append(draw := self._drawn(variable, values, method in ("weighting", "gibbs")))
            values[variable.name] = draw.value
            if draw.value not in self.allowed.get(variable.name, [draw.value]):
                rejected_at = rejected_at or variable.name
                if method == "rejection":
                    break
        weight = prod((draw.weight for draw in draws if draw.weight is not None), start=ONE)
        return Particle(tuple(draws), values, ZERO if rejected_at else weight, rejected_at)

    def steps(self, start: Instantiation) -> Iterator[Particle]:
        """Gibbs steps from a possible state, each changing one variable, round and round."""
        values = dict(start)
        moving = [variable for variable in self.order if not self._is_settled(variable.name)]
        while moving:
            for variable in moving:
                draw = self._resampled(variable, values)
                values[variable.name] = draw.value
                yield Particle((draw,), dict(values), ONE)

    def _drawn(self, variable: Variable, values: Instantiation, weighted: bool) -> VariableDraw:
        name, row, weight = variable.name, self._row(variable, values), None
        given = {parent: values[parent] for parent in variable.parents}
        if weighted and name in self.allowed:
            row = tuple(p if value in self.allowed[name] else ZERO for value, p in enumerate(row))
            weight = sum(row, ZERO)
            if self._is_settled(name) or not weight:
                value = self._chosen(row, ZERO) if weight else min(self.allowed[name], default=0)
                return VariableDraw(name, given, row, value, None, weight)
            row = tuple(p / weight for p in row)
        number = None if name in self.certain else self._next(name)
        return VariableDraw(name, given, row, self._chosen(row, number or ZERO), number, weight)

    def _resampled(self, variable: Variable, values: Instantiation) -> VariableDraw:
        name = variable.name
        family = [variable, *(self.network[child] for child in self.network.graph.children[name])]
        terms = []
        for value in range(len(variable.values)):
            world = {**values, name: value}
            entries = tuple(self._row(each, world)[world[each.name]] for each in family)
            terms.append(entries if value in self.allowed.get(name, [value]) else (ZERO,))
        weights = [prod(entries, start=ONE) for entries in terms]
        total, number = sum(weights, ZERO), self._next(name)
        row = tuple(weight / total for weight in weights)
        blanket = {other for each in family for other in (each.name, *each.parents)} - {name}
        given = {other: value for other, value in values.items() if other in blanket}
        return VariableDraw(name, given, row, self._chosen(row, number), number, terms=tuple(terms))

    def _row(self, variable: Variable, values: Instantiation) -> Fractions:
        if isinstance(variable.cpd, Rules):
            chance = variable.cpd.chance(values)
            return cast(Fractions, (chance, 1 - chance))
        return cast(Fractions, variable.rows[self.network.row_index(variable.parents, values)])

    def _is_settled(self, name: str) -> bool:
        return name in self.certain or len(self.allowed.get(name, ())) == 1

    def _next(self, name: str) -> Fraction:
        if (number := next(self._numbers, None)) is None:
            raise OutOfNumbersError(name)
        return number

    def _chosen(self, row: Sequence[Fraction], number: Fraction) -> int:
        """The first possible value whose cumulative probability reaches, or passes, the number."""
        total = ZERO
        for value, chance in enumerate(row):
            total += chance
            takes_boundary = not self.is_strict or total == 1
            if chance and (number < total or (number == total and takes_boundary)):
                return value
        raise ValueError("The row does not sum to 1.")
