"""The turns of a quiz: it takes the typed lines until it is over."""

import random
import re
from collections.abc import Iterator

from msgspec.structs import replace

from problog_lite.editor.line_buffer import Command
from problog_lite.editor.outcomes import Note, Outcome, QuizFeedback, Reply
from problog_lite.errors import KBError, Source
from problog_lite.grading.practice_questions import practice_questions
from problog_lite.language.asks import Independence
from problog_lite.language.reading import read_question
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.answer import Answer
from problog_lite.questions.independence import JointIndependence

_USUAL_LENGTH = 5
_OPTIONS = re.compile(r"(?i)(?:([1-9][0-9]{0,5})\b)?\s*(?:seed\s+([0-9]{1,18}))?")


class Quiz:
    def __init__(self, command: Command, context: Context) -> None:
        if not (options := _OPTIONS.fullmatch(command.argument)):
            raise KBError("Write `quiz`, `quiz 10` or `quiz 10 seed 1`.", command.place)
        self._length = int(options[1] or _USUAL_LENGTH)
        self._seed = int(options[2] or random.randrange(10_000))
        self._questions = practice_questions(context, self._seed)
        if (first := next(self._questions, None)) is None:
            raise KBError("A quiz needs a model to ask about. Try `load burglary` first.")
        self._marker = first
        self._evidence = [instance.text for instance, _ in context.model.evidence]
        self._done = self._right = 0
        self.is_over = False

    def start(self) -> Iterator[Outcome]:
        yield Reply(f"Quiz with seed {self._seed}. Give an answer, or type steps, skip or quit.")
        if self._evidence:
            yield Reply(f"Every probability also takes as given: {', '.join(self._evidence)}")
        yield self._question()

    def reply(self, line: str) -> Iterator[Outcome]:
        """After an answer that cannot be read, the question stands."""
        word = line.strip().lower()
        if word in ("quit", "exit"):
            yield self.stop()
        elif word in ("steps", "skip"):
            yield self._working() if word == "steps" else self._marker.right
            yield from self._advance()
        elif word:
            try:
                checked = self._marker.mark(line)
            except KBError as error:
                yield Note(f"{error}\nTry again, or type steps, skip or quit.")
                return
            yield QuizFeedback(replace(checked, has_steps=False))
            self._right += checked.passed
            yield from self._advance()

    def stop(self) -> Reply:
        self.is_over = True
        return Reply(f"Score: {self._right} of {self._done}.")

    def _working(self) -> Answer:
        if isinstance(self._marker.ask.question, Independence):
            return self._marker.right
        ask = read_question(Source("<quiz>", f"steps {self._marker.ask.text}"))
        optional = replace(ask, question=replace(ask.question, is_optional=True))
        return registry.answer(optional, self._marker.context)

    def _advance(self) -> Iterator[Outcome]:
        self._done += 1
        if self._done == self._length:
            yield self.stop()
        elif following := next(self._questions, None):
            self._marker = following
            yield self._question()
        else:
            yield from (Reply("This model has no more questions."), self.stop())

    def _question(self) -> Reply:
        ask, wanted = self._marker.ask, "= ?"
        if isinstance(self._marker.right, JointIndependence):
            wanted = "independent, yes or no?"
        elif isinstance(ask.question, Independence):
            wanted = "d-separated, yes or no?"
        return Reply(f"Question {self._done + 1} of {self._length}: {ask.text} {wanted}")
