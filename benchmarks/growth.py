"""Every other feature on a usual input and on one ten times larger, through both interfaces."""

import contextlib
import io
import random

import problog_lite
from benchmarks.measuring import heading, row, run, seconds_text, timed
from problog_lite.shell.cli import main

FORMATS = ("kb", "pl", "bif", "xml", "net", "xdsl", "uai")


def tree(size, rng, entry=None):
    lines = ["param p", "P(X0) = 0.3"][entry is None :]
    for node in range(1, size):
        parent = rng.randrange(max(0, node - 4), node)
        lines.append(f"P(X{node} | X{parent}) = {entry or f'0.{rng.randint(5, 9)}'}")
        lines.append(f"P(X{node} | ~X{parent}) = 0.{rng.randint(1, 4)}")
    return "\n".join(lines) + "\n"


def jobs(folder, size, rng):
    """Each job as the arguments of a command."""
    model, symbolic = folder / f"tree{size}.kb", folder / f"symbols{size}.kb"
    model.write_text(tree(size, rng))
    symbolic.write_text(tree(size, rng, "p"))
    last = f"X{size - 1}"
    question = f"P(X0 | {last})"
    yield "Parse and answer", ("ask", model, question)
    for extension in FORMATS[1:]:
        yield f"Write `.{extension}`", ("convert", model, model.with_suffix(f".{extension}"))
        copy = folder / "copy.kb"
        yield (
            f"Read `.{extension}`, write `.kb`",
            ("convert", model.with_suffix(f".{extension}"), copy),
        )
    yield "Write dagitty", ("convert", model, model.with_suffix(".dag"))
    yield "Read dagitty, and prove", ("ask", model.with_suffix(".dag"), f"I(X0, {last})")
    yield "One symbol", ("ask", symbolic, question)
    for asked in ("marginals", "mpe"):
        yield f"`{asked}`", ("ask", model, f"{asked} | {last}")
    yield "`steps`", ("ask", model, f"steps {question}")
    yield "`sample`", ("ask", model, f"sample {question} samples 10000")
    yield "`best observation`", ("ask", model, "best observation for X0")
    yield "`draw` to SVG", ("draw", model, "-o", folder / "tree.svg")
    yield "`grade`, 20 questions", ("grade", *sheet(folder, 20 * size, rng))


def sheet(folder, students, rng):
    questions = [f"q{n}: P(X{n} | X{n + 1})" for n in range(20)]
    (folder / "sheet.kb").write_text(tree(21, rng) + "\n".join(questions))
    rows = [["student", *(f"q{n}" for n in range(20))]]
    rows += [[f"s{n}", *(f"0.{rng.randrange(1000)}" for _ in questions)] for n in range(students)]
    (folder / "answers.csv").write_text("\n".join(map(",".join, rows)))
    return folder / "sheet.kb", folder / "answers.csv"


def in_python(command, path, *rest):
    if command == "ask":
        return str(problog_lite.load(path).ask(*rest))
    if command == "convert":
        return problog_lite.load(path).save(*rest)
    with contextlib.redirect_stdout(io.StringIO()):
        return main([command, *map(str, (path, *rest))])


def growth(seed, folder, size=50):
    heading(
        f"Other features, on {size} and {10 * size} variables, with 20 students for each",
        "Job",
        "Command",
        "Ten times larger",
        "Python",
        "Ten times larger",
    )
    found = {}
    for each in (size, 10 * size):
        for title, arguments in jobs(folder, each, random.Random(seed)):
            force = ["--force"] if arguments[0] == "convert" else []
            done = run("problog-lite", *arguments, *force, repeats=2 if each == size else 1)
            if not done.finished:
                raise SystemExit(f"{title} failed on {each} variables.")
            seconds = min(timed(in_python, *arguments)[0] for _ in range(2 if each == size else 1))
            found.setdefault(title, []).append((done.seconds, seconds))
    for title, (usual, larger) in found.items():
        row(title, *map(seconds_text, (usual[0], larger[0], usual[1], larger[1])))
