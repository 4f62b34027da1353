"""The prompt: on a terminal an editor, and otherwise a reader of piped lines."""

import sys

from problog_lite.shell import console
from problog_lite.shell.output import OK, Output
from problog_lite.shell.session import Session


def run_prompt(file: str | None, output: Output, approximate: bool) -> None:
    is_live = sys.stdin is not None and sys.stdin.isatty()
    session = Session(output, approximate, is_live)
    if is_live:
        from problog_lite.shell.terminal import converse

        converse(session, file)
        output.status = OK  # A slip that was seen and put right is no failure.
        return
    if file:
        session.load(file)
    console.prepare_piped_input()
    for line in sys.stdin or ():
        session.feed(line.removesuffix("\n"))
        sys.stdout.flush()
        if session.is_over:
            return
    session.finish()
    session.end_quiz()
