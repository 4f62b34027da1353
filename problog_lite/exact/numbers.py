"""Fractions from and to their written forms, with no float in between.

>>> read_decimal("1.25e-1")
Fraction(1, 8)
>>> written_text(Fraction(1, 8)), written_text(Fraction(1, 3))
('0.125', '1/3')
"""

import re
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, Union

from problog_lite import limits
from problog_lite.errors import KBError, LimitError

if TYPE_CHECKING:
    from problog_lite.exact.formula import Formula

Number: TypeAlias = Union[Fraction, "Formula"]  # Most runs never import FLINT.

ZERO = Fraction(0)
ONE = Fraction(1)

_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([-+]?\d+))?")
# Python's own conversions are quadratic, and refuse numbers of over 4,300 digits.
_SHORT_DIGITS = 600
_SHORT_BITS = 14_000
_LONG_GCD_BITS = 50_000
WRITTEN_BITS = limits.WRITTEN_DIGITS * 10 // 3


def read_decimal(text: str) -> Fraction:
    """The exact value of `12`, `-.5` or `5.0E-4`."""
    digits, exponent = decimal_parts(text)
    return Fraction(digits * 10**exponent) if exponent >= 0 else Fraction(digits, 10**-exponent)


def decimal_parts(text: str) -> tuple[int, int]:
    """The digits as written and the power of ten of the last one: `0.250` is `(250, -3)`."""
    if not (parts := _DECIMAL.fullmatch(text)):
        raise KBError(f"{text[:40]!r} is not a number.")
    sign, whole, places, exponent = parts.groups("0")
    if len(text) > limits.WRITTEN_DIGITS:
        raise LimitError(f"A number may have at most {limits.WRITTEN_DIGITS:,} digits.")
    if len(exponent) > 20 or abs(int(exponent)) > limits.EXPONENT:
        raise LimitError(f"An exponent may be at most {limits.EXPONENT:,}.")
    digits = read_integer(whole + places)
    return -digits if sign == "-" else digits, int(exponent) - len(places)


def read_integer(digits: str) -> int:
    if len(digits) <= _SHORT_DIGITS:
        return int(digits)
    half = len(digits) // 2
    return int(read_integer(digits[:-half]) * 10**half + read_integer(digits[-half:]))


@Rational.register
class _Coprime(NamedTuple):
    """`Fraction` takes the parts of a `Rational` as they are, without a second gcd."""

    numerator: int
    denominator: int


def lowest_terms(top: int, bottom: int) -> Fraction:
    """Python's gcd is quadratic, so long numbers go to FLINT's."""
    if not isinstance(bottom, int):  # Elimination's long weights come with GMP loaded.
        from gmpy2 import mpq

        parts = map(int, mpq(top, bottom).as_integer_ratio())
        return Fraction(_Coprime(*parts))
    if bottom.bit_length() <= _LONG_GCD_BITS:
        return Fraction(int(top), int(bottom))
    from flint import fmpq

    ratio = fmpq(int(top), int(bottom))
    return Fraction(_Coprime(int(ratio.p), int(ratio.q)))  # type: ignore[call-overload, no-any-return]


def integer_text(integer: int) -> str:
    if integer.bit_length() <= _SHORT_BITS:
        return str(integer)
    from flint import fmpz

    return str(fmpz(integer))


def fraction_text(fraction: Fraction) -> str:
    """`3` or `7/10`, however long."""
    top = integer_text(fraction.numerator)
    return top if fraction.denominator == 1 else f"{top}/{integer_text(fraction.denominator)}"


def decimal_text(fraction: Fraction) -> str | None:
    """`0.125` for 1/8, or None if the decimal never ends."""
    top, bottom = fraction.as_integer_ratio()
    if bottom == 1:
        return integer_text(top)
    places = bottom.bit_length()
    scale, rest = divmod(10**places, bottom)
    if rest:
        return None
    digits = integer_text(abs(top) * scale).zfill(places + 1)
    return f"{'-' if top < 0 else ''}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def exact_text(number: Number) -> str:
    """A fraction or an expression, in Python's syntax."""
    return fraction_text(number) if isinstance(number, Fraction) else str(number)


def written_text(number: Number) -> str:
    """As a person would write it in a model: a decimal where that is exact."""
    return (isinstance(number, Fraction) and decimal_text(number)) or exact_text(number)


def brief_text(number: Number) -> str:
    """`written_text`, cut short enough for a message."""
    text = written_text(number)
    return text if len(text) <= 80 else f"{text[:60]}..."


def bounded(number: Number) -> Number:
    """Refuse the result of a user's arithmetic once it passes the limit on digits."""
    if isinstance(number, Fraction) and _bits(number) > WRITTEN_BITS:
        raise _too_many_digits()
    return number


def power(base: Number, exponent: Number) -> Number:
    if not isinstance(exponent, Fraction):
        raise KBError("An exponent must be a number, not a symbol.")
    if abs(exponent) > limits.EXPONENT:
        raise LimitError(f"An exponent may be at most {limits.EXPONENT:,}.")
    if exponent.denominator != 1:
        base = _root(base, exponent.denominator)
    if isinstance(base, Fraction) and (_bits(base) - 1) * abs(exponent.numerator) > WRITTEN_BITS:
        raise _too_many_digits()
    if exponent < 0 and not base:
        raise KBError("This divides by zero.")
    return base**exponent.numerator


def probability(number: Number) -> Number:
    """The number itself, once it is known not to lie outside 0..1."""
    if isinstance(number, Fraction) and not 0 <= number.numerator <= number.denominator:
        text = brief_text(number)
        percent = f" For a percentage, write {text}%." if 1 < number <= 100 else ""
        raise KBError(f"A probability must lie between 0 and 1, but this is {text}.{percent}")
    return number


def _root(base: Number, degree: int) -> Fraction:
    from flint import fmpz

    if isinstance(base, Fraction) and base >= 0 and degree <= limits.EXPONENT:
        root = Fraction(*(int(fmpz(part).root(degree)) for part in base.as_integer_ratio()))
        if root**degree == base:
            return root
    raise KBError("This root is not a fraction, so it cannot enter an exact answer.")


def _bits(fraction: Fraction) -> int:
    return max(fraction.numerator.bit_length(), fraction.denominator.bit_length())


def _too_many_digits() -> LimitError:
    return LimitError(f"This number would have over {limits.WRITTEN_DIGITS:,} digits.")
