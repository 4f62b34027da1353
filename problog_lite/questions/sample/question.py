"""`sample P(...)`: its options, and the choice between random samples and a replay."""

from fractions import Fraction

from msgspec.structs import replace

from problog_lite.errors import KBError, LimitError, suggestion
from problog_lite.exact.numbers import brief_text
from problog_lite.inference.sampling.tallies import Method
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.questions.expected import Column, Unmarkable
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import check_rows, distribution_variables
from problog_lite.questions.sample.estimate import (
    METHOD_NAMES,
    Estimate,
    estimated,
    target_variables,
)

DEFAULT_SAMPLES, DEFAULT_SEED = 10_000, 0
_METHODS: dict[str, Method] = {
    "prior": "prior",
    "rejection": "rejection",
    "weighting": "weighting",
    "likelihood weighting": "weighting",
    "gibbs": "gibbs",
}


def answer_sample(context: Context, question: asks.Sample) -> Estimate:
    method, asked = _method(question.method), question.probability
    samples = _whole_number(question.samples, "samples", 1, context)
    seed = _whole_number(question.seed, "seed", 0, context)
    names = distribution_variables(asked, context)
    check_rows(columns := tuple(Column(name, context.model.values(name)) for name in names))
    target = names or context.event(asked.events)
    conditioned = replace(context, exact=True).conditioned(
        target_variables(target), asked.givens, whole=bool(question.using)
    )
    if not question.using:
        seed = DEFAULT_SEED if seed is None else seed
        return estimated(method, samples or DEFAULT_SAMPLES, seed, columns, target, conditioned)
    from problog_lite.questions.sample.by_hand import replayed

    if question.seed is not None:
        raise KBError(
            "`using` gives the random numbers, so a seed has no use.", question.seed.place
        )
    return replayed(question, method, samples, columns, target, conditioned, context)


def _method(word: syntax.Cell | None) -> Method:
    if word is None:
        return "weighting"
    if (name := word.text.replace("-", " ")) not in _METHODS:
        hint = suggestion(name, _METHODS)
        raise KBError(
            f"The methods are prior, rejection, weighting and gibbs.{hint}", word.place, hint
        )
    return _METHODS[name]


def _whole_number(
    expression: syntax.Expression | None, option: str, least: int, context: Context
) -> int | None:
    if expression is None:
        return None
    number = evaluate(expression, context.model.symbols)
    if not isinstance(number, Fraction) or number.denominator != 1 or number < least:
        message = f"`{option}` takes a whole number from {least} up, not {brief_text(number)}."
        raise KBError(message, expression.place)
    if number >= 2**64:
        raise LimitError(f"`{option}` takes a number below 2^64.", expression.place)
    return int(number)


def _marked_as(question: asks.Sample) -> asks.Sample | Unmarkable:
    if question.using:
        return question
    return Unmarkable("An estimate", "Check the P(...) itself, with `within`.")


SAMPLE = QuestionKind(
    answer_sample,
    {
        "sample": Topic(
            "an estimate by sampling",
            "sample P(JohnCalls | Burglary) by weighting samples 1000 seed 1",
            details="The methods are prior, rejection, weighting and gibbs.",
            choices=tuple(METHOD_NAMES),
        )
    },
    marked_as=_marked_as,
)
