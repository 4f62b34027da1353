"""Prolog terms, their operators, and their text as ProbLog prints it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from threading import Lock
from typing import ClassVar, TypeAlias
from weakref import WeakValueDictionary

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import Number, decimal_text, fraction_text, integer_text
from problog_lite.language.spelling import quoted


class Var(Struct, frozen=True, gc=False, cache_hash=True):
    """A logic variable. Each `_` gets a name of its own, which starts with `_#`."""

    name: str


class Real(Struct, frozen=True):
    """What ProbLog holds as a float: `1.0` is a different term from `1`."""

    value: Number


class String(Struct, frozen=True):
    text: str


class Compound:
    """Equal compounds are one object, so even a very long list compares and hashes at once."""

    __slots__ = ("__weakref__", "arguments", "functor", "is_ground", "size")
    _made: ClassVar["WeakValueDictionary[object, Compound]"] = WeakValueDictionary()
    _lock: ClassVar[Lock] = Lock()

    functor: str
    arguments: tuple["Term", ...]
    is_ground: bool
    size: int  # How many terms it has when written out.

    def __new__(cls, functor: str, arguments: tuple["Term", ...]) -> "Compound":
        key = (functor, arguments)
        if (made := cls._made.get(key)) is not None:
            return made
        made = super().__new__(cls)
        made.functor, made.arguments, made.is_ground, made.size = functor, arguments, True, 1
        for argument in arguments:
            if type(argument) is Compound:
                made.size += argument.size
                made.is_ground &= argument.is_ground
            else:
                made.size += 1
                made.is_ground &= type(argument) is not Var
        with cls._lock:  # Another thread may have made the same term meanwhile.
            return cls._made.setdefault(key, made)

    def __repr__(self) -> str:
        return term_text(self)


Term: TypeAlias = str | int | Real | String | Var | Compound

EMPTY_LIST = "[]"
CONS = "."
NOT = "\\+"

# A larger rank binds more loosely. Those in RIGHT_GROUPING group to the right.
INFIX_RANKS = {
    **{";": 1100, "->": 1050, ",": 1000, "::": 950},
    **dict.fromkeys(["=", "\\=", "==", "\\==", "is", "<", ">", "=<", ">=", "=:=", "=\\="], 700),
    **dict.fromkeys(["=..", "@<", "@>", "@=<", "@>=", "=@=", "\\=@="], 700),
    ":": 600,
    **dict.fromkeys(["+", "-", "/\\", "\\/", "xor", "#", "><"], 500),
    **dict.fromkeys(["*", "/", "//", "mod", "rem", "div", "rdiv", "<<", ">>"], 400),
    **{"**": 200, "^": 200},
}
RIGHT_GROUPING = frozenset({";", "->", ",", ":", "**", "^"})
PREFIX_RANKS = {NOT: 900, "-": 200, "+": 200, "\\": 200}

_SIGNS = frozenset({"+", "-", "*", "/", "<", ">", "=", "=<", ">=", "^", "**"})
_WORD = re.compile(r"[^\W\d_]\w*")


def is_variable_name(name: str) -> bool:
    return name[0].isupper() or name[0] == "_"


def make_list(items: Sequence[Term], tail: Term = EMPTY_LIST) -> Term:
    for item in reversed(items):
        tail = Compound(CONS, (item, tail))
    return tail


def chain(functor: str, operands: Sequence[Term]) -> Term:
    """`a, b, c` from its operands: the inverse of `split`."""
    term = operands[-1]
    for operand in reversed(operands[:-1]):
        term = Compound(functor, (operand, term))
    return term


def split(term: Term, functor: str) -> list[Term]:
    """The operands of a chain such as `a, b, c`. For a list, the last is its tail."""
    operands = []
    while is_compound(term, functor, 2):
        assert isinstance(term, Compound)
        operands.append(term.arguments[0])
        term = term.arguments[1]
    return [*operands, term]


def is_compound(term: Term, functor: str, arity: int) -> bool:
    return type(term) is Compound and term.functor == functor and len(term.arguments) == arity


def leaves(top: Term, is_inner: Callable[[Compound], bool]) -> Iterator[Term]:
    """From left to right, such as the operands of a sum or the goals of a body."""
    waiting = [top]
    while waiting:
        term = waiting.pop()
        if isinstance(term, Compound) and is_inner(term):
            waiting += reversed(term.arguments)
        else:
            yield term


def variables_in(*terms: Term) -> Iterator[Var]:
    """From left to right. A variable may come more than once."""
    waiting, seen = list(reversed(terms)), set()
    while waiting:
        term = waiting.pop()
        if type(term) is Var:
            yield term
        elif type(term) is Compound and not term.is_ground and term not in seen:
            seen.add(term)
            waiting += reversed(term.arguments)


def constants_in(terms: Iterable[Term]) -> set[Term]:
    found: set[Term] = set()
    waiting = list(terms)
    while waiting:
        term = waiting.pop()
        if isinstance(term, Compound):
            found.add(term.functor)
            waiting += term.arguments
        elif not isinstance(term, Var):
            found.add(term)
    return found


def atom_name(functor: str, arguments: Sequence[Term]) -> str:
    """The name of an atom's variable in the network."""
    if not arguments:
        return functor
    head = functor if _WORD.fullmatch(functor) else _symbol_text(functor)
    return f"{head}({','.join([str(a) if _is_sign(a) else term_text(a) for a in arguments])})"


def term_text(term: Term) -> str:
    if type(term) is not Compound:
        return _simple_text(term)
    if term.size > limits.TERM_SIZE:
        raise LimitError(f"A term has grown past the limit of {limits.TERM_SIZE:,} parts.")
    pieces: list[str] = []
    waiting: list[str | Compound] = [term]
    while waiting:
        piece = waiting.pop()
        if isinstance(piece, str):
            pieces.append(piece)
        else:
            waiting += reversed(_layout(piece))
    return "".join(pieces)


def _layout(term: Compound) -> list[str | Compound]:
    """A compound's own punctuation, around its arguments."""
    if is_compound(term, CONS, 2):
        *items, tail = split(term, CONS)
        ending = [] if tail == EMPTY_LIST else [" | ", _piece(tail)]
        return ["[", *_separated(items, ", "), *ending, "]"]
    if is_compound(term, ",", 2):
        return ["(", *_separated(split(term, ","), ", "), ")"]
    if is_compound(term, "-", 1) and type(term.arguments[0]) is str:
        return ["-", _piece(term.arguments[0])]
    if _is_infix(term):
        sign = f" {term.functor} " if term.functor.isalpha() else term.functor
        left, right = term.arguments
        pieces = [*_operand(left, term, False), sign, *_operand(right, term, True)]
        return ["(", *pieces, ")"] if INFIX_RANKS[term.functor] > 1000 else pieces
    head = term.functor if _WORD.fullmatch(term.functor) else _symbol_text(term.functor)
    return [f"{head}(", *_separated(term.arguments, ","), ")"]


def _is_infix(term: Term) -> bool:
    # `#` would start a comment when the text is read again.
    is_pair = isinstance(term, Compound) and len(term.arguments) == 2 and term.functor != "#"
    return is_pair and isinstance(term, Compound) and term.functor in INFIX_RANKS


def _operand(term: Term, parent: Compound, on_right: bool) -> list[str | Compound]:
    piece = _piece(term)
    if isinstance(piece, str):
        return [f"({piece})" if piece.startswith("-") else piece]
    if _is_infix(piece) and (rank := INFIX_RANKS[piece.functor]) < 1000:
        groups_here = on_right == (parent.functor in RIGHT_GROUPING) and rank < 700
        if rank >= INFIX_RANKS[parent.functor] + groups_here:
            return ["(", piece, ")"]
    return [piece]


def _separated(terms: Sequence[Term], separator: str) -> list[str | Compound]:
    pieces = [str(term) if _is_sign(term) else _piece(term) for term in terms]
    return [each for piece in pieces for each in (separator, piece)][1:]


def _is_sign(term: Term) -> bool:
    """As a whole argument, an operator needs no quotes."""
    return type(term) is str and term in _SIGNS


def _piece(term: Term) -> str | Compound:
    return term if isinstance(term, Compound) else _simple_text(term)


def _simple_text(term: Term) -> str:
    match term:
        case str():
            return _symbol_text(term)
        case int():
            return integer_text(term)
        case Real():
            return _real_text(term.value)
        case String():
            return quoted(term.text)
    assert isinstance(term, Var)
    return "_" if term.name.startswith("_#") else term.name


def _real_text(number: Number) -> str:
    if not isinstance(number, Fraction):
        return f"({number})"
    if (decimal := decimal_text(number)) is None:
        # ProbLog would round a third. `1r3` keeps different numbers apart.
        return fraction_text(number).replace("/", "r")
    if not number or Fraction(1, 10_000) <= abs(number) < 10**16:
        return f"{decimal}.0" if number.denominator == 1 else decimal
    digits, _, exponent = format(Decimal(decimal), "e").partition("e")
    return f"{digits.rstrip('0').rstrip('.')}e{int(exponent):+03}"


def _symbol_text(symbol: str) -> str:
    if symbol == EMPTY_LIST or (_WORD.fullmatch(symbol) and not symbol[0].isupper()):
        return symbol
    return "'" + symbol.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"
