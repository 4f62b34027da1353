"""The exact value of written arithmetic."""

import operator
from collections.abc import Callable, Mapping

from problog_lite.errors import IncompleteError, KBError, Position, suggestion
from problog_lite.exact.numbers import Number, bounded, power, probability
from problog_lite.language.hints import lookalike_hint, slip_fix
from problog_lite.language.syntax import Expression, Numeral, Probability, Symbol

Symbols = Mapping[str, Number]

_OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": power,
}


def evaluate(
    expression: Expression, symbols: Symbols, ask: Callable[[Probability], Number] | None = None
) -> Number:
    """`ask` gives the value of each `P(...)` inside. Without it, only numbers and symbols pass."""
    match expression:
        case Numeral():
            return expression.value
        case Symbol():
            return symbol_value(expression.name, symbols, expression.place)
        case Probability():
            if ask is None:
                message = "Only numbers and symbols may stand here, not a probability to work out."
                raise KBError(message, expression.place)
            return ask(expression)
    value = evaluate(expression.operands[0], symbols, ask)
    for sign, operand in zip(expression.signs, expression.operands[1:], strict=True):
        try:
            value = apply(sign, value, evaluate(operand, symbols, ask))
        except KBError as error:
            raise error.at(operand.place) from None
    return value


def evaluate_probability(expression: Expression, symbols: Symbols) -> Number:
    try:
        return probability(evaluate(expression, symbols))
    except KBError as error:
        raise error.at(expression.place) from None


def apply(sign: str, left: Number, right: Number) -> Number:
    if sign == "/" and not right:
        raise KBError("This divides by zero.")
    return bounded(_OPERATORS[sign](left, right))


def symbol_value(name: str, symbols: Symbols, place: Position | None = None) -> Number:
    if name not in symbols:
        if hint := lookalike_hint(name):
            raise KBError(hint, place, slip_fix(place) if place else None)
        fix = suggestion(name, symbols) or f" To make it a symbol, add: param {name}"
        raise IncompleteError(f"{name} is not a number or a declared symbol.{fix}", place, fix)
    return symbols[name]
