"""The `problog-lite` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from problog_lite import __version__
from problog_lite.inference.progress import WATCHER
from problog_lite.shell import console, subcommands
from problog_lite.shell.output import BAD_INPUT, Output, progress_bar

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    console.prepare_output()
    options = _parser().parse_args(arguments)
    output = Output(options.form)
    WATCHER.set(progress_bar)
    try:
        with output.reporting():
            options.run(options, output)
        sys.stdout.flush()
    except KeyboardInterrupt:
        output.note("Stopped.")
        return _INTERRUPTED
    except OSError as error:
        return _output_failed(error)
    return output.status


def _output_failed(error: OSError) -> int:
    # Python flushes once more as it exits, and would report the same failure with a traceback.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        return _PIPE_CLOSED
    with suppress(OSError):
        print(f"problog-lite: Cannot write the output: {error.strerror}.", file=sys.stderr)
    return BAD_INPUT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="problog-lite",
        description="Exact, explained answers from belief networks and probabilistic logic "
        "programs. With no command, it opens the prompt. FILE is any supported format, or the "
        "name of a bundled example.",
    )
    parser.add_argument("--version", action="version", version=f"problog-lite {__version__}")
    parser.set_defaults(run=subcommands.repl, file=None, form="text", float=False)
    _add_answer_options(parser)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.set_defaults(run=getattr(subcommands, name))
        return added

    repl = command("repl", "open the prompt")
    repl.add_argument("file", metavar="FILE", nargs="?")
    run = command("run", "answer the file's own questions")
    run.add_argument("file", metavar="FILE")
    run.add_argument("--steps", action="store_true", help="show the working of each probability")
    ask = command("ask", "answer these questions, in place of the file's own")
    ask.add_argument("file", metavar="FILE")
    ask.add_argument("questions", metavar="QUESTION", nargs="+")
    for answering in (repl, run, ask):
        _add_answer_options(answering)
    grade = command("grade", "mark students' answers to a problem sheet")
    grade.add_argument("sheet", metavar="SHEET")
    grade.add_argument("answers", metavar="ANSWERS", nargs="+", help="text files, or one CSV")
    grade.add_argument("-o", "--output", metavar="OUT", help="marks.csv or results.json")
    convert = command("convert", "write a model in another format, chosen by extension")
    convert.add_argument("file", metavar="IN")
    convert.add_argument("output", metavar="OUT")
    draw = command("draw", "draw the network, or a d-separation proof on it")
    draw.add_argument("file", metavar="FILE")
    draw.add_argument("claim", metavar="'I(X, Y | Z)'", nargs="?")
    draw.add_argument("-o", "--output", metavar="OUT", help=".svg, .dot, .mmd, .tex or .txt")
    for writing in (grade, convert, draw):
        writing.add_argument(
            "--force", action="store_true", help="replace OUT, unless it is the input"
        )
    command("examples", "list the bundled models, or print one").add_argument("name", nargs="?")
    return parser


def _add_answer_options(parser: argparse.ArgumentParser) -> None:
    unset = argparse.SUPPRESS  # So that an option may stand before the command or after it.
    forms = parser.add_mutually_exclusive_group()
    for form, summary in (("json", "one JSON object a line"), ("latex", "answers as LaTeX")):
        forms.add_argument(
            f"--{form}", dest="form", action="store_const", const=form, default=unset, help=summary
        )
    parser.add_argument(
        "--float", action="store_true", default=unset, help="approximate, in floating point"
    )
