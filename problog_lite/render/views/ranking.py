"""Observations, ranked by how far each is expected to move a belief."""

from collections import Counter
from typing import Any

from problog_lite import limits
from problog_lite.exact.numbers import exact_text
from problog_lite.questions.best_observation import Candidate, Outcome, Ranking
from problog_lite.render.document import BLANK, Block, Grid, Inline, Value, line, math
from problog_lite.render.values import value_keys

_OF_AN_EVENT = "The expected change is the mean absolute change of the probability."
_OF_A_VARIABLE = "The expected change is the mean of half the sum of the values' absolute changes."


def describe(answer: Ranking) -> list[Block]:
    now = zip(answer.targets, answer.prior, strict=False)
    beliefs = [line("Now ", math(f"P({target}) = ", Value(chance))) for target, chance in now]
    if not answer.candidates:
        return [line("There is no other variable left to observe."), *beliefs]
    shown = answer.candidates[: limits.LISTED_SETS]
    ranks = Counter(candidate.rank for candidate in answer.candidates)
    ranking = Grid(
        tuple(
            (
                f"{each.rank}{' (tie)' * (ranks[each.rank] > 1)}",
                each.name,
                Value(each.change),
                math(f"≈ {each.bits:.4g}" if each.change else "0"),
            )
            for each in shown
        ),
        ("rank", "observe", "expected change", "information gain, bits"),
    )
    outcomes = Grid(
        tuple(_row(each, outcome, answer) for each in shown for outcome in each.outcomes),
        ("observe", "outcome", "its probability", *(f"then P({t})" for t in answer.targets)),
    )
    meaning = _OF_AN_EVENT if len(answer.targets) == 1 else _OF_A_VARIABLE
    blocks = [_verdict(answer), *beliefs, BLANK, ranking, BLANK, outcomes]
    if rest := len(answer.candidates) - len(shown):
        blocks.append(line(f"... and {rest:,} more variables, which --json lists."))
    return [*blocks, line(meaning, tone="faint")]


def record(answer: Ranking) -> dict[str, Any]:
    def beliefs(row: Any) -> dict[str, str] | None:
        return dict(zip(answer.targets, map(exact_text, row), strict=False)) if row else None

    ranking = [
        {
            "variable": each.name,
            "rank": each.rank,
            **value_keys(each.change),
            "bits": each.bits,
            "outcomes": {
                o.value: {"probability": exact_text(o.chance), "posterior": beliefs(o.posterior)}
                for o in each.outcomes
            },
        }
        for each in answer.candidates
    ]
    prior = beliefs(answer.prior)
    return {"kind": "ranking", "best": [*answer.best], "prior": prior, "ranking": ranking}


def _verdict(answer: Ranking) -> Block:
    if not answer.candidates[0].change:
        return line("No single observation would change this belief.", tone="strong")
    first, *others = answer.best
    tied = ", ".join(answer.best[: limits.LISTED_TIES]) + ", ..." * (
        len(answer.best) > limits.LISTED_TIES
    )
    return line(f"These tie as the best: {tied}." if others else f"Observe {first}.", tone="strong")


def _row(candidate: Candidate, outcome: Outcome, answer: Ranking) -> tuple[Inline, ...]:
    name = candidate.name if outcome is candidate.outcomes[0] else ""
    after = (outcome.posterior or ())[: len(answer.targets)]
    cells: list[Inline] = [*map(Value, after)] if after else ["(impossible)"]
    return (name, outcome.value, Value(outcome.chance), *cells)
