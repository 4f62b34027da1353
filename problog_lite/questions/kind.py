"""What a family's module declares for each keyword that the registry sends to it."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from problog_lite.language import asks
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Unmarkable
from problog_lite.render.document import Block, footnote


class Topic(Struct, frozen=True):
    """An entry of `help`."""

    summary: str
    example: str  # Lines to type at a fresh prompt, after loading the `model` if there is one.
    model: str = "burglary"
    details: str = ""
    choices: tuple[str, ...] = ()  # Words for completion that the grammar does not have.


class QuestionKind(Struct, frozen=True):
    """`answer` takes the context, and then the `arguments` of an `asks.Question`, or else the
    question's own struct."""

    answer: Callable[..., Answer]
    help: Mapping[str, Topic]  # By the word that follows `help`.
    uses_evidence: bool = True  # If so, the answer lists the standing evidence.
    # Where no answer to it can be marked, advice on what to check instead, which may be empty.
    unmarkable: str | None = None
    # Where that depends on the arguments, or another question is marked in its place.
    marked_as: Callable[..., asks.AnyQuestion | Unmarkable] | None = None


class Done(Answer, frozen=True):
    """What a command says about its change."""

    message: str

    def blocks(self) -> list[Block]:
        return [footnote(self.message)]

    def json_keys(self) -> Json:
        return {"kind": "command", "message": self.message}


class CommandKind(Struct, frozen=True):
    """A command has no answer. It makes the context of the questions after it, and says so."""

    carry_out: Callable[..., tuple[Context, Done]]
    help: Mapping[str, Topic]
