"""Rows of written decimals as exact distributions, each distinct row read once."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from math import gcd, lcm

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position
from problog_lite.exact.doubles import SHORT_PLACES, intended
from problog_lite.exact.numbers import ZERO, brief_text, decimal_parts
from problog_lite.wording import counted

Probabilities = tuple[Fraction, ...]

_ROUNDING = Fraction(1, 1000)
_USUAL_PLACES = 100


class RowReader:
    """Equal rows come back as one object, which inference uses to convert each only once."""

    def __init__(self, takes_weights: bool = False) -> None:
        self._takes_weights = takes_weights
        self._decimals: dict[str, tuple[int, int]] = {}
        self._by_words: dict[tuple[str, ...], tuple[Probabilities, Fraction | None]] = {}
        self._by_weights: dict[tuple[int, ...], Probabilities] = {}
        self._fractions: dict[tuple[int, int], Fraction] = {}
        self.has_zero_rows = False
        self._cells = 0
        self._rescaled = 0
        self._largest_miss = ZERO

    def read(self, words: tuple[str, ...]) -> Probabilities:
        if (known := self._by_words.get(words)) is None:
            known = self._by_words[words] = self._distribution(words)
        if known[1] is not None:
            self._rescaled += 1
        return known[0]

    def from_weights(self, weights: Sequence[int]) -> Probabilities:
        common = gcd(*weights)
        key = tuple([weight // common for weight in weights])
        if (row := self._by_weights.get(key)) is None:
            total = sum(weights)
            row = self._by_weights[key] = tuple([self._fraction(w, total) for w in weights])
        return row

    def spend(self, cells: int, place: Position | None = None) -> None:
        """Count work before it is done, so that a small file cannot ask for a huge network."""
        self._cells += cells
        if self._cells > limits.IMPORTED_CELLS:
            raise LimitError(
                "Written out in full, this network would pass the limit of "
                f"{limits.IMPORTED_CELLS:,} table entries.",
                place,
            )

    def notes(self) -> list[str]:
        if not self._rescaled:
            return []
        top, bottom = map(Decimal, self._largest_miss.as_integer_ratio())
        miss = Context(prec=2).divide(top, bottom).normalize()
        size = f"{miss:f}" if -4 <= miss.adjusted() < 9 else f"{miss:e}"
        kind = " as weights" if self._largest_miss > _ROUNDING else ""
        rows = counted(self._rescaled, "row")
        return [f"Rescaled {rows}{kind} to sum to exactly 1; the furthest was off by {size}."]

    def _distribution(self, words: tuple[str, ...]) -> tuple[Probabilities, Fraction | None]:
        """The row, and by how much it missed 1 if it did."""
        parts = [self._decimals.get(word) or self._decimal(word) for word in words]
        exponents = [exponent for _, exponent in parts]
        lowest = min(0, *exponents)
        if (places := max(0, *exponents) - lowest) > _USUAL_PLACES:
            self.spend(len(words) * places)
        weights = [digits * 10 ** (exponent - lowest) for digits, exponent in parts]
        one = 10**-lowest
        if not any(weights):
            self.has_zero_rows = True
            return (ZERO,) * len(words), None
        if -lowest > SHORT_PLACES:
            meant = intended([Fraction(weight, one) for weight in weights])
            one = lcm(*(chance.denominator for chance in meant))
            weights = [chance.numerator * (one // chance.denominator) for chance in meant]
        total = sum(weights)
        if total == one:
            return self.from_weights(weights), None
        miss = Fraction(abs(total - one), one)
        if miss > _ROUNDING and not self._takes_weights:
            if max(weights) > one:
                raise _out_of_range(words[weights.index(max(weights))])
            raise KBError(f"The probabilities sum to {brief_text(Fraction(total, one))}, not 1.")
        self._largest_miss = max(self._largest_miss, miss)
        return self.from_weights(weights), miss

    def _decimal(self, word: str) -> tuple[int, int]:
        parts = decimal_parts(word)
        if parts[0] < 0:
            raise _out_of_range(word)
        self._decimals[word] = parts
        return parts

    def _fraction(self, top: int, bottom: int) -> Fraction:
        if (fraction := self._fractions.get((top, bottom))) is None:
            fraction = self._fractions[top, bottom] = Fraction(top, bottom)
        return fraction


def _out_of_range(word: str) -> KBError:
    return KBError(f"A probability must lie between 0 and 1, but this is {word[:40]}.")
