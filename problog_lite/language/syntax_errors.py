"""Lark's errors, reworded for people."""

import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Place, suggestion
from problog_lite.language.splitting import KEYWORDS, Piece, UnfinishedError, without_quotes

DECIMAL_COMMA = "This looks like a decimal comma. Write a decimal point, as in 0.5."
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


def line_error(error: UnexpectedInput, parser: Lark, text: str, start: Place) -> KBError:
    offset = _offset(error, text)
    before, after = text[:offset], text[offset:]
    place = Place(start.source, start.offset + offset)
    if re.search(r"[0-9]$", before) and re.match(r",[0-9]", after):
        return KBError(DECIMAL_COMMA, place)
    if after and (after[0] == "%" or before.rstrip().endswith("%")):
        message = "Here % means percent, so no words may follow it. Start a comment with #."
        return KBError(message, place)
    if after.startswith("//") or (after.startswith("/") and before.endswith("/")):
        return KBError("// starts a comment only at the start of a line. Use # here.", place)
    if re.search(r"[=*+-].*[\w)]\s*$", before[-200:]) and re.match(r"\(|(?<!\s)[a-z]\b", after):
        return KBError("Write * between the factors of a product, as in 2*p*(1 - p).", place)
    if re.search(r"\bp\s*\([^()]*$", before[-200:]) and re.search(r"[=*]", before):
        return KBError("Write * between the factors of a product, as in p*(1 - p).", place)
    return KBError(_unexpected(error, parser, before, after), place)


def clause_error(error: UnexpectedInput, parser: Lark, piece: Piece) -> KBError:
    source, start = piece.place.source, piece.place.offset
    offset = _offset(error, piece.text)
    before, after = piece.text[:offset].rstrip(), piece.text[offset:]
    end, place = Place(source, start + len(before)), Place(source, start + offset)
    on_new_line = "\n" in source.text[end.offset : place.offset] or not after
    if re.match(r"\s*%\s*::", source.text[end.offset : end.offset + 20]):
        return MissingStopError("In a clause % starts a comment. Write 0.3 for 30%.", end)
    if on_new_line and "DOT" in _acceptable(error):
        lone = suggestion(before, KEYWORDS) if before.isidentifier() else ""
        arc = " An arc is written A -> B." if re.fullmatch(r"\w+\s*<-\s*\w+", before) else ""
        return MissingStopError(f"This clause needs a full stop at its end.{lone}{arc}", end)
    if not after:
        return UnfinishedError("The text ends in the middle of this clause.", end)
    if before.isidentifier() and not on_new_line:
        message = f"No statement starts with {before}.{suggestion(before, KEYWORDS)}"
        return MissingStopError(message, piece.place)
    return KBError(_unexpected(error, parser, before, after), place)


def check_nesting(text: str, place: Place) -> None:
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
            raise LimitError(message, Place(place.source, place.offset + mark.start()))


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
    found = re.match(r"\w{1,30}|\S", after)
    if found and found[0] in "\"'“‘" and without_quotes(after)[0] != "q":
        return "This quote is never closed."
    expected = sorted({text for name in _acceptable(error) if (text := _described(name, parser))})
    wanted = f" Expected {' or '.join(expected)}." if 0 < len(expected) <= 4 else ""
    if not found:
        return f"This ends too soon.{wanted}"
    if before.strip().isidentifier() and (hint := suggestion(before.strip(), KEYWORDS)):
        wanted = wanted if before.strip().lower() in KEYWORDS else hint
    sign = found[0] if found[0].isprintable() else f"the character U+{ord(found[0][0]):04X}"
    return f"Unexpected {sign} here.{wanted}" if len(sign) > 12 else f"Unexpected `{sign}`.{wanted}"


def _described(terminal: str, parser: Lark) -> str | None:
    if terminal == "$END":
        return "the end of the line"
    pattern = parser.get_terminal(terminal).pattern
    is_plain = pattern.type == "str" and pattern.value not in ("+", "]", "⟩", "⟨", "[", "==", "∅")
    return _DESCRIPTIONS.get(terminal) or (f"`{pattern.value}`" if is_plain else None)
