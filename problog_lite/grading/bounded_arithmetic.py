"""Evaluate a student's arithmetic under a work limit, set by the size of the right answer."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import Number
from problog_lite.language.arithmetic import Symbols, apply, evaluate
from problog_lite.language.syntax import Expression, Operation, Symbol

_LARGEST_STEPS = 20  # An answer may do as much as this many steps of the largest size.
_TERMS = 500
_DEGREE = 50


class WorkLimit:
    def __init__(self, right: Sequence[Number], symbols: Symbols) -> None:
        self.symbols = symbols
        self.bits = limits.ANSWER_BITS + 4 * max(map(_bits, right), default=0)
        self.terms = _TERMS + 4 * max(map(_terms, right), default=0) ** 2
        self.degree = _DEGREE + 4 * max(map(_degree, right), default=0)
        self.steps = _LARGEST_STEPS * max(1, len(right))


class BoundedEvaluator:
    """The arithmetic of one answer."""

    def __init__(self, limit: WorkLimit) -> None:
        self.limit, self.left = limit, float(limit.steps)

    def value(self, expression: Expression) -> Number:
        if isinstance(expression, Symbol) and expression.name not in self.limit.symbols:
            message = f"{expression.name[:40]} is not a number or a symbol of this problem."
            raise KBError(message, expression.place)
        if not isinstance(expression, Operation):
            number = evaluate(expression, self.limit.symbols)
            self._spend(_bits(number), 1, 0)
            return number
        left = self.value(expression.operands[0])
        for sign, operand in zip(expression.signs, expression.operands[1:], strict=True):
            right = self.value(operand)
            try:
                self._spend(*_result_size(sign, left, right))
                left = apply(sign, left, right)
            except KBError as error:
                raise error.at(operand.place) from None
        return left

    def _spend(self, bits: int, terms: int, degree: int) -> None:
        limit = self.limit
        is_large = bits > limit.bits or terms > limit.terms or degree > limit.degree
        if not is_large:
            self.left -= max((bits / limit.bits) ** 2, bits / limit.bits * terms / 10)
            self.left -= terms / limit.terms
        if is_large or self.left < 0:
            raise LimitError("This arithmetic is far larger than the question calls for.")


def _result_size(sign: str, left: Number, right: Number) -> tuple[int, int, int]:
    """Bounds on the bits, the terms and the degree of the result."""
    if sign != "^":
        terms = _terms(left) * _terms(right)
        return _bits(left) + _bits(right), terms, _degree(left) + _degree(right)
    if not isinstance(right, Fraction) or abs(right) > limits.EXPONENT:
        return 0, 1, 0  # `apply` refuses these in better words.
    times = max(abs(right.numerator), right.denominator)
    terms = comb(_terms(left) + min(times, 1_000) - 1, _terms(left) - 1)
    return _bits(left) * times, terms, _degree(left) * times


def _bits(number: Number) -> int:
    if isinstance(number, Fraction):
        return max(number.numerator.bit_length(), number.denominator.bit_length())
    sides = (number.numerator, number.denominator)
    return max(int(each.bit_length()) for side in sides for each in side.coeffs())


def _terms(number: Number) -> int:
    if isinstance(number, Fraction):
        return 1
    return len(number.numerator) + len(number.denominator) - 1


def _degree(number: Number) -> int:
    if isinstance(number, Fraction):
        return 0
    return int(max(number.numerator.total_degree(), number.denominator.total_degree()))
