"""A whole text to its statements."""

import re
from collections.abc import Callable
from functools import cache

from problog_lite.errors import KBError, Place, Source, raise_all
from problog_lite.language.asks import Ask, Statement
from problog_lite.language.splitting import (
    LABEL,
    Piece,
    UnfinishedError,
    cut_line,
    cut_statement,
    next_start,
)
from problog_lite.language.syntax import Span
from problog_lite.language.syntax_errors import MissingStopError

# After an unclosed bracket the rest of the text is read again, so the number of tries is bounded.
_MOST_ERRORS = 50
_BLOCK_ENDING = re.compile(r"(?im)^[^\S\n]*+(?:end\b\.?|(?=Pr?\(.*=|(?:table|var|check|joint)\s))")


def read_statements(
    source: Source, problog_only: bool = False
) -> tuple[list[Statement], list[KBError]]:
    """All that can be read, and an error for each statement that cannot."""
    reader = _Reader(source, problog_only)
    while reader.offset < len(source.text) and len(reader.errors) < _MOST_ERRORS:
        reader.read_next()
    return reader.statements, reader.errors


def read_question(source: Source) -> Ask:
    """A text that can only be one question, so that even `mpe.` needs no `?`."""
    from problog_lite.language.lines import read_ask, read_line

    piece = only_line(source)
    ask = (read_line if LABEL.match(piece.text) else read_ask)(piece.text, piece.place)
    assert isinstance(ask, Ask)
    return ask


def only_line(source: Source) -> Piece:
    piece = cut_line(source, next_start(source, 0))
    if not piece.text:
        raise KBError("The question is empty.", piece.place)
    if (rest := next_start(source, piece.end)) < len(source.text):
        raise KBError("Ask one question at a time.", Place(source, rest))
    return piece


def is_unfinished(text: str) -> bool:
    """Whether a prompt should wait for another line before it reads this text."""
    _, errors = read_statements(Source("", text))
    return any(isinstance(error, UnfinishedError) for error in errors)


def read_all(source: Source) -> list[Statement]:
    statements, errors = read_statements(source)
    raise_all(errors)
    return statements


@cache
def _clause_reader() -> Callable[[Piece], Statement]:
    from problog_lite.language.queries import clause_or_query

    return clause_or_query


class _Reader:
    def __init__(self, source: Source, problog_only: bool) -> None:
        self.source, self.problog_only = source, problog_only
        self.offset = 0
        self.statements: list[Statement] = []
        self.errors: list[KBError] = []

    def read_next(self) -> None:
        piece = None
        try:
            start = self.offset = next_start(self.source, self.offset, self.problog_only)
            if start < len(self.source.text):
                piece = cut_statement(self.source, start, self.problog_only)
                self.offset = piece.end
                self.statements.append(self._statement(piece))
        except KBError as error:
            self.errors.append(error)
            if error.place and (piece is None or isinstance(error, MissingStopError)):
                line_end = self.source.text.find("\n", error.place.offset)
                self.offset = line_end if line_end >= 0 else len(self.source.text)

    def _statement(self, piece: Piece) -> Statement:
        # Each grammar takes milliseconds to load, and many files need only one.
        if piece.kind == "clause":
            return _clause_reader()(piece)
        from problog_lite.language.blocks import cut_block, read_block
        from problog_lite.language.lines import read_line
        from problog_lite.language.statement_rules import Header

        try:
            statement = read_line(piece.text, piece.place)
        except KBError:
            if piece.text.lower().split()[:1] in (["table"], ["joint"]):
                self._skip_block(piece)
            raise
        if not isinstance(statement, Header):
            return statement
        try:
            lines, self.offset = cut_block(self.source, piece)
        except KBError:
            self._skip_block(piece)
            raise
        return read_block(statement, lines, Span(piece.place, self.offset), self.errors)

    def _skip_block(self, heading: Piece) -> None:
        """Pass over the rows of a faulty block, each of which would otherwise be an error."""
        ending = _BLOCK_ENDING.search(self.source.text, heading.end)
        self.offset = ending.end() if ending else len(self.source.text)
