"""Gather typed lines into whole inputs: a command, or statements that may span lines."""

import re
from collections.abc import Iterator

from msgspec import Struct

from problog_lite.errors import KBError, Position, Source
from problog_lite.language.asks import Statement
from problog_lite.language.grammar import PROMPT_COMMANDS, keywords
from problog_lite.language.reading import read_statements
from problog_lite.language.scanner import (
    BLOCK_END,
    NEW_STATEMENT,
    UnclosedBlockError,
    UnclosedCommentError,
    UnfinishedError,
)
from problog_lite.language.syntax_errors import MissingStopError

_COMMAND = re.compile(rf"(?i)\s*(save!|{'|'.join(PROMPT_COMMANDS)})(?:\s+(.*))?")
# These words are names too, in an arc, a clause, a label or an independence question.
_AS_A_NAME = re.compile(r"[,;:(\[]|<-|\.(?:\s|$)|[^\"'“‘]*?(?:->|→|:-|::|_\|\|?_|[⊥⫫⟂])")
_BLOCK = re.compile(r"(?i)\s*(?:table|joint)\s+[^\s:]")
_STARTS = re.compile(rf"(?:Pr?|I)[(\[].*[)\]]\.?$|(?i:{'|'.join(keywords())})(?: +[^\s,;.(]|$)")
_RUNS_ON = re.compile(r"\s*(?:[,;]|:-|<-|\.(?![0-9]))")


class Command(Struct, frozen=True):
    word: str
    argument: str
    place: Position  # Of the argument.

    @property
    def file_name(self) -> str:
        """Quotes are optional, and a backslash is part of a Windows path, not an escape."""
        text = self.argument
        is_quoted = len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "‘’")
        return text[1:-1] if is_quoted else text


class ParsedLines(Struct, frozen=True):
    statements: list[Statement]
    errors: list[KBError]

    def has(self, kind: type[KBError]) -> bool:
        return any(isinstance(error, kind) for error in self.errors)


Input = Command | ParsedLines


class LineBuffer:
    """A statement that is left open by mistake ends where the next one clearly starts."""

    def __init__(self, name: str = "<prompt>") -> None:
        self.name = name
        self._lines: list[str] = []
        self._first = 1
        self._parsed: ParsedLines | None = None

    @property
    def is_waiting(self) -> bool:
        return self._parsed is not None and self._parsed.has(UnfinishedError)

    def feed(self, line: str, number: int) -> Iterator[Input]:
        if self._parsed and not self._continues(line, self._parsed):
            yield from self.flush()
        if not self._lines:
            self._first = number
            if command := _command_in(Source(self.name, line, number)):
                yield command
                return
        self._lines.append(line)
        # Reading again after every line of a long table or comment would take quadratic time.
        if not (self._parsed and self._cannot_close(line, self._parsed)):
            self._parsed = self._parse(self._lines)
            if not (self._parsed.has(UnfinishedError) or self._parsed.has(MissingStopError)):
                yield self._release(self._parsed)

    def flush(self) -> Iterator[ParsedLines]:
        if self._lines:
            yield self._release(self._parse(self._lines))

    def _release(self, parsed: ParsedLines) -> ParsedLines:
        self._lines, self._parsed = [], None
        return parsed

    def _parse(self, lines: list[str]) -> ParsedLines:
        return ParsedLines(*read_statements(Source(self.name, "\n".join(lines), self._first)))

    def _continues(self, line: str, parsed: ParsedLines) -> bool:
        """Whether the line belongs to the held ones."""
        if parsed.has(UnclosedCommentError):
            return True
        if not parsed.has(UnfinishedError):  # A clause that lacks only its full stop.
            return bool(_RUNS_ON.match(line))
        text = line.strip()
        if _BLOCK.match(self._lines[0]):
            is_question = text.startswith(("P(", "I(")) and len(self._lines) > 1
            return not (NEW_STATEMENT.match(text) or is_question or text in PROMPT_COMMANDS)
        is_clause = bool(re.search(":[-:]", text))
        starts = NEW_STATEMENT.match(text) or _STARTS.match(text) or _COMMAND.fullmatch(text)
        if is_clause or starts:
            joined = self._parse([*self._lines, line])
            return not joined.errors or (is_clause and text.endswith((";", ",", ":-")))
        return True

    def _cannot_close(self, line: str, parsed: ParsedLines) -> bool:
        if parsed.has(UnclosedCommentError):
            return "*/" not in line
        return parsed.has(UnclosedBlockError) and not BLOCK_END.search(line)


def _command_in(source: Source) -> Command | None:
    found = _COMMAND.fullmatch(source.text.rstrip())
    if not found:
        return None
    argument = found[2] or ""
    if not argument.startswith(tuple("\"'“‘")):
        argument = re.split(r"(?:^|\s)#", argument)[0].rstrip()
    if _AS_A_NAME.match(argument):
        return None
    return Command(found[1].lower(), argument, Position(source, found.start(2 if found[2] else 1)))


def is_unfinished(text: str) -> bool:
    """Whether a prompt should offer another line before it takes this text."""
    buffer = LineBuffer()
    for line in text.split("\n"):
        list(buffer.feed(line, 1))
    return buffer.is_waiting
