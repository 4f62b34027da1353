"""What commands say back."""

from typing import Any

from problog_lite.questions.commands import Done, Listing
from problog_lite.render.document import Block, Verbatim, line


def describe(answer: Done | Listing) -> list[Block]:
    if isinstance(answer, Done):
        return [line(answer.message, tone="faint")]
    return [Verbatim(answer.text or "# The model is empty.")]


def record(answer: Done | Listing) -> dict[str, Any]:
    if isinstance(answer, Done):
        return {"kind": "command", "message": answer.message}
    return {"kind": "model", "text": answer.text}
