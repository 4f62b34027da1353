"""`sample`: an estimate, from so many random samples or from a homework's own numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import cast

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, suggestion
from problog_lite.exact.numbers import Number, brief_text
from problog_lite.inference.elimination.plan import make_plan
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.lowering import lowered
from problog_lite.inference.sampling.tallies import Method, Tally, allowed_values
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.model.targets import with_indicator
from problog_lite.network.entries import symbols_in
from problog_lite.network.events import Event, event_variables
from problog_lite.network.network import Network
from problog_lite.questions.answer import Answer
from problog_lite.questions.probabilities import Column, distribution_variables

Target = Event | tuple[str, ...]  # An event, or the variables whose distribution is wanted.

DEFAULT_SAMPLES, DEFAULT_SEED = 10_000, 0
_CHEAP_SECONDS = 0.2
_FEW_SAMPLES = 50
_FAR = 5  # Standard errors.
_SLOW_CHAIN = 2  # The independent samples that each chain should be worth, at least.
_MISSED = (
    "The estimate is far from the exact value: the samples missed a rare case. Their spread "
    "cannot show that, so the error given is the distance from the exact value."
)
_METHODS: dict[str, Method] = {
    "prior": "prior",
    "rejection": "rejection",
    "weighting": "weighting",
    "likelihood weighting": "weighting",
    "gibbs": "gibbs",
}


class Estimate(Answer, frozen=True):
    """Of an event's probability or, if there are `columns`, of their distribution."""

    view = "estimates"

    method: Method
    columns: tuple[Column, ...]
    tally: Tally
    samples: int
    exact: tuple[Number, ...] | None  # None where it would not be cheap.
    seed: int | None = None
    chains: int = 0

    @property
    def decimal(self) -> float:
        """For a distribution, that of its first value. `tally` has them all."""
        return self.tally.shares[0]

    @property
    def standard_error(self) -> float | None:
        return self.tally.errors[0] if self.tally.errors else None


def answer_sample(question: asks.Sample, context: Context) -> Estimate:
    method, asked = _method(question.method), question.probability
    samples = _whole_number(question.samples, "samples", 1, context)
    seed = _whole_number(question.seed, "seed", 0, context)
    columns = tuple(
        Column(n, context.model.values(n)) for n in distribution_variables(asked, context)
    )
    if prod(len(column.values) for column in columns) > limits.LISTED_ROWS:
        raise LimitError(f"This table would pass the limit of {limits.LISTED_ROWS:,} rows.")
    target = tuple(column.name for column in columns) or context.event(asked.events)
    names = target if isinstance(target, tuple) else tuple(event_variables(target))
    conditioned = replace(context, exact=True).conditioned(
        names, asked.givens, whole=bool(question.using)
    )
    if question.using:
        from problog_lite.questions.replaying import replayed

        if question.seed is not None:
            raise KBError(
                "`using` gives the random numbers, so a seed has no use.", question.seed.place
            )
        return replayed(question, method, samples, columns, target, conditioned, context)
    network = lowered(
        conditioned.network, wanted := [*names, *(c.variable for c in conditioned.evidence)]
    )
    above = network.network.above(wanted)
    require_numbers(above)
    exact = cheap_answer(conditioned, target)
    samples, seed = samples or DEFAULT_SAMPLES, DEFAULT_SEED if seed is None else seed
    tally, chains = conditioned.explaining(
        _sampled, method, above, target, conditioned, samples, seed
    )
    if tally is None:
        raise _nothing_kept(method, samples, is_possible=exact is not None)
    checked = with_true_errors(tally, exact)
    notes = _warnings(tally, chains, exact is not None) if checked == tally else (_MISSED,)
    return Estimate(method, columns, checked, samples, exact, seed, chains, notes=notes)


def with_true_errors(tally: Tally, exact: Sequence[Number] | None) -> Tally:
    """A standard error that the exact value refutes gives way to the distance from that value."""
    if exact is None:
        return tally
    gaps = [abs(float(cast(Fraction, e)) - p) for e, p in zip(exact, tally.shares, strict=True)]
    pairs = zip(gaps, tally.errors, strict=True)
    return replace(tally, errors=tuple(gap if gap > _FAR * se else se for gap, se in pairs))


def _warnings(tally: Tally, chains: int, has_exact: bool) -> tuple[str, ...]:
    if tally.effective < _FEW_SAMPLES:
        cause = "So few samples count that"
    elif tally.effective < _SLOW_CHAIN * chains:
        cause = "The chains seldom changed their answer, so"
    elif not has_exact and not all(tally.shares):
        cause = "An outcome was never drawn. If it is a rare explanation of unlikely evidence,"
    else:
        return ()
    return (f"{cause} the estimate may be further off than its standard error says.",)


def require_numbers(network: Network) -> None:
    if symbols := symbols_in(network):
        values = ", ".join(f"{symbol} = 1/10" for symbol in symbols[:3])
        raise KBError(f"Sampling needs numbers, not symbols. Give values, as in: where {values}.")


def cheap_answer(conditioned: ConditionedNetwork, target: Target) -> tuple[Number, ...] | None:
    """The exact distribution of the outcomes, if the plan for it is a quick one."""
    if not isinstance(target, tuple):
        conditioned, name = with_indicator(conditioned, target)
        target = (name,)
    program = lowered(
        conditioned.network, [*target, *(each.variable for each in conditioned.evidence)]
    )
    problem = conditioned.explaining(Problem, program.network, target, conditioned.evidence)
    plan = make_plan(problem, problem.kept, patience=_CHEAP_SECONDS)
    return tuple(conditioned.posterior(target)) if plan.cost <= _CHEAP_SECONDS else None


def _sampled(
    method: Method,
    network: Network,
    target: Event | Sequence[str],
    conditioned: ConditionedNetwork,
    samples: int,
    seed: int,
) -> tuple[Tally | None, int]:
    """The tally, and the number of chains that it came from."""
    allowed = allowed_values(network, conditioned.evidence)
    if method == "gibbs":
        from problog_lite.inference.sampling.gibbs import chains_for, gibbs_tally

        return gibbs_tally(network, target, allowed, samples, seed), chains_for(samples)
    from problog_lite.inference.sampling.forward import forward_tally

    return forward_tally(network, target, allowed, samples, seed, method == "weighting"), 0


def _nothing_kept(method: Method, samples: int, is_possible: bool) -> KBError:
    cause = "too unlikely" if is_possible else "impossible, or too unlikely"
    if method == "gibbs":
        failure, advice = (
            "Gibbs sampling found no state to start from",
            "weighting with many samples",
        )
    elif method == "weighting":
        failure, advice = f"All {samples:,} samples have weight 0", "more samples"
    else:
        failure, advice = f"All {samples:,} samples were rejected", "`by weighting` or more samples"
    return KBError(
        f"{failure}, so there are no accepted samples to estimate from: the evidence is {cause}. "
        f"Try {advice}{', or ask P(...) itself' * is_possible}."
    )


def _method(word: syntax.Cell | None) -> Method:
    if word is None:
        return "weighting"
    if (name := word.text.replace("-", " ")) not in _METHODS:
        hint = suggestion(name, _METHODS)
        raise KBError(f"The methods are prior, rejection, weighting and gibbs.{hint}", word.place)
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
