"""Run the LALR parser of `grammar/kb.lark` on the scanner's tokens and the texts between them.

>>> from problog_lite.errors import Source
>>> text = "P(A | B) * 2"
>>> parse(text, Position(Source("", text), 0), "sum").signs
('*',)
"""

import re
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import islice
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import BasicLexer, LexerState
from lark.utils import TextSlice

from problog_lite.errors import KBError, Position
from problog_lite.language.asks import Ask, Check, Claim
from problog_lite.language.brackets import check_nesting, outside_brackets
from problog_lite.language.grammar import pattern
from problog_lite.language.lark_tables import build_parser
from problog_lite.language.scanner import LABEL, ScannedToken, opening_token
from problog_lite.language.sentence_builder import READING, place_of
from problog_lite.language.statement_builder import StatementBuilder, question_text
from problog_lite.language.syntax import Row
from problog_lite.language.syntax_errors import UnexpectedError, line_error, offset_of

_STARTS = [
    *("file", "lone_ask", "claim", "cells"),
    *("sum", "sentences", "variables", "intervention", "likelihood"),
]
_PREFIXES = {"LABEL": LABEL, "QUESTION_MARK": re.compile(pattern("QUESTION_MARK"))}
_MOST_READINGS = 40


def parse(text: str, place: Position, start: str) -> Any:
    """What the grammar's rule `start` builds from a text that stands at `place`."""
    check_nesting(text, place)
    return Parser(start).read(text, place)


def stretch(text: str, place: Position, start: int, end: int) -> tuple[str, Position]:
    """A part of the text at `place`, with no space around it, and where that part stands."""
    part = text[start:end].lstrip()
    return part.rstrip(), Position(place.source, place.offset + end - len(part))


class Parser:
    """One run of the parser, from the grammar's rule `start`."""

    def __init__(self, start: str) -> None:
        self._run = _lark().parse_interactive("", start)
        self._state = self._run.parser_state

    def push(self, terminal: str, place: Position, value: object = None) -> Any:
        """Take a token from the scanner. For `$END`, return what the start rule built."""
        token: Any = ScannedToken(terminal, place, value)
        return self._state.feed_token(token, terminal == "$END")

    def expects(self, terminal: str) -> bool:
        return terminal in self._run.choices()  # type: ignore[no-untyped-call]

    def recover(self) -> None:
        """Drop what was read of a faulty statement: panic mode, as in yacc."""
        while not self.expects("CLAUSE"):
            self._state.state_stack.pop()
            self._state.value_stack.pop()

    def read(
        self, text: str, place: Position, opening: str | None = None, closing: str = "$END"
    ) -> Any:
        """Take the tokens of a text, between two from the scanner."""
        outer = READING.set((text, place))
        try:
            if opening:
                self.push(opening, place)
            if opening != "QUERY":  # That token is the whole text.
                self._take_tokens(text)
            return self.push(closing, place)
        except UnexpectedInput as error:
            raise line_error(offset_of(error, text), self._run, _lark(), text, place) from None
        except KBError as error:
            raise error.at(place) from None
        finally:
            READING.reset(outer)

    def _take_tokens(self, text: str) -> None:
        cursor, state = LexerState(TextSlice.cast_from(text)), self._state
        with suppress(EOFError):
            while True:
                state.feed_token(_lexer_in(state.position).next_token(cursor))

    def read_line(self, text: str, place: Position, closing: str = "_END") -> Any:
        """Take a statement that is no clause, or the question of a check."""
        is_asked = closing != "_END"
        for terminal, prefix in _PREFIXES.items():
            if (found := prefix.match(text)) and self.expects(terminal):
                self.push(terminal, place, found)
                text, place = stretch(text, place, found.end(), len(text))
                is_asked = True
        if is_asked and (LABEL.match(text) or text.startswith("?")):
            raise KBError("A question has at most one label and one question mark.", place)
        check_nesting(text, place)
        is_query = is_asked and re.match(r"query\s*\(", text)
        try:
            return self.read(text, place, "QUERY" if is_query else opening_token(text), closing)
        except UnexpectedError:
            if not is_query and (is_asked or text.endswith("?")):
                _refuse_a_definition(text, place)
            raise

    def last_built(self) -> object:
        """The statement before the `_END` that was just taken."""
        return self._state.value_stack[-2]


def _refuse_a_definition(text: str, place: Position) -> None:
    """Raise the error of a text that is no question, if it is better read as part of a model."""
    if text.endswith("?"):
        text = text.rstrip("? ").removesuffix("=").rstrip()
    parser = Parser("file")
    parser.read(text, place, opening_token(text), "_END")
    statement = parser.last_built()
    if not isinstance(statement, Ask):
        hint = " To test an answer, start with `check`." if isinstance(statement, Row) else ""
        raise KBError(f"This is part of a model, not a question.{hint}", place)


@cache
def _lark() -> Lark:
    return build_parser("kb", start=_STARTS, lexer="basic", transformer=_CheckBuilder(parse))


@cache
def _lexer_in(state: int) -> BasicLexer:
    """The lexer of the terminals that can come next, as in Lark's contextual lexer.

    That one prepares all its lexers at once, which would be a twentieth of a homework run.
    """
    table = _lark().parse_interactive("", "file").parser_state.parse_conf
    # One lexer serves wherever a statement or a question starts.
    is_start = "_INFIX" in table.states[state]
    return _lexer_of(frozenset(table.states[table.start_state if is_start else state]))


@cache
def _lexer_of(names: frozenset[str]) -> BasicLexer:
    options = copy(_lark().lexer_conf)
    wanted = names.union(options.ignore).difference(_PREFIXES)
    options.terminals = [terminal for terminal in options.terminals if terminal.name in wanted]
    options.skip_validation = True
    return BasicLexer(options)


class _CheckBuilder(StatementBuilder):
    def check(self, items: list[Token]) -> Ask:
        """A claim for each sign at which the text can be cut into a question and an answer."""
        text, place = READING.get()
        error = KBError("A check needs an answer, as in: check P(A | B) = 0.25", place)
        claim = items[0] or ""
        if re.match(r"\?|(?i:check)\b", claim):
            raise KBError("`check` is followed by a question, then = and an answer.", place)
        readings = []
        for sign in islice(outside_brackets(r"(?<![!<>\\])[=≈]", claim), _MOST_READINGS):
            try:
                readings.append(_claim(str(claim), place_of(items[0]), sign.start()))
            except KBError as failure:
                error = failure
        if not readings:
            raise error
        return Ask(Check(tuple(readings)), question_text(text), place)


def _claim(text: str, place: Position, sign: int) -> Claim:
    parser = Parser("claim")
    parser.read_line(*stretch(text, place, 0, sign), "_IS")
    claim: Claim = parser.read(*stretch(text, place, sign + 1, len(text)))
    return claim
