"""The number that a printed double stands for: 1/10 for 0.09999999999999998."""

from collections.abc import Sequence
from fractions import Fraction

# A double's error after a step such as 1 - p, with that of printing it to 15 digits.
NOISE = Fraction(1, 10**15)
_RELATIVE_NOISE = Fraction(1, 10**8)  # Less is forgiven in a tiny number, so it never becomes 0.
SHORT_PLACES = 11
_SHORT_SCALE = 10**SHORT_PLACES
_SMALL_DENOMINATOR = 100_000
_LONGEST_SCALE = 10**25  # No tool prints a double to more places, but for a tiny one.


def intended(chances: Sequence[Fraction]) -> tuple[Fraction, ...]:
    """The chances of exclusive outcomes, without the noise of floating point.

    Chances that sum to exactly 1 as written are never changed into some that do not.
    """
    if not any(map(_is_long_decimal, chances)):
        return tuple(chances)
    meant = tuple(map(_intended, chances))
    return tuple(chances) if sum(chances) == 1 != sum(meant) else meant


def _is_long_decimal(number: Fraction) -> bool:
    """Whether a program may have printed it, since it has more places than a person types."""
    bottom = number.denominator
    return _SHORT_SCALE % bottom != 0 and _LONGEST_SCALE % bottom == 0


def _intended(number: Fraction) -> Fraction:
    if _is_long_decimal(number):
        tolerance = min(NOISE, number * _RELATIVE_NOISE)
        for simple in (number.limit_denominator(_SMALL_DENOMINATOR), round(number, SHORT_PLACES)):
            if abs(simple - number) <= tolerance:
                return simple
    return number
