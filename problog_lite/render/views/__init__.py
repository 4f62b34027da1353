"""One module for each family of answers, named by `Answer.view`.

Each has `describe(answer)`, the blocks to show, and `record(answer)`, its own JSON keys.

A note is a sentence of `Answer.notes`. An engine puts it there, or a view shows it in its place as
a footnote: a faint line with no indent, which `Answer.with_footnotes` then adds.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from problog_lite.questions.answer import Answer
from problog_lite.render.document import Block, Line, line
from problog_lite.render.parts import part_text

_SHOWN_OBSERVATIONS = 12


def blocks(answer: Answer) -> list[Block]:
    """All that an answer shows below its question."""
    shown: list[Block] = list(_view(answer).describe(answer))
    in_place = _footnotes(shown)
    if answer.observed:
        rest = len(answer.observed) - _SHOWN_OBSERVATIONS
        listed = ", ".join(answer.observed[:_SHOWN_OBSERVATIONS]) + f" and {rest:,} more" * (
            rest > 0
        )
        shown.append(line(f"Observed: {listed}", tone="faint"))
    return shown + [line(f"Note: {n}", tone="faint") for n in answer.notes if n not in in_place]


def footnotes(answer: Answer) -> list[str]:
    return _footnotes(_view(answer).describe(answer))


def own_keys(answer: Answer) -> dict[str, Any]:
    return dict(_view(answer).record(answer))


def _footnotes(shown: Iterable[Block]) -> list[str]:
    lines = [b for b in shown if isinstance(b, Line) and b.tone == "faint" and not b.indent]
    return ["".join(map(part_text, each.parts)) for each in lines]


def _view(answer: Answer) -> Any:
    return import_module(f"{__name__}.{answer.view}")
