"""`sample ... using`: a homework's random numbers, replayed draw by draw."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, count, islice

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import ZERO, brief_text, exact_text
from problog_lite.inference.sampling.replay import (
    Fractions,
    Instantiation,
    OutOfNumbersError,
    Particle,
    Replay,
    VariableDraw,
)
from problog_lite.inference.sampling.tallies import Method, weighted_tally
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import holds
from problog_lite.network.network import Network
from problog_lite.network.tabulation import as_tables
from problog_lite.network.variable import Role, Rules
from problog_lite.questions.expected import Column
from problog_lite.questions.sample.draws import Replayed, normalized
from problog_lite.questions.sample.estimate import (
    Target,
    cheap_answer,
    require_numbers,
    with_true_errors,
)


def replayed(
    question: asks.Sample,
    method: Method,
    wanted: int | None,
    columns: tuple[Column, ...],
    target: Target,
    conditioned: ConditionedNetwork,
    context: Context,
) -> Replayed:
    numbers = tuple(_random_number(expression, context) for expression in question.using)
    network = conditioned.network
    allowed = network.allowed_values(conditioned.evidence)
    require_numbers(network)
    if network.graph.joints:
        raise KBError(
            "A `joint` has no arcs, so there is no order to draw in by hand. Make a network of it "
            "with `rebuild`, or write `samples 10000` in place of `using`."
        )
    if network.cycles:
        raise KBError(
            f"{network.cycles[0][0]} lies on a cycle of rules, so there is no order to draw in by "
            "hand. Write `samples 10000` in place of `using`."
        )
    exact, certain = cheap_answer(conditioned, target), _certain(conditioned)
    if method == "gibbs":
        from problog_lite.inference.sampling.ergodicity import check_ergodic

        network = as_tables(network)
        conditioned.explaining(check_ergodic, network, allowed)
    replay = Replay(network, allowed, certain, numbers)
    start, drawn = _run(replay, method, wanted, question.using[-1])
    weights, squares = _totals(drawn, target, network)
    if not any(weights):
        raise _nothing_kept(drawn, method)
    strict = None
    if any(_is_on_boundary(draw) for s in [*filter(None, [start]), *drawn] for draw in s.draws):
        with suppress(KBError):  # By that convention the numbers may give no estimate.
            again = Replay(network, allowed, certain, numbers, is_strict=True)
            others, _ = _totals(_run(again, method, wanted, question.using[-1])[1], target, network)
            if any(others) and normalized(others) != normalized(weights):
                strict = normalized(others)
    own = set(conditioned.variables)
    top = max(sample.weight for sample in drawn)
    tally = weighted_tally(
        [float(each / top) for each in weights],
        [float(each / top**2) for each in squares],
        sum(bool(sample.weight) for sample in drawn),
    )
    return Replayed(
        method,
        columns,
        # The steps of one short chain are too alike to tell how far off they are.
        replace(tally, errors=()) if start else with_true_errors(tally, exact),
        len(drawn),
        exact,
        network=network,
        variables=tuple(v.name for v in replay.order if v.name in own or v.role is Role.CHOICE),
        added={
            condition.variable: observation.text
            for observation in conditioned.observations
            for condition in observation.conditions
            if condition.variable not in own
        },
        allowed=allowed,
        drawn=tuple(drawn),
        start=start,
        weights=weights,
        unused=len(numbers) - sum(map(_numbers_used, [*drawn, *filter(None, [start])])),
        strict_numbers=strict,
        caveats=(_boundary_note(strict, bool(columns)),) if strict else (),
    )


def _is_on_boundary(draw: VariableDraw) -> bool:
    return draw.number in [*accumulate(draw.row)]


def _boundary_note(strict: Fractions, is_distribution: bool) -> str:
    texts = list(map(exact_text, strict))
    estimate = f"<{', '.join(texts)}>" if is_distribution else texts[0]
    return (
        "A random number lies exactly on a boundary. In a course where u < p gives true, the "
        f"estimate is {estimate}, which is right too."
    )


def _random_number(expression: syntax.Expression, context: Context) -> Fraction:
    number = evaluate(expression, context.model.symbols)
    if not isinstance(number, Fraction) or not 0 <= number <= 1:
        message = f"A random number lies between 0 and 1, but this is {brief_text(number)}."
        raise KBError(message, expression.place)
    return number


def _certain(conditioned: ConditionedNetwork) -> frozenset[str]:
    """What `do` sets, and the heads of rules that have no chance in them."""
    heads = [
        variable.name
        for variable in conditioned.network
        if isinstance(cpd := variable.cpd, Rules)
        and all(cause.chance == 1 for cause in cpd.causes + cpd.vetoes)
    ]
    return frozenset([*heads, *(each.variable for each in conditioned.interventions)])


def _run(
    replay: Replay, method: Method, wanted: int | None, last: syntax.Expression
) -> tuple[Particle | None, list[Particle]]:
    """A chain's start, and the samples: as many as are wanted, or as the numbers are enough for."""
    start, drawn, stage = None, list[Particle](), "the start" if method == "gibbs" else ""
    try:
        samples: Iterator[Particle] = (replay.forward(method) for _ in count())
        if method == "gibbs":
            start, stage = _possible_start(replay), ""
            samples = replay.steps(start.values)
        for sample in islice(samples, wanted and min(wanted, limits.REPLAYED_DRAWS + 1)):
            drawn.append(sample)
            if len(drawn) * len(replay.order) > limits.REPLAYED_DRAWS:
                raise LimitError(
                    f"This would show over {limits.REPLAYED_DRAWS:,} draws, which is the limit. "
                    "Leave out `using`, and give `samples` alone."
                )
            if not (wanted or _numbers_used(sample)):
                break
    except OutOfNumbersError as error:
        if wanted or not drawn:
            stage = stage or f"{'step' if start else 'sample'} {len(drawn) + 1}"
            message = f"Too few random numbers: they run out at {error} in {stage}."
            if method == "gibbs":
                message += " A Gibbs chain uses its first numbers to draw its start."
            raise KBError(message, last.place) from None
    if not drawn:
        raise KBError("Every variable is observed or certain, so Gibbs has nothing to resample.")
    return start, drawn


def _possible_start(replay: Replay) -> Particle:
    start = replay.forward("gibbs")
    for draw in start.draws:
        if draw.weight == 0:
            raise KBError(
                "The first numbers draw the start of the chain, and in the state that they give, "
                f"the evidence on {draw.name} has probability 0. Begin with other numbers."
            )
    return start


def _numbers_used(sample: Particle) -> int:
    return sum(draw.number is not None for draw in sample.draws)


def _totals(
    drawn: Sequence[Particle], target: Target, network: Network
) -> tuple[Fractions, Fractions]:
    """For each outcome, the sum of its samples' weights and of their squares."""
    keys: Sequence[object] = (
        [*network.combinations(target)] if isinstance(target, tuple) else [True, False]
    )
    sums, squares = dict.fromkeys(keys, ZERO), dict.fromkeys(keys, ZERO)
    for sample in drawn:
        if sample.weight:
            key = _outcome(target, sample.values)
            sums[key] += sample.weight
            squares[key] += sample.weight**2
    return tuple(sums.values()), tuple(squares.values())


def _outcome(target: Target, values: Instantiation) -> object:
    return tuple(values[n] for n in target) if isinstance(target, tuple) else holds(target, values)


def _nothing_kept(drawn: Sequence[Particle], method: Method) -> KBError:
    fate = "has weight 0" if method == "weighting" else "is rejected"
    lines = [
        f"\n  Sample {index} {fate} at "
        f"{sample.rejected_at or next(d.name for d in sample.draws if d.weight == 0)}."
        for index, sample in enumerate(drawn[:10], 1)
    ]
    advice = "Give more numbers"
    if method != "weighting":
        advice += ", or sample by weighting"
    return KBError(f"There are no accepted samples to estimate from. {advice}.{''.join(lines)}")
