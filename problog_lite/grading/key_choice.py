"""Which questions have one right answer, and the key for each kind of value that marks one."""

from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.grading.answer_key import Key, NoOneAnswerError
from problog_lite.grading.number_keys import CountKey, DistributionKey, NumberKey, TableKey
from problog_lite.language import asks
from problog_lite.model.context import Context
from problog_lite.questions import registry
from problog_lite.questions.answer import Answer
from problog_lite.questions.expected import (
    ExpectedCount,
    ExpectedEstimate,
    ExpectedNumber,
    ExpectedSolutions,
    ExpectedTable,
    ExpectedVector,
    Unmarkable,
)
from problog_lite.questions.kind import CommandKind, QuestionKind
from problog_lite.questions.probabilities import Distribution, Probability


def markable(ask: asks.Ask) -> asks.Ask:
    """The question whose answer is marked, or the error that there is none."""
    question = ask.question
    if isinstance(question, asks.Check):
        raise _no_one_answer(Unmarkable("`check`"))
    kind = registry.kind_of(question.keyword)
    if isinstance(kind, CommandKind):
        raise _no_one_answer(Unmarkable("A command"))
    if kind.unmarkable is not None:
        raise _no_one_answer(Unmarkable(f"`{question.keyword}`", kind.unmarkable))
    marked = kind.marked_as(question) if kind.marked_as else question
    if isinstance(marked, Unmarkable):
        raise _no_one_answer(marked)
    return replace(ask, question=marked)


def passing_answers(right: Answer) -> list[Answer]:
    """The answer itself, or an estimate by each convention, without the draws that led to it."""
    if not isinstance(expected := right.expected(), ExpectedEstimate):
        return [right]
    found = [
        Distribution(expected.columns, numbers) if expected.columns else Probability(numbers[0])
        for numbers in expected.estimates
    ]
    return [replace(each, observed=right.observed, caveats=right.caveats) for each in found]


def key_for(right: Answer, within: Fraction | None, context: Context) -> Key:
    key: Key
    match expected := right.expected():
        case ExpectedNumber(symbols=()):
            question = expected.as_vector
            vector = partial(_key_of, question, within, context) if question else None
            return NumberKey(expected.number, within, vector)
        case ExpectedCount():
            return CountKey(Fraction(expected.count), within)
        case ExpectedNumber():
            from problog_lite.exact.formula import symbol

            key = NumberKey(expected.number, within)
            key.own_symbols = {name: symbol(name) for name in expected.symbols}
        case ExpectedVector():
            key = DistributionKey(expected, within)
        case ExpectedTable():
            key = TableKey(expected, within)
        case ExpectedSolutions():
            from problog_lite.grading.solution_key import SolutionsKey

            key = SolutionsKey(expected, within)
        case Unmarkable():
            raise _no_one_answer(expected)
        case _:
            if within is not None:
                raise KBError("`within` applies to numbers, and this question's answer is not one.")
            from problog_lite.grading.word_keys import word_key

            return word_key(expected, context)
    key.in_full = right
    return key


def _key_of(question: asks.Question, within: Fraction | None, context: Context) -> Key:
    kind = registry.kind_of(question.keyword)
    assert isinstance(kind, QuestionKind)
    return key_for(kind.answer(context, *question.arguments), within, context)


def _no_one_answer(why: Unmarkable) -> KBError:
    return NoOneAnswerError(f"{why.subject} has no one right answer to mark. {why.advice}".rstrip())
