"""A rebuilt network. All that is said about it is a comment, so that the whole output loads."""

from typing import Any

from problog_lite.exact.numbers import integer_text
from problog_lite.formats.results import listed
from problog_lite.language.spelling import name_text
from problog_lite.questions.rebuilding import Rebuilt
from problog_lite.render.document import Block, Verbatim


def describe(answer: Rebuilt) -> list[Block]:
    return [Verbatim(_text(answer))]


def record(answer: Rebuilt) -> dict[str, Any]:
    return {
        "kind": "model",
        "text": _text(answer),
        "parents": {variable.name: [*variable.parents] for variable in answer.network},
        "parameters_before": None if answer.before is None else integer_text(answer.before),
        "parameters": integer_text(answer.after),
    }


def _text(answer: Rebuilt) -> str:
    before = "" if answer.before is None else f"{integer_text(answer.before)} before, "
    comments = [f"Parameters: {before}{integer_text(answer.after)} in this order."]
    if not answer.has_numbers:
        comments.append("Some variables have no numbers, so these arcs come from d-separation.")
    if answer.with_impossible_rows:
        names = listed([*map(name_text, answer.with_impossible_rows)])
        comments.append(f"Rows whose condition is impossible are filled evenly, in: {names}.")
    if answer.ignores_evidence:
        comments.append("This is the distribution before any evidence.")
    return "".join(f"# {comment}\n" for comment in comments) + answer.text
