"""Clauses and comments carried between `.pl` and `.kb` files as they were written."""

import re
from collections.abc import Callable, Iterator, Sequence

from problog_lite.errors import KBError, Source
from problog_lite.language.brackets import QUOTED
from problog_lite.language.goals import called_atoms
from problog_lite.language.syntax import Clause, Span
from problog_lite.language.terms import Compound, Term

_SKIPPED = rf"{QUOTED}|/\*(?s:.*?)\*/|%.*"
_MARKS = re.compile(rf"{_SKIPPED}|(?P<hash>#)|(?m:^)[^\S\n]*+(?P<slashes>//)")
_KB_COMMENT = re.compile(rf"{_SKIPPED}|(?:#|(?m:^)[^\S\n]*+//)(?P<comment>.*)")
_ARITHMETIC = ("is", "<", ">", "=<", ">=", "=:=", "=\\=")


def as_kb(text: str, clauses: Sequence[Clause]) -> str:
    """ProbLog text, with the operators that would start a comment spelled another way."""
    for clause in clauses:
        if any(mark["hash"] for mark in _MARKS.finditer(clause.span.text)) and _holds_hash(
            _data_of(clause)
        ):
            raise KBError(
                "In a .kb file # starts a comment. Write this term as '#'(A, B).", clause.span.place
            )

    def respelled(mark: re.Match[str]) -> str:
        if mark["hash"]:
            return " xor "
        return mark[0].replace("//", "/**/ //") if mark["slashes"] else mark[0]

    return _MARKS.sub(respelled, text)


def with_problog_comments(text: str) -> str:
    """A clause of a `.kb` file, with `%` before each comment."""
    return _KB_COMMENT.sub(lambda m: m[0] if m["comment"] is None else f"%{m['comment']}", text)


def code_of(text: str) -> str:
    """A clause of a `.kb` file without its comments and its quoted names."""
    return _KB_COMMENT.sub(" ", text)


def as_problog(source: Source, spans: Sequence[Span], spelled: Callable[[Span], str]) -> str:
    """A `.kb` file with these clauses in their places, and all else as comments."""
    parts, offset = [], 0
    for span in spans:
        parts += [*_commented(source.text[offset : span.place.offset]), spelled(span)]
        offset = span.end
    return "".join([*parts, *_commented(source.text[offset:])])


def _commented(text: str) -> Iterator[str]:
    for line in re.findall(r".*\n|.+", text):
        words = line.lstrip()
        if not words:
            yield line
            continue
        indent, rest = line[: -len(words)], re.sub(r"^(?:#|//|%)", "", words)
        space = " " if rest == words else ""
        yield f"{indent}%{space}{rest.rstrip()}\n"


def _data_of(clause: Clause) -> list[Term]:
    """The terms that are matched, and not worked out."""
    terms = [term for head in clause.heads for term in head.arguments]
    return terms + [t for f, terms in called_atoms(clause) if f not in _ARITHMETIC for t in terms]


def _holds_hash(terms: list[Term]) -> bool:
    for term in terms:
        if type(term) is Compound:
            if term.functor == "#":
                return True
            terms += term.arguments
    return False
