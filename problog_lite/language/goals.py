"""The goals of a clause's body, without the connectives around them."""

from collections.abc import Iterator

from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import Compound, Term

_JOINS = (",", ";", "+")


def called_atoms(clause: Clause) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """The functor and the arguments of each goal."""
    waiting = [] if clause.body is None else [clause.body]
    while waiting:
        term = waiting.pop()
        if type(term) is Compound and (term.functor in _JOINS or negated_operand(term) is not None):
            waiting += term.arguments
        elif atom := as_atom(term):
            yield atom
