"""Independence by the numbers."""

from typing import Any

from problog_lite.exact.numbers import exact_text
from problog_lite.language.spelling import probability_text
from problog_lite.questions.numerically import (
    CounterExample,
    JointIndependence,
    Names,
    NumericIndependence,
)
from problog_lite.render.document import Block, Value, line, math
from problog_lite.render.views import separation


def describe(answer: NumericIndependence | JointIndependence) -> list[Block]:
    if isinstance(answer, JointIndependence):
        answer = answer.test
    pair = f"{_set_text(answer.xs)} and {_set_text(answer.ys)}"
    known = ", ".join((*answer.given, *answer.fixed))
    given = f" given {{{known}}}" if known else ""
    symbols = ", ".join(answer.symbols)
    if example := answer.counter_example:
        shown: list[Block] = [line(f"No: {pair} are dependent{given}.", tone="bad")]
        shown += [
            line(math(f"{text} = ", Value(number)), indent=1)
            for text, number in zip(_texts(example), (example.before, example.after), strict=True)
        ]
        if symbols:
            shown.append(line(f"Particular values of {symbols} may still make them independent."))
        return shown
    shown = [line(f"Yes: {pair} are independent{given}.", tone="good")]
    if answer.separated:
        return [*shown, line("They are d-separated, so this holds whatever the numbers are.")]
    if not answer.on_joint:
        shown.append(line("The numbers make it so. The graph alone does not guarantee it."))
    if symbols:
        shown.append(line(f"It holds identically, for every value of {symbols}."))
    if count := answer.impossible_contexts:
        shown.append(line(f"Contexts of probability 0 do not count: {count:,} here."))
    return shown


def record(answer: NumericIndependence | JointIndependence) -> dict[str, Any]:
    if isinstance(answer, JointIndependence):
        return record(answer.test) | separation.record(answer) | {"decided_by": "numbers"}
    example = answer.counter_example
    values = map(exact_text, (example.before, example.after)) if example else ()
    return {
        "kind": "numeric_independence",
        "independent": bool(answer),
        "separated": answer.separated,
        "counter_example": example and dict(zip(_texts(example), values, strict=True)),
        "symbols": [*answer.symbols],
    }


def _texts(example: CounterExample) -> list[str]:
    subject = ", ".join(example.x)
    return [probability_text(subject, (*more, *example.given)) for more in ((), example.y)]


def _set_text(names: Names) -> str:
    return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"
