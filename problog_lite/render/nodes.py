"""Nodes, sets of nodes and paths of a graph, as text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from problog_lite.graph.dag import Graph
from problog_lite.language.spelling import name_text
from problog_lite.render.document import Identifier, Math, math
from problog_lite.wording import listed

_SHOWN_NAMES = 30
_SHOWN_ENDS = 12


def node_text(graph: Graph, node: str) -> str:
    return node if node in graph.hidden and node not in graph.latent else name_text(node)


def names_text(graph: Graph, nodes: Sequence[str]) -> str:
    """`A, B, C`, cut short if there are very many."""
    return shortened_list([node_text(graph, node) for node in nodes])


def shortened_list(texts: Sequence[str]) -> str:
    return listed(texts, _SHOWN_NAMES if len(texts) <= _SHOWN_NAMES else _SHOWN_ENDS)


def set_text(graph: Graph, nodes: Sequence[str]) -> str:
    return f"{{{names_text(graph, nodes)}}}"


def side_text(graph: Graph, nodes: Sequence[str]) -> str:
    """`A` for one node, and `{A, B}` for more."""
    return node_text(graph, nodes[0]) if len(nodes) == 1 else set_text(graph, nodes)


def path_math(graph: Graph, nodes: Sequence[str]) -> Math:
    """`G <- B -> M`, without its middle if it is very long."""
    if len(nodes) > _SHOWN_NAMES:
        gap = f"...[{len(nodes) - 2 * _SHOWN_ENDS:,} more nodes]..."
        start, end = nodes[:_SHOWN_ENDS], nodes[-_SHOWN_ENDS:]
        return math(path_math(graph, start), " ", Identifier(gap), " ", path_math(graph, end))
    parts: list[str | Identifier] = [Identifier(node_text(graph, nodes[0]))]
    for before, node in pairwise(nodes):
        parts += [
            " -> " if before in graph.parents[node] else " <- ",
            Identifier(node_text(graph, node)),
        ]
    return math(*parts)


def hidden_notes(graph: Graph, nodes: Iterable[str]) -> tuple[str, ...]:
    """A sentence for each kind of hidden node among these, that says what it is."""
    kinds: dict[str, list[str]] = {}
    for node in dict.fromkeys(node for node in nodes if node in graph.hidden):
        kinds.setdefault(_meaning(graph, node), []).append(node_text(graph, node))
    return tuple(
        f"Each of {shortened_list(group)} {meaning}." if group[1:] else f"{group[0]} {meaning}."
        for meaning, group in kinds.items()
    )


def _meaning(graph: Graph, hidden: str) -> str:
    if hidden in graph.latent:
        return "is latent, so it cannot be observed"
    if hidden in graph.joints:
        return "stands for a `joint`, which does not say how its variables depend on each other"
    if hidden.startswith("choice@"):
        return "is the hidden choice among the heads of an annotated disjunction"
    if hidden.startswith("cycle["):
        return "is a hidden node that stands for a cycle of rules, whose atoms are settled together"
    return "is a hidden common cause, which cannot be observed"
