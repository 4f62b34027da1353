"""Inequalities on symbols, and the values that meet them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct

from problog_lite.exact.formula import Formula, symbols_of
from problog_lite.exact.numbers import ZERO, Number, exact_text
from problog_lite.exact.roots import Real, between, nearby, real_roots, real_text, sign_at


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
        found = [_sign(part, point) for part in self.parts]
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
        elif not (stretches := _stretches(group, "".join(symbols))):
            return None
        elif any(stretches):
            conditions.append(" or ".join(stretches))
    return tuple(dict.fromkeys(conditions))


def _stretches(requirements: Sequence[Requirement], name: str) -> list[str]:
    """Where requirements on one symbol all hold, such as `0 < p <= 1`; everywhere is ``."""
    formulas = [part for each in requirements for part in each.parts if isinstance(part, Formula)]
    edges = real_roots(part for each in formulas for part in (each.numerator, each.denominator))
    # No sign changes between two edges, so one point stands for all that lie there.
    points: list[Real] = [-2 * abs(nearby(edges[0])) - 1] if edges else [ZERO]
    for low, high in pairwise([*edges, 2 * abs(nearby(edges[-1])) + 1] if edges else []):
        points += [low, between(low, high)]
    verdicts = [all(each.holds_at(point) for each in requirements) for point in points]
    texts = []
    for holds, group in groupby(range(len(points)), verdicts.__getitem__):
        run = list(group)
        if holds:
            texts.append(_stretch_text(run[0], run[-1], edges, name))
    return texts


def _stretch_text(first: int, last: int, edges: Sequence[Real], name: str) -> str:
    """Odd positions are the edges, and even ones the gaps around them."""
    if first == last and first % 2:
        return f"{name} = {real_text(edges[first // 2], name)}"
    left = right = ""
    if first:
        left = f"{real_text(edges[(first - 1) // 2], name)} {'<=' if first % 2 else '<'} "
    if last < 2 * len(edges):
        right = f" {'<=' if last % 2 else '<'} {real_text(edges[last // 2], name)}"
    return f"{left}{name}{right}" if left or right else ""


def _sign(number: Number, point: Real) -> int | None:
    return (number > 0) - (number < 0) if isinstance(number, Fraction) else sign_at(number, point)
