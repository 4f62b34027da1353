"""Lark's errors, reworded for people."""

import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position, suggestion
from problog_lite.language.hints import DECIMAL_COMMA as DECIMAL_COMMA
from problog_lite.language.hints import clause_hint, line_hint, lookalike_hint
from problog_lite.language.splitting import KEYWORDS, Piece, UnfinishedError, without_quotes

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
    "MORE": "`>`",
}


class MissingStopError(KBError):
    """A clause runs into the next statement, which starts after this error's line."""


def line_error(error: UnexpectedInput, parser: Lark, text: str, start: Position) -> KBError:
    offset = _offset(error, text)
    before, after = text[:offset], text[offset:]
    place = Position(start.source, start.offset + offset)
    return KBError(line_hint(before, after) or _unexpected(error, parser, before, after), place)


def clause_error(error: UnexpectedInput, parser: Lark, piece: Piece) -> KBError:
    source, start = piece.place.source, piece.place.offset
    offset = _offset(error, piece.text)
    before, after = piece.text[:offset].rstrip(), piece.text[offset:]
    end, place = Position(source, start + len(before)), Position(source, start + offset)
    on_new_line = "\n" in source.text[end.offset : place.offset] or not after
    if re.match(r"\s*%\s*::", source.text[end.offset : end.offset + 20]):
        return MissingStopError("In a clause % starts a comment. Write 0.3 for 30%.", end)
    if hint := clause_hint(piece.text) or lookalike_hint(after[:1]):
        return MissingStopError(hint, place if lookalike_hint(after[:1]) else piece.place)
    if comma := re.search(r",\s*\n[^\n]*$", before[-200:]) if after[:2] in (":-", "<-") else None:
        place = Position(source, end.offset - len(comma[0]))
        return MissingStopError("This clause ends with a comma. It needs a full stop.", place)
    if on_new_line and "DOT" in _acceptable(error):
        lone = suggestion(before, KEYWORDS) if before.isidentifier() else ""
        return MissingStopError(f"This clause needs a full stop at its end.{lone}", end)
    if not after:
        return UnfinishedError("The text ends in the middle of this clause.", end)
    if before.isidentifier() and not on_new_line:
        fix = suggestion(before, KEYWORDS) or " If this is a comment, start it with #."
        return MissingStopError(f"No statement starts with {before}.{fix}", piece.place)
    return KBError(_unexpected(error, parser, before, after), place)


def check_nesting(text: str, place: Position) -> None:
    """Refuse deep brackets, and long runs of signs or powers, which nest just as deeply."""
    if len(text) <= limits.NESTING:
        return
    # Each level counts the signs and powers that still wait for an operand to end.
    levels, depth = [0], 0
    for mark in re.finditer(
        r"[(\[{]|[)\]}]|\^|\*\*|not\b|[-+−–~¬!\\]|[,;*/]|\w+", without_quotes(text)
    ):
        sign = mark[0]
        if sign in "([{":
            levels.append(0)
            depth += 1
        elif sign in ")]}":
            depth -= levels.pop() + 1 if len(levels) > 1 else 0
        elif sign in ("^", "**", "not") or (sign in "-+−–~¬!\\" and _is_prefix(text, mark.start())):
            levels[-1] += 1
            depth += 1
        elif not (sign[0].isalnum() or sign[0] == "_") or sign in ("and", "or"):
            depth -= levels[-1]
            levels[-1] = 0
        if depth > limits.NESTING:
            message = f"This is nested more than {limits.NESTING} deep, which is the limit."
            raise LimitError(message, Position(place.source, place.offset + mark.start()))


def _is_prefix(text: str, offset: int) -> bool:
    before = text[max(0, offset - 40) : offset].rstrip()
    return not re.search(r"(?<!not)(?<=[\w)\]%])$", before)


def _offset(error: UnexpectedInput, text: str) -> int:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return len(text)
    return error.pos_in_stream or 0


def _acceptable(error: UnexpectedInput) -> set[str]:
    """The terminals that could come next. The parser's state is tried without building anything."""
    trial = error.interactive_parser
    if trial is None:
        return set()
    trial.parser_state.value_stack[:] = [None] * len(trial.parser_state.value_stack)
    return set(trial.accepts())  # type: ignore[no-untyped-call]


def _unexpected(error: UnexpectedInput, parser: Lark, before: str, after: str) -> str:
    found = re.match(r"[0-9]{0,30}\.[0-9]{1,30}|\w{1,30}|:[-:]|\S", after)
    if found and found[0] in "\"'“‘" and without_quotes(after)[0] != "q":
        return "This quote is never closed."
    expected = sorted({text for name in _acceptable(error) if (text := _described(name, parser))})
    wanted = f" Expected {' or '.join(expected)}." if 0 < len(expected) <= 4 else ""
    if not found:
        return f"This ends too soon.{wanted}"
    if before.strip().isidentifier() and (hint := suggestion(before.strip(), KEYWORDS)):
        wanted = wanted if before.strip().lower() in KEYWORDS else hint
    if not found[0].isprintable():
        return f"There is an invisible character here, U+{ord(found[0][0]):04X}. Delete it."
    return f"Unexpected `{found[0]}`.{wanted}"


def _described(terminal: str, parser: Lark) -> str | None:
    if terminal == "$END":
        return "the end of the line"
    pattern = parser.get_terminal(terminal).pattern
    is_plain = pattern.type == "str" and pattern.value not in (
        "+",
        "]",
        "⟩",
        "⟨",
        "[",
        "==",
        "∅",
        ":",
        "∈",
        "in",
    )
    return _DESCRIPTIONS.get(terminal) or (f"`{pattern.value}`" if is_plain else None)
