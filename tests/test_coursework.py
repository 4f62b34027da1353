"""Published problems. Each file in `coursework/` credits its source and checks its answers."""

import json
from pathlib import Path

import pytest

import problog_lite
from problog_lite.shell.cli import main

FOLDER = Path(__file__).with_name("coursework")
CHECKED = [path for path in sorted(FOLDER.glob("*.kb")) if "\ncheck " in path.read_text("utf-8")]


@pytest.fixture
def records(capsys):
    def answered(command, name, *questions):
        assert main([command, str(FOLDER / name), *questions, "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return answered


@pytest.mark.parametrize("path", CHECKED, ids=lambda path: path.stem)
def test_every_answer_is_exact(path, records):
    verdicts = [record["verdict"] for record in records("run", path.name)]
    assert verdicts == ["exact"] * path.read_text("utf-8").count("\ncheck ")


@pytest.mark.parametrize(
    ("lesson", "slip", "verdict"),
    [
        ("robot", "P(~L | ~M) = 0.88632", "wrong"),
        ("robot", "P(~L | ~B, ~M) = 0.030", "wrong"),
        ("toothache", "P(Cavity) = 0.01", "wrong"),
        ("burglary", "P(JohnCalls, MaryCalls, Alarm, ~Burglary, ~Earthquake) = 0.00062", "close"),
        ("polytree", "1 / P(U) = 4.35", "wrong"),
    ],
)
def test_the_slips_on_the_slides_are_caught(lesson, slip, verdict):
    assert problog_lite.load(lesson).ask(f"check {slip}").verdict == verdict


def test_the_books_prior_sample(records):
    [record] = records("ask", "aima_sprinkler.kb", "sample P(W) by prior using .5, .5, .5, .5")
    assert record["drawn"][0]["values"] == {"C": "true", "S": "false", "R": "true", "W": "true"}


def test_the_books_likelihood_weight(records):
    [record] = records("ask", "aima_sprinkler.kb", "sample P(R | C, W) by weighting using .5, .5")
    [sample] = record["drawn"]
    assert sample["values"] == {"C": "true", "S": "false", "R": "true", "W": "true"}
    assert sample["weight"] == "9/20"


def test_the_books_rejection_estimate(records):
    """Of 100 samples, 73 stop at ~S. Of the other 27, 8 have R."""
    numbers = ", ".join(["0, 1"] * 73 + ["0, 0, 0, 0"] * 8 + ["0, 0, 1, 0"] * 19)
    [record] = records("ask", "aima_sprinkler.kb", f"sample P(R | S) by rejection using {numbers}")
    assert (record["samples"], record["accepted"], record["fraction"]) == (100, 27, "8/27")
