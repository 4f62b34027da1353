"""What marks the answers to one question: the right answer, and how to compare another with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.exact.numbers import Number
from problog_lite.grading.verdicts import Verdict, Written
from problog_lite.language.syntax import Cell, Expression
from problog_lite.questions.answer import Answer

Evaluator: TypeAlias = Callable[[Expression], Number]
Shape: TypeAlias = Literal["number", "count", "numbers", "words"]


class NoOneAnswerError(KBError):
    """The question is sound, but it cannot be marked."""


class Judgement(Struct, frozen=True):
    verdict: Verdict
    remark: str = ""  # What is amiss, where the verdict alone does not say.
    numbers: tuple[Written, ...] = ()  # The numbers given, for the search for a slip.


class Key(ABC):
    shape: Shape = "words"
    numbers: tuple[Number, ...] = ()
    own_symbols: Mapping[str, Number] = {}  # Those that the question adds to the model's.
    in_full: Answer | None = None  # The right answer, where one line cannot show it.

    @property
    @abstractmethod
    def text(self) -> str:
        """The right answer, whole, in a form that passes."""

    def suited_to(self, cell: Cell) -> "Key":
        """The key for this form of answer, where a question allows two."""
        return self

    @abstractmethod
    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        """Raises `KBError` if the text is no answer to this kind of question."""


def right_if(is_right: bool, remark: str = "") -> Judgement:
    return Judgement("exact") if is_right else Judgement("wrong", remark)
