"""`check QUESTION = ANSWER`."""

from functools import partial

from problog_lite.errors import KBError
from problog_lite.grading.marking import Checked, Marker, marker
from problog_lite.language import asks
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context


def answer_check(question: asks.Check, context: Context) -> Checked:
    return first_reading(question, context)[1]


def first_reading(question: asks.Check, context: Context) -> tuple[Marker, Checked]:
    """The first reading that makes sense, or else the error of the one that got furthest."""
    errors = []
    for claim in question.readings:
        try:
            found = marker(claim.ask, context)
            return found, found.mark_cell(claim.answer, partial(evaluate, symbols=found.symbols))
        except KBError as error:
            errors.append(error)
    raise max(errors, key=lambda error: error.place.offset if error.place else 0)
