"""Cut a text into statements, and sort each into a clause, a line or a block of rows.

Line ends, `%` and `=<` mean different things in the three, so no single lexer can do this.
"""

import re
from typing import Literal

from msgspec import Struct

from problog_lite.errors import KBError, Place, Source

QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|“[^”\n]*+”|‘[^’\n]*+’"""
KEYWORDS = (
    *("var", "param", "table", "joint", "check", "observe", "forget", "dist", "cpt", "marginals"),
    *("mpe", "map", "numerically", "blanket", "separators", "independencies", "parameters"),
    *("factorize", "factorise", "polytree", "equivalent", "rebuild", "steps", "sample", "best"),
    *("solve", "sensitivity", "why", "show", "draw", "set"),
)
LABEL = re.compile(
    r"(\w[\w.]*+) *+(?:[\[(] *([0-9]*\.?[0-9]+) *(?i:p\w+|marks?)? *[\])] *)?:(?![:-])"
)

_BLOCK_COMMENT = r"/\*(?s:.*?)\*/"
_SLASHES = r"(?m:^)[^\S\n]*+//.*"
_GAP = re.compile(rf"(?:{_SLASHES}|\n|[^\S\n]+|[#%].*|{_BLOCK_COMMENT})*+")
_PROBLOG_GAP = re.compile(rf"(?:\s+|%.*|{_BLOCK_COMMENT})*+")
# Most clauses fit on a line and hold no quote or comment, so they need no closer look.
_PLAIN = r"(?:[^\n.#%/'\"“‘]|\.[0-9]|/(?!\*))*+"
_BEFORE_NECK = r"[^\n.:?]*+(?:\.[0-9][^\n.:]*+)*+:[-:]"
_SIMPLE_FACT = r"[a-z]\w++(?:\((?:[\w, ]|\([\w, ]*+\))*+\))?\."
_PLAIN_CLAUSE = re.compile(rf"(?={_BEFORE_NECK}|{_SIMPLE_FACT}){_PLAIN}\.")
_CLAUSE_MARKS = (
    rf"(?P<quoted>{QUOTED})|=\.\.|(?P<stop>\.(?![0-9]))|(?P<comment>{_BLOCK_COMMENT}|%.*"
)
_LINE_MARKS = re.compile(
    rf"(?P<quoted>{QUOTED})|(?P<comment>{_BLOCK_COMMENT}|#.*|(?m:^)[^\S\n]*+(?:%|//).*)"
    r"|(?P<open>[(\[{⟨]|(?<==)[^\S\n]*+<)|(?P<close>[)\]}⟩])|(?P<angle>(?<!-)>)"
    r"|(?P<stop>\.(?=\s|[#%]|$))|(?P<newline>\n)"
)
_PROBABILITY = r"(?<!\w)(?:P|Pr|I)\s*[(\[]"
_ASKED = re.compile(rf"[?(+−-]|\.?[0-9]|{_PROBABILITY}|p\s*\[|.*{_PROBABILITY}")
_KEYWORD = re.compile(rf"(?i:{'|'.join(KEYWORDS)})(?![\w(.])")
_GRAPH_SIGN = re.compile(r"->|→|_\|\|?_|[⊥⫫⟂]")


class UnfinishedError(KBError):
    """The text ends inside a statement. A prompt asks for another line."""


class Piece(Struct, frozen=True, gc=False):
    """One statement. Its `text` has blanks for comments, so offsets in it stay true."""

    kind: Literal["clause", "line"]
    place: Place
    text: str
    end: int


def next_start(source: Source, offset: int, problog_only: bool = False) -> int:
    """Where the next statement starts, past any space and comments."""
    gap = (_PROBLOG_GAP if problog_only else _GAP).match(source.text, offset)
    assert gap
    if source.text.startswith("/*", gap.end()):
        raise UnfinishedError("This comment is never closed with */.", Place(source, gap.end()))
    return gap.end()


def cut_statement(source: Source, start: int, problog_only: bool) -> Piece:
    if plain := _PLAIN_CLAUSE.match(source.text, start):
        return Piece("clause", Place(source, start), plain[0], plain.end())
    if problog_only or _starts_clause(source, start):
        return _cut_clause(source, start, problog_only)
    return cut_line(source, start)


def cut_line(source: Source, start: int, runs_on: bool = True) -> Piece:
    """Up to a full stop or the line's end, but past both while a bracket is open."""
    text, comments = source.text, []
    brackets: list[int] = []
    end = after = len(text)
    for mark in _LINE_MARKS.finditer(text, start):
        kind = mark.lastgroup
        if kind == "comment":
            comments.append(mark.span())
        elif kind == "open" and runs_on:
            brackets.append(mark.end() - 1)
        elif brackets and (kind == "close" or (kind == "angle" and text[brackets[-1]] == "<")):
            brackets.pop()
        elif kind in ("stop", "newline") and not brackets:
            end, after = mark.start(), mark.end() if kind == "stop" else mark.start()
            break
    if brackets:
        raise UnfinishedError("This bracket is never closed.", Place(source, brackets[0]))
    return Piece("line", Place(source, start), _blanked(text, start, end, comments).rstrip(), after)


def without_quotes(text: str) -> str:
    """The text with a plain word of the same length for each quoted one."""
    return re.sub(QUOTED, lambda quote: "q" * len(quote[0]), text)


def _starts_clause(source: Source, start: int) -> bool:
    first = cut_line(source, start, runs_on=False)
    text = without_quotes(first.text)
    has_stop = source.text[first.end - 1] == "."
    if text.startswith("?") or LABEL.match(text):
        return False
    if re.search(r"::|:-|<-(?![0-9.])", text):
        return True
    if source.text.startswith((":-", "<-"), _GAP.match(source.text, first.end).end()):  # type: ignore[union-attr]
        return not has_stop
    if re.match(r"p\s*\(", text):
        is_open = text.count("(") > text.count(")") and not re.search("[|∣│]", text)
        return is_open or (has_stop and _is_atom_p(text))
    if _KEYWORD.match(text):
        return has_stop and text.isidentifier()
    code = text.partition("%")[0]
    return not (_ASKED.match(code) or _GRAPH_SIGN.search(code))


def _is_atom_p(text: str) -> bool:
    """Whether `p(...)` followed by a full stop is a fact, and not a row or a question."""
    outside_lists = text
    while (shorter := re.sub(r"\[[^][]*\]", "", outside_lists)) != outside_lists:
        outside_lists = shorter
    return text.endswith(")") and not re.search(
        r"[|∣│~¬!∧∨∩∪&]|\\\+|\b(?:not|and|or|given)\s|\)\s*[-+*/=×·]", outside_lists
    )


def _cut_clause(source: Source, start: int, problog_only: bool) -> Piece:
    marks = re.compile(_CLAUSE_MARKS + (")" if problog_only else f"|#.*|{_SLASHES})"))
    comments, end = [], len(source.text)
    for mark in marks.finditer(source.text, start):
        if mark.lastgroup == "comment":
            comments.append(mark.span())
        elif mark.lastgroup == "stop":
            end = mark.end()
            break
    return Piece("clause", Place(source, start), _blanked(source.text, start, end, comments), end)


def _blanked(text: str, start: int, end: int, comments: list[tuple[int, int]]) -> str:
    parts = []
    for first, last in comments:
        parts += [text[start:first], " " * (last - first)]
        start = last
    return "".join([*parts, text[start:end]])
