"""Where answers, notes and errors go, and in what form."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec.structs import replace

from problog_lite.editor.outcomes import OUT_OF_MEMORY, Note, Outcome, QuizFeedback, Reply
from problog_lite.errors import KBError
from problog_lite.inference.progress import Advance
from problog_lite.questions.answer import Answer
from problog_lite.questions.kind import Done
from problog_lite.render.text import Terminal, printable

OutputForm = Literal["text", "json", "latex"]
OK, CHECK_FAILED, BAD_INPUT = 0, 1, 2

_SECONDS_WORTH_A_BAR = 1.0


class Output:
    """Prints what it is given, and keeps the exit status that all of it adds up to."""

    def __init__(self, form: OutputForm = "text") -> None:
        self.form = form
        self.status = OK
        is_colourful = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self.terminal = Terminal(
            colour=is_colourful and not os.environ.get("NO_COLOR"),
            unicode="utf" in (sys.stdout.encoding or "").lower(),
        )
        self._separator = ""
        self._waiting_notes: list[str] = []  # For the next answer in JSON or LaTeX.

    def show(self, outcomes: Iterable[Outcome]) -> None:
        """What lines at the prompt led to."""
        for outcome in outcomes:
            with self.reporting():  # An answer may be too large to print in this form.
                match outcome:
                    case KBError():
                        self.error(outcome)
                    case Note(text):
                        self.note(text)
                    case Reply(text):
                        self.say(text)
                    case QuizFeedback(answer):
                        status = self.status
                        self.answer(answer, titled=False)
                        self.status = status
                    case _:
                        self.answer(outcome, titled=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except KBError as error:
            self.error(error)
        except MemoryError:
            self.error(KBError(OUT_OF_MEMORY))

    def answer(self, answer: Answer, titled: bool = True) -> None:
        """Unless `titled`, text leaves the question out, as it is on the screen already."""
        if not getattr(answer, "passed", True):
            self.status = max(self.status, CHECK_FAILED)
        if self.form == "json" and isinstance(answer, Done):
            self._waiting_notes += answer.notes
            return
        if self._waiting_notes:
            notes = dict.fromkeys([*self._waiting_notes, *answer.caveats])
            answer, self._waiting_notes = replace(answer, caveats=tuple(notes)), []
        if self.form == "json":
            for record in answer.json_lines():
                print(json.dumps(record))
        elif self.form == "latex":
            print(answer.latex(), end="\n\n")
        elif titled:
            # A listing must load again, so its title is a comment.
            title = f"{'#' if answer.is_model_text else '>'} {answer.heading}"
            print(f"{self._separator}{printable(title, self.terminal)}")
            print(answer.terminal_text(self.terminal))
            self._separator = "\n"
        else:
            print(answer.terminal_text(self.terminal))

    def say(self, text: str) -> None:
        """Words that were asked for. They stay out of JSON and LaTeX, which programs read."""
        if self.form == "text":
            print(printable(text, self.terminal))
        else:
            self._aside(text)

    def note(self, text: str) -> None:
        """Whoever keeps JSON or LaTeX never sees standard error, so the next answer has it too."""
        self._aside(text)
        if self.form != "text":
            self._waiting_notes.append(text)

    def error(self, error: KBError) -> None:
        self.status = BAD_INPUT
        self._aside(str(error) if error.place else f"problog-lite: {error}")

    def _aside(self, text: str) -> None:
        sys.stdout.flush()
        print(printable(text, self.terminal), file=sys.stderr)


@contextmanager
def progress_bar(seconds: float) -> Iterator[Advance]:
    """A bar on the terminal, for a job whose estimate is long enough to want one."""
    if seconds < _SECONDS_WORTH_A_BAR or not sys.stderr.isatty():
        yield float
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar}| {elapsed} (Ctrl-C stops)"
    with tqdm(total=seconds * 1.001, leave=False, bar_format=layout) as bar:
        yield bar.update
