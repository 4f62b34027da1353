"""A whole text to its statements, with recovery from each error at the next statement.

>>> statements, errors = read_statements(Source("", "P(A) = 0,3\\nP(B) = 0.4"))
>>> [each.span.text for each in statements], [error.place.line for error in errors]
(['P(B) = 0.4'], [1])
"""

from collections.abc import Callable
from functools import cache

from problog_lite.errors import KBError, Position, Source, Span, in_order
from problog_lite.language import scanner
from problog_lite.language.asks import Ask, Statement
from problog_lite.language.scanner import Piece, UnclosedCommentError, next_start
from problog_lite.language.syntax_errors import MissingStopError

# After an unclosed bracket the rest of the text is read again, so the number of tries is bounded.
_MOST_ERRORS = 50


def read_statements(
    source: Source, problog_only: bool = False
) -> tuple[list[Statement], list[KBError]]:
    """All that can be read, and an error for each statement that cannot."""
    reader = _ProgramReader(source) if problog_only else _FileReader(source)
    while reader.offset < len(source.text) and len(reader.errors) < _MOST_ERRORS:
        reader.read_next()
    return reader.statements(), in_order(reader.errors)


def read_question(source: Source) -> Ask:
    """A text that can only be one question, so that even `mpe.` needs no `?`."""
    from problog_lite.language.parser import Parser

    piece = scanner.cut_line(source, next_start(source, 0))
    if not piece.text:
        raise KBError("The question is empty.", piece.place)
    if (rest := next_start(source, piece.end)) < len(source.text):
        raise KBError("Ask one question at a time.", Position(source, rest))
    ask: Ask = Parser("lone_ask").read_line(piece.text, piece.place, "$END")
    return ask


@cache
def _clause_reader() -> Callable[[Piece], Statement]:
    # Each grammar takes milliseconds to load, and many files need only one.
    from problog_lite.language.query_clauses import clause_or_query

    return clause_or_query


class _ProgramReader:
    """Reads a ProbLog program, which is clauses alone."""

    problog_only = True

    def __init__(self, source: Source) -> None:
        self.source = source
        self.offset = 0
        self.errors: list[KBError] = []
        self._clauses: list[Statement] = []

    def statements(self) -> list[Statement]:
        return self._clauses

    def read_next(self) -> None:
        piece = None
        try:
            self.offset = next_start(self.source, self.offset, self.problog_only)
            if self.offset < len(self.source.text):
                piece = scanner.cut_statement(self.source, self.offset, self.problog_only)
                self.offset = piece.end
                self._read(piece)
        except KBError as error:
            self.errors.append(error)
            self._recover(error, piece)

    def _read(self, piece: Piece) -> None:
        self._clauses.append(_clause_reader()(piece))

    def _recover(self, error: KBError, piece: Piece | None) -> None:
        """Move to where the next error would be a new mistake."""
        text = self.source.text
        if isinstance(error, UnclosedCommentError) or not error.place:
            self.offset = len(text)
            return
        line_end = text.find("\n", error.place.offset) % (len(text) + 1)
        if piece is None or isinstance(error, MissingStopError):
            self.offset = line_end
        elif piece.kind == "clause":
            self.offset = scanner.next_clear_start(text, line_end, self.offset) or self.offset


class _FileReader(_ProgramReader):
    """Reads a `.kb` text by the grammar's rule `file`."""

    problog_only = False

    def __init__(self, source: Source) -> None:
        from problog_lite.language.parser import Parser

        super().__init__(source)
        self._parser = Parser("file")

    def statements(self) -> list[Statement]:
        from problog_lite.language.statement_builder import RawBlock

        statements: list[Statement] = []
        for item in self._parser.push("$END", Position(self.source, self.offset)):
            if not isinstance(item, RawBlock):
                statements.append(item)
                continue
            from problog_lite.language.blocks import read_block

            try:
                statements.append(read_block(item, self.errors))
            except KBError as error:
                self.errors.append(error)
        return statements

    def _read(self, piece: Piece) -> None:
        if piece.kind == "clause":
            self._parser.push("CLAUSE", piece.place, _clause_reader()(piece))
            return
        self._parser.read_line(piece.text, piece.place)
        if self._parser.expects("ROW"):
            self._read_rows(piece)

    def _read_rows(self, heading: Piece) -> None:
        try:
            rows, self.offset = scanner.cut_block(self.source, heading)
        except KBError:
            ending = scanner.block_ending(self.source.text, heading.end)
            self.offset = ending.end() if ending else len(self.source.text)
            raise
        for row in rows:
            self._parser.push("ROW", row.place, row)
        self._parser.push("BLOCK_END", heading.place, Span(heading.place, self.offset))

    def _recover(self, error: KBError, piece: Piece | None) -> None:
        super()._recover(error, piece)
        self._parser.recover()
        if piece and piece.kind == "clause" and ":" in piece.text[:80]:
            return
        # The rows under a faulty heading would each be an error, so pass over them to their `end`.
        ending = scanner.block_ending(self.source.text, self.offset)
        if ending and ending[0].strip():
            self.offset = ending.end()
