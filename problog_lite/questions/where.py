"""`QUESTION where p = 1/2`: the model with values put in for its symbols."""

from collections.abc import Sequence

from msgspec.structs import replace

from problog_lite.errors import KBError, raise_all
from problog_lite.exact.numbers import brief_text
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.model.validation import errors_in


def bound(bindings: Sequence[tuple[syntax.Symbol, syntax.Expression]], context: Context) -> Context:
    """The context with the values put in, which must leave the model valid."""
    if not bindings:
        return context
    values = {}
    for symbol, expression in bindings:
        context.model.check_symbol(symbol)
        if symbol.name in values:
            raise KBError(f"{symbol.name} is given a value twice.", symbol.place)
        values[symbol.name] = evaluate(expression, context.model.symbols)
    for symbol, _ in bindings:
        # In `where p = q, q = 1/2` the order must not matter, so it is refused.
        others = values.keys() - {symbol.name}
        if again := others.intersection(getattr(values[symbol.name], "symbols", ())):
            raise KBError(f"{min(again)} has a value here too, so write that value.", symbol.place)
    model = context.model.where(values)
    before = {(error.place, error.message) for error in errors_in(context.model)}
    if errors := [e for e in errors_in(model) if (e.place, e.message) not in before]:
        given = ", ".join(f"{name} = {brief_text(value)}" for name, value in values.items())
        raise_all(
            KBError(f"With {given}: {error.message}", error.place, error.hint) for error in errors
        )
    return replace(context, model=model)
