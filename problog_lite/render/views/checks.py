"""The verdict on someone's answer."""

from typing import Any

from problog_lite.exact.numbers import Number
from problog_lite.questions.marking import Checked
from problog_lite.questions.probabilities import Distribution, Probability
from problog_lite.render.document import Block, Inline, Value, line
from problog_lite.render.values import value_keys
from problog_lite.render.views import own_keys

_LONG_TEXT = 200
_HEADINGS = {
    "exact": "Correct (exact).",
    "rounded": "Correct (rounded).",
    "close": "Close, but not correct.",
    "wrong": "Wrong.",
}


def describe(answer: Checked) -> list[Block]:
    heading = _HEADINGS[answer.verdict]
    if answer.verdict == "exact":
        return [line(heading, tone="good")]
    if answer.passed:
        return [line(heading, " The exact answer is ", right_value(answer), ".", tone="good")]
    shown: list[Block] = [line(heading, " The answer is ", right_value(answer), ".", tone="bad")]
    return shown + [line(sentence, indent=1) for sentence in advice(answer)]


def record(answer: Checked) -> dict[str, Any]:
    keys = {"kind": "check", "verdict": answer.verdict, "passed": answer.passed}
    number = _number(answer)
    right = {"value": answer.right_text} if number is None else value_keys(number)
    if isinstance(answer.right, Distribution):
        right["values"] = own_keys(answer.right)["values"]
    return keys | right | {"answer": answer.given}


def right_value(answer: Checked) -> Inline:
    if (number := _number(answer)) is not None:
        return Value(number)
    text = answer.right_text
    return text if len(text) <= _LONG_TEXT else f"{text[:_LONG_TEXT]}..."


def advice(answer: Checked) -> list[str]:
    """What to tell someone whose answer failed, besides the right one."""
    sentences = [answer.remark] if answer.remark else []
    if answer.verdict == "close":
        sentences.append("Give at least two significant digits, and round the last one.")
    elif answer.has_steps:
        sentences.append("Ask for the working with `steps` before the question.")
    return sentences


def _number(answer: Checked) -> Number | None:
    return answer.right.number if isinstance(answer.right, Probability) else None
