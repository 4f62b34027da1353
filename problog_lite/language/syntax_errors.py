"""Lark's errors, reworded for people."""

import re

from lark import Lark, UnexpectedInput
from lark.parsers.lalr_interactive_parser import InteractiveParser

from problog_lite.errors import Fix, KBError, Position, Span, Suggestion, suggestion
from problog_lite.language.brackets import without_quotes
from problog_lite.language.grammar import keywords
from problog_lite.language.hints import clause_hint, line_hint, lookalike_hint, slip_fix
from problog_lite.language.scanner import Piece, UnfinishedError

_DESCRIPTIONS = {
    "NUMBER": "a number",
    "NAME": "a name",
    "VALUE": "a value",
    "METHOD": "a name",
    "PROBABILITY": "P(...)",
    "_INDEPENDENT": "I(...)",
    "_BAR": "`|`",
    "_ARROW": "`->`",
    "_NECK": "`:-`",
    "METHOD_OPTION": "`samples`, `seed`, `using`",
    "CELL_CLOSE": "`)`",
    "_IS": "`=`",
    "_END": "the end of the line",
    "$END": "the end of the line",
}
# Other spellings of what a message already names.
_UNMENTIONED = ("+", "]", "⟩", "⟨", "[", "==", "∅", ":", "∈", "in")


class UnexpectedError(KBError):
    """The grammar does not allow what stands here."""


class MissingStopError(KBError):
    """A clause runs into the next statement, which starts after this error's line."""


def line_error(
    offset: int, state: InteractiveParser, parser: Lark, text: str, start: Position
) -> KBError:
    """The error of a text at `start`, in which the parser stopped at `offset`."""
    before, after = text[:offset], text[offset:]
    place = Position(start.source, start.offset + offset)
    if hint := line_hint(before, after):
        return UnexpectedError(hint, place, slip_fix(place))
    return _unexpected(state, parser, before, after, start, place)


def clause_error(error: UnexpectedInput, parser: Lark, piece: Piece) -> KBError:
    source, start = piece.place.source, piece.place.offset
    offset, state = offset_of(error, piece.text), error.interactive_parser
    before, after = piece.text[:offset].rstrip(), piece.text[offset:]
    end, place = Position(source, start + len(before)), Position(source, start + offset)
    on_new_line = "\n" in source.text[end.offset : place.offset] or not after
    if re.match(r"\s*%\s*::", source.text[end.offset : end.offset + 20]):
        return MissingStopError("In a clause % starts a comment. Write 0.3 for 30%.", end)
    if hint := lookalike_hint(after[:1]):
        return MissingStopError(clause_hint(piece.text) or hint, place, slip_fix(place))
    if hint := clause_hint(piece.text):
        return MissingStopError(hint, piece.place)
    if comma := re.search(r",\s*\n[^\n]*$", before[-200:]) if after[:2] in (":-", "<-") else None:
        place = Position(source, end.offset - len(comma[0]))
        fix = Fix(Span(place, place.offset + 1), ".")
        return MissingStopError("This clause ends with a comma. It needs a full stop.", place, fix)
    if on_new_line and "DOT" in _acceptable(state):
        message = "This clause needs a full stop at its end."
        if keyword := _keyword_for(before):
            return MissingStopError(f"{message}{keyword}", end, keyword.fix_at(piece.place))
        return MissingStopError(message, end, Fix(Span(end, end.offset), "."))
    if not after:
        return UnfinishedError("The text ends in the middle of this clause.", end)
    if before.isidentifier() and not on_new_line:
        hint = _keyword_for(before) or " If this is a comment, start it with #."
        return MissingStopError(f"No statement starts with {before}.{hint}", piece.place, hint)
    return _unexpected(state, parser, before, after, piece.place, place)


def offset_of(error: UnexpectedInput, text: str) -> int:
    """Where the parser stopped. The tokens that close a text have no place in it."""
    is_closing = getattr(getattr(error, "token", None), "type", "") in ("$END", "_END", "_IS")
    return len(text) if is_closing else error.pos_in_stream or 0


def _acceptable(state: InteractiveParser) -> set[str]:
    """The terminals that could come next."""
    return set(state.accepts())  # type: ignore[no-untyped-call]


def _keyword_for(word: str) -> Suggestion | None:
    hint = suggestion(word, keywords()) if word.isidentifier() else ""
    return hint if isinstance(hint, Suggestion) else None


def _unexpected(
    state: InteractiveParser, parser: Lark, before: str, after: str, start: Position, at: Position
) -> KBError:
    found = re.match(r"[0-9]{0,30}\.[0-9]{1,30}|\w{1,30}|:[-:]|\S", after)
    if found and found[0] in "\"'“‘" and without_quotes(after)[0] != "q":
        return UnexpectedError("This quote is never closed.", at)
    wanted = _expected(state, parser)
    if not found:
        return UnexpectedError(f"This ends too soon.{wanted}", at)
    if not found[0].isprintable():
        message = f"There is an invisible character here, U+{ord(found[0][0]):04X}. Delete it."
        return UnexpectedError(message, at, Fix(Span(at, at.offset + 1), ""))
    first = before.strip()
    if first.lower() not in keywords() and (keyword := _keyword_for(first)):
        return UnexpectedError(f"Unexpected `{found[0]}`.{keyword}", at, keyword.fix_at(start))
    return UnexpectedError(f"Unexpected `{found[0]}`.{wanted}", at)


def _expected(state: InteractiveParser, parser: Lark) -> str:
    """` Expected a or b.`, where only a few things could come next."""
    descriptions = _DESCRIPTIONS | {
        terminal.name: f"`{terminal.pattern.value}`"
        for terminal in parser.terminals
        if terminal.pattern.type == "str" and terminal.pattern.value not in _UNMENTIONED
    }
    expected = sorted({descriptions[name] for name in _acceptable(state) if name in descriptions})
    return f" Expected {' or '.join(expected)}." if 0 < len(expected) <= 4 else ""
