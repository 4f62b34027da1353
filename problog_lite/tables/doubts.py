"""Statements that are valid, but probably do not say what was meant."""

from collections.abc import Iterable, Iterator

from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import term_text
from problog_lite.tables.book import Book

_ALONE = frozenset({"mpe", "marginals", "parameters", "independencies", "factorize", "polytree"})
_ABOUT_VARIABLES = frozenset({"p", "i", "observe", "forget", "dist", "map", "blanket", "rebuild"})


def doubts(book: Book, clauses: Iterable[Clause]) -> tuple[str, ...]:
    """A note on each, for a model that has tables or arcs."""
    if not book.names:
        return ()
    first: dict[str, str] = {}
    for name in book.names:
        first.setdefault(name.casefold(), name)
    return (*_twins(book, first), *_facts_like_questions(clauses, first))


def _twins(book: Book, first: dict[str, str]) -> Iterator[str]:
    """An arc declares its names, so a slip of the shift key there makes a new variable."""
    for name, mention in book.names.items():
        twin = first[name.casefold()]
        by_arc = [n for n in (name, twin) if n not in book.declared and not book.has_numbers(n)]
        if twin != name and by_arc:
            yield f"{mention.place}: {name} and {twin} are two different variables."


def _facts_like_questions(clauses: Iterable[Clause], names: dict[str, str]) -> Iterator[str]:
    for clause in clauses:
        head = clause.heads[0]
        words = _ABOUT_VARIABLES if head.arguments else _ALONE
        if head.functor not in words or clause.body is not None or head.chance is not None:
            continue
        named = (term_text(each).lstrip("+-\\").partition("=")[0] for each in head.arguments)
        if all(name.strip().casefold() in names for name in named):
            yield f"{clause.span.place}: {clause.span.text} is read as a fact. {_fix(head)}"


def _fix(head: Head) -> str:
    if head.functor in ("p", "i"):
        return f"To ask it, write a capital {head.functor.upper()}."
    if head.arguments:
        return f"To use the command, leave out the brackets: {head.functor} A"
    return "To ask it, leave out the full stop."
