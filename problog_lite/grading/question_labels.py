"""Match a student's line, or a column's heading, to the label of a question on the sheet."""

import re
import unicodedata
from collections.abc import Iterable

_NUMBERED = r"(?:q|question|problem|exercise|response|answer)[ _.#]{0,2}0*(?=[0-9])"
_LEADING = re.compile(
    rf"(?i)(?:[-*•] +)?[*(\[\"]{{0,2}}"
    rf"(?P<label>(?:{_NUMBERED})?\w{{1,60}}+(?:\.\w{{1,20}}+){{0,4}}+)"
    r"(?:\s*+[\[(] *+[0-9.]++ *+(?:p\w++|marks?) *+[\])])?[*\"]{0,2}"
    r"(?P<sign>[.)\]]?\s*+(?::=|==|=>|->|[=:≈→])(?:\*\*)?|[)\],;]|\.(?=\s|$)|\s++[-–—]\s|\s|$)"
)
_UNKNOWN = re.compile(rf"(?i){_NUMBERED}")


class Labels:
    """Letter case does not matter, and `Question 1` is `q1`."""

    def __init__(self, labels: Iterable[str], marked: Iterable[str]) -> None:
        self.labels = tuple(labels)
        self.marked = tuple(marked)  # The others are left for the teacher.
        alike: dict[str, list[str]] = {}
        for label in self.labels:
            alike.setdefault(_number_of(label), []).append(label)
        self._exact = {_folded(label): label for label in self.labels}
        self._numbered = {number: same[0] for number, same in alike.items() if len(same) == 1}

    def named(self, text: str, is_plainly_a_label: bool = False) -> str | None:
        """A bare `1` stands for `q1` only where it cannot be an answer."""
        if label := self._exact.get(_folded(text[:200])):
            return label
        if is_plainly_a_label or _UNKNOWN.match(text):
            return self._numbered.get(_number_of(text[:200]))
        return None

    def leading(self, text: str) -> tuple[str, str] | None:
        """The label that starts this text, and all that follows it."""
        if not (found := _LEADING.match(text)):
            return None
        is_plain = bool(found["sign"].strip(" \t,;-–—")) and found.end() < len(text)
        label = self.named(found["label"], is_plain)
        return (label, text[found.end() :].strip()) if label else None

    def is_spelled_out(self, text: str) -> bool:
        """Whether the text starts with a label itself, and not just with its number."""
        found = _LEADING.match(text)
        return found is not None and _folded(found["label"]) in self._exact

    def seems_labelled(self, text: str) -> bool:
        return bool(_UNKNOWN.match(text))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _number_of(label: str) -> str:
    return re.sub(f"^{_NUMBERED}", "", _folded(label))
