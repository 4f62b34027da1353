"""What the questions about arcs share: the graph that they are asked of, and valid sets in it."""

from collections.abc import Iterable
from itertools import combinations
from typing import TypeAlias

from problog_lite.errors import KBError, suggestion
from problog_lite.graph.dag import Graph
from problog_lite.language.spelling import name_text
from problog_lite.model.model import Model

NodeNames: TypeAlias = tuple[str, ...]

_SET_NAMES = ("the first set", "the second set", "the given set")


def whole_graph(model: Model, also: Iterable[str] = ()) -> Graph:
    network = model.whole(list(also))
    model.require_defined(network)
    if not network.variables:
        raise KBError("The model has no variables.")
    return network.graph


def every_arc(model: Model, keyword: str) -> Graph:
    """For a question that a part of the graph, or one with a `joint`, would answer wrongly."""
    require_finite(model, f"`{keyword}` needs the whole graph")
    graph = whole_graph(model)
    graph.refuse_joints()
    return graph


def require_finite(model: Model, need: str) -> None:
    if not model.is_finite:
        raise KBError(
            f"{need}, but this program's atoms cannot all be listed. Bound its variables, as with "
            "between(1, 10, T)."
        )


def selection_notes(graph: Graph, effect: str = "so it is always given") -> tuple[str, ...]:
    return tuple(f"{name_text(name)} is selected, {effect}." for name in graph.selected)


def before_selection_notes(graph: Graph) -> tuple[str, ...]:
    return selection_notes(graph, "but this is the network before selection")


def disjoint_sets(graph: Graph, *groups: Iterable[str]) -> list[tuple[str, ...]]:
    """Two sets of variables and perhaps a given one, each without repeats, once they are valid."""
    sets = [dict.fromkeys(observable(graph, name) for name in group) for group in groups]
    if not (sets[0] and sets[1]):
        raise KBError("An independence question needs at least one variable in each of two sets.")
    for (one, first), (other, second) in combinations(zip(sets, _SET_NAMES, strict=False), 2):
        for name in one:
            if name in other:
                raise KBError(f"{name} is in both {first} and {second}, but they must be disjoint.")
    return [tuple(names) for names in sets]


def observable(graph: Graph, name: str) -> str:
    if name not in graph.parents:
        hint = suggestion(name, graph.named)
        raise KBError(f"There is no variable {name}.{hint}", hint=hint)
    if name in graph.selected:
        raise KBError(f"{name} is selected, so it is always given and cannot be asked about.")
    if name in graph.latent:
        raise KBError(f"{name} is latent, so a question cannot name it.")
    if name in graph.hidden:
        raise KBError(f"{name} is a hidden node, so a question cannot name it.")
    return name


def sorted_names(names: Iterable[str]) -> NodeNames:
    return tuple(sorted(names))
