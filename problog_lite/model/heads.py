"""Where the heads of clauses meet the names of tables."""

from collections.abc import Iterable, Sequence

from problog_lite.language.syntax import Clause
from problog_lite.language.terms import Term
from problog_lite.model.tables.statements import TableStatements


def ruled_among(
    names: Iterable[str], statements: TableStatements, clauses: Sequence[Clause]
) -> dict[str, Clause]:
    """Those of the book's names that some clause's head can be, each with the first such clause."""
    from problog_lite.rules.unification import is_ground, unify

    exact: dict[tuple[str, tuple[Term, ...]], Clause] = {}
    patterns: dict[tuple[str, int], list[tuple[tuple[Term, ...], Clause]]] = {}
    for clause in clauses:
        for head in clause.heads:
            if all(map(is_ground, head.arguments)):
                exact.setdefault((head.functor, head.arguments), clause)
            else:
                indicator = (head.functor, len(head.arguments))
                patterns.setdefault(indicator, []).append((head.arguments, clause))
    ruled = {}
    for name in names:
        term = statements.names[name].term
        functor, arguments = (term.functor, term.arguments) if term else (name, ())
        # A pattern may never derive this atom, which leaves a table free to define it.
        open_heads = (
            [] if statements.has_numbers(name) else patterns.get((functor, len(arguments)), [])
        )
        matching = (clause for head, clause in open_heads if unify(head, arguments, {}))
        if found := exact.get((functor, arguments)) or next(matching, None):
            ruled[name] = found
    return ruled
