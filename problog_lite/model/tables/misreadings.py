"""Statements that could be read, but probably do not say what was meant.

One that would change an answer is refused. The others get a note.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from problog_lite.errors import Diagnostic, IncompleteError, KBError, suggestion
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import NOT, Compound, Var, constants_in, term_text
from problog_lite.model.tables.statements import TableStatements

_MOST_NOTES = 5
_ALONE = frozenset({"mpe", "marginals", "parameters", "independencies", "factorize", "polytree"})
_ABOUT_VARIABLES = frozenset({"p", "i", "dist", "map", "blanket", "rebuild"})
_COMMANDS = frozenset({"observe", "forget"})


def warnings_about(
    statements: TableStatements, clauses: Sequence[Clause]
) -> tuple[Diagnostic, ...]:
    """A note on each."""
    capitals = [
        Diagnostic(clause.span, "warning", _holds_for_anything(name))
        for clause, name in islice(_names_like_constants(clauses), _MOST_NOTES)
    ]
    facts = [
        Diagnostic(
            clause.span, "warning", f"{clause.span.text} is read as a fact. {_fix(clause.heads[0])}"
        )
        for clause in _facts_about_variables(statements, clauses)
        if clause.heads[0].functor not in _COMMANDS
    ]
    return (*capitals, *facts)


def misreadings(statements: TableStatements, clauses: Sequence[Clause]) -> Iterator[KBError]:
    """An error for each."""
    yield from _twins(statements, clauses)
    yield from _misspelt_evidence(statements, clauses)
    if capitals := list(_names_like_constants(clauses)):
        constants = constants_in(term for c in clauses for h in c.heads for term in h.arguments)
        constants.update(value for _, values in statements.declared.values() for value in values)
        for clause, name in capitals:
            if name.lower() in constants:
                fix = f"{_holds_for_anything(name)} For anything at all, write _."
                yield KBError(fix, clause.span.place)
    for clause in _facts_about_variables(statements, clauses):
        head = clause.heads[0]
        if head.functor in _COMMANDS and not _is_called(head, clauses):
            message = f"This would be a fact, and not the command {head.functor}. {_fix(head)}"
            yield KBError(message, clause.span.place)


def _names_like_constants(clauses: Iterable[Clause]) -> Iterator[tuple[Clause, str]]:
    """In `friend(Ann, bob).` the capital makes everyone bob's friend."""
    for clause in clauses:
        head = clause.heads[0]
        if clause.body is None and head.chance is None:
            for name in [term.name for term in head.arguments if type(term) is Var]:
                if name[1:].isalpha() and name.istitle() and clause.span.text.count(name) == 1:
                    yield clause, name


def _holds_for_anything(name: str) -> str:
    return (
        f"{name} is a logic variable, so this fact holds for anything in its place. "
        f"For a constant, write {name.lower()}."
    )


def _twins(statements: TableStatements, clauses: Sequence[Clause]) -> Iterator[KBError]:
    """An arc or a head makes a variable, so a slip of the shift key there would make a new one."""
    heads = {h.functor: c.span.place for c in clauses for h in c.heads if not h.arguments}
    numbered = [name for name in statements.names if statements.has_numbers(name)]
    by_arc = {
        n: each.place for n, each in statements.names.items() if not statements.has_numbers(n)
    }
    by_arc = {name: place for name, place in by_arc.items() if name not in heads}
    for places, others in ((heads, []), (by_arc, [*numbered, *heads])):
        first = {name.casefold(): name for name in others}
        for name, place in places.items():
            twin = first.setdefault(name.casefold(), name)
            undeclared = [n for n in (twin, name) if n in places and n not in statements.declared]
            if twin != name and undeclared:
                yield IncompleteError(
                    f"{name} and {twin} differ only in letter case. For one variable, spell them "
                    f"alike. For two, add: var {', '.join(map(name_text, undeclared))}",
                    place,
                )


def _misspelt_evidence(statements: TableStatements, clauses: Sequence[Clause]) -> Iterator[KBError]:
    """`evidense(rain, true).` would be a fact that nothing uses."""
    heads = {clause.heads[0].functor: clause for clause in clauses}
    for functor, clause in heads.items():
        head = clause.heads[0]
        if functor[:2].lower() != "ev" or not head.arguments or head.chance is not None:
            continue
        first = head.arguments[0]
        observed = first.functor if isinstance(first, Compound) else term_text(first)
        is_atom = observed in heads or observed in statements.names or observed in (NOT, "=")
        hint = suggestion(functor, ["evidence"]) if len(functor) > 6 else ""
        if is_atom and hint and not _is_called(head, clauses):
            message = f"{functor}(...) would be a fact that nothing uses.{hint}"
            yield KBError(message, clause.span.place, hint)


def _facts_about_variables(
    statements: TableStatements, clauses: Iterable[Clause]
) -> Iterator[Clause]:
    """Facts such as `p(a).` and `observe(a).`, where `A` is a variable."""
    names = {name.casefold() for name in statements.names}
    for clause in clauses if names else ():
        head = clause.heads[0]
        words = _ABOUT_VARIABLES | _COMMANDS if head.arguments else _ALONE
        if head.functor in words and clause.body is None and head.chance is None:
            named = (term_text(each).lstrip("+-\\").partition("=")[0] for each in head.arguments)
            if all(name.strip().casefold() in names for name in named):
                yield clause


def _is_called(head: Head, clauses: Iterable[Clause]) -> bool:
    return head.functor in constants_in(each.body for each in clauses if each.body is not None)


def _fix(head: Head) -> str:
    if head.functor in ("p", "i"):
        return f"To ask it, write a capital {head.functor.upper()}."
    if head.arguments:
        return f"To use the command, leave out the brackets: {head.functor} A"
    return "To ask it, leave out the full stop."
