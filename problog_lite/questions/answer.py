"""What every answer has in common: it shows itself as blocks, as JSON and as a value to mark."""

from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar, TypeAlias, cast

from msgspec import Struct

from problog_lite.exact.numbers import Number, exact_text
from problog_lite.questions.expected import Expected, Unmarkable
from problog_lite.render.document import Block, Inline, Value, footnote, math
from problog_lite.render.text import PLAIN, Terminal, blocks_text
from problog_lite.render.values import rounded_text, value_keys
from problog_lite.wording import listed

Json: TypeAlias = dict[str, object]

_SHOWN_OBSERVATIONS = 12
_FLOAT_DIGITS = 15


class Answer(Struct, frozen=True, kw_only=True):
    """A frozen answer. A family adds its own fields, and the registry fills in these."""

    is_model_text: ClassVar[bool] = False  # If so, all that it shows must load as a `.kb` file.

    question: str = ""
    label: str | None = None
    observed: tuple[str, ...] = ()  # The standing evidence that the answer takes into account.
    caveats: tuple[str, ...] = ()  # The notes that stand below its blocks.

    # What a family defines.

    def blocks(self) -> list[Block]:
        """What the answer shows below its question."""
        raise NotImplementedError

    def json_keys(self) -> Json:
        """Its own keys in JSON, of which `kind` is one."""
        raise NotImplementedError

    def footnotes(self) -> tuple[str, ...]:
        """The notes that `blocks` shows in their place."""
        return ()

    def expected(self) -> Expected:
        """The value that marks someone's answer to the same question."""
        return Unmarkable("This question")

    # What is made of those.

    @property
    def heading(self) -> str:
        return f"{self.label}: {self.question}" if self.label else self.question

    @property
    def notes(self) -> tuple[str, ...]:
        """Found only when asked for, since the footnotes of a proof need its paths."""
        return tuple(dict.fromkeys((*self.caveats, *self.footnotes())))

    def footnote_lines(self) -> list[Block]:
        return [footnote(note) for note in self.footnotes()]

    def document(self) -> list[Block]:
        """Its blocks, then the evidence and the other notes."""
        shown = self.blocks()
        if self.observed:
            shown.append(footnote(f"Observed: {listed(self.observed, _SHOWN_OBSERVATIONS)}"))
        in_place = self.footnotes()
        return shown + [footnote(f"Note: {note}") for note in self.caveats if note not in in_place]

    def terminal_text(self, terminal: Terminal = PLAIN) -> str:
        return blocks_text(self.document(), terminal)

    def __repr__(self) -> str:
        return self.terminal_text()

    def latex(self) -> str:
        """LaTeX for the body of a document."""
        from problog_lite.render.latex import blocks_latex

        return blocks_latex(self.document(), self.heading)

    def _repr_markdown_(self) -> str:
        from problog_lite.render.notebook import blocks_markdown

        return blocks_markdown(self.document(), self.heading)

    def json(self) -> Json:
        """The object that `--json` prints."""
        keys = self.json_keys()
        extras = {"label": self.label, "observed": [*self.observed], "notes": [*self.notes]}
        present = {key: value for key, value in extras.items() if value}
        return {"kind": keys["kind"], "question": self.question, **keys, **present}

    def json_lines(self) -> list[Json]:
        """The lines of `--json`, of which only a query has several."""
        return [self.json()]


class Numeric(Answer, frozen=True, kw_only=True):
    """An answer made of probabilities, which floating point may have computed."""

    exact: bool = True

    def footnotes(self) -> tuple[str, ...]:
        return () if self.exact else ("Approximate: computed in floating point.",)

    def shown(self, number: Number) -> Inline:
        return Value(number) if self.exact else math("≈ ", Value(number, "approximate"))

    def keys_of(self, kind: str, **keys: object) -> Json:
        return {"kind": kind, **keys} if self.exact else {"kind": kind, **keys, "approximate": True}

    def number_keys(self, number: Number) -> Json:
        """An approximate answer has no `value`, which is always exact."""
        keys = value_keys(number)
        if self.exact or not isinstance(number, Fraction):
            return {**keys}
        return {"decimal": keys["decimal"], "digits": rounded_text(number, _FLOAT_DIGITS)}

    def row_keys(self, names: Iterable[str], numbers: Iterable[Number]) -> Json:
        return {
            name: exact_text(number) if self.exact else float(cast(Fraction, number))
            for name, number in zip(names, numbers, strict=True)
        }
