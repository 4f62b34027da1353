"""Files that were written for a release, or saved by it, keep the answers that it gave.

Each folder of `released/` holds such files. Its `answers.json` has that release's answers to each
file's own questions, and then to one about the whole model. Neither is ever edited.
"""

import json
from pathlib import Path

import pytest

import problog_lite

CASES = [
    pytest.param(answers.with_name(name), case, id=f"{answers.parent.name}/{name}")
    for answers in sorted(Path(__file__).with_name("released").glob("*/answers.json"))
    for name, case in json.loads(answers.read_text(encoding="utf-8")).items()
]


def comparable(value):
    """A formula may be spelled another way."""
    if isinstance(value, dict):
        return {key: comparable(each) for key, each in value.items()}
    if isinstance(value, str) and "*p" in value.replace("p*", "*p"):
        return problog_lite.parse("param p\nP(A) = p").ask(f"0 * P(A) + {value}").value.expand()
    return value


@pytest.mark.parametrize(("path", "case"), CASES)
def test_a_released_file_keeps_its_answers(path, case):
    kb = problog_lite.load(path)
    records = [answer.json() for answer in (*kb.run(), kb.ask(case["then"]))]
    for record, expected in zip(records, case["answers"], strict=True):
        assert comparable({key: record[key] for key in expected}) == comparable(expected)
