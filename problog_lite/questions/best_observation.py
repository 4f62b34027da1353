"""`best observation`: which variable is expected to move a belief most, once it is seen.

Candidates are ranked by the expected total variation distance between the posterior and the prior,
which is exact. The mutual information is shown beside it.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import log
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.exact.numbers import ZERO, Number, exact_text
from problog_lite.language import syntax
from problog_lite.language.spelling import condition_text
from problog_lite.language.syntax import Given, Sentence
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork, Observation
from problog_lite.model.targets import with_indicator
from problog_lite.network.events import event_variables
from problog_lite.network.variable import Condition
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedChoice
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import distribution_variables, require_every_atom
from problog_lite.render.document import BLANK, Block, Grid, Inline, Value, line, math
from problog_lite.render.values import value_keys

_Chances = tuple[Fraction, ...]

_NEARLY_EQUAL = Fraction(1, 10_000)
_AFTER_A_BELIEF = "Each outcome is taken as seen after the new belief, not before it."
_OF_AN_EVENT = "The expected change is the mean absolute change of the probability."
_OF_A_VARIABLE = "The expected change is the mean of half the sum of the values' absolute changes."


class PossibleOutcome(Struct, frozen=True):
    value: str
    chance: Fraction
    posterior: _Chances | None  # None if the outcome is impossible.


class RankedVariable(Struct, frozen=True):
    name: str
    outcomes: tuple[PossibleOutcome, ...]
    change: Fraction  # The expected total variation distance. For an event, of its probability.
    bits: float
    rank: int = 0  # Candidates that tie share one.


class Ranking(Answer, frozen=True):
    targets: tuple[str, ...]  # An event, or a variable's values. A posterior starts with these.
    prior: _Chances
    candidates: tuple[RankedVariable, ...]

    @property
    def best(self) -> tuple[str, ...]:
        return tuple(candidate.name for candidate in self.candidates if candidate.rank == 1)

    def blocks(self) -> list[Block]:
        now = zip(self.targets, self.prior, strict=False)
        beliefs = [line("Now ", math(f"P({target}) = ", Value(chance))) for target, chance in now]
        if not self.candidates:
            return [line("There is no other variable left to observe."), *beliefs]
        first = self.candidates[: limits.LISTED_SETS]
        shown: list[Block] = [line(self._verdict(), tone="strong"), *beliefs]
        shown += [BLANK, self._rank_grid(first), BLANK, self._outcome_grid(first)]
        if rest := len(self.candidates) - len(first):
            shown.append(line(f"... and {rest:,} more variables, which --json lists."))
        return shown + self.footnote_lines()

    def footnotes(self) -> tuple[str, ...]:
        if not self.candidates:
            return ()
        return (_OF_AN_EVENT if len(self.targets) == 1 else _OF_A_VARIABLE,)

    def json_keys(self) -> Json:
        def beliefs(row: _Chances | None) -> dict[str, str] | None:
            return dict(zip(self.targets, map(exact_text, row), strict=False)) if row else None

        ranking = [
            {
                "variable": each.name,
                "rank": each.rank,
                **value_keys(each.change),
                "bits": each.bits,
                "outcomes": {
                    o.value: {
                        "probability": exact_text(o.chance),
                        "posterior": beliefs(o.posterior),
                    }
                    for o in each.outcomes
                },
            }
            for each in self.candidates
        ]
        prior = beliefs(self.prior)
        return {"kind": "ranking", "best": [*self.best], "prior": prior, "ranking": ranking}

    def expected(self) -> Expected:
        return ExpectedChoice(self.best) if self.best else super().expected()

    def _verdict(self) -> str:
        if not self.candidates[0].change:
            return "No single observation would change this belief."
        best, most = self.best, limits.LISTED_TIES
        if len(best) == 1:
            return f"Observe {best[0]}."
        tied = (*best[:most], "...") if len(best) > most else best
        return f"These tie as the best: {', '.join(tied)}."

    def _rank_grid(self, candidates: Sequence[RankedVariable]) -> Grid:
        ranks = Counter(candidate.rank for candidate in self.candidates)
        rows = [
            (
                f"{each.rank} (tie)" if ranks[each.rank] > 1 else str(each.rank),
                each.name,
                Value(each.change),
                math(f"≈ {each.bits:.4g}" if each.change else "0"),
            )
            for each in candidates
        ]
        return Grid(tuple(rows), ("rank", "observe", "expected change", "information gain, bits"))

    def _outcome_grid(self, candidates: Sequence[RankedVariable]) -> Grid:
        rows = []
        for candidate in candidates:
            for index, outcome in enumerate(candidate.outcomes):
                after = (outcome.posterior or ())[: len(self.targets)]
                cells: list[Inline] = [*map(Value, after)] if after else ["(impossible)"]
                name = "" if index else candidate.name
                rows.append((name, outcome.value, Value(outcome.chance), *cells))
        header = ("observe", "outcome", "its probability", *(f"then P({t})" for t in self.targets))
        return Grid(tuple(rows), header)


def answer_best_observation(
    context: Context, sentence: Sentence, givens: tuple[Given, ...]
) -> Ranking:
    require_every_atom("best observation", "Compare the candidates with P(...).", context)
    asked = syntax.Probability((sentence,), givens, sentence.place)
    if own := distribution_variables(asked, context):
        conditioned, target = context.conditioned(own, givens, whole=True), own[0]
        values = conditioned.network[target].values
        texts = tuple(condition_text(target, values, index) for index in range(len(values)))
    else:
        event = context.event(asked.events)
        own, texts = tuple(event_variables(event)), (context.event_text(event),)
        conditioned, target = with_indicator(context.conditioned(own, givens, whole=True), event)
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
    has_belief = any(sensor.kind == "belief" for sensor in conditioned.sensors)
    return Ranking(
        texts, prior, _ranked(candidates), caveats=(_AFTER_A_BELIEF,) if has_belief else ()
    )


def _marginals(
    conditioned: ConditionedNetwork, names: Sequence[str], condition: Condition
) -> dict[str, _Chances]:
    """One pass for each value of the target serves every candidate, by Bayes' rule."""
    observations = (*conditioned.observations, Observation("", (condition,)))
    found = replace(conditioned, observations=observations).marginals(names) if names else {}
    return {name: _fractions(row) for name, row in found.items()}


def _fractions(numbers: Sequence[Number]) -> _Chances:
    if symbols := sorted({s for n in numbers if not isinstance(n, Fraction) for s in n.symbols}):
        raise KBError(
            f"The ranking depends on {', '.join(symbols)}. Give a value with `where`, as in: "
            f"where {symbols[0]} = 1/10."
        )
    return cast(_Chances, tuple(numbers))


def _candidate(
    name: str, values: Sequence[str], prior: _Chances, likelihoods: Sequence[_Chances | None]
) -> RankedVariable:
    outcomes, change, nats = [], ZERO, 0.0
    for index, value in enumerate(values):
        joint = [p * row[index] if row else ZERO for p, row in zip(prior, likelihoods, strict=True)]
        chance = sum(joint, ZERO)
        outcomes.append(
            PossibleOutcome(value, chance, tuple(p / chance for p in joint) if chance else None)
        )
        for together, before in zip(joint, prior, strict=True):
            change += abs(together - before * chance) / 2
            nats += _divergence(together, before * chance)
    return RankedVariable(name, tuple(outcomes), change, nats / log(2))


def _divergence(p: Fraction, q: Fraction) -> float:
    """p ln(p/q) - p + q. These sum to the mutual information, and none is negative."""
    if not p:
        return float(q)
    ratio = p / q
    if abs(excess := ratio - 1) < _NEARLY_EQUAL:
        return float(q) * float(excess) ** 2 / 2 * (1 - float(excess) / 3)
    logarithm = log(ratio) if 1e-9 < ratio < 1e9 else log(ratio.numerator) - log(ratio.denominator)
    return float(p) * logarithm - float(p - q)


def _ranked(candidates: list[RankedVariable]) -> tuple[RankedVariable, ...]:
    ranked: list[RankedVariable] = []
    for each in sorted(candidates, key=lambda candidate: candidate.change, reverse=True):
        ties = ranked and ranked[-1].change == each.change
        ranked.append(replace(each, rank=ranked[-1].rank if ties else len(ranked) + 1))
    return tuple(ranked)


BEST_OBSERVATION = QuestionKind(
    answer_best_observation,
    {"best": Topic("what to observe next", "best observation for Burglary | JohnCalls")},
)
