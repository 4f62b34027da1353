"""Keywords and patterns, taken from `grammar/kb.lark` for the scanner, completion and highlighting.

They come from the grammar's text, because loading its parser takes milliseconds.

>>> {"var", "table", "check", "blanket"} <= set(keywords())
True
"""

import re
from functools import cache

from problog_lite.language.parsers import grammar_path

_WORD = r'"([a-z]+)"i'
_TERMINAL_PART = re.compile(r" *(?:/(?P<regex>(?:\\.|[^/\\])+)/|(?P<name>[A-Z_]+)) *")


@cache
def keywords() -> tuple[str, ...]:
    """The words that a statement can start with."""
    rules = "\n".join(map(_definition, ("definition", "question")))
    return (*dict.fromkeys(re.findall(rf"(?m)(?:^|\|) *\(?{_WORD}", rules)), "check")


def inner_keywords() -> tuple[str, ...]:
    """The words that stand further on in a statement, such as `where` and `by`."""
    return tuple(sorted(set(re.findall(_WORD, _text())) - set(keywords())))


def pattern(terminal: str) -> str:
    """The regular expression of a terminal that is made of regular expressions and terminals."""
    parts = _TERMINAL_PART.sub(
        lambda part: f"(?:{part['regex'] or pattern(part['name'])})", _definition(terminal)
    )
    return f"(?:{parts})".replace("\n", "")


def _definition(name: str) -> str:
    """What follows the colon of a rule or a terminal."""
    found = re.search(rf"\n\??{name}(?:\.[0-9])?: (.*(?:\n +\|.*)*)", _text())
    assert found, name
    return re.sub(r"\n +", "\n", found[1])


@cache
def _text() -> str:
    """The grammar without its comments."""
    return re.sub(r"(?m)(?:^|  )//.*", "", grammar_path("kb").read_text(encoding="utf-8"))
