"""Mark answers to a question, whose right answer is computed once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position, Source
from problog_lite.exact.numbers import Number
from problog_lite.grading.answer_key import Evaluator, Key
from problog_lite.grading.bounded_arithmetic import BoundedEvaluator, WorkLimit
from problog_lite.grading.key_choice import key_for, markable, passing_answers
from problog_lite.grading.mistake_diagnosis import Slip, SlipFinder
from problog_lite.grading.number_keys import DistributionKey
from problog_lite.grading.verdicts import PASSING, Verdict
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.syntax import Cell
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import ExpectedVector
from problog_lite.questions.where import bound
from problog_lite.render.document import Block, Inline, Tone, Value, line
from problog_lite.render.values import rounded_text, short_decimal, value_keys

if TYPE_CHECKING:
    from problog_lite.grading.mistake_queries import BudgetedQuery

HEADINGS = {
    "exact": "Correct (exact).",
    "rounded": "Correct (rounded).",
    "close": "Close, but not correct.",
    "wrong": "Wrong.",
}
_LONG_TEXT = 400
_LONG_LIST = 16


class Checked(Answer, frozen=True):
    """The verdict on someone's answer."""

    verdict: Verdict
    given: str
    right: Answer
    right_text: str  # The right answer as one would type it.
    right_numbers: tuple[Number, ...] = ()  # Where the right answer is made of numbers.
    remark: str = ""
    slips: tuple[Slip, ...] = ()  # Each one gives the very digits of the answer.
    has_steps: bool = False  # Whether `steps` can show the working of this question.
    is_in_full: bool = False  # Whether `right` shows itself, since one line cannot.

    @property
    def passed(self) -> bool:
        return self.verdict in PASSING

    def __bool__(self) -> bool:
        return self.passed

    def blocks(self) -> list[Block]:
        heading = HEADINGS[self.verdict]
        if self.verdict == "exact":
            return [line(heading, tone="good")]
        opening = f"{heading} The {'exact answer' if self.passed else 'answer'} is"
        tone: Tone = "good" if self.passed else "bad"
        shown: list[Block] = [line(f"{opening} ", self.right_value(), ".", tone=tone)]
        if self.is_in_full:
            shown = [line(f"{opening}:", tone=tone), *self.right.blocks()]
        return shown + [line(sentence, indent=1) for sentence in self.advice()]

    def footnotes(self) -> tuple[str, ...]:
        return self.right.footnotes() if self.is_in_full and self.verdict != "exact" else ()

    def json_keys(self) -> Json:
        keys: Json = {"kind": "check", "verdict": self.verdict, "passed": self.passed}
        numbers = self.right_numbers
        keys |= value_keys(numbers[0]) if len(numbers) == 1 else {"value": self.right_text}
        if isinstance(self.right.expected(), ExpectedVector):
            keys["values"] = self.right.json_keys()["values"]
        slips = [{"kind": slip.kind, "text": slip.text} for slip in self.slips]
        return keys | {"answer": self.given, "slips": slips, "feedback": " ".join(self.advice())}

    def right_value(self) -> Inline:
        return shown_value(self.right_numbers, self.right_text)

    def advice(self) -> list[str]:
        """What to tell someone whose answer failed, besides the right one."""
        sentences = [self.remark] if self.remark else []
        for index, slip in enumerate(self.slips):
            sentences.append(f"{'Or else' if index else 'Possible slip'}: {slip.text}")
        if self.has_steps and self.verdict == "wrong" and not self.slips:
            sentences.append("To see the working, put `steps` before the question.")
        return sentences


class Marker:
    def __init__(self, ask: asks.Ask, context: Context) -> None:
        """Raises `KBError` if the question fails, or has no one right answer."""
        self.ask = markable(ask)
        context = replace(context, exact=True)
        rights = passing_answers(registry.answer(self.ask, context))
        self.context = bound(self.ask.bindings, context)
        within = self._within()
        self._keys = [(key_for(r, within, self.context), r) for r in rights]
        self.key, self.right = self._keys[0]
        self.symbols = {**self.context.model.symbols, **self.key.own_symbols}
        self._finders: dict[Key, SlipFinder] = {}

    def mark(self, text: str) -> Checked:
        """For anyone's text. Raises `KBError` if it is no answer, or too much work to read."""
        self.check_length(text)
        source = Source("<answer>", text.strip())
        return self.mark_cell(
            Cell(source.text, Position(source, 0)), BoundedEvaluator(self._work_limit).value
        )

    def check_length(self, text: str) -> None:
        if len(text) > (most := limits.ANSWER_CHARACTERS + 4 * len(self.key.text)):
            raise LimitError(f"An answer to this question may have at most {most:,} characters.")

    def mark_cell(self, cell: Cell, value: Evaluator) -> Checked:
        if not cell.text:
            raise KBError("The answer is missing.", cell.place)
        found = [self._judged(cell, value, key, right) for key, right in self._keys]
        return next((each for each in found if each.passed), found[0])

    def _judged(self, cell: Cell, value: Evaluator, key: Key, right: Answer) -> Checked:
        try:
            key = key.suited_to(cell)
            found = key.judge(cell, value)
        except KBError as error:
            raise error.at(cell.place) from None
        has_slipped = found.numbers and found.verdict not in PASSING
        return Checked(
            found.verdict,
            cell.text,
            right if key.in_full is None else key.in_full,
            key.text,
            key.numbers,
            found.remark,
            self._finder(key).matching(found.numbers) if has_slipped else (),
            has_steps=self._is_one_probability,
            is_in_full=key.in_full is not None,
            question=self.ask.text,
            label=self.ask.label,
            observed=self.right.observed,
            caveats=self.right.caveats,
        )

    def _finder(self, key: Key) -> SlipFinder:
        if key not in self._finders:
            from problog_lite.grading.mistake_catalogue import possible_slips

            work = partial(self._exercise, key)
            self._finders[key] = SlipFinder(key.numbers, partial(possible_slips, key.numbers, work))
        return self._finders[key]

    def _exercise(self, key: Key) -> "BudgetedQuery | None":
        from problog_lite.grading.mistake_queries import budgeted_query

        columns = key.columns if isinstance(key, DistributionKey) else ()
        return budgeted_query(self.ask.question, tuple(c.name for c in columns), self.context)

    @cached_property
    def _work_limit(self) -> WorkLimit:
        return WorkLimit(self.key.numbers, self.symbols)

    @cached_property
    def _is_one_probability(self) -> bool:
        question = self.ask.question
        return isinstance(question, asks.Evaluate) and isinstance(
            question.expression, syntax.Probability
        )

    def _within(self) -> Fraction | None:
        if self.ask.within is None:
            return None
        within = evaluate(self.ask.within, self.context.model.symbols)
        if not isinstance(within, Fraction) or within < 0:
            raise KBError("`within` takes a number that is not negative.", self.ask.within.place)
        return within


def marker(ask: asks.Ask, context: Context) -> Marker:
    try:
        return Marker(ask, context)
    except KBError as error:
        raise error.at(ask.place) from None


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
