"""Answers as JSON objects."""

from typing import Any

from problog_lite.questions.answer import Answer


def answer_lines(answer: Answer) -> list[dict[str, Any]]:
    """The objects that `--json` prints: one for each instance of a query, and otherwise one."""
    record = dict[str, Any](answer.json())
    instances = record.pop("instances", [{}])
    return [record | instance for instance in instances]
