"""Read a clause or a term with `grammar/clause.lark`."""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import Any

from lark import Lark, Token, UnexpectedInput

from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import bounded, read_decimal
from problog_lite.language.brackets import check_nesting, without_quotes
from problog_lite.language.hints import DECIMAL_COMMA, RAISED_POINT
from problog_lite.language.lark_tables import build_parser
from problog_lite.language.scanner import Piece
from problog_lite.language.spelling import normal_name, unquoted
from problog_lite.language.syntax import Clause, Directive, Head, Span
from problog_lite.language.syntax_errors import clause_error
from problog_lite.language.terms import (
    INFIX_RANKS,
    NOT,
    PREFIX_RANKS,
    RIGHT_GROUPING,
    Compound,
    Real,
    String,
    Term,
    Var,
    chain,
    is_compound,
    is_variable_name,
    make_list,
    split,
    term_text,
)

_SPELLINGS = {"−": "-", "×": "*", "·": "*", "!=": "\\=", "≠": "\\="} | dict.fromkeys(
    ["not", "~", "¬", "!"], NOT
)
_anonymous = count()


def read_clause(piece: Piece) -> Clause | Directive:
    check_nesting(piece.text, piece.place)
    span = Span(piece.place, piece.end)
    if "·" in piece.text and RAISED_POINT.search(without_quotes(piece.text)):
        raise KBError("This looks like a raised decimal point. Write it as in 0.5.", piece.place)
    try:
        head, body = _parse(piece.text, "clause")
        if head is None:
            return Directive(body, span)
        return Clause(_heads(head), body, span)
    except UnexpectedInput as error:
        raise clause_error(error, _parser(), piece) from None
    except KBError as error:
        raise error.at(piece.place) from None


def read_term(text: str, place: Position) -> Term:
    try:
        term: Term = _parse(text, "argument")
    except UnexpectedInput:
        raise KBError("These are not the arguments of an atom.", place) from None
    return term


def as_atom(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    """The functor and arguments of a term that stands as a head or a goal, where case is free."""
    match term:
        case Compound():
            return term.functor, term.arguments
        case str():
            return term, ()
        case Var() if not term.name.startswith("_#"):
            return term.name, ()
        case String():
            return term.text, ()
    return None


def negated_operand(term: Term) -> Term | None:
    """`a` for `\\+a`, `not(a)` and `-a`."""
    is_negation = type(term) is Compound and term.functor in (NOT, "not", "-")
    return term.arguments[0] if is_negation and len(term.arguments) == 1 else None  # type: ignore[union-attr]


def _parse(text: str, start: str) -> Any:
    return _parser().parse(text, start)


@cache
def _parser() -> Lark:
    return build_parser("clause", start=["clause", "argument"], transformer=_Terms())


def _heads(term: Term) -> tuple[Head, ...]:
    heads = tuple(map(_head, split(term, ";")))
    if len(heads) > 1 and any(head.chance is None for head in heads):
        raise KBError("Each head of a disjunction needs a probability, as in 0.6::sun ; 0.4::rain.")
    return heads


def _head(term: Term) -> Head:
    chance = None
    if type(term) is Compound and term.functor == "::" and len(term.arguments) == 2:
        chance, term = term.arguments
    if is_compound(term, "not", 1):
        raise KBError("ProbLog reads the head not(a) as a plain atom. To negate it, write \\+a.")
    negated = negated_operand(term)
    atom = as_atom(term if negated is None else negated)
    if is_compound(term, ",", 2):
        if type(split(term, ",")[0]) is int:
            raise KBError(DECIMAL_COMMA)
        raise KBError("A clause has one head, or several joined by `;`. A comma cannot join heads.")
    if atom is None or atom[0] in ("::", NOT):
        raise KBError(f"{term_text(term)[:60]} cannot be the head of a clause.")
    return Head(*atom, chance, negated is not None)


@lru_cache(maxsize=4096)
def _word(text: str) -> Term:
    if text[0].isdigit() or text[0] == ".":
        return _number(text)
    return Var(normal_name(text)) if is_variable_name(text) else normal_name(text)


def _simple(text: str) -> Term:
    return Var(f"_#{next(_anonymous)}") if text == "_" else _word(text)


def _number(text: str) -> Term:
    if text.startswith("0x"):
        return int(bounded(Fraction(int(text, 16))))  # type: ignore[arg-type]
    if "r" in text:
        top, bottom = map(read_decimal, text.split("r"))
        if not bottom:
            raise KBError("This divides by zero.")
        return Real(top / bottom)
    return int(read_decimal(text)) if text.isdigit() else Real(read_decimal(text))


def _ranked(items: list[Any]) -> Term:
    """Group a flat run of operands and operators by the operators' ranks."""
    operands: list[Term] = []
    waiting: list[tuple[int, str, int]] = []  # Each operator's rank, sign and number of operands.
    for item in items:
        if type(item) is not Token:
            operands.append(item)
            continue
        sign = _SPELLINGS.get(item.value, item.value)
        if item.type == "PREFIX":
            waiting.append((PREFIX_RANKS[sign], sign, 1))
            continue
        rank = INFIX_RANKS[sign]
        while waiting and waiting[-1][0] < rank + (sign not in RIGHT_GROUPING):
            _apply(*waiting.pop()[1:], operands)
        waiting.append((rank, sign, 2))
    while waiting:
        _apply(*waiting.pop()[1:], operands)
    return operands[0]


def _apply(sign: str, arity: int, operands: list[Term]) -> None:
    last = operands[-1]
    if arity == 1 and sign == "-" and isinstance(last, int | Real):
        operands[-1] = -last if isinstance(last, int) else Real(-last.value)
    elif arity == 1 and sign in "+-" and len(pair := split(last, ",")) == 2:
        operands[-1] = Compound(sign, tuple(pair))  # `-(3, 1)` is `3 - 1`.
    else:
        operands[-arity:] = [Compound(sign, tuple(operands[-arity:]))]


class _Terms:
    """What each rule of the grammar builds."""

    def fact(self, items: list[Term]) -> tuple[Term, None]:
        return items[0], None

    def rule(self, items: list[Term]) -> tuple[Term, Term]:
        return items[0], items[1]

    def directive(self, items: list[Term]) -> tuple[None, Term]:
        return None, items[0]

    def disjunction(self, items: list[Term]) -> Term:
        return chain(";", items)

    def conjunction(self, items: list[Term]) -> Term:
        return chain(",", items)

    def operation(self, items: list[Any]) -> Term:
        return _ranked(items)

    def flat(self, items: list[Token]) -> Term:
        functor, _, inside = items[0][:-1].replace(" ", "").partition("(")
        return Compound(functor, tuple(map(_simple, inside.split(","))))

    def name(self, items: list[Token]) -> Term:
        return _simple(items[0].value)

    number = name

    def quoted(self, items: list[Token]) -> Term:
        return unquoted(items[0])

    def string(self, items: list[Token]) -> Term:
        return String(unquoted(items[0]))

    def compound(self, items: list[Any]) -> Term:
        functor = items[0][:-1]
        name = unquoted(functor) if functor[0] in "'‘" else normal_name(functor)
        return Compound(name, tuple(items[1:]))

    def closed_list(self, items: list[Term]) -> Term:
        return make_list(items)

    def open_list(self, items: list[Term]) -> Term:
        return make_list(items[:-1], items[-1])
