"""What a typed line can lead to. A terminal, a notebook or a web page decides how it looks."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.questions.answer import Answer

OUT_OF_MEMORY = "This job needs more memory than there is."


class Note(Struct, frozen=True):
    """A remark on what happened, such as which row was replaced."""

    text: str


class Reply(Struct, frozen=True):
    """Words that were asked for: help, or a quiz's questions and score."""

    text: str


class QuizFeedback(Struct, frozen=True):
    """A marked answer in a quiz. Unlike a `check` that fails, a wrong one is no failure."""

    answer: Answer


Outcome = Answer | Note | Reply | QuizFeedback | KBError


def catching(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """These outcomes, and then the error that cut them short, if one did."""
    try:
        yield from outcomes
    except KBError as error:
        yield error
    except MemoryError:
        yield KBError(OUT_OF_MEMORY)


def as_outcomes(messages: Iterable[str | KBError]) -> Iterator[Outcome]:
    return (Note(message) if isinstance(message, str) else message for message in messages)
