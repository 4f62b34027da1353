"""`KBError`, its few kinds, and the places in a text that they point at."""

import os.path
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

_EXCERPT_WIDTH = 100
_LISTED_ERRORS = 20
_SHOWN_LINES = 4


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


class KBError(Exception):
    """Any error that a user can cause."""

    def __init__(self, message: str, place: Position | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def at(self, place: Position | None) -> "KBError":
        """This error, pointing at `place` unless it already knows a better one."""
        self.place = self.place or place
        return self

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
        super().__init__(errors[0].message, errors[0].place)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        shown = [str(error) for error in self.errors[:_LISTED_ERRORS]]
        if rest := len(self.errors) - len(shown):
            shown.append(f"... and {rest} more errors")
        return "\n".join(shown)


def raise_all(errors: Iterable[KBError]) -> None:
    """Raise the errors together, each once and in the order of the text, if there are any."""
    distinct = {(error.place, error.message): error for error in errors}
    ordered = sorted(distinct.values(), key=lambda error: error.place.offset if error.place else -1)
    if ordered:
        raise ordered[0] if len(ordered) == 1 else ManyErrors(ordered)


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean X?` for the nearest known word, or nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    nearest = get_close_matches(word[:100].casefold(), spellings, n=1)
    return f" Did you mean {spellings[nearest[0]]}?" if nearest else ""


def lines_note(verb: str, lines: list[str]) -> str:
    if len(lines) == 1:
        return f"{verb}: {lines[0]}"
    more = [f"... and {len(lines) - _SHOWN_LINES:,} more"] * (len(lines) > _SHOWN_LINES)
    return "\n  ".join([f"{verb}:", *lines[:_SHOWN_LINES], *more])
