"""The verdict on someone's answer."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from problog_lite.exact.numbers import Number
from problog_lite.grading.marking import Checked
from problog_lite.questions.probabilities import ConditionalTable, Distribution
from problog_lite.render.document import Block, Inline, Tone, Value, line
from problog_lite.render.values import rounded_text, short_decimal, value_keys

_LONG_TEXT = 400
_LONG_LIST = 16
_IN_FULL = ("solutions", "sensitivity")
HEADINGS = {
    "exact": "Correct (exact).",
    "rounded": "Correct (rounded).",
    "close": "Close, but not correct.",
    "wrong": "Wrong.",
}


def describe(answer: Checked) -> list[Block]:
    heading = HEADINGS[answer.verdict]
    if answer.verdict == "exact":
        return [line(heading, tone="good")]
    opening = f"{heading} The {'exact ' * answer.passed}answer is"
    tone: Tone = "good" if answer.passed else "bad"
    shown: list[Block] = [line(f"{opening} ", right_value(answer), ".", tone=tone)]
    is_table = isinstance(answer.right, Distribution | ConditionalTable)
    if is_table or type(answer.right).__name__.lower() in _IN_FULL:
        shown = [
            line(f"{opening}:", tone=tone),
            *answer.right.blocks(),
        ]
    return shown + [line(sentence, indent=1) for sentence in advice(answer)]


def record(answer: Checked) -> dict[str, Any]:
    keys = {"kind": "check", "verdict": answer.verdict, "passed": answer.passed}
    right: dict[str, Any] = {"value": answer.right_text}
    if len(answer.right_numbers) == 1:
        right = value_keys(answer.right_numbers[0])
    if isinstance(answer.right, Distribution):
        right["values"] = answer.right.json_keys()["values"]
    slips = [{"kind": slip.kind, "text": slip.text} for slip in answer.slips]
    extras = {"answer": answer.given, "slips": slips, "feedback": " ".join(advice(answer))}
    return keys | right | extras


def right_value(answer: Checked) -> Inline:
    return shown_value(answer.right_numbers, answer.right_text)


def shown_value(numbers: Sequence[Number], text: str) -> Inline:
    """A right answer on one line. Students write decimals, so those stand beside fractions."""
    if len(numbers) == 1:
        return Value(numbers[0])
    if len(text) > _LONG_TEXT:
        text = f"{text[:_LONG_TEXT]}..."
    fractions = [number for number in numbers[:_LONG_LIST] if isinstance(number, Fraction)]
    if numbers and "/" in text and len(fractions) == len(numbers):
        decimals = [short_decimal(each) for each in fractions]
        shown = [d or rounded_text(each) for d, each in zip(decimals, fractions, strict=True)]
        return f"{text} {'=' if all(decimals) else '≈'} <{', '.join(shown)}>"
    return text


def advice(answer: Checked) -> list[str]:
    """What to tell someone whose answer failed, besides the right one."""
    sentences = [answer.remark] if answer.remark else []
    for index, slip in enumerate(answer.slips):
        sentences.append(f"{'Or else' if index else 'Possible slip'}: {slip.text}")
    if answer.has_steps and answer.verdict == "wrong" and not answer.slips:
        sentences.append("To see the working, put `steps` before the question.")
    return sentences
