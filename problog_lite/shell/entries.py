"""Typed lines, gathered into whole entries: a command, or statements that may span lines."""

import re
from collections.abc import Iterator

from msgspec import Struct

from problog_lite.errors import KBError, Position, Source
from problog_lite.language.asks import Statement
from problog_lite.language.reading import read_statements
from problog_lite.language.splitting import (
    BLOCK_END,
    KEYWORDS,
    NEW_STATEMENT,
    UnclosedCommentError,
    UnfinishedError,
)
from problog_lite.language.syntax_errors import MissingStopError

COMMANDS = ("new", "load", "reload", "save", "undo", "delete", "help", "quiz", "quit", "exit")

_COMMAND = re.compile(rf"(?i)\s*(save!|{'|'.join(COMMANDS)})(?:\s+(.*))?")
# These words are names too, in an arc, a clause, a label or an independence question.
_AS_A_NAME = re.compile(r"[,;:(\[]|<-|\.(?:\s|$)|[^\"'“‘]*?(?:->|→|:-|::|_\|\|?_|[⊥⫫⟂])")
_BLOCK = re.compile(r"(?i)\s*(?:table|joint)\s+[^\s:]")
_FRESH = re.compile(rf"(?:Pr?|I)[(\[].*[)\]]\.?$|(?i:{'|'.join(KEYWORDS)})(?: +[^\s,;.(]|$)")
_RUNS_ON = re.compile(r"\s*(?:[,;]|:-|<-|\.(?![0-9]))")


class Command(Struct, frozen=True):
    word: str
    argument: str
    place: Position  # Of the argument.


class Statements(Struct, frozen=True):
    statements: list[Statement]
    errors: list[KBError]

    def has(self, kind: type[KBError]) -> bool:
        return any(isinstance(error, kind) for error in self.errors)


class Gatherer:
    """A statement that is left open by mistake ends where the next one clearly starts."""

    def __init__(self, name: str = "<prompt>") -> None:
        self.name = name
        self._lines: list[str] = []
        self._first = 1
        self._read: Statements | None = None

    @property
    def is_waiting(self) -> bool:
        return self._read is not None and self._read.has(UnfinishedError)

    def feed(self, line: str, number: int) -> Iterator[Command | Statements]:
        if self._read and not self._continues(line, self._read):
            yield from self.finish()
        if not self._lines:
            self._first = number
            if command := command_in(Source(self.name, line, number)):
                yield command
                return
        self._lines.append(line)
        # Reading again after every line of a long table or comment would take quadratic time.
        if not (self._read and self._stays_open(line, self._read)):
            self._read = self._statements(self._lines)
            if not (self._read.has(UnfinishedError) or self._read.has(MissingStopError)):
                yield self._taken(self._read)

    def finish(self) -> Iterator[Statements]:
        if self._lines:
            yield self._taken(self._statements(self._lines))

    def _taken(self, read: Statements) -> Statements:
        self._lines, self._read = [], None
        return read

    def _statements(self, lines: list[str]) -> Statements:
        return Statements(*read_statements(Source(self.name, "\n".join(lines), self._first)))

    def _continues(self, line: str, read: Statements) -> bool:
        if read.has(UnclosedCommentError):
            return True
        if not read.has(UnfinishedError):
            return bool(_RUNS_ON.match(line))
        text = line.strip()
        if _BLOCK.match(self._lines[0]):
            is_question = text.startswith(("P(", "I(")) and len(self._lines) > 1
            return not (NEW_STATEMENT.match(text) or is_question or text in COMMANDS)
        is_clause = bool(re.search(":[-:]", text))
        if is_clause or NEW_STATEMENT.match(text) or _FRESH.match(text) or _COMMAND.fullmatch(text):
            joined = self._statements([*self._lines, line])
            return not joined.errors or (is_clause and text.endswith((";", ",", ":-")))
        return True

    def _stays_open(self, line: str, read: Statements) -> bool:
        if read.has(UnclosedCommentError):
            return "*/" not in line
        is_block = any("`end`" in error.message for error in read.errors)
        return is_block and not BLOCK_END.search(line)


def command_in(source: Source) -> Command | None:
    found = _COMMAND.fullmatch(source.text.rstrip())
    if not found:
        return None
    argument = found[2] or ""
    if not argument.startswith(tuple("\"'“‘")):
        argument = re.split(r"(?:^|\s)#", argument)[0].rstrip()
    if _AS_A_NAME.match(argument):
        return None
    return Command(found[1].lower(), argument, Position(source, found.start(2 if found[2] else 1)))


def is_open(text: str) -> bool:
    """Whether a terminal should offer another line before it takes this text."""
    gatherer = Gatherer()
    for line in text.split("\n"):
        list(gatherer.feed(line, 1))
    return gatherer.is_waiting
