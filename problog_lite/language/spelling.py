"""How to write names and conditions so that a `.kb` file reads them back unchanged."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from problog_lite.network.variable import TRUE_FALSE, true_index

RESERVED = frozenset({"not", "and", "or", "given", "otherwise"})
_WORD = re.compile(r"[^\W\d]\w*")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SIMPLE_ARGUMENT = r"([a-z]\w*|0|-?[1-9][0-9]*)"
_SIMPLE_ATOM = re.compile(
    rf"(?!(?:do|likelihood|not|and|or|given|otherwise|p)\()"
    rf"[a-z]\w*\({_SIMPLE_ARGUMENT}(,{_SIMPLE_ARGUMENT})*\)"
)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def name_text(name: str) -> str:
    """`Alarm` and `calls(john)` as they are, but `"light-on"` in quotes."""
    return name if _is_word(name) or _SIMPLE_ATOM.fullmatch(name) else quoted(name)


def value_text(value: str) -> str:
    """`high` and `2.5` as they are, but `"<5"` in quotes."""
    return value if _is_word(value) or _NUMBER.fullmatch(value) else quoted(value)


def condition_text(name: str, values: Sequence[str], index: int) -> str:
    """`Alarm`, `~Alarm` or `Grade = a`."""
    if tuple(values) == TRUE_FALSE:
        return ("" if index == true_index(TRUE_FALSE) else "~") + name_text(name)
    return f"{name_text(name)} = {value_text(values[index])}"


def probability_text(subject: str, conditions: Iterable[str]) -> str:
    """`P(A | B, ~C)`, or `P(A)` with no conditions."""
    given = ", ".join(conditions)
    return f"P({subject} | {given})" if given else f"P({subject})"


def _is_word(text: str) -> bool:
    return bool(_WORD.fullmatch(text)) and text not in RESERVED


def unquoted(text: str) -> str:
    """The text inside straight or curly quotes."""
    if text[0] not in "\"'":
        return normal_name(text[1:-1])
    escape = r"\\([\\\"'n])" + ("|'(')" if text[0] == "'" else "")
    return normal_name(re.sub(escape, lambda m: m[0][1].replace("n", "\n"), text[1:-1]))


def normal_name(name: str) -> str:
    """One form for `é`, whether it was typed as one character or two."""
    return str(name) if name.isascii() else unicodedata.normalize("NFC", name)
