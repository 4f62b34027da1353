"""The goals of a clause's body, without the connectives around them."""

from collections.abc import Iterator

from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import Compound, Term, is_compound, leaves


def is_control(term: Compound) -> bool:
    """Whether the term's arguments are goals."""
    is_joined = len(term.arguments) == 2 and term.functor in (",", ";")
    return is_joined or is_compound(term, "+", 1) or negated_operand(term) is not None


def goals_in(clause: Clause) -> Iterator[Term]:
    return iter(()) if clause.body is None else leaves(clause.body, is_control)


def called_atoms(clause: Clause) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """The functor and the arguments of each goal."""
    return filter(None, map(as_atom, goals_in(clause)))
