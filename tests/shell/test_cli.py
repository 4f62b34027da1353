"""The command line: exit statuses, JSON, and ending cleanly."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import problog_lite
from problog_lite.shell.cli import main

COMMAND = [sys.executable, "-m", "problog_lite"]
BOTH_CALL = "P(Burglary | JohnCalls, MaryCalls)"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes and signals")


@pytest.fixture
def model(tmp_path):
    def saved(text):
        (path := tmp_path / "model.kb").write_text(text, encoding="utf-8")
        return str(path)

    return saved


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("P(A)", 0),
        ("check P(A) = 0.33", 0),
        ("check P(A) = 0.34", 1),
        ("check P(A) = 0.5\ncheck P(A) = 1/3", 1),
        ("P(B)", 2),
        ("P(A | A, ~A)", 2),
        ("P(B)\ncheck P(A) = 0.5", 2),
        ("P(B) = 2", 2),
    ],
)
def test_exit_status(model, capsys, lines, status):
    path = model(f"P(A) = 1/3\n{lines}")
    assert main(["run", path]) == status
    assert capsys.readouterr().err.startswith(f"{path}:2:") == (status == 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "burglery"], "Did you mean burglary?"),
        (["run", "."], "Cannot read"),
        (["examples", "sonja"], "Did you mean sonia?"),
        (["ask", "sonia", ""], "empty"),
        (["ask", "sonia", "P(C)", "P(C |"], "<question>:2:2:"),
        (["ask", "sonia", "P(C) = 0.5"], "`check`"),
        (["convert", "sonia", "sonia.docx"], ".bif"),
    ],
)
def test_bad_input_prints_only_to_standard_error(capsys, arguments, message):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert (out, message in err) == ("", True)


def test_ask_answers_in_order_in_place_of_the_files_own(model, capsys):
    path = model("P(A) = 1/3\nobserve A\ncheck P(A) = 0")
    assert main(["ask", path, "--json", "P(A)", "observe ~A", "P(A)"]) == 0
    values = [json.loads(line)["value"] for line in capsys.readouterr().out.splitlines()]
    assert values == ["1", "0"]


BLOCKERS = [
    {"node": "B", "rule": 1, "junction": "diverging"},
    {"node": "M", "rule": 3, "junction": "converging"},
]
RECORDS = [
    ("burglary", BOTH_CALL, "probability", {"decimal": 0.28417183536439294}),
    ("burglary", BOTH_CALL, "probability", {"value": "592242590/2084100239"}),
    ("dice", "query(total(2))", "probability", {"atom": "total(2)", "value": "1/36"}),
    ("epsilon", "P(B | A)", "probability", {"value": "1/(2 - eps)"}),
    ("sonia", "dist O", "distribution", {"values": {"true": "2/5", "false": "3/5"}}),
    ("sonia", "marginals", "marginals", {"values": {"L": {"true": "3/10", "false": "7/10"}}}),
    ("sonia", "map O | L", "assignment", {"assignment": {"O": "true"}, "value": "4/5"}),
    ("robot", "I(G, L | B)", "independence", {"separated": True, "complete": True}),
    ("robot", "I(G, L | B)", "independence", {"paths": [{"nodes": [*"GBML"]}]}),
    ("robot", "I(G, L | B)", "independence", {"paths": [{"blocked_by": BLOCKERS}]}),
    ("burglary", "blanket Burglary", "set", {"members": ["Alarm", "Earthquake"]}),
    ("burglary", "parameters", "count", {"value": "10"}),
    ("epsilon", "solve P(B | A) = 2/3 for eps", "solutions", {"values": ["1/2"]}),
    ("sonia", "steps P(C | L)", "steps", {"value": "7/10"}),
    ("sonia", "sample P(C | L)", "estimate", {"decimal": pytest.approx(0.7, abs=0.03)}),
    ("sonia", "sample P(C | L)", "estimate", {"standard_error": pytest.approx(0.005, abs=0.002)}),
    ("sonia", "check P(C | L) = 0.7", "check", {"verdict": "exact", "passed": True}),
    ("sonia", "check P(C | L) = 0.7", "check", {"value": "7/10"}),
]


def part_like(expected, found):
    """`found`, without the keys that `expected` leaves out: more keys may follow."""
    if isinstance(expected, dict):
        return {key: part_like(value, found[key]) for key, value in expected.items()}
    if isinstance(expected, list):
        return [part_like(*pair) for pair in zip(expected, found, strict=True)]
    return found


@pytest.mark.parametrize(("lesson", "question", "kind", "keys"), RECORDS)
def test_json_keys(capsys, lesson, question, kind, keys):
    assert main(["ask", lesson, question, "--json"]) == 0
    expected = {"kind": kind, "question": question, **keys}
    assert part_like(expected, json.loads(capsys.readouterr().out)) == expected


def test_text_shortens_a_huge_fraction_and_json_does_not(model, capsys):
    path = model("P(A) = 1e-5000\nP(A)")
    main(["run", path])
    assert len(capsys.readouterr().out) < 500
    main(["run", path, "--json"])
    assert json.loads(capsys.readouterr().out)["value"] == "1/1" + "0" * 5000


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"problog-lite {problog_lite.__version__}\n"


@pytest.mark.parametrize("lesson", ["burglary", "umbrella"])
def test_a_numeric_run_imports_no_heavy_library(lesson):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "run", lesson]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert imported & {"lark", "sympy", "numpy", "prompt_toolkit"} == {"lark"}


@pytest.mark.parametrize("code_page", ["ascii", "cp1252", "cp437"])
def test_redirected_output_is_utf8(model, code_page):
    environment = {**os.environ, "PYTHONIOENCODING": code_page}
    command = [*COMMAND, "ask", model("P(Дождь) = 1/3"), "P(Дождь)", "P(Снег)"]
    done = subprocess.run(command, capture_output=True, env=environment)
    assert done.stdout.decode().splitlines() == ["> P(Дождь)", "1/3 ≈ 0.333333"]
    assert "Снег" in done.stderr.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_input_as_windows_writes_it(encoding):
    lines = "new\r\nP(Café) = 1/4\r\nP(Café)\r\n".encode(encoding)
    environment = {**os.environ, "PYTHONIOENCODING": "cp437"}
    done = subprocess.run(COMMAND, input=lines, capture_output=True, env=environment)
    assert (done.stdout.strip(), done.stderr) == (b"1/4 = 0.25", b"")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("m.txt", "mine.kb", "paper.tex"):
        Path(name).write_text("P(A) = 1/4\nq1: P(A)\n")
    assert main(["convert", "m.txt", "x.bif"]) == 0
    Path("soft.svg").symlink_to("m.txt")
    Path("hard.txt").hardlink_to("m.txt")
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        *(f"draw m.txt -o {name}" for name in ("m.txt", "soft.svg", "hard.txt", "no/../m.txt")),
        *("convert x.bif x.bif", "convert x.bif ./x.bif", "convert *.bif x.bif"),
    ],
)
@pytest.mark.parametrize("force", [[], ["--force"]])
def test_an_input_is_never_overwritten(folder, capsys, command, force):
    before = folder()
    assert main([*command.split(), *force]) == 2
    assert (folder(), "is the input" in capsys.readouterr().err) == (before, True)


@pytest.mark.parametrize(
    "command",
    ["convert x.bif mine.kb", *(f"draw x.bif -o {n}" for n in ("m.txt", "paper.tex", "soft.svg"))],
)
def test_another_file_is_replaced_only_by_force(folder, capsys, command):
    before = folder()
    assert main(command.split()) == 2
    assert (folder(), "--force" in capsys.readouterr().err) == (before, True)
    assert main([*command.split(), "--force"]) == 0
    assert folder() != before


def test_a_picture_can_be_drawn_again(folder):
    assert [main(["draw", name, "-o", "net.dot"]) for name in ("m.txt", "burglary")] == [0, 0]
    assert b"Burglary" in folder()["net.dot"]


def test_wildcards_that_the_shell_left_alone(folder, capsys):
    Path("week [1]").mkdir()
    for name in ("ann", "bob"):
        Path(f"week [1]/{name}.txt").write_text("q1: 1/4\n")
    assert main(["grade", "mine.kb", "week [1]/*.txt", "-o", "marks.csv"]) == 0
    assert all(name in Path("marks.csv").read_text(encoding="utf-8") for name in ("ann", "bob"))
    assert [main(["run", name]) for name in ("*.kb", "*.txt", "*.net")] == [0, 2, 2]
    assert "*.txt matches 2 files" in capsys.readouterr().err


def started(path):
    """A run that has begun to print, and has more to say than a pipe holds."""
    process = subprocess.Popen(
        [*COMMAND, "run", path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell's background jobs ignore Ctrl-C, and pass that on to their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdout.readline()
    return process


TALKATIVE = f"P({'A' * 1000}) = 0.5\n" + f"P({'A' * 1000})\n" * 300


@posix_only
def test_a_closed_pipe_ends_quietly(model):
    with started(model(TALKATIVE)) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
def test_ctrl_c_ends_without_a_traceback(model):
    with started(model(TALKATIVE)) as process:
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"Stopped.\n", 130)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "run", "sonia"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"problog-lite: Cannot write the output: No space left on device.\n"
