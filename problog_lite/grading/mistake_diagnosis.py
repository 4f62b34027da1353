"""Name the slip that gives a wrong answer's digits, unless chance alone would too often do so."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.grading.verdicts import Written

Numbers: TypeAlias = tuple[Number, ...]
SlipKind: TypeAlias = Literal[
    "complement",
    "not normalised",
    "conditional swapped",
    "decimal point",
    "observation ignored",
    "treated as independent",
    "term dropped",
    "rounded early",
]

# Of all the decimals of one length and size, such as the 90 from 0.10 to 0.99, at most this share
# get a diagnosis. The likelier slips come first, and take the places.
_SHARE = Fraction(45, 1000)
# These can be made in so many ways that one digit is no evidence, and a simpler slip comes first.
_MANY_WAYS: tuple[SlipKind, ...] = ("term dropped", "rounded early")
_LONGEST = 30
_NAMED = 3


class Slip(Struct, frozen=True):
    kind: SlipKind
    text: str
    numbers: Numbers  # What the slip gives, in place of the right ones.


class SlipFinder:
    def __init__(self, right: Numbers, possible_slips: Callable[[], Iterable[Slip]]) -> None:
        self.right, self._possible_slips = right, possible_slips
        self._tables: dict[tuple[int, int], dict[int, list[Slip]]] = {}

    def matching(self, given: Sequence[Written]) -> tuple[Slip, ...]:
        """The likeliest slip of each kind that gives all of these numbers."""
        if all(each.number in (0, 1) for each in given):
            return ()  # Too many slips give these.
        position = next(i for i, each in enumerate(given) if not _passes(each, self.right[i]))
        kinds: dict[SlipKind, Slip] = {}
        first = given[position]
        if first.has_two_digits and first.digits < 100 and first.is_within(3, self.right[position]):
            return ()  # One off in the second digit: nearly any small slip gives that.
        is_short = all(0 < each.digits < 10 for each in given)
        for slip in self._candidates(first, position):
            is_ruled_out = slip.kind in kinds or (is_short and slip.kind in _MANY_WAYS)
            if not is_ruled_out and all(map(_passes, given, slip.numbers)):
                kinds[slip.kind] = slip
        simple = [slip for kind, slip in kinds.items() if kind not in _MANY_WAYS]
        return tuple(simple or kinds.values())[:_NAMED]

    @cached_property
    def slips(self) -> list[Slip]:
        return [slip for slip in self._possible_slips() if slip.numbers != self.right]

    def _candidates(self, given: Written, position: int) -> Sequence[Slip]:
        if not given.digits or given.digits >= 10**_LONGEST:
            return [slip for slip in self.slips if slip.numbers[position] == given.number]
        # One digit competes as two, and `_passes` then asks it to be exact.
        pad = 0 if given.has_two_digits else 1
        key = (position, given.exponent - pad)
        if key not in self._tables:
            self._tables[key] = self._table(*key)
        return self._tables[key].get(given.digits * 10**pad, ())

    def _table(self, position: int, exponent: int) -> dict[int, list[Slip]]:
        """The slips by the digits that they round to, when the last digit has this exponent."""
        unit = Fraction(10) ** exponent
        taken: Counter[int] = Counter()
        table: dict[int, list[Slip]] = {}
        right = set(_roundings(self.right[position], unit))
        for slip in self.slips:
            for digits in _roundings(slip.numbers[position], unit):
                length = len(str(digits))
                if digits in table:
                    table[digits].append(slip)
                elif digits not in right and taken[length] + 1 <= _SHARE * 9 * 10 ** (length - 1):
                    taken[length] += 1
                    table[digits] = [slip]
        return table


def _roundings(number: Number, unit: Fraction) -> Iterator[int]:
    """The nearest multiple of the unit, or both on a tie."""
    if isinstance(number, Fraction):
        low, rest = divmod(number.numerator * unit.denominator, number.denominator * unit.numerator)
        excess = 2 * rest - number.denominator * unit.numerator
        if 0 <= low < 10**_LONGEST:
            if excess <= 0:
                yield low
            if excess >= 0:
                yield low + 1


def _passes(given: Written, number: Number) -> bool:
    return given.number == number or (given.has_two_digits and given.is_within(1, number))
