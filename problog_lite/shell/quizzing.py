"""A quiz in progress: it takes the typed lines until it is over."""

import random
import re

from msgspec.structs import replace

from problog_lite.errors import KBError, Source
from problog_lite.grading.marking import Marker
from problog_lite.grading.quiz import practice
from problog_lite.language.asks import Independence
from problog_lite.language.reading import read_question
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.answer import Answer
from problog_lite.questions.numerically import JointIndependence
from problog_lite.shell.entries import Command
from problog_lite.shell.output import Output

_USUAL_LENGTH = 5
_OPTIONS = re.compile(r"(?i)(?:([1-9][0-9]{0,5})\b)?\s*(?:seed\s+([0-9]{1,18}))?")


class Quizzing:
    def __init__(self, command: Command, context: Context, output: Output) -> None:
        if not (options := _OPTIONS.fullmatch(command.argument)):
            raise KBError("Write `quiz`, `quiz 10` or `quiz 10 seed 1`.", command.place)
        self.output, self.length = output, int(options[1] or _USUAL_LENGTH)
        seed = int(options[2] or random.randrange(10_000))
        self._questions = practice(context, seed)
        if (first := next(self._questions, None)) is None:
            raise KBError("A quiz needs a model to ask about. Try `load burglary` first.")
        self.done = self.right = 0
        self.is_over = False
        output.say(f"Quiz with seed {seed}. Give an answer, or type steps, skip or quit.")
        if evidence := [instance.text for instance, _ in context.model.evidence]:
            output.say(f"Every probability also takes as given: {', '.join(evidence)}")
        self._pose(first)

    def reply(self, line: str) -> None:
        """After an answer that cannot be read, the question stands."""
        word = line.strip().lower()
        if word in ("quit", "exit"):
            self.stop()
        elif word in ("steps", "skip"):
            self.output.answer(self._working() if word == "steps" else self.marker.right, False)
            self._advance()
        elif word:
            status = self.output.status  # A slip in practice is not a failed `check`.
            try:
                checked = self.marker.mark(line)
            except KBError as error:
                self.output.note(f"{error}\nTry again, or type steps, skip or quit.")
                return
            self.output.answer(replace(checked, has_steps=False), titled=False)
            self.output.status = status
            self.right += checked.passed
            self._advance()

    def stop(self) -> None:
        self.is_over = True
        self.output.say(f"Score: {self.right} of {self.done}.")

    def _working(self) -> Answer:
        if isinstance(self.marker.ask.question, Independence):
            return self.marker.right
        ask = read_question(Source("<quiz>", f"steps {self.marker.ask.text}"))
        optional = replace(ask, question=replace(ask.question, is_optional=True))
        return registry.answer(optional, self.marker.context)

    def _advance(self) -> None:
        self.done += 1
        if self.done < self.length:
            if following := next(self._questions, None):
                self._pose(following)
                return
            self.output.say("This model has no more questions.")
        self.stop()

    def _pose(self, marker: Marker) -> None:
        self.marker = marker
        wanted = "= ?"
        if isinstance(marker.right, JointIndependence):
            wanted = "independent, yes or no?"
        elif isinstance(marker.ask.question, Independence):
            wanted = "d-separated, yes or no?"
        self.output.say(f"Question {self.done + 1} of {self.length}: {marker.ask.text} {wanted}")
