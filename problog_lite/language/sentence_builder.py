"""What the sentence and arithmetic rules of `grammar/kb.lark` build."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from lark import Token

from problog_lite.errors import Fix, KBError, Position, Span
from problog_lite.exact.numbers import ZERO, read_decimal
from problog_lite.language import syntax
from problog_lite.language.brackets import check_nesting
from problog_lite.language.hints import DECIMAL_COMMA, RAISED_POINT
from problog_lite.language.spelling import RESERVED, normal_name, unquoted
from problog_lite.language.syntax import Cell, Expression, Given, Name, Sentence
from problog_lite.language.terms import Compound, atom_name

# The text being parsed, and where it starts. Lark gives its callbacks only offsets in that text.
READING: ContextVar[tuple[str, Position]] = ContextVar("reading")

_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/"}
_RELATIONS = {"≠": "!=", "\\=": "!=", "≤": "<=", "≥": ">="}


def place_of(token: Token) -> Position:
    start = READING.get()[1]
    return Position(start.source, start.offset + (token.start_pos or 0))


def numeral(text: str, place: Position) -> syntax.Numeral:
    try:
        value = read_decimal(text.replace("−", "-").removesuffix("%").rstrip())
    except KBError as error:
        raise error.at(place) from None
    return syntax.Numeral(value / 100 if text.endswith("%") else value, text, place)


class SentenceBuilder:
    def __init__(self, parse: Callable[[str, Position, str], Any]) -> None:
        self._parse = parse

    def numeral(self, items: list[Token]) -> Expression:
        return numeral(items[0].value, place_of(items[0]))

    def symbol(self, items: list[Token]) -> syntax.Symbol:
        return syntax.Symbol(normal_name(items[0].value), place_of(items[0]))

    def sum(self, items: list[Any]) -> Expression:
        for left, sign, right in zip(items[::2], items[1::2], items[2::2], strict=False):
            if isinstance(left, syntax.Numeral) and isinstance(right, syntax.Numeral):
                _refuse_a_raised_point(left, sign, right)
        signs = tuple(_SIGNS.get(sign.value, sign.value) for sign in items[1::2])
        return syntax.Operation(tuple(items[::2]), signs, items[0].place)

    product = sum

    def power(self, items: list[Expression]) -> Expression:
        return syntax.Operation(tuple(items), ("^",), items[0].place)

    def negative(self, items: list[Any]) -> Expression:
        place, operand = place_of(items[0]), items[1]
        if isinstance(operand, syntax.Numeral) and not operand.text.startswith("-"):
            return syntax.Numeral(-operand.value, f"-{operand.text}", place)
        return syntax.Operation((syntax.Numeral(ZERO, "0", place), operand), ("-",), place)

    def positive(self, items: list[Any]) -> Any:
        return items[1]

    def vector(self, items: list[Any]) -> syntax.Vector:
        entries = tuple(item for item in items if not isinstance(item, Token))
        text, start = READING.get()
        written = text[entries[0].place.offset - start.offset :][:100]
        # `<0,1>` is two numbers, but `<0,3, 0,7>` is not four.
        if re.match(r"[0-9]+,[0-9]+[,;]\s|0,(?:[2-9]|[0-9]{2})[0-9]*\s*[,>]", written):
            raise KBError(DECIMAL_COMMA, entries[0].place)
        return syntax.Vector(entries, entries[0].place)

    def probability(self, items: list[Any]) -> syntax.Probability:
        return syntax.Probability(items[1], items[2], place_of(items[0]))

    def given(self, items: list[tuple[Given, ...]]) -> tuple[Given, ...]:
        return items[0] if items else ()

    def givens(self, items: list[Any]) -> tuple[Any, ...]:
        _refuse_comma_beside_or(items)
        return tuple(items)

    def sentences(self, items: list[Any]) -> tuple[Sentence, ...]:
        return self.givens([plain(item) for item in items])

    def belief(self, items: list[Any]) -> Given:
        return syntax.Belief(items[1], items[2], place_of(items[0]))

    def otherwise(self, items: list[Token]) -> Given:
        return syntax.Otherwise(place_of(items[0]))

    def intervention(self, items: list[Any]) -> Any:
        return items[0]

    def likelihood(self, items: list[Any]) -> Any:
        weights = items[1].entries if isinstance(items[1], syntax.Vector) else tuple(items[1:])
        return plain(items[0]), weights

    def sentence(self, items: list[Any]) -> Sentence:
        return syntax.Or(tuple(map(plain, items[::2])), place_of(items[1]))

    def conjunction(self, items: list[Any]) -> Sentence:
        return syntax.And(tuple(map(plain, items)), items[0].place)

    def bracketed(self, items: list[Any]) -> Sentence:
        return syntax.And(items[0], items[0][0].place)

    def affirmation(self, items: list[Any]) -> Sentence:
        return syntax.And((plain(items[1]),), place_of(items[0]))

    def negation(self, items: list[Any]) -> Sentence:
        return syntax.Not(plain(items[1]), place_of(items[0]))

    def equals(self, items: list[Any]) -> Sentence:
        return syntax.Test(plain(items[0]), "=", items[1].text, items[1].place)

    def compares(self, items: list[Any]) -> Sentence:
        relation = _RELATIONS.get(items[1].value, items[1].value)
        return syntax.Test(plain(items[0]), relation, items[2].text, items[2].place)

    def variables(self, items: list[Any]) -> tuple[Name, ...]:
        return tuple(map(plain, items))

    def variable(self, items: list[Token]) -> Name:
        token = items[0]
        if token.type == "NAME" and token.value in RESERVED:
            message = f'`{token}` is a reserved word. As a name it needs quotes: "{token}".'
            raise KBError(message, place_of(token))
        cell = self.value(items)
        if token.type == "QUOTED" and cell.text.endswith(")"):
            with suppress(KBError):
                atom = _atom(cell.text, cell.place)
                if atom.name == cell.text and atom.term and atom.term.is_ground:
                    return atom
        return Name(cell.text, cell.place)

    def value(self, items: list[Token]) -> Cell:
        token = items[0]
        text = unquoted(token) if token.type == "QUOTED" else normal_name(token.replace("−", "-"))
        if not text:
            raise KBError("A name cannot be empty.", place_of(token))
        return Cell(text, place_of(token))

    def atom(self, items: list[Token]) -> Given:
        opening, closing = items[0], items[-1]
        functor, place = opening[:-1].rstrip(), place_of(opening)
        inside = READING.get()[0][opening.end_pos : closing.start_pos]
        if functor not in ("do", "likelihood"):
            return _atom(f"{functor}({inside})", place)
        atom = None
        with suppress(KBError):
            atom = _atom(f"{functor}({inside})", place)
        start = Position(place.source, place.offset + len(opening))
        try:
            parts = self._parse(inside, start, "intervention" if functor == "do" else functor)
        except KBError:
            if atom is None:
                raise
            return atom
        if functor == "do":
            return syntax.Intervention(parts, place, atom)
        return syntax.Likelihood(parts[0], parts[1], place, atom)


def plain(given: Any) -> Any:
    """Anywhere but straight behind the bar, `do(a)` and `likelihood(a, 1)` are ordinary atoms."""
    if not isinstance(given, syntax.Intervention | syntax.Likelihood):
        return given
    if given.atom is None:
        raise KBError("This belongs behind the bar, set off by commas.", given.place)
    return given.atom


def _atom(text: str, place: Position) -> Name:
    from problog_lite.language.clauses import read_term

    check_nesting(text, place)
    term = read_term(text, place)
    if not isinstance(term, Compound):
        raise KBError("This is not an atom.", place)
    return Name(atom_name(term.functor, term.arguments), place, term)


def _refuse_a_raised_point(left: syntax.Numeral, sign: Token, right: syntax.Numeral) -> None:
    is_tight = right.place.offset == left.place.offset + len(left.text) + 1
    if is_tight and RAISED_POINT.fullmatch(f"{left.text}{sign}{right.text}"):
        place = place_of(sign)
        fix = Fix(Span(place, place.offset + 1), ".")
        raise KBError(f"Write a decimal point: {left.text}.{right.text}", place, fix)


def _refuse_comma_beside_or(items: Sequence[Any]) -> None:
    for item in items:
        if isinstance(item, syntax.Or) and len(items) > 1:
            raise KBError(
                "A comma beside `or` can be read in two ways. "
                "Add brackets: (A, B) or C, or else A, (B or C).",
                item.place,
            )
