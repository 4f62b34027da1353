"""Keywords and patterns, taken from `grammar/kb.lark` for the scanner, completion and highlighting.

They come from the grammar's text, because loading its parser takes milliseconds.

>>> {"var", "table", "check", "blanket"} <= set(keywords())
True
>>> re.match(pattern("LABEL"), "q1 [2 points]: P(A)").group("label", "points")
('q1', '2')
"""

import re
from functools import cache

from problog_lite.language.lark_tables import grammar_path

# The prompt takes these too. They are no part of a file.
PROMPT_COMMANDS = (
    "new",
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

_DEFINITION = r"(?m)^[?!]?(\w+)(?:\.[0-9])?: (.*(?:\n +\|.*)*)"
_WORD = r'"([a-z]+)"i'
_REGEX = r"/(?:\\.|[^/\\])+/"
_TERMINAL_PART = rf" *(?:({_REGEX})|{_WORD}|([A-Z_]+)|\() *"
_STATEMENTS = ("definition", "heading", "_CHECK", "question")


@cache
def keywords() -> tuple[str, ...]:
    """The words that a statement can start with."""
    starts = "|".join(_definitions()[name] for name in _STATEMENTS)
    return tuple(dict.fromkeys(re.findall(rf"(?:^|\|) *\(?{_WORD}", starts)))


def inner_keywords() -> tuple[str, ...]:
    """The words that stand further on in a statement, such as `where` and `by`."""
    words = re.findall(_WORD, " ".join(_definitions().values()))
    return tuple(sorted(set(words) - set(keywords())))


def words_after(keyword: str) -> tuple[str, ...]:
    """The words further on in a question's line of the grammar, in order.

    >>> words_after("sample"), words_after("best"), words_after("mpe")
    (('by', 'samples', 'seed', 'using'), ('observation', 'for'), ())
    """
    for line in _definitions()["question"].split("\n"):
        words = _words_in(line.partition("->")[0], set())
        if words[:1] == [keyword]:
            return tuple(word for word in words if word not in keywords())
    return ()


def _words_in(expansion: str, seen: set[str]) -> list[str]:
    """The words of an expansion, and those of the rules and terminals that it uses."""
    words = []
    for word, name in re.findall(rf'{_WORD}|"[^"]*"|{_REGEX}|(\w+)', expansion):
        if word:
            words.append(word)
        elif name in _definitions() and name not in seen:
            seen.add(name)
            words += _words_in(re.sub(r"-> \w+", "", _definitions()[name]), seen)
    return words


def pattern(terminal: str) -> str:
    """The regular expression of a terminal made of regular expressions, words and terminals."""
    return f"(?:{re.sub(_TERMINAL_PART, _part_pattern, _definitions()[terminal])})"


def _part_pattern(part: re.Match[str]) -> str:
    regex, word, name = part.groups()
    if name:
        return pattern(name)
    if word:
        return f"(?i:{word})"
    return f"(?:{regex[1:-1]})" if regex else "(?:"


@cache
def _definitions() -> dict[str, str]:
    """What follows the colon of each rule and terminal."""
    return dict(re.findall(_DEFINITION, grammar_path("kb").read_text(encoding="utf-8")))
