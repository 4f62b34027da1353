"""The scanner: where each statement of `grammar/kb.lark` ends, and of which kind it is.

Line ends, `%` and `=<` mean different things in a clause, a line and a row, so Lark's lexer
cannot do this alone.

>>> source = Source("", "0.3::a. % a fact\\nP(a) = 30%  # a row")
>>> first = cut_statement(source, 0)
>>> second = cut_statement(source, next_start(source, first.end))
>>> first.kind, first.text, second.kind, second.text
('clause', '0.3::a.', 'line', 'P(a) = 30%')
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from problog_lite.errors import KBError, Position, Source
from problog_lite.language.brackets import QUOTED, outside_brackets, without_quotes
from problog_lite.language.grammar import keywords, pattern

LABEL = re.compile(pattern("LABEL"))
BLOCK_END = re.compile(pattern("BLOCK_END"))
# The start of a line that can be neither a row of a block nor the rest of a clause.
NEW_STATEMENT = re.compile(
    r"Pr?[(\[][^\n]*[)\]][^\S\n]*+=|(?:table|check|steps) +[PI]r?[(\[]|var +\w+ *\{"
    r"|joint +[^\W\d]\w*+, *[^\W\d]\w*+(?:, *[^\W\d]\w*+)*+ *(?m:$)"
)

_HASH, _PERCENT, _SLASHES = map(pattern, ("COMMENT", "PROLOG_COMMENT", "SLASH_COMMENT"))
_BLOCK_COMMENT = pattern("BLOCK_COMMENT")
_COMMENTS = rf"(?P<quoted>{QUOTED})|(?P<comment>{_BLOCK_COMMENT}|%s)|(?P<unclosed>/\*)"
_GAP = re.compile(rf"(?:{_SLASHES}|\n|[^\S\n]+|{_HASH}|{_PERCENT}|{_BLOCK_COMMENT})*+")
_PROBLOG_GAP = re.compile(rf"(?:\s+|{_PERCENT}|{_BLOCK_COMMENT})*+")
# Most clauses fit on a line and hold no quote or comment, so they need no closer look.
_PLAIN = r"(?:[^\n.#%/'\"“‘]|\.[0-9]|/(?!\*))*+"
_BEFORE_NECK = r"[^\n.:?]*+(?:\.[0-9][^\n.:]*+)*+:[-:]"
_SIMPLE_FACT = r"[a-z]\w++(?:\((?:[\w, ]|\([\w, ]*+\))*+\))?\.(?!\w)"
_PLAIN_CLAUSE = re.compile(rf"(?={_BEFORE_NECK}|{_SIMPLE_FACT}){_PLAIN}\.")
_CLAUSE_STOP = r"|=\.\.|(?P<stop>\.(?![0-9]))"
# These are compiled on first use, since a file seldom needs them all.
_PROBLOG_MARKS = _COMMENTS % _PERCENT + _CLAUSE_STOP
_CLAUSE_MARKS = _COMMENTS % f"{_HASH}|{_PERCENT}|{_SLASHES}" + _CLAUSE_STOP
_OPENING_MARKS = _COMMENTS % _HASH + _CLAUSE_STOP + r"|(?P<newline>\n)"
_ROW_MARKS = _COMMENTS % _HASH + r"|(?P<newline>\n)"
_LINE_MARKS = (
    _COMMENTS
    % rf"{_HASH}|(?m:^)[^\S\n]*+{_PERCENT}|{_SLASHES}"
    + r"|(?P<open>[(\[{⟨]|(?<==)[^\S\n]*+<)|(?P<close>[)\]}⟩])|(?P<angle>(?<!-)>)"
    r"|(?<![\w.])[0-9]++\.(?=[^\S\n]++(?:[-+−*×·^0-9]|/(?![*/])))"  # The point in `1. - p`.
    r"|(?P<stop>\.(?=\s|[#%]|/\*|$))|(?P<newline>\n)"
)
_PROBABILITY = r"(?<!\w)(?:P|Pr|I)\s*[(\[]"
_ASKED = rf"[?(+−-]|\.?[0-9]|{_PROBABILITY}|p\s*\[|.*{_PROBABILITY}"
_HEAD = rf"(?!{_PROBABILITY})\w++(?:\([^=∣│]*\))?"
_NECK_NEXT = _GAP.pattern + "(?::-|<-)"
_FIRST_WORD = r"\w++(?![(.])"
_ARROW, _PERPENDICULAR = pattern("_ARROW"), pattern("_PERPENDICULAR")
_CHECK = pattern("_CHECK")
_NEXT_STATEMENT = rf"(?m)^[^\S\n]*+(?={NEW_STATEMENT.pattern}|Pr?\(.*\)$)"
_BLOCK_ENDING = rf"{_NEXT_STATEMENT}|^[^\S\n]*+(?i:end)\b.*"


class UnfinishedError(KBError):
    """The text ends inside a statement. A prompt asks for another line."""


class UnclosedCommentError(UnfinishedError):
    """All the rest of the text is inside a comment."""

    def __init__(self, place: Position) -> None:
        super().__init__("This comment is never closed with */.", place)


class UnclosedBlockError(UnfinishedError):
    """The text ends before the `end` of a `table` or a `joint`."""


class Piece(Struct, frozen=True, gc=False):
    """One statement. Its `text` has blanks for comments, so offsets in it stay true."""

    kind: Literal["clause", "line"]
    place: Position
    text: str
    end: int


class ScannedToken(Struct, frozen=True, gc=False):
    """A terminal of the grammar that comes from this scanner, with what has been read of it."""

    type: str
    place: Position
    value: object = None


def next_start(source: Source, offset: int, problog_only: bool = False) -> int:
    """Where the next statement starts, past any space and comments."""
    gap = (_PROBLOG_GAP if problog_only else _GAP).match(source.text, offset)
    assert gap
    if source.text.startswith("/*", gap.end()):
        raise UnclosedCommentError(Position(source, gap.end()))
    return gap.end()


def cut_statement(source: Source, start: int, problog_only: bool = False) -> Piece:
    if plain := _PLAIN_CLAUSE.match(source.text, start):
        return Piece("clause", Position(source, start), plain[0], plain.end())
    if problog_only or _starts_clause(source, start):
        return _cut_clause(source, start, problog_only)
    return cut_line(source, start)


def cut_line(source: Source, start: int) -> Piece:
    """Up to a full stop or the line's end, but past both while a bracket is open."""
    text = source.text
    comments: list[tuple[int, int]] = []
    brackets: list[int] = []
    end = after = len(text)
    for mark in _marks(_LINE_MARKS, source, start, comments):
        kind = mark.lastgroup
        if kind == "open":
            brackets.append(mark.end() - 1)
        elif brackets and (kind == "close" or (kind == "angle" and text[brackets[-1]] == "<")):
            brackets.pop()
        elif kind in ("stop", "newline") and not brackets:
            end, after = mark.start(), mark.end() if kind == "stop" else mark.start()
            break
    if brackets:
        raise UnfinishedError("This bracket is never closed.", Position(source, brackets[0]))
    return Piece(
        "line", Position(source, start), _blanked(text, start, end, comments).rstrip(), after
    )


def cut_block(source: Source, heading: Piece) -> tuple[list[Piece], int]:
    """The rows under a heading, and the offset past their `end`."""
    rows: list[Piece] = []
    offset, ruling = heading.end, re.compile(pattern("RULING"))
    while (offset := next_start(source, offset)) < len(source.text):
        if end := BLOCK_END.match(source.text, offset):
            return rows, end.end()
        row = cut_row(source, offset)
        if NEW_STATEMENT.match(row.text):
            raise KBError(f"This block needs an `end` before line {row.place.line}.", heading.place)
        if not ruling.fullmatch(row.text):
            rows.append(row)
        offset = row.end
    raise UnclosedBlockError("This block needs an `end`, on a line of its own.", heading.place)


def cut_row(source: Source, start: int) -> Piece:
    """A line of a block. Only its last point can be a full stop: `1. 0.` is two numbers."""
    comments: list[tuple[int, int]] = []
    ends = (mark.start() for mark in _marks(_ROW_MARKS, source, start, comments) if mark[0] == "\n")
    end = next(ends, len(source.text))
    text = _blanked(source.text, start, end, comments)
    if comment := re.search(r"\.\s++%", text):
        text = text[: comment.start()]
    return Piece("line", Position(source, start), text.rstrip().removesuffix("."), end)


def opening_token(text: str) -> str | None:
    """The token that tells the parser that a line holds arcs, or independence as `A ⊥ B`."""
    code = without_quotes(text)
    if re.search(_ARROW, code):
        return "_ARCS"
    return "_INFIX" if re.search(_PERPENDICULAR, code) and not re.match(_CHECK, text) else None


def next_clear_start(text: str, start: int, end: int) -> int | None:
    """After an error: the first line between the offsets that clearly starts a statement."""
    line = re.compile(_NEXT_STATEMENT).search(text, start, end)
    return line.start() if line else None


def block_ending(text: str, start: int) -> re.Match[str] | None:
    """After an error: the next `end` line, or else the blanks before a clear start."""
    return re.compile(_BLOCK_ENDING).search(text, start)


def _starts_clause(source: Source, start: int) -> bool:
    if source.text.startswith("?", start) or LABEL.match(source.text, start):
        return False
    try:
        text, end = _opening(source, start)
    except UnclosedCommentError:
        return True  # It may stand inside a `%` comment, which only the cutting of a clause knows.
    has_stop = source.text.startswith(".", end)
    if re.search(r"::|:-|<-(?![0-9.])", text):
        return True
    if (
        not has_stop
        and re.fullmatch(_HEAD, text)
        and re.compile(_NECK_NEXT).match(source.text, end)
    ):
        return True
    if re.match(r"p\s*\(", text):
        is_open = text.count("(") > text.count(")") and not re.search("[|∣│]", text)
        return is_open or (has_stop and _is_atom_p(text))
    if (word := re.match(_FIRST_WORD, text)) and word[0].casefold() in keywords():
        return has_stop and text.isidentifier()
    code = text.partition("%")[0]
    return not (
        re.match(_ASKED, code) or re.search(_ARROW, code) or re.search(_PERPENDICULAR, code)
    )


def _opening(source: Source, start: int) -> tuple[str, int]:
    """A statement up to its first full stop or line end, with no quotes or comments, and where."""
    comments: list[tuple[int, int]] = []
    marks = _marks(_OPENING_MARKS, source, start, comments)
    ends = (mark.start() for mark in marks if mark.lastgroup in ("stop", "newline"))
    end = next(ends, len(source.text))
    return without_quotes(_blanked(source.text, start, end, comments).rstrip()), end


def _is_atom_p(text: str) -> bool:
    """Whether `p(...)` followed by a full stop is a fact, and not a row or a question."""
    code = "".join(part[0] for part in outside_brackets(r"[^][]+", text, "[]"))
    return text.endswith(")") and not re.search(
        r"[|∣│~¬!∧∨∩∪&]|\\\+|\b(?:not|and|or|given)\s|\)\s*[-+*/=×·]", code
    )


def _cut_clause(source: Source, start: int, problog_only: bool) -> Piece:
    comments: list[tuple[int, int]] = []
    marks = _marks(_PROBLOG_MARKS if problog_only else _CLAUSE_MARKS, source, start, comments)
    end = next((mark.end() for mark in marks if mark.lastgroup == "stop"), len(source.text))
    return Piece(
        "clause", Position(source, start), _blanked(source.text, start, end, comments), end
    )


def _marks(
    marks: str, source: Source, start: int, comments: list[tuple[int, int]]
) -> Iterator[re.Match[str]]:
    """The matches of `marks`, but for comments, whose spans are added to `comments`."""
    for mark in re.compile(marks).finditer(source.text, start):
        if mark.lastgroup == "unclosed":
            raise UnclosedCommentError(Position(source, mark.start()))
        if mark.lastgroup == "comment":
            comments.append(mark.span())
        else:
            yield mark


def _blanked(text: str, start: int, end: int, comments: list[tuple[int, int]]) -> str:
    parts = []
    for first, last in comments:
        parts += [text[start:first], " " * (last - first)]
        start = last
    return "".join([*parts, text[start:end]])
