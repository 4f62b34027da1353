"""`check QUESTION = ANSWER`. It wraps any other question, and so stands above the registry."""

from functools import partial

from problog_lite.errors import KBError
from problog_lite.grading.marking import Checked, Marker, marker
from problog_lite.language import asks
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.kind import Topic
from problog_lite.questions.where import bound

TOPIC = Topic("mark your own answer", "check P(Burglary | JohnCalls, MaryCalls) = 0.284")


def answer_check(ask: asks.Ask, question: asks.Check, context: Context) -> Checked:
    try:
        checked = first_reading(question, bound(ask.bindings, context))[1]
    except KBError as error:
        raise error.at(ask.place) from None
    return registry.titled(checked, ask, checked.observed)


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
