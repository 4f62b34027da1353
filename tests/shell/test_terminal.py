"""The prompt in a pseudo-terminal."""

import io
import os
import sys

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals.")

READY = "\x1b[?2004h"  # The editor turns bracketed paste on each time it starts.


class Screen:
    def __init__(self, folder, **settings):
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "PYTHONIOENCODING": "utf-8"}
        terminal = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "problog_lite"],
            cwd=folder,
            env=inherited | home | terminal | settings,
            encoding="utf-8",
            timeout=20,
        )
        self.child.delaybeforesend = None
        self.child.expect_exact(READY)

    def type(self, keys):
        """What appears until the next prompt."""
        self.child.send(keys)
        self.child.expect_exact(READY)
        return self.child.before

    def complete(self, keys, ending):
        self.child.send(f"{keys}\t")
        self.child.expect_exact(ending)

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus


def test_a_whole_sitting(tmp_path):
    screen = Screen(tmp_path)
    assert "\x1b[0;36m" in screen.type("P(Rain) = 0.3\r")
    screen.type("table P(Wet | Rain)\rT 0.9\rF 0.1\rend\r")
    assert "between 0 and 1" in screen.type("P(Rain) = 3\r")
    screen.type("P(Rain | Wet\x03")
    assert "27/34 ≈ 0.794118" in screen.type("\x1b[A)\r")
    assert "1/8" in screen.type(
        "\x1b[200~var Grade {good, poor}\rP(Grade) = <1/8, 7/8>\rP(Grade)\x1b[201~\r"
    )
    screen.complete("P(Gr", "ade")
    screen.complete(" = po", "or")
    assert "7/8 = 0.875" in screen.type(")\r")
    assert "not saved" in screen.type("\x04")
    assert screen.leave() == 0
    assert "P(Rain) = 0.3" in next(tmp_path.rglob("history")).read_text()


def test_ctrl_c_stops_a_computation_and_plain_terminals_get_plain_text(tmp_path):
    screen = Screen(tmp_path, NO_COLOR="1", PYTHONIOENCODING="ascii")
    screen.type("load burglary\r")
    screen.child.send("P(Alarm). sample P(Alarm | JohnCalls) by gibbs samples 1000000000\r")
    screen.child.expect_exact("0.002516")
    assert "Stopped" in screen.type("\x03")
    shown = screen.type("check P(Burglary | JohnCalls, MaryCalls) = 0.284\r")
    assert "~= 0.284172" in shown
    assert "\x1b[32m" not in shown
    assert "36m" not in shown
    assert screen.leave() == 0


def test_without_a_console_for_the_editor_lines_are_read_plainly(monkeypatch, capsys):
    from problog_lite.shell import terminal
    from problog_lite.shell.cli import main

    class Keyboard(io.StringIO):
        def isatty(self):
            return True

    def no_console(*_):
        raise RuntimeError("No Windows console found.")

    monkeypatch.setattr(terminal, "_line_editor", no_console)
    monkeypatch.setattr(sys, "stdin", Keyboard("table P(A)\n0.25\nend\nP(A)\n"))
    assert main([]) == 0
    assert "1/4 = 0.25" in capsys.readouterr().out
