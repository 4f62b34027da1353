"""Mark answers to a question, whose right answer is computed once."""

from fractions import Fraction
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from problog_lite.errors import KBError, Place, Source
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.syntax import Cell
from problog_lite.questions import asking
from problog_lite.questions.answer import Answer
from problog_lite.questions.answer_key import Arithmetic, Key
from problog_lite.questions.context import Context
from problog_lite.questions.key_choice import key_for, markable
from problog_lite.questions.verdicts import PASSING, Verdict


class Checked(Answer, frozen=True):
    view: ClassVar[str] = "checks"

    verdict: Verdict
    given: str
    right: Answer
    right_text: str  # The right answer as one would type it.
    remark: str = ""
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
        self.right = asking.answer(self.ask, context)
        self.context = asking.bound(self.ask, context)
        self.key: Key = key_for(self.ask.question, self.right, self._within(), self.context)
        self.symbols = self.context.model.symbols

    def mark(self, text: str) -> Checked:
        """For anyone's text. Raises `KBError` if it cannot be read as an answer."""
        source = Source("<answer>", text.strip())
        return self.mark_cell(Cell(source.text, Place(source, 0)))

    def mark_cell(self, cell: Cell, value: Arithmetic | None = None) -> Checked:
        if not cell.text:
            raise KBError("The answer is missing.", cell.place)
        try:
            found = self.key.judge(cell, value or partial(evaluate, symbols=self.symbols))
        except KBError as error:
            raise error.at(cell.place) from None
        return Checked(
            found.verdict,
            cell.text,
            self.right,
            self.key.text,
            found.remark,
            has_steps=self._probability is not None,
            question=self.ask.text,
            label=self.ask.label,
            observed=self.right.observed,
            notes=self.right.notes,
        )

    @property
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
