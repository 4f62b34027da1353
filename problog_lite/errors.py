"""Positions and spans in a text, the diagnostics that point at them, and `KBError`."""

import os.path
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

_EXCERPT_WIDTH = 100
_LISTED_ERRORS = 20
_SHOWN_LINES = 4
_TOKEN = r"""[0-9]*\.[0-9]+|\w+|"[^"\n]*"|'[^'\n]*'|.?"""


class Source:
    """A named text whose line ends are all `\\n`."""

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name = name
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        for line_end in "\r\x85\u2028\u2029":
            self.text = self.text.replace(line_end, "\n")
        self.first_line = first_line

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]


class Position(Struct, frozen=True, gc=False):
    """A character of a source. It prints as `robot.kb:4`."""

    source: Source
    offset: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.offset) + self.source.first_line - 1

    @property
    def column(self) -> int:
        return self.offset - self.source.text.rfind("\n", 0, self.offset)

    @property
    def line_text(self) -> str:
        text = self.source.text
        end = text.find("\n", self.offset)
        return text[self.offset - self.column + 1 : end if end >= 0 else len(text)]

    def __str__(self) -> str:
        return f"{os.path.basename(self.source.name)}:{self.line}"

    def excerpt(self) -> str:
        """The line, cut down if it is long, over a caret."""
        start = max(0, self.column - _EXCERPT_WIDTH)
        shown = self.line_text[start : start + 2 * _EXCERPT_WIDTH]
        shown = "".join(letter if letter.isprintable() else " " for letter in shown)
        return f"  {shown}\n  {' ' * (self.column - 1 - start)}^"


class Span(Struct, frozen=True, gc=False):
    """A stretch of a source, from `place` up to the offset `end`."""

    place: Position
    end: int

    @property
    def text(self) -> str:
        return self.place.source.text[self.place.offset : self.end]

    @property
    def end_place(self) -> Position:
        return Position(self.place.source, self.end)


class Fix(Struct, frozen=True):
    """An edit that mends a mistake. With an empty `span`, it inserts."""

    span: Span
    replacement: str


class Diagnostic(Struct, frozen=True):
    """An error or a warning, as data for an editor. It prints as `robot.kb:4: message`."""

    span: Span
    severity: Literal["error", "warning"]
    message: str
    fix: Fix | None = None

    def __str__(self) -> str:
        return f"{self.span.place}: {self.message}"


class Suggestion(str):
    """The sentence ` Did you mean X?`, which also knows X and the word that X would replace."""

    word: str
    replacement: str

    def fix_at(self, place: Position) -> Fix | None:
        """The edit, if the word stands at the place, or just once in the rest of its line."""
        rest = place.line_text[place.column - 1 :]
        word = rf"(?<!\w){re.escape(self.word)}(?!\w)"
        found = [*re.finditer(word, rest)] or [*re.finditer(word, rest, re.IGNORECASE)]
        if not found or (len(found) > 1 and found[0].start() > 0):
            return None
        start, end = (place.offset + offset for offset in found[0].span())
        is_quoted = rest[: found[0].start()].endswith(tuple("\"'“‘"))
        if not (is_quoted or re.fullmatch(r"\w+(?: = \w+|\([\w,]+\))?", self.replacement)):
            return None  # It may need quotes, whose kind depends on the statement.
        return Fix(Span(Position(place.source, start), end), self.replacement)


class KBError(Exception):
    """Any error that a user can cause.

    Its `hint` is a `Fix`, or the `suggestion` that its message holds, for an editor to apply.

    >>> hint = suggestion("Alram", ["Alarm"])
    >>> place = Position(Source("", "P(Alram)"), 2)
    >>> fix = KBError(f"Nothing defines Alram.{hint}", place, hint).diagnostic().fix
    >>> fix.span.text, fix.replacement
    ('Alram', 'Alarm')
    """

    def __init__(
        self, message: str, place: Position | None = None, hint: Fix | str | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.hint = hint

    def at(self, place: Position | None) -> "KBError":
        """This error, pointing at `place` unless it already knows a better one."""
        self.place = self.place or place
        return self

    def diagnostic(self) -> Diagnostic:
        """This error, which must have a place, as data. It spans the word or sign there."""
        assert self.place
        token = re.compile(_TOKEN).match(self.place.source.text, self.place.offset)
        span = Span(self.place, token.end() if token else self.place.offset)
        fix = self.hint.fix_at(self.place) if isinstance(self.hint, Suggestion) else self.hint
        return Diagnostic(span, "error", self.message, fix if isinstance(fix, Fix) else None)

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        headline, _, details = self.message.partition("\n")
        where = f"{self.place.source.name}:{self.place.line}:{self.place.column}"
        return f"{where}: {headline}\n{self.place.excerpt()}\n{details}".rstrip("\n")


class IncompleteError(KBError):
    """Something is not defined yet. At the prompt it waits until a question needs that part."""


class ImpossibleEvidenceError(KBError):
    """The evidence has probability 0."""


class LimitError(KBError):
    """A job is past one of the stated limits."""


class ManyErrors(KBError):
    """All the errors of one file."""

    def __init__(self, errors: Sequence[KBError]) -> None:
        super().__init__(errors[0].message, errors[0].place, errors[0].hint)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        shown = [str(error) for error in self.errors[:_LISTED_ERRORS]]
        if rest := len(self.errors) - len(shown):
            shown.append(f"... and {rest} more errors")
        return "\n".join(shown)


def in_order(errors: Iterable[KBError]) -> list[KBError]:
    """Each error once, in the order of the text."""
    distinct = {(error.place, error.message): error for error in errors}
    return sorted(distinct.values(), key=lambda error: error.place.offset if error.place else -1)


def raise_all(errors: Iterable[KBError]) -> None:
    """Raise the errors together, if there are any."""
    if ordered := in_order(errors):
        raise ordered[0] if len(ordered) == 1 else ManyErrors(ordered)


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean X?` for the nearest known word, or nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    nearest = get_close_matches(word[:100].casefold(), spellings, n=1)
    return did_you_mean(word, spellings[nearest[0]]) if nearest else ""


def did_you_mean(word: str, replacement: str) -> Suggestion:
    sentence = Suggestion(f" Did you mean {replacement}?")
    sentence.word, sentence.replacement = word, replacement
    return sentence


def lines_note(verb: str, lines: list[str]) -> str:
    if len(lines) == 1:
        return f"{verb}: {lines[0]}"
    shown = lines[:_SHOWN_LINES]
    if rest := len(lines) - len(shown):
        shown.append(f"... and {rest:,} more")
    return "\n  ".join([f"{verb}:", *shown])
