"""Highlighting of `.kb` text, for the prompt and, as a plug-in, for anything that uses Pygments."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from problog_lite.language.spelling import RESERVED
from problog_lite.language.splitting import KEYWORDS, QUOTED

_FIRST_WORDS = (
    *KEYWORDS,
    "load",
    "reload",
    "save",
    "undo",
    "delete",
    "help",
    "quiz",
    "quit",
    "exit",
)
_INNER_WORDS = ("where", "within", "by", "for", "to", "samples", "seed", "using")
_NOT_A_NAME = r"\b(?![.(]|[ \t]*(?:->|:-|,))"
_NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


class KBLexer(RegexLexer):
    name = "problog-lite"
    aliases: ClassVar[list[str]] = ["kb", "problog-lite"]
    filenames: ClassVar[list[str]] = ["*.kb"]

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"^[ \t]*(?:%|//).*|#.*", Comment.Single),
            (r"/\*[\s\S]*?(?:\*/|\Z)", Comment.Multiline),
            (r"^[ \t]*end\b(?=[ \t.]*(?:$|#))", Keyword),
            (rf"^[ \t]*(?:{'|'.join(_FIRST_WORDS)}){_NOT_A_NAME}", Keyword),
            (QUOTED, String),
            (rf"{_NUMBER}(?:[ \t]*%(?![ \t]*[^\W\d]))?", Number),
            (r"%.*", Comment.Single),
            (r"(?:Pr?|I|do|likelihood|query|evidence)(?=[(\[])", Name.Builtin),
            (words(sorted(RESERVED), suffix=r"\b"), Operator.Word),
            (words(_INNER_WORDS, prefix=r"(?<=[ \t])", suffix=r"(?=[ \t]+[\w.])"), Keyword),
            (r"_\|\|?_", Operator),
            (r"\w+", Name),
            (r"[()\[\]{},.]", Punctuation),
            (r"\n|[^\S\n]+", Text.Whitespace),
            (r"::|:-|->|\\\+|.", Operator),
        ]
    }
