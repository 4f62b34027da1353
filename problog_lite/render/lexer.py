"""Highlighting of `.kb` text, for the prompt and, as a plug-in, for anything that uses Pygments."""

from typing import ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from problog_lite.language.grammar import PROMPT_COMMANDS, inner_keywords, keywords, pattern
from problog_lite.language.spelling import RESERVED

_NOT_A_NAME = r"\b(?![.(]|[ \t]*(?:->|:-|,))"
_INDENT = r"^[ \t]*"


class KBLexer(RegexLexer):
    name = "problog-lite"
    aliases: ClassVar[list[str]] = ["kb", "problog-lite"]
    filenames: ClassVar[list[str]] = ["*.kb"]

    tokens: ClassVar[dict[str, list[tuple[str | words, object]]]] = {
        "root": [
            (_INDENT + pattern("PROLOG_COMMENT"), Comment.Single),
            (f"{pattern('COMMENT')}|{pattern('SLASH_COMMENT')}", Comment.Single),
            (pattern("BLOCK_COMMENT") + r"|/\*[\s\S]*", Comment.Multiline),
            (_INDENT + pattern("BLOCK_END"), Keyword),
            (words([*keywords(), *PROMPT_COMMANDS], _INDENT, _NOT_A_NAME), Keyword),
            (pattern("QUOTATION"), String),
            # A last point is a full stop, and before a word `%` starts a comment.
            (pattern("DIGITS") + r"(?<!\.)(?:[ \t]*%(?![ \t]*[^\W\d]))?", Number),
            (pattern("PROLOG_COMMENT"), Comment.Single),
            (r"(?:Pr?|I|do|likelihood|query|evidence)(?=[(\[])", Name.Builtin),
            (words(sorted(RESERVED), suffix=r"\b"), Operator.Word),
            (words(inner_keywords(), prefix=r"(?<=[ \t])", suffix=r"(?=[ \t]+[\w.])"), Keyword),
            (pattern("_PERPENDICULAR"), Operator),
            (r"\w+", Name),
            (r"[()\[\]{},.]", Punctuation),
            (r"\n|[^\S\n]+", Text.Whitespace),
            (r"::|:-|->|\\\+|.", Operator),
        ]
    }
