"""Statements that could be read, but probably do not say what was meant.

One that would change an answer is refused. The others get a note.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from problog_lite.errors import IncompleteError, KBError
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import Var, constants_in, term_text
from problog_lite.tables.book import Book

_MOST_NOTES = 5
_ALONE = frozenset({"mpe", "marginals", "parameters", "independencies", "factorize", "polytree"})
_ABOUT_VARIABLES = frozenset({"p", "i", "dist", "map", "blanket", "rebuild"})
_COMMANDS = frozenset({"observe", "forget"})


def doubts(book: Book, clauses: Sequence[Clause]) -> tuple[str, ...]:
    """A note on each."""
    capitals = [
        f"{clause.span.place}: {_holds_for_anything(name)}"
        for clause, name in islice(_names_like_constants(clauses), _MOST_NOTES)
    ]
    facts = [
        f"{clause.span.place}: {clause.span.text} is read as a fact. {_fix(clause.heads[0])}"
        for clause in _facts_about_variables(book, clauses)
        if clause.heads[0].functor not in _COMMANDS
    ]
    return (*capitals, *facts)


def misreadings(book: Book, clauses: Sequence[Clause]) -> Iterator[KBError]:
    """An error for each."""
    yield from _twins(book, clauses)
    if capitals := list(_names_like_constants(clauses)):
        constants = constants_in(term for c in clauses for h in c.heads for term in h.arguments)
        for clause, name in capitals:
            if name.lower() in constants:
                fix = f"{_holds_for_anything(name)} For anything at all, write _."
                yield KBError(fix, clause.span.place)
    for clause in _facts_about_variables(book, clauses):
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


def _twins(book: Book, clauses: Sequence[Clause]) -> Iterator[KBError]:
    """An arc declares its names, so a slip of the shift key there would make a new variable."""
    by_arc = [n for n in book.names if n not in book.declared and not book.has_numbers(n)]
    if not by_arc:
        return
    heads = [head.functor for clause in clauses for head in clause.heads if not head.arguments]
    defined = (book.names.keys() - by_arc) | set(heads)
    first: dict[str, str] = {}
    for name in (*sorted(defined), *by_arc):
        twin = first.setdefault(name.casefold(), name)
        if twin != name and name not in defined:
            undeclared = [name_text(each) for each in (twin, name) if each not in defined]
            yield IncompleteError(
                f"{name} and {twin} differ only in letter case. For one variable, spell them "
                f"alike. For two, add: var {', '.join(undeclared)}",
                book.names[name].place,
            )


def _facts_about_variables(book: Book, clauses: Iterable[Clause]) -> Iterator[Clause]:
    """Facts such as `p(a).` and `observe(a).`, where `A` is a variable."""
    names = {name.casefold() for name in book.names}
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
