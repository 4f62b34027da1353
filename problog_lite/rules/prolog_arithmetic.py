"""Prolog's arithmetic, done exactly. A result is an integer where ProbLog's would be one."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from problog_lite.errors import KBError
from problog_lite.exact.numbers import WRITTEN_BITS, Number, bounded, power
from problog_lite.language.arithmetic import Symbols, symbol_value
from problog_lite.language.terms import Compound, Real, String, Term, Var, term_text
from problog_lite.rules.unification import Bindings, walk

Amount = Any  # An int, or a `Number` that stands for one of ProbLog's floats.

_INEXACT = frozenset(
    {"pi", "e", "inf", "nan", "epsilon", "exp", "log", "log2", "log10", "sin", "cos", "tan"}
    | {"asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "gamma", "lgamma", "erf", "erfc"}
)


def _real(amount: Amount) -> Number:
    return Fraction(amount) if type(amount) is int else amount


def _power(base: Amount, exponent: Amount) -> Amount:
    result: Amount = power(_real(base), _real(exponent))
    return int(result) if type(base) is type(exponent) is int and exponent >= 0 else result


def _floor_division(left: Amount, right: Amount) -> Amount:
    return left // right if type(left) is type(right) is int else Fraction(left // right)


def _shift_left(number: int, places: int) -> Amount:
    return operator.index(number) * (1 << min(places, WRITTEN_BITS + 1))


_FUNCTIONS: dict[tuple[str, int], Callable[..., Amount]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): lambda left, right: _real(left) / right,
    ("rdiv", 2): lambda left, right: _real(left) / right,
    ("//", 2): _floor_division,
    ("div", 2): _floor_division,
    ("mod", 2): operator.mod,
    ("rem", 2): operator.mod,
    ("**", 2): _power,
    ("^", 2): _power,
    ("exp", 2): lambda base, exponent: _power(_real(base), exponent),
    ("min", 2): min,
    ("max", 2): max,
    ("/\\", 2): operator.and_,
    ("\\/", 2): operator.or_,
    ("xor", 2): operator.xor,
    ("#", 2): operator.xor,
    ("><", 2): operator.xor,
    ("<<", 2): _shift_left,
    (">>", 2): operator.rshift,
    ("\\", 1): operator.invert,
    ("-", 1): operator.neg,
    ("+", 1): lambda amount: amount,
    ("abs", 1): abs,
    ("sign", 1): lambda amount: (amount > 0) - (amount < 0),
    ("sqrt", 1): lambda amount: power(_real(amount), Fraction(1, 2)),
    ("float", 1): _real,
    ("integer", 1): math.trunc,
    ("truncate", 1): math.trunc,
    ("floor", 1): math.floor,
    ("ceiling", 1): math.ceil,
    ("round", 1): round,
    ("float_integer_part", 1): math.trunc,
    ("float_fractional_part", 1): lambda amount: amount - math.trunc(amount),
}


def is_operation(term: Compound) -> bool:
    return (term.functor, len(term.arguments)) in _FUNCTIONS


def evaluate(term: Term, bindings: Bindings, symbols: Symbols) -> Amount:
    term = walk(term, bindings)
    if type(term) is not Compound:
        return _leaf(term, symbols)
    # A stack of unfinished operations, as a program may build a sum of thousands of terms.
    stack: list[tuple[Compound, list[Amount]]] = [(term, [])]
    done: dict[Compound, Amount] = {}
    while stack:
        operation, amounts = stack[-1]
        if len(amounts) == len(operation.arguments):
            done[stack.pop()[0]] = _apply(operation, amounts)
        elif type(operand := walk(operation.arguments[len(amounts)], bindings)) is not Compound:
            amounts.append(_leaf(operand, symbols))
        elif operand in done:
            amounts.append(done[operand])
        else:
            stack.append((operand, []))
    return done[term]


def evaluate_chance(term: Term, bindings: Bindings, symbols: Symbols) -> Number:
    return _real(evaluate(term, bindings, symbols))


def as_term(amount: Amount) -> Term:
    return amount if type(amount) is int else Real(amount)


def _leaf(term: Term, symbols: Symbols) -> Amount:
    if type(term) is int:
        return term
    if type(term) is Real:
        return term.value
    if type(term) is Var and term.name not in symbols:
        raise KBError(
            f"{term_text(term) if term.name[0] != '_' else 'A variable'} has no value yet, so this "
            "arithmetic cannot be done. Bind it with an earlier goal, or in the question."
        )
    if type(term) is String:
        raise KBError(f"{term_text(term)[:60]} is text, and arithmetic needs a number.")
    if term in _INEXACT and term not in symbols:
        raise _inexact(str(term))
    return symbol_value(term.name if type(term) is Var else term_text(term), symbols)


def _apply(operation: Compound, amounts: list[Amount]) -> Amount:
    function = _FUNCTIONS.get((operation.functor, len(amounts)))
    if function is None:
        if operation.functor in _INEXACT:
            raise _inexact(operation.functor)
        raise KBError(f"{operation.functor}/{len(amounts)} is not an arithmetic function.")
    try:
        amount = function(*amounts)
    except ZeroDivisionError:
        raise KBError("This divides by zero.") from None
    except (TypeError, ValueError, OverflowError):
        shown = " and ".join(term_text(as_term(amount))[:40] for amount in amounts)
        raise KBError(f"`{operation.functor}` cannot be applied to {shown}.") from None
    if type(amount) is int and amount.bit_length() <= WRITTEN_BITS:
        return amount
    return bounded(_real(amount))


def _inexact(name: str) -> KBError:
    return KBError(f"`{name}` is not supported: its value is not an exact fraction.")
