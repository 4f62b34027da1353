"""Inequalities on symbols, and the intervals where they hold, read from a sign chart.

>>> from problog_lite.exact.formula import symbol
>>> p = symbol("p")
>>> conditions_of([Requirement(1 - 2 * p**2, ">="), Requirement(1 / p, ">=")])
('0 < p <= sqrt(2)/2',)
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Literal

from msgspec import Struct

from problog_lite.exact.formula import symbols_of
from problog_lite.exact.numbers import ZERO, Number, exact_text
from problog_lite.exact.roots import Real, SignChart, real_text, sign_at


class Requirement(Struct, frozen=True):
    """That `number + surd * sqrt(square)` is defined, and is `>= 0` or `!= 0`."""

    number: Number
    relation: Literal[">=", "!="]
    failure: str = ""  # What goes wrong otherwise.
    surd: Number = ZERO  # Only where there is at most one symbol.
    square: Number = ZERO

    def __str__(self) -> str:
        return f"{exact_text(self.number)} {self.relation} 0"

    @property
    def parts(self) -> tuple[Number, ...]:
        """The numbers whose signs settle the sign of the whole."""
        if not self.surd:
            return (self.number,)
        return self.number, self.surd, self.square, self.number**2 - self.surd**2 * self.square

    def holds_at(self, point: Real) -> bool:
        """For a requirement with at most one symbol."""
        return self.holds(partial(sign_at, point=point))

    def holds(self, sign_of: Callable[[Number], int | None]) -> bool:
        """Given the sign of each part, which is None at a pole."""
        found = list(map(sign_of, self.parts))
        if len(signs := [sign for sign in found if sign is not None]) < len(found):
            return False
        sign = signs[0]
        if self.surd:
            _, surd, square, excess = signs
            if square < 0:
                return False
            sign = sign * excess if sign * surd * square < 0 else sign or surd * square
        return sign >= 0 if self.relation == ">=" else sign != 0


def conditions_of(requirements: Sequence[Requirement]) -> tuple[str, ...] | None:
    """The requirements in short, or None if they are seen to be impossible."""
    groups: dict[tuple[str, ...], list[Requirement]] = {}
    for requirement in requirements:
        groups.setdefault(symbols_of(requirement.parts), []).append(requirement)
    conditions: list[str] = []
    for symbols, group in sorted(groups.items(), key=lambda pair: (len(pair[0]), pair[0])):
        if len(symbols) > 1:
            conditions += map(str, group)
        elif not (intervals := _intervals(group, "".join(symbols))):
            return None
        elif any(intervals):
            conditions.append(" or ".join(intervals))
    return tuple(dict.fromkeys(conditions))


def _intervals(requirements: Sequence[Requirement], name: str) -> list[str]:
    """Where requirements on one symbol all hold, such as `0 < p <= 1`; everywhere is ``."""
    chart = SignChart(part for each in requirements for part in each.parts)

    def all_hold(cell: int) -> bool:
        return all(each.holds(partial(chart.sign, cell=cell)) for each in requirements)

    runs = [list(cells) for holds, cells in groupby(chart.cells, all_hold) if holds]
    return [_interval_text(run[0], run[-1], chart.roots, name) for run in runs]


def _interval_text(first: int, last: int, roots: Sequence[Real], name: str) -> str:
    """From one cell of a sign chart to another."""
    if first == last and first % 2:
        return f"{name} = {real_text(roots[first // 2], name)}"
    left = right = ""
    if first:
        left = f"{real_text(roots[(first - 1) // 2], name)} {'<=' if first % 2 else '<'} "
    if last < 2 * len(roots):
        right = f" {'<=' if last % 2 else '<'} {real_text(roots[last // 2], name)}"
    return f"{left}{name}{right}" if left or right else ""
