"""What every answer has in common, and the one seam through which it reaches `render`."""

from importlib import import_module
from typing import Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace


class Answer(Struct, frozen=True, kw_only=True):
    """A frozen answer. Engines fill in their own fields, and the asking fills in these."""

    view: ClassVar[str]  # The module of `render.views` that describes this kind of answer.

    question: str = ""
    label: str | None = None
    observed: tuple[str, ...] = ()  # The standing evidence that the answer takes into account.
    notes: tuple[str, ...] = ()

    def with_footnotes(self) -> Self:
        """With the footnotes of its view among its `notes`, so that programs get them too."""
        notes = (*self.notes, *renderer("views").footnotes(self))
        return replace(self, notes=tuple(dict.fromkeys(notes)))

    def __str__(self) -> str:
        return str(renderer("text").answer_text(self))

    def __repr__(self) -> str:
        return str(self)

    def latex(self) -> str:
        """LaTeX for the body of a document."""
        return str(renderer("latex").answer_latex(self))

    def json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return dict(renderer("records").answer_record(self))

    def _repr_markdown_(self) -> str:
        return str(renderer("notebook").answer_markdown(self))


def renderer(name: str) -> Any:
    """A module of `render`, which stands above this layer and so is only looked up by name."""
    return import_module(f"problog_lite.render.{name}")
