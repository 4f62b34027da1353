"""What a family's module declares for each keyword that the registry sends to it."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from problog_lite.questions.answer import Answer


class Topic(Struct, frozen=True):
    """An entry of `help`."""

    summary: str
    example: str  # Lines to type at a fresh prompt, after loading the `model` if there is one.
    model: str = "burglary"
    details: str = ""


class QuestionKind(Struct, frozen=True):
    answer: Callable[..., Answer]  # Takes the context, then the arguments of the grammar's line.
    help: Mapping[str, Topic]  # By the word that follows `help`.
    uses_evidence: bool = True  # If so, the answer lists the standing evidence.
    # Where no answer to it can be marked, advice on what to check instead, which may be empty.
    unmarkable: str | None = None
