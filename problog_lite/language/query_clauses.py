"""ProbLog's `query(...)` clauses, which are questions."""

from problog_lite.errors import KBError, Position
from problog_lite.language.asks import Ask, Query
from problog_lite.language.clauses import read_clause
from problog_lite.language.scanner import Piece
from problog_lite.language.syntax import Clause, Directive
from problog_lite.language.terms import term_text


def clause_or_query(piece: Piece) -> Clause | Directive | Ask:
    clause = read_clause(piece)
    if isinstance(clause, Directive) or all(head.functor != "query" for head in clause.heads):
        return clause
    head = clause.heads[0]
    if len(head.arguments) != 1 and len(clause.heads) == 1:
        return clause
    if head.chance is not None or head.negated:
        raise KBError("A query takes no probability and no negation of its own.", piece.place)
    return Ask(Query(clause), f"query({term_text(head.arguments[0])})", piece.place)


def read_query(text: str, place: Position) -> Ask:
    """A query that was asked as a line, and so has lost any full stop."""
    ask = clause_or_query(Piece("clause", place, f"{text}.", place.offset + len(text)))
    if not isinstance(ask, Ask):
        raise KBError("A query takes one atom, as in query(wet).", place)
    return ask
