"""An answer as a function of one entry of a table."""

from typing import Any

from problog_lite.exact.numbers import exact_text
from problog_lite.questions.sensitivity import Sensitivity
from problog_lite.render.document import Block, Identifier, Value, line, math
from problog_lite.render.values import value_keys


def describe(answer: Sensitivity) -> list[Block]:
    symbol = Identifier(answer.symbol)
    present = math(symbol, " = ", Value(answer.entry_now, "decimal"))
    shown: list[Block] = [
        line(Value(answer.number)),
        line("where ", math(symbol, f" = {answer.entry}")),
    ]
    if answer.now is not None and answer.slope is not None:
        shown.append(line("At present ", present, ", which gives ", Value(answer.now), "."))
        if answer.slope:
            shown.append(line("The slope there is ", Value(answer.slope), "."))
    else:
        shown.append(line("At present ", present, "."))
    if answer.symbol not in getattr(answer.number, "symbols", ()):
        shown.append(line("The answer does not depend on this entry."))
    return shown + [
        line("At ", math(symbol, " = ", Value(end)), " the evidence is impossible.")
        for end in answer.impossible_at
    ]


def record(answer: Sensitivity) -> dict[str, Any]:
    numbers = {"entry_now": answer.entry_now, "now": answer.now, "slope": answer.slope}
    return {
        "kind": "sensitivity",
        **value_keys(answer.number),
        "symbol": answer.symbol,
        "entry": answer.entry,
        **{key: None if number is None else exact_text(number) for key, number in numbers.items()},
        "impossible_at": [*map(exact_text, answer.impossible_at)],
    }
