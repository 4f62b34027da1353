"""The prompt with its lines piped in."""

import sys

from problog_lite.editor.session import Session
from problog_lite.shell import console
from problog_lite.shell.output import Output


def run_piped(file: str | None, output: Output, approximate: bool) -> None:
    session = Session(approximate)
    if file:
        output.show(session.load(file))
    console.prepare_piped_input()
    for line in sys.stdin or ():
        output.show(session.feed(line.removesuffix("\n")))
        sys.stdout.flush()
        if session.is_over:
            return
    output.show(session.flush())
    output.show(session.end_quiz())
