"""Networks to and from pgmpy and NetworkX, which are imported only when these are called."""

from collections.abc import Sequence
from importlib import import_module
from itertools import product
from types import ModuleType
from typing import Any

from problog_lite.errors import KBError
from problog_lite.formats.network_builder import (
    NetworkBuilder,
    NumberRun,
    checked_network,
    unsupported,
)
from problog_lite.formats.results import Imported
from problog_lite.formats.writing import plain_number
from problog_lite.language.spelling import normal_name
from problog_lite.network.network import Network
from problog_lite.network.tabulation import as_tables
from problog_lite.network.variable import TRUE_FALSE, MissingCPD, Variable


def to_networkx(network: Network) -> Any:
    """A `DiGraph` of the nodes that proofs show, each with its `values` and whether `hidden`."""
    graph, result = network.graph, _package("networkx").DiGraph()
    graph.refuse_joints()
    for node in graph.parents:
        values = network[node].values if node in network else ()
        result.add_node(node, values=values, hidden=node in graph.hidden)
    result.add_nodes_from(graph.selected, selected=True)
    result.add_edges_from((p, child) for child, parents in graph.parents.items() for p in parents)
    return result


def to_pgmpy(network: Network) -> Any:
    """A `DiscreteBayesianNetwork`, in floats. A network of arcs alone gives one without tables."""
    network.graph.refuse_joints()
    for name in network.graph.selected:
        raise KBError(f"{name} is selected, which pgmpy cannot say, so answers would change.")
    model = _package("pgmpy.models").DiscreteBayesianNetwork()
    tables = as_tables(network)
    for variable in tables:
        model.add_node(variable.name, latent=variable.name in network.graph.hidden)
    model.add_edges_from([(parent, v.name) for v in tables for parent in v.parents])
    if not all(variable.cpd == MissingCPD() for variable in tables):
        model.add_cpds(*(_cpd(variable, tables) for variable in tables))
    return model


def from_pgmpy(model: Any) -> Imported:
    """Each float is read as the short decimal or small fraction that it stands for."""
    is_dynamic = isinstance(model, _package("pgmpy.models").DynamicBayesianNetwork)
    if is_dynamic or not isinstance(model, _package("pgmpy.base").DAG):
        raise KBError(f"Expected a DiscreteBayesianNetwork, but this is a {type(model).__name__}.")
    builder = NetworkBuilder()
    cpds = {cpd.variable: cpd for cpd in getattr(model, "cpds", ())}
    if not cpds:
        names = {node: builder.declare(str(node), TRUE_FALSE, None) for node in model.nodes}
        arcs = {name: tuple(names[p] for p in model.predecessors(n)) for n, name in names.items()}
        variables = [
            Variable(name, TRUE_FALSE, parents, MissingCPD()) for name, parents in arcs.items()
        ]
        return Imported(checked_network(variables, None))
    for node in model.nodes:
        if node not in cpds:
            raise KBError(f"{node} has no table of probabilities.")
        if not isinstance(cpds[node], _package("pgmpy.factors.discrete").TabularCPD):
            raise unsupported(str(node), type(cpds[node]).__name__, None)
        builder.declare(str(node), _states(cpds[node], node), None)
    for node in model.nodes:
        if set(cpds[node].variables[1:]) != set(model.predecessors(node)):
            raise KBError(f"The table of {node} does not have the parents that its arcs give it.")
        _define(cpds[node], builder)
    return builder.finish(None)


def _package(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise KBError(f"This needs {package} ({error}). Run: pip install {package}") from None


def _cpd(variable: Variable, network: Network) -> Any:
    rows = [[float(plain_number(n, variable, "pgmpy")) for n in row] for row in variable.rows]
    return _package("pgmpy.factors.discrete").TabularCPD(
        variable.name,
        len(variable.values),
        list(zip(*rows, strict=True)),
        evidence=list(variable.parents),
        evidence_card=[len(network[parent].values) for parent in variable.parents],
        state_names={n: list(network[n].values) for n in (variable.name, *variable.parents)},
    )


def _states(cpd: Any, node: Any) -> list[str]:
    return [normal_name(str(state)) for state in cpd.state_names[node]]


def _define(cpd: Any, builder: NetworkBuilder) -> None:
    child, *parents = cpd.variables
    family = builder.family(str(child), [str(parent) for parent in parents], None)
    orders = [
        _positions(_states(cpd, node), parent, family.child.name)
        for node, parent in zip(parents, family.parents, strict=True)
    ]
    table = _package("pgmpy.utils").compat_fns.to_numpy(cpd.values)
    words = [str(number) for row in product(*orders) for number in table[(slice(None), *row)]]
    family.define(family.read_flat(NumberRun(" ".join(words), None)))


def _positions(states: Sequence[str], parent: Variable, child: str) -> list[int]:
    """Where each value of the parent stands in a child's table, which may order them afresh."""
    if sorted(states) != sorted(parent.values):
        raise KBError(f"The tables of {child} and {parent.name} give {parent.name} other values.")
    return [states.index(value) for value in parent.values]
