"""The bundled lessons: each runs, passes its own checks, and is listed."""

import json
import re
from pathlib import Path

import pytest

from problog_lite.shell.cli import main

LESSONS = sorted((Path(__file__).parent.parent / "kb").glob("*.kb"))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_passes_every_check_that_it_holds(lesson, capsys):
    assert main(["run", lesson.stem, "--json"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    passed = [record["passed"] for record in records if record["kind"] == "check"]
    written = lesson.read_text(encoding="utf-8").count("\ncheck ")
    assert written > 0
    assert passed == [True] * written


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
@pytest.mark.parametrize("options", [[], ["--latex"]], ids=["text", "latex"])
def test_a_lesson_prints_without_complaint(lesson, options, capsys):
    assert main(["run", str(lesson), *options]) == 0
    assert capsys.readouterr().err == ""


def test_examples_lists_each_lesson_with_its_first_line(capsys):
    assert main(["examples"]) == 0
    listed = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    firsts = [lesson.read_text(encoding="utf-8").splitlines()[0] for lesson in LESSONS]
    assert listed == [
        [lesson.stem, first.removeprefix("# ")]
        for lesson, first in zip(LESSONS, firsts, strict=True)
    ]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_questions_that_comments_suggest_can_be_asked(lesson):
    for question in re.findall(r"(?m)^# (?:.* ask|or): +(.*)", lesson.read_text(encoding="utf-8")):
        assert main(["ask", lesson.stem, question]) == 0
