"""Mark answers to a question, whose right answer is computed once."""

from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position, Source
from problog_lite.exact.numbers import Number
from problog_lite.grading.answer_key import Arithmetic, Key
from problog_lite.grading.bounded_arithmetic import Spending, WorkLimit
from problog_lite.grading.diagnosis import Slip, SlipFinder
from problog_lite.grading.key_choice import key_for, markable, marked_parts
from problog_lite.grading.number_keys import DistributionKey
from problog_lite.grading.verdicts import PASSING, Verdict
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.syntax import Cell
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.answer import Answer

if TYPE_CHECKING:
    from problog_lite.grading.reworking import Exercise


class Checked(Answer, frozen=True):
    view: ClassVar[str] = "checks"

    verdict: Verdict
    given: str
    right: Answer
    right_text: str  # The right answer as one would type it.
    right_numbers: tuple[Number, ...] = ()  # Where the right answer is made of numbers.
    remark: str = ""
    slips: tuple[Slip, ...] = ()  # Each one gives the very digits of the answer.
    has_steps: bool = False  # Whether `steps` can show the working of this question.

    @property
    def passed(self) -> bool:
        return self.verdict in PASSING

    def __bool__(self) -> bool:
        return self.passed


class Marker:
    def __init__(self, ask: asks.Ask, context: Context) -> None:
        """Raises `KBError` if the question fails, or has no one right answer."""
        self.ask = markable(ask)
        context = replace(context, exact=True)
        rights = marked_parts(self.ask.question, registry.computed(self.ask, context))
        self.context = registry.bound(self.ask, context)
        within = self._within()
        self._keys = [(key_for(self.ask.question, r, within, self.context), r) for r in rights]
        self.key, self.right = self._keys[0]
        self.symbols = {**self.context.model.symbols, **self.key.own_symbols}
        self._finders: dict[Key, SlipFinder] = {}

    def mark(self, text: str) -> Checked:
        """For anyone's text. Raises `KBError` if it is no answer, or too much work to read."""
        self.check_length(text)
        source = Source("<answer>", text.strip())
        return self.mark_cell(Cell(source.text, Position(source, 0)), Spending(self._ration).value)

    def check_length(self, text: str) -> None:
        if len(text) > (most := limits.ANSWER_CHARACTERS + 4 * len(self.key.text)):
            raise LimitError(f"An answer to this question may have at most {most:,} characters.")

    def mark_cell(self, cell: Cell, value: Arithmetic) -> Checked:
        if not cell.text:
            raise KBError("The answer is missing.", cell.place)
        found = [self._judged(cell, value, key, right) for key, right in self._keys]
        return next((each for each in found if each.passed), found[0])

    def _judged(self, cell: Cell, value: Arithmetic, key: Key, right: Answer) -> Checked:
        try:
            key = key.suited_to(cell)
            found = key.judge(cell, value)
        except KBError as error:
            raise error.at(cell.place) from None
        has_slipped = found.numbers and found.verdict not in PASSING
        return Checked(
            found.verdict,
            cell.text,
            key.right if isinstance(key, DistributionKey) else right,
            key.text,
            key.numbers,
            found.remark,
            self._finder(key).matching(found.numbers) if has_slipped else (),
            has_steps=self._probability is not None,
            question=self.ask.text,
            label=self.ask.label,
            observed=self.right.observed,
            notes=self.right.notes,
        )

    def _finder(self, key: Key) -> SlipFinder:
        if key not in self._finders:
            from problog_lite.grading.mistakes import hypotheses

            work = partial(self._exercise, key)
            self._finders[key] = SlipFinder(key.numbers, partial(hypotheses, key.numbers, work))
        return self._finders[key]

    def _exercise(self, key: Key) -> "Exercise | None":
        from problog_lite.grading.reworking import exercise_for

        columns = key.columns if isinstance(key, DistributionKey) else ()
        return exercise_for(self.ask.question, tuple(c.name for c in columns), self.context)

    @cached_property
    def _ration(self) -> WorkLimit:
        return WorkLimit(self.key.numbers, self.symbols)

    @cached_property
    def _probability(self) -> syntax.Probability | None:
        match self.ask.question:
            case asks.Evaluate(syntax.Probability() as probability):
                return probability
        return None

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
