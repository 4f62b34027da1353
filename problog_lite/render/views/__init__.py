"""One module for each family of answers, named by `Answer.view`.

Each has `describe(answer)`, the blocks to show, and `record(answer)`, its own JSON keys.
"""

from importlib import import_module
from typing import Any

from problog_lite.questions.answer import Answer
from problog_lite.render.document import Block, line

_SHOWN_OBSERVATIONS = 12


def blocks(answer: Answer) -> list[Block]:
    """All that an answer shows below its question."""
    shown: list[Block] = list(_view(answer).describe(answer))
    if answer.observed:
        rest = len(answer.observed) - _SHOWN_OBSERVATIONS
        listed = ", ".join(answer.observed[:_SHOWN_OBSERVATIONS]) + f" and {rest:,} more" * (
            rest > 0
        )
        shown.append(line(f"Observed: {listed}", tone="faint"))
    return shown + [line(f"Note: {note}", tone="faint") for note in answer.notes]


def own_keys(answer: Answer) -> dict[str, Any]:
    return dict(_view(answer).record(answer))


def _view(answer: Answer) -> Any:
    return import_module(f"{__name__}.{answer.view}")
