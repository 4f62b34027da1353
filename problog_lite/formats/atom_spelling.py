"""How a network's variables are spelled inside clauses."""

import re

from problog_lite.errors import KBError, Position, Source
from problog_lite.language.brackets import check_nesting
from problog_lite.language.clauses import read_term
from problog_lite.language.spelling import RESERVED
from problog_lite.language.terms import INFIX_RANKS, Compound, atom_name

_SIMPLE_ARGUMENT = r"(?:[a-z][A-Za-z0-9_]*+|0|[1-9][0-9]{0,17})"
_SIMPLE_ATOM = re.compile(rf"([a-z][A-Za-z0-9_]*+)\({_SIMPLE_ARGUMENT}(?:,{_SIMPLE_ARGUMENT})*+\)")
_LOWER_WORD = re.compile(r"[a-z][A-Za-z0-9_]*")
_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")


def signature(name: str) -> tuple[str, int]:
    """`("path", 2)` for `path(1,5)`. Any name that is not such an atom's own text has arity 0."""
    if simple := _SIMPLE_ATOM.fullmatch(name):
        return simple[1], name.count(",") + 1
    if name.endswith(")"):
        place = Position(Source("", name), 0)
        try:
            check_nesting(name, place)
            term = read_term(name, place)
        except KBError:
            return name, 0
        if type(term) is Compound and atom_name(term.functor, term.arguments) == name:
            return (term.functor, len(term.arguments)) if term.is_ground else (name, 0)
    return name, 0


def atom_text(name: str) -> str:
    """`rain` and `path(1,5)` as they are, but `'Wet grass'` in quotes."""
    return name if signature(name)[1] else symbol_text(name)


def symbol_text(symbol: str) -> str:
    if _LOWER_WORD.fullmatch(symbol) and not is_operator(symbol):
        return symbol
    return "'" + symbol.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def constant_text(value: str) -> str:
    return value if _INTEGER.fullmatch(value) else symbol_text(value)


def is_operator(word: str) -> bool:
    return word in INFIX_RANKS or word in RESERVED or word == "as"
