"""Rules as plain tables, for the jobs that need every row."""

from collections.abc import Iterable, Mapping
from math import prod

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import ONE, Number
from problog_lite.graph.dag import topological_order
from problog_lite.network.network import Network
from problog_lite.network.variable import FALSE, TRUE, GroundRule, Role, Rules, Table, Variable


def as_tables(network: Network) -> Network:
    """The same distribution over the nodes of `network.graph`, with no `Rules` and no helpers."""
    if not any(isinstance(variable.cpd, Rules) for variable in network):
        return network
    if network.cycles:
        raise KBError(
            f"{network.cycles[0][0]} lies on a cycle of rules, so it has no table of its own. "
            "`P(...)`, `why` and `show ground` work on such programs."
        )
    return Network(_tabulated(v, network) for v in network if v.role is not Role.HELPER)


def rows_of(variable: Variable) -> tuple[tuple[Number, ...], ...]:
    """The rows of a variable of `as_tables`, or the error that it has none."""
    if not isinstance(variable.cpd, Table):
        raise variable.missing_numbers()
    return variable.cpd.rows


def chance_of(rules: Rules, values: Mapping[str, int]) -> Number:
    """P(the head is true), given the values of its parents."""
    return (1 - _none_fires(rules.causes, values)) * _none_fires(rules.vetoes, values)


def _none_fires(causes: Iterable[GroundRule], values: Mapping[str, int]) -> Number:
    chance: Number = ONE
    for cause in causes:
        if cause.is_active(values):
            chance = chance * (1 - cause.chance)
    return chance


def _tabulated(head: Variable, network: Network) -> Variable:
    if not isinstance(head.cpd, Rules):
        return head
    arcs = network.graph.parents[head.name]
    count = prod(len(network[parent].values) for parent in arcs)
    if count > limits.LISTED_ROWS:
        raise LimitError(
            f"{head.name} has {len(arcs)} parents, so its table would pass the limit of "
            f"{limits.LISTED_ROWS:,} rows.",
            head.place,
        )
    inner = topological_order(
        head.parents, lambda name: () if name in arcs else network[name].parents
    )
    helpers = [(name, network[name].cpd) for name in inner if name not in arcs]
    rows = []
    for combination in network.combinations(arcs):
        values = dict(zip(arcs, combination, strict=True))
        for name, cpd in helpers:
            values[name] = TRUE if isinstance(cpd, Rules) and chance_of(cpd, values) else FALSE
        chance = chance_of(head.cpd, values)
        rows.append((chance, 1 - chance))
    return replace(head, parents=tuple(arcs), arcs=tuple(arcs.values()), cpd=Table(tuple(rows)))
