"""Statements that are valid, but probably do not say what was meant."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import Var, term_text
from problog_lite.tables.book import Book

_MOST_NOTES = 5
_ALONE = frozenset({"mpe", "marginals", "parameters", "independencies", "factorize", "polytree"})
_ABOUT_VARIABLES = frozenset({"p", "i", "observe", "forget", "dist", "map", "blanket", "rebuild"})


def doubts(book: Book, clauses: Sequence[Clause]) -> tuple[str, ...]:
    """A note on each."""
    if not book.names:
        return tuple(islice(_names_like_constants(clauses), _MOST_NOTES))
    first: dict[str, str] = {}
    for name in book.names:
        first.setdefault(name.casefold(), name)
    capitals = islice(_names_like_constants(clauses), _MOST_NOTES)
    return (*capitals, *_twins(book, first), *_facts_like_questions(clauses, first))


def _names_like_constants(clauses: Iterable[Clause]) -> Iterator[str]:
    """In `friend(Ann, bob).` the capital makes everyone bob's friend."""
    for clause in clauses:
        head = clause.heads[0]
        if clause.body is None and head.chance is None:
            for name in [term.name for term in head.arguments if type(term) is Var]:
                if name[1:].isalpha() and name.istitle() and clause.span.text.count(name) == 1:
                    yield (
                        f"{clause.span.place}: {name} is a logic variable, so this fact holds for "
                        f"anything in its place. For a constant, write {name.lower()}."
                    )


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
