"""Compare one number with the right one: is it exact, rounded, close or wrong?"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import Number, decimal_parts, integer_text
from problog_lite.language.syntax import Expression, Numeral, Operation

Verdict: TypeAlias = Literal["exact", "rounded", "close", "wrong"]
VERDICTS: tuple[Verdict, ...] = ("exact", "rounded", "close", "wrong")
PASSING = VERDICTS[:2]

_FLOAT_DIGITS = 12  # Floating point keeps so many through a long calculation.


class Written(Struct, frozen=True):
    """A number as someone gave it. A lone decimal is `digits` times ten to the `exponent`."""

    number: Number
    digits: int = 0  # Also 0 for arithmetic, which has no last digit to round to.
    exponent: int = 0
    is_whole: bool = False  # With no point, as in 30%, a last zero may only hold a place.

    @property
    def has_two_digits(self) -> bool:
        return abs(self.digits) >= 10

    def is_within(self, half_units: int, true: Number) -> bool:
        """Whether `true` lies within so many halves of a unit in the last digit."""
        if not self.digits or not isinstance(true, Fraction):
            return False
        top, bottom = true.as_integer_ratio()
        if self.exponent < 0:
            top *= 10**-self.exponent
        else:
            bottom *= 10**self.exponent
        return 2 * abs(top - self.digits * bottom) <= half_units * bottom

    def is_float_of(self, true: Number) -> bool:
        """Whether this is a long decimal that is right until the digits of rounding noise."""
        if abs(self.digits) < 10 ** (_FLOAT_DIGITS - 1):
            return False
        unit = 10 ** (len(integer_text(abs(self.digits))) - _FLOAT_DIGITS)
        return self.is_within(2 * unit - 1, true)


def written(expression: Expression, number: Number) -> Written:
    match expression:
        case Numeral():
            return _decimal(expression, number, 0)
        case Operation(
            (Numeral() as first, Operation((Numeral(text="10"), Numeral() as power), ("^",))),
            ("*",),
        ) if power.value.denominator == 1:  # 6.28 × 10^-4 is 6.28e-4.
            return _decimal(first, number, int(power.value))
    return Written(number)


def _decimal(numeral: Numeral, number: Number, shift: int) -> Written:
    text = numeral.text.replace("−", "-")
    digits, exponent = decimal_parts(text.removesuffix("%").rstrip())
    return Written(number, digits, exponent + shift - 2 * text.endswith("%"), "." not in text)


def verdict_of(answer: Written, true: Number, within: Fraction | None = None) -> Verdict:
    if answer.number == true:
        return "exact"
    if within is not None:
        error = answer.number - true
        if isinstance(error, Fraction) and abs(error) <= within:
            return "rounded"
    if (answer.has_two_digits and answer.is_within(1, true)) or answer.is_float_of(true):
        return "rounded"
    # A truncated decimal is never more than one off the rounded one.
    if answer.has_two_digits and answer.is_within(3, true):
        return "close"
    return "close" if _is_rounded_to_one_digit(answer, true) else "wrong"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=VERDICTS.index, default="exact")


def _is_rounded_to_one_digit(answer: Written, true: Number) -> bool:
    digit, exponent = answer.digits, answer.exponent
    if answer.is_whole and digit in range(10, 101, 10):
        digit, exponent = (1, exponent + 2) if digit == 100 else (digit // 10, exponent + 1)
    if not 0 < abs(digit) < 10 or not isinstance(true, Fraction):
        return False
    units = true / Fraction(10) ** exponent * (1 if digit > 0 else -1)
    # 0.06 is nearer to 0.1 than to 0, but its first significant digit is the 6.
    least = Fraction(19, 20) if abs(digit) == 1 else abs(digit) - Fraction(1, 2)
    return least <= units <= abs(digit) + Fraction(1, 2)
