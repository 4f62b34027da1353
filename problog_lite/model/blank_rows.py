"""A row of zeros is an error only for a question that can reach it."""

from msgspec.structs import replace

from problog_lite.exact.numbers import ONE
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.partial import PartialTable
from problog_lite.network.variable import MissingCPD


def without_unreachable_rows(conditioned: ConditionedNetwork) -> ConditionedNetwork:
    """Complete each table whose blank rows the evidence and `do` rule out: they enter no answer."""
    network = conditioned.network
    partial = [(v, v.cpd) for v in network if isinstance(v.cpd, PartialTable)]
    if not partial:
        return conditioned
    filled = network.replacing([replace(variable, cpd=cpd.filled()) for variable, cpd in partial])
    trial, needed = replace(conditioned, network=filled, exact=True), []
    for variable, cpd in partial:
        chances = trial.posterior(variable.parents) if variable.parents else [ONE]
        if reached := [message for index, message in cpd.blank.items() if chances[index]]:
            needed.append(replace(variable, cpd=MissingCPD(reached[0], cpd.place)))
    return replace(conditioned, network=filled.replacing(needed))
