"""One module for each family of answers, named by `Answer.view`.

Each has `describe(answer)`, the blocks to show, and `record(answer)`, its own JSON keys.
"""

from importlib import import_module
from typing import Any

from problog_lite.questions.answer import Answer
from problog_lite.render.document import Block, line


def blocks(answer: Answer) -> list[Block]:
    """All that an answer shows below its question."""
    shown: list[Block] = list(_view(answer).describe(answer))
    if answer.observed:
        shown.append(line(f"Observed: {', '.join(answer.observed)}", tone="faint"))
    return shown + [line(f"Note: {note}", tone="faint") for note in answer.notes]


def own_keys(answer: Answer) -> dict[str, Any]:
    return dict(_view(answer).record(answer))


def _view(answer: Answer) -> Any:
    return import_module(f"{__name__}.{answer.view}")
