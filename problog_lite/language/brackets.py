"""Scan a text with regard to its quotes and brackets."""

import re
from collections.abc import Iterator

from problog_lite import limits
from problog_lite.errors import LimitError, Position
from problog_lite.language.grammar import pattern

QUOTED = pattern("QUOTATION")


def without_quotes(text: str) -> str:
    """The text with a plain word of the same length for each quoted one."""
    return re.sub(QUOTED, lambda quote: "q" * len(quote[0]), text)


def outside_brackets(sought: str, text: str, pairs: str = "()[]{}") -> Iterator[re.Match[str]]:
    """The matches of a pattern that stand outside all quotes and all these pairs of brackets.

    >>> [sign.start() for sign in outside_brackets("=", 'P(A = a) = "="')]
    [9]
    """
    depth = 0
    for mark in re.finditer(f"(?P<sought>{sought})|[{re.escape(pairs)}]", without_quotes(text)):
        if mark["sought"] is None:
            depth += 1 if mark[0] in pairs[::2] else -1
        elif depth == 0:
            yield mark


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
