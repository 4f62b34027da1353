"""Exact numbers as people read them."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from problog_lite.exact.numbers import Number, decimal_text, exact_text, fraction_text
from problog_lite.render.document import Math, Value

if TYPE_CHECKING:
    import sympy

SHOWN_DIGITS = 6
LONG_FRACTION = 120
LONG_FORMULA = 4_000
LONG_DECIMAL = 16


class Radical(Math, frozen=True):
    """A number with a root sign. Its `parts` are its text, and SymPy writes its LaTeX."""

    expression: "sympy.Expr"


def value_text(value: Value) -> str:
    number = value.number
    if not isinstance(number, Fraction):
        text = str(number)
        return text if len(text) <= LONG_FORMULA else f"{text[:200]} ...[{len(text):,} characters]"
    if value.style == "approximate":
        return rounded_text(number)
    if value.style == "decimal" and (decimal := short_decimal(number)):
        return decimal
    fraction = "/".join(shortened_parts(number))
    if value.style != "answer" or number.denominator == 1:
        return fraction
    decimal = short_decimal(number)
    return f"{fraction} = {decimal}" if decimal else f"{fraction} ≈ {rounded_text(number)}"


def is_shortened(value: Value) -> bool:
    limit = LONG_FRACTION if isinstance(value.number, Fraction) else LONG_FORMULA
    return value.style != "approximate" and len(exact_text(value.number)) > limit


def shortened_parts(fraction: Fraction) -> list[str]:
    """The numerator and any denominator, each cut down if together they are very long."""
    text = fraction_text(fraction)
    if len(text) <= LONG_FRACTION:
        return text.split("/")
    return [
        f"{part[:12]}...[{len(part):,} digits]" if len(part) > 30 else part
        for part in text.split("/")
    ]


def short_decimal(fraction: Fraction) -> str | None:
    """The exact decimal, if there is a short one."""
    decimal = decimal_text(fraction) if fraction.denominator.bit_length() < 64 else None
    return decimal if decimal and len(decimal) <= LONG_DECIMAL else None


def rounded_text(fraction: Fraction, digits: int = SHOWN_DIGITS) -> str:
    """To so many significant digits, however tiny the number is."""
    top, bottom = fraction.as_integer_ratio()
    if not top:
        return "0"
    # Truncating far below the last digit keeps the long division short, and rounds alike.
    shift = max(0, (bottom.bit_length() - top.bit_length()) * 31 // 100) + digits + 5
    leading = abs(top) * 10**shift // bottom
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = Decimal(leading if top > 0 else -leading).scaleb(-shift, context)
    return format(rounded, "f" if -7 < rounded.adjusted() < digits else "e")


def value_keys(number: Number) -> dict[str, str | float | None]:
    """The JSON keys of one exact number. A formula has no decimal."""
    try:
        decimal = float(number) if isinstance(number, Fraction) else None
    except OverflowError:
        decimal = None
    return {"value": exact_text(number), "decimal": decimal}
