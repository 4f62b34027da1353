"""A problem sheet: the labelled questions of a `.kb` file, each ready to mark."""

import os.path
from fractions import Fraction

from msgspec import Struct

from problog_lite.errors import KBError, raise_all
from problog_lite.grading.answer_key import NoOneAnswerError
from problog_lite.grading.check import first_reading
from problog_lite.grading.marking import Marker, marker
from problog_lite.language import asks
from problog_lite.model.context import Context
from problog_lite.model.loading import Loaded
from problog_lite.questions import registry


class SheetQuestion(Struct, frozen=True):
    label: str
    points: Fraction
    marker: Marker


class Sheet(Struct, frozen=True):
    questions: tuple[SheetQuestion, ...]
    labels: tuple[str, ...]  # With those of the questions that cannot be marked.
    notes: tuple[str, ...]

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))


def read_sheet(loaded: Loaded) -> Sheet:
    """Each question has the evidence of the `observe` lines above it."""
    questions: list[SheetQuestion] = []
    notes: list[str] = []
    errors: list[KBError] = []
    context = Context(loaded.model, folder=os.path.dirname(loaded.path or ""))
    for ask in loaded.asks:
        try:
            if registry.is_command(ask):
                context, _ = registry.respond(ask, context)
            elif ask.label:
                questions.append(SheetQuestion(ask.label, ask.points, _marker(ask, context, notes)))
        except NoOneAnswerError as error:
            notes.append(f"{ask.label} is left for you to mark. {error.message}")
        except KBError as error:
            errors.append(error)
            if registry.is_command(ask):
                break  # The answers after it would rest on the wrong evidence.
    raise_all(errors)
    if not questions:
        raise KBError(
            f"{loaded.path or 'The sheet'} has no labelled question that can be marked. "
            "Give each a label, as in: q1: P(A | B)"
        )
    labels = tuple(ask.label for ask in loaded.asks if ask.label)
    return Sheet(tuple(questions), labels, tuple(notes))


def _marker(ask: asks.Ask, context: Context, notes: list[str]) -> Marker:
    if not isinstance(ask.question, asks.Check):
        return marker(ask, context)
    found, own = first_reading(ask.question, context)
    if not own.passed:
        notes.append(
            f"The sheet's own answer to {ask.label} fails its check. "
            "Students are marked against the computed answer."
        )
    return found
