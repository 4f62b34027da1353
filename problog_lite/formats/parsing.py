"""Parse a text format with its grammar, and turn Lark's errors into located ones."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from problog_lite import limits
from problog_lite.errors import KBError, Position, Source
from problog_lite.formats.network_builder import too_many_parts
from problog_lite.language.lark_tables import build_parser

ParseTree = Any  # A Lark tree, whose children the grammar fixes.

ESCAPED_STRING = r'"(?:[^"\\]|\\[\s\S])*+"'
C_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))"


def parse(grammar: str, title: str, source: Source, strings: str, comments: str) -> ParseTree:
    """The tree of `source`. Comments can stand inside tokens, so they are blanked first."""

    def blank(match: re.Match[str]) -> str:
        if match.groupdict().get("unclosed") is not None:
            raise KBError("This comment is never closed with */.", Position(source, match.start()))
        return match[0] if match[0][0] == '"' else " " * len(match[0])

    if source.text.lstrip().startswith("<"):
        raise KBError(
            f"This file holds XML, not {title}. End its name with .xml if it is XMLBIF, or with "
            ".xdsl if GeNIe wrote it.",
            Position(source, source.text.index("<")),
        )
    has_comments = re.search(comments, source.text)
    text = re.sub(f"{strings}|{comments}", blank, source.text) if has_comments else source.text
    try:
        reading: Any = _parser(grammar).parse_interactive(text)
        for count, token in enumerate(reading.iter_parse()):
            if count > limits.IMPORTED_PARTS:
                raise too_many_parts(place_of(source, token))
        return reading.feed_eof()
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            end = Position(source, len(text.rstrip()))
            raise KBError(f"This {title} file ends too soon.", end) from None
        offset = error.pos_in_stream or 0
        found = "".join(text[offset : offset + 30].split()[:1])
        message = (
            f"This is not valid {title}: reading stopped at {found!r}. "
            "Look for a missing semicolon, bracket or quote near it."
        )
        raise KBError(message, Position(source, offset)) from None


def place_of(source: Source, token: Token) -> Position:
    return Position(source, token.start_pos or 0)


def subtrees(tree: ParseTree, rule: str) -> list[ParseTree]:
    return [child for child in tree.children if getattr(child, "data", None) == rule]


def tokens(tree: ParseTree, terminal: str) -> list[Token]:
    return [child for child in tree.children if getattr(child, "type", None) == terminal]


@cache
def _parser(grammar: str) -> Lark:
    return build_parser(grammar)
