"""Rules as plain tables, for the jobs that need every row."""

from math import prod

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.graph.dag import topological_order
from problog_lite.network.network import Network
from problog_lite.network.variable import FALSE, TRUE, Role, Rules, Table, Variable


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
            values[name] = TRUE if isinstance(cpd, Rules) and cpd.chance(values) else FALSE
        chance = head.cpd.chance(values)
        rows.append((chance, 1 - chance))
    return replace(head, parents=tuple(arcs), arcs=tuple(arcs.values()), cpd=Table(tuple(rows)))
