"""Answers as JSON objects."""

from typing import Any

from problog_lite.questions.answer import Answer
from problog_lite.render.views import own_keys


def answer_record(answer: Answer) -> dict[str, Any]:
    keys = own_keys(answer)
    extras = {"label": answer.label, "observed": [*answer.observed], "notes": [*answer.notes]}
    present = {key: value for key, value in extras.items() if value}
    return {"kind": keys["kind"], "question": answer.question, **keys, **present}


def answer_lines(answer: Answer) -> list[dict[str, Any]]:
    """The objects that `--json` prints: one for each instance of a query, and otherwise one."""
    record = answer_record(answer)
    instances = record.pop("instances", [{}])
    return [record | instance for instance in instances]
