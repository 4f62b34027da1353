"""`best observation`: which variable is expected to move a belief most, once it is seen."""

from collections.abc import Sequence
from fractions import Fraction
from math import log
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.language import asks, syntax
from problog_lite.language.spelling import condition_text
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork, Observation
from problog_lite.model.targets import with_indicator
from problog_lite.network.events import event_variables
from problog_lite.network.variable import Condition
from problog_lite.questions.answer import Answer
from problog_lite.questions.probabilities import distribution_variables, require_every_atom

Row = tuple[Fraction, ...]

_NEARLY_EQUAL = Fraction(1, 10_000)
_AFTER_A_BELIEF = "Each outcome is taken as seen after the new belief, not before it."


class Outcome(Struct, frozen=True):
    value: str
    chance: Fraction
    posterior: Row | None  # None if the outcome is impossible.


class Candidate(Struct, frozen=True):
    name: str
    outcomes: tuple[Outcome, ...]
    change: Fraction  # The expected total variation distance. For an event, of its probability.
    bits: float
    rank: int = 0  # Candidates that tie share one.


class Ranking(Answer, frozen=True):
    view = "ranking"

    targets: tuple[
        str, ...
    ]  # An event, or each value of a variable. A posterior starts with these.
    prior: Row
    candidates: tuple[Candidate, ...]

    @property
    def best(self) -> tuple[str, ...]:
        return tuple(candidate.name for candidate in self.candidates if candidate.rank == 1)


def answer_best_observation(question: asks.BestObservation, context: Context) -> Ranking:
    require_every_atom("best observation", "Compare the candidates with P(...).", context)
    asked = syntax.Probability((question.target,), question.givens, question.target.place)
    if own := distribution_variables(asked, context):
        conditioned, target = context.conditioned(own, question.givens, whole=True), own[0]
        values = conditioned.network[target].values
        texts = tuple(condition_text(target, values, index) for index in range(len(values)))
    else:
        event = context.event(asked.events)
        own, texts = tuple(event_variables(event)), (context.event_text(event),)
        conditioned, target = with_indicator(
            context.conditioned(own, question.givens, whole=True), event
        )
    settled = {*conditioned.observed, *(each.variable for each in conditioned.interventions)}
    settled.update(own if len(own) == 1 else ())
    names = [name for name in conditioned.variables if name not in settled]
    conditioned = replace(conditioned, exact=True)
    prior = _fractions(conditioned.posterior([target]))
    given = [
        _marginals(conditioned, names, Condition(target, value)) if chance else {}
        for value, chance in enumerate(prior)
    ]
    candidates = [
        _candidate(
            name, conditioned.network[name].values, prior, [each.get(name) for each in given]
        )
        for name in names
    ]
    notes = [_AFTER_A_BELIEF] * any(sensor.kind == "belief" for sensor in conditioned.sensors)
    return Ranking(texts, prior, _ranked(candidates), notes=tuple(notes))


def _marginals(
    conditioned: ConditionedNetwork, names: Sequence[str], condition: Condition
) -> dict[str, Row]:
    """One pass for each value of the target serves every candidate, by Bayes' rule."""
    observations = (*conditioned.observations, Observation("", (condition,)))
    found = replace(conditioned, observations=observations).marginals(names) if names else {}
    return {name: _fractions(row) for name, row in found.items()}


def _fractions(numbers: Sequence[Number]) -> Row:
    if symbols := sorted({s for n in numbers if not isinstance(n, Fraction) for s in n.symbols}):
        raise KBError(
            f"The ranking depends on {', '.join(symbols)}. Give a value with `where`, as in: "
            f"where {symbols[0]} = 1/10."
        )
    return cast(Row, tuple(numbers))


def _candidate(
    name: str, values: Sequence[str], prior: Row, likelihoods: Sequence[Row | None]
) -> Candidate:
    outcomes, change, nats = [], ZERO, 0.0
    for index, value in enumerate(values):
        joint = [p * row[index] if row else ZERO for p, row in zip(prior, likelihoods, strict=True)]
        chance = sum(joint, ZERO)
        outcomes.append(
            Outcome(value, chance, tuple(p / chance for p in joint) if chance else None)
        )
        for together, before in zip(joint, prior, strict=True):
            change += abs(together - before * chance) / 2
            nats += _divergence(together, before * chance)
    return Candidate(name, tuple(outcomes), change, nats / log(2))


def _divergence(p: Fraction, q: Fraction) -> float:
    """p ln(p/q) - p + q. These sum to the mutual information, and none is negative."""
    if not p:
        return float(q)
    ratio = p / q
    if abs(excess := ratio - 1) < _NEARLY_EQUAL:
        return float(q) * float(excess) ** 2 / 2 * (1 - float(excess) / 3)
    logarithm = log(ratio) if 1e-9 < ratio < 1e9 else log(ratio.numerator) - log(ratio.denominator)
    return float(p) * logarithm - float(p - q)


def _ranked(candidates: list[Candidate]) -> tuple[Candidate, ...]:
    ranked: list[Candidate] = []
    for each in sorted(candidates, key=lambda candidate: candidate.change, reverse=True):
        ties = ranked and ranked[-1].change == each.change
        ranked.append(replace(each, rank=ranked[-1].rank if ties else len(ranked) + 1))
    return tuple(ranked)
