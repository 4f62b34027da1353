"""Uncertain evidence of both kinds, each as an observed child of the variables that it is about."""

from fractions import Fraction
from math import prod

from msgspec.structs import replace

from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate, evaluate_probability
from problog_lite.language.spelling import condition_text
from problog_lite.language.value_lookup import AS_DIGITS, unclear_order
from problog_lite.model.evidence import ConditionedNetwork, Observation, Sensor
from problog_lite.model.model import Model
from problog_lite.model.tables.cpt import bad_sum
from problog_lite.model.tables.sentences import event_of, event_text
from problog_lite.network.events import AllOf, Is, indicator
from problog_lite.network.network import unused_name
from problog_lite.network.variable import TRUE, TRUE_FALSE, Condition, Table, Variable


def with_likelihood(
    conditioned: ConditionedNetwork, likelihood: syntax.Likelihood, model: Model
) -> ConditionedNetwork:
    name, values = model.lookup(likelihood.variable)
    weights = tuple(evaluate(weight, model.symbols) for weight in likelihood.weights)
    if len(weights) != len(values):
        message = f"{name} needs one weight for each of its values: {', '.join(values[:20])}."
        raise KBError(message, likelihood.place)
    if not any(weights) or any(isinstance(weight, Fraction) and weight < 0 for weight in weights):
        raise KBError("Weights cannot be negative, or all 0.", likelihood.place)
    if values is AS_DIGITS and not syntax.is_symmetric(likelihood.weights):
        raise unclear_order(name, likelihood.place)
    sensor = Sensor("likelihood", f"sensor[{name}]", (name,), weights)
    return _sensing(conditioned, sensor, list(weights), likelihood.place)


def with_belief(
    conditioned: ConditionedNetwork, belief: syntax.Belief, model: Model
) -> ConditionedNetwork:
    """Jeffrey's update is a sensor whose likelihoods are the new belief over the old."""
    conditioned, parents, numbers = _partition(conditioned, belief, model)
    before = replace(conditioned, exact=True).posterior(parents)
    weights = []
    for values, old, new in zip(
        conditioned.network.combinations(parents), before, numbers, strict=True
    ):
        if new and not old:
            cases = zip(parents, values, strict=True)
            case = ", ".join(condition_text(p, conditioned.network[p].values, v) for p, v in cases)
            message = f"This belief gives weight to {case}, which is impossible here."
            raise KBError(message, belief.place)
        weights.append(new / old if new else ZERO)
    sensor = Sensor("belief", f"belief[{', '.join(parents)}]", parents, numbers)
    return _sensing(conditioned, sensor, weights, belief.place)


def _partition(
    conditioned: ConditionedNetwork, belief: syntax.Belief, model: Model
) -> tuple[ConditionedNetwork, tuple[str, ...], tuple[Number, ...]]:
    """The variables whose joint values the belief is about, and its number for each."""
    if isinstance(belief.amount, syntax.Vector):
        return conditioned, *_joint_belief(belief, belief.amount, model)
    chance = evaluate_probability(belief.amount, model.symbols)
    events = [event_of(sentence, model.lookup) for sentence in belief.events]
    event = events[0] if len(events) == 1 else AllOf(tuple(events))
    if isinstance(event, Is) and event.size == 2 and len(event.values) == 1:
        pair = (chance, 1 - chance) if 0 in event.values else (1 - chance, chance)
        return conditioned, (event.variable,), pair
    name = unused_name(f"({event_text(event, model.values)})", conditioned.network.__contains__)
    network = conditioned.network.replacing(indicator(event, name))
    return replace(conditioned, network=network), (name,), (chance, 1 - chance)


def _joint_belief(
    belief: syntax.Belief, vector: syntax.Vector, model: Model
) -> tuple[tuple[str, ...], tuple[Number, ...]]:
    columns = dict(model.lookup(e) for e in belief.events if isinstance(e, syntax.Name))
    if len(columns) < len(belief.events):
        message = "A belief of several numbers names each of its variables once, without values."
        raise KBError(message, belief.place)
    for name, values in columns.items():
        if values is AS_DIGITS and not syntax.is_symmetric(vector.entries):
            raise unclear_order(name, vector.place)
    numbers = [evaluate_probability(entry, model.symbols) for entry in vector.entries]
    if len(numbers) != (count := prod(map(len, columns.values()))):
        raise KBError(f"This belief needs {count} numbers, last variable fastest.", vector.place)
    if sum(numbers, ZERO) != 1:
        raise bad_sum("This belief", numbers, vector.place)
    return tuple(columns), tuple(numbers)


def _sensing(
    conditioned: ConditionedNetwork, sensor: Sensor, weights: list[Number], place: Position
) -> ConditionedNetwork:
    name = unused_name(sensor.name, conditioned.network.__contains__)
    # Only the weights' ratios matter. Scaled to at most 1, they make a proper table.
    top = max([ONE, *(weight for weight in weights if isinstance(weight, Fraction))])
    rows = tuple((weight / top, 1 - weight / top) for weight in weights)
    variable = Variable(name, TRUE_FALSE, sensor.parents, Table(rows), place)
    text = f"the {sensor.kind} for {', '.join(sensor.parents)}"
    return replace(
        conditioned,
        network=conditioned.network.replacing([variable]),
        observations=(
            *conditioned.observations,
            Observation(text, (Condition(name, TRUE),), place),
        ),
        sensors=(*conditioned.sensors, replace(sensor, name=name)),
    )
