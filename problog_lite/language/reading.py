"""A whole text to its statements."""

import re
from collections.abc import Callable
from functools import cache

from problog_lite.errors import KBError, Position, Source
from problog_lite.language.asks import Ask, Evaluate, Statement
from problog_lite.language.hints import RUN_ON
from problog_lite.language.splitting import (
    LABEL,
    NEW_STATEMENT,
    Piece,
    UnclosedCommentError,
    UnfinishedError,
    cut_line,
    cut_statement,
    next_start,
)
from problog_lite.language.syntax import Expression, Operation, Probability, Span
from problog_lite.language.syntax_errors import MissingStopError

# After an unclosed bracket the rest of the text is read again, so the number of tries is bounded.
_MOST_ERRORS = 50
_NEXT_STATEMENT = rf"(?m)^[^\S\n]*+(?={NEW_STATEMENT.pattern}|Pr?\(.*\)$)"
_BLOCK_ENDING = rf"{_NEXT_STATEMENT}|^[^\S\n]*+(?i:end)\b.*"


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
        raise KBError("Ask one question at a time.", Position(source, rest))
    return piece


def is_unfinished(text: str) -> bool:
    """Whether a prompt should wait for another line before it reads this text."""
    _, errors = read_statements(Source("", text))
    return any(isinstance(error, UnfinishedError) for error in errors)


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
            self.offset = self._recovery(error, piece)

    def _recovery(self, error: KBError, piece: Piece | None) -> int:
        """Where to read on from, so that the next error is a new mistake."""
        text, offset = self.source.text, self.offset
        if isinstance(error, UnclosedCommentError) or not error.place:
            return len(text)
        line_end = text.find("\n", error.place.offset) % (len(text) + 1)
        if piece is None or isinstance(error, MissingStopError):
            offset = line_end
        elif piece.kind == "clause" and (line := _search(_NEXT_STATEMENT, text, line_end, offset)):
            offset = line.start()
        if self.problog_only or (piece and piece.kind == "clause" and ":" in piece.text[:80]):
            return offset
        # The rows under a faulty heading would each be an error, so pass over them to their `end`.
        ending = _search(_BLOCK_ENDING, text, offset, len(text))
        return ending.end() if ending and ending[0].strip() else offset

    def _statement(self, piece: Piece) -> Statement:
        # Each grammar takes milliseconds to load, and many files need only one.
        if piece.kind == "clause":
            return _clause_reader()(piece)
        from problog_lite.language.lines import read_line
        from problog_lite.language.statement_rules import Header

        statement = read_line(piece.text, piece.place)
        if isinstance(statement, Ask):
            _refuse_stray_arithmetic(statement, piece)
        if not isinstance(statement, Header):
            return statement
        from problog_lite.language.blocks import cut_block, read_block

        try:
            lines, self.offset = cut_block(self.source, piece)
        except KBError:
            ending = _search(_BLOCK_ENDING, self.source.text, piece.end, len(self.source.text))
            self.offset = ending.end() if ending else len(self.source.text)
            raise
        return read_block(statement, lines, Span(piece.place, self.offset), self.errors)


def _search(pattern: str, text: str, start: int, end: int) -> re.Match[str] | None:
    return re.compile(pattern).search(text, start, end)


def _refuse_stray_arithmetic(ask: Ask, piece: Piece) -> None:
    """What is left of a mistyped statement may read as a sum, and the model would go without it."""
    if not isinstance(ask.question, Evaluate):
        return
    if piece.text[0] in "+-−–":
        raise KBError(f"This line starts with a sign. {RUN_ON}", piece.place)
    expression = ask.question.expression
    if _holds_probability(expression) or (isinstance(expression, Operation) and not ask.label):
        return
    if ask.label:
        fix = "A clause is written 0.3::a. or a :- b. and a command has no colon."
        raise KBError(f"{ask.label}: reads as a label, but no question follows. {fix}", piece.place)
    fix = "Ask for a probability as P(A), and write a label as 1: P(A)."
    raise KBError(f"{ask.text[:40]} alone is not a question. {fix}", ask.place)


def _holds_probability(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return any(map(_holds_probability, expression.operands))
    return isinstance(expression, Probability)
