"""One student's answers, as they were handed in."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.wording import listed

# A spreadsheet changes what is typed into it. One that writes semicolons has decimal commas.
Medium: TypeAlias = Literal["text", "spreadsheet", "spreadsheet with decimal commas"]
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Submission(Struct, frozen=True):
    student: str
    origin: str  # The file, or its line.
    answers: Mapping[str, Sequence[str]]  # All that was given under each label of the sheet.
    notes: tuple[str, ...] = ()
    medium: Medium = "text"
    fault: str = ""  # Why none of it can be read.


def shortened(text: str, most: int = 60) -> str:
    """A student's text as one printable line of bounded length."""
    cut = _CONTROLS.sub("?", " ".join(text[: 4 * most].split()))
    return cut if len(cut) <= most and len(text) <= 4 * most else f"{cut[:most]}..."


def listed_briefly(items: Sequence[str]) -> str:
    return listed([shortened(item, 30) for item in items], most=10)
