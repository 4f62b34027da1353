"""A path of a graph, over the reasons why it is open or blocked."""

from collections.abc import Sequence

from problog_lite.graph.active_paths import Junction, Path
from problog_lite.graph.dag import Graph
from problog_lite.render.document import Line, line
from problog_lite.render.nodes import node_text, path_math, shortened_list
from problog_lite.wording import counted

_SHOWN_REASONS = 30
_CUT_REASONS = 10


def path_lines(graph: Graph, path: Path) -> list[Line]:
    """Each source line is cited once."""
    lines = [line(path_math(graph, path.nodes), indent=1, tone="strong")]
    cited: set[str] = set()
    if not path.junctions:
        remark = _citation(graph, path.nodes, cited, "arc")
        return [
            *lines,
            line("It is open: nothing can block a direct arc.", indent=2, remark=remark),
        ]
    inside = enumerate(path.junctions)
    reasons = [(at, junction) for at, junction in inside if junction.blocks or path.is_open]
    kept = _most_telling(reasons)
    for at, junction in kept:
        remark = _citation(graph, path.nodes[at : at + 3], cited)
        lines.append(line(_reason(graph, junction), indent=2, remark=remark))
    if rest := len(reasons) - len(kept):
        verb = "let it through" if path.is_open else "block it"
        lines.append(line(f"... and {counted(rest, 'more node')} {verb}.", indent=2))
    if others := _citation(graph, path.nodes, cited):
        lines.append(line(f"other {others}", indent=2, tone="faint"))
    return lines


def _most_telling(reasons: Sequence[tuple[int, Junction]]) -> Sequence[tuple[int, Junction]]:
    """All of them, or on a very long path a few, among which opened colliders come first."""
    if len(reasons) <= _SHOWN_REASONS:
        return reasons
    return sorted(sorted(reasons, key=lambda pair: pair[1].opened_by is None)[:_CUT_REASONS])


def _reason(graph: Graph, junction: Junction) -> str:
    node = node_text(graph, junction.node)
    rule = f"rule {junction.rule} ({junction.junction})"
    if junction.blocks:
        unopened = f"neither {node} nor any descendant of it is given"
        why = unopened if junction.junction == "converging" else f"{node} is given"
        return f"{node} blocks it by {rule}: {why}."
    if junction.opened_by is None:
        why = f"{node} is not given"
    elif junction.opened_by == junction.node:
        why = f"{node} is given"
    else:
        why = f"its descendant {node_text(graph, junction.opened_by)} is given"
    return f"{node} lets it through by {rule}: {why}."


def _citation(graph: Graph, nodes: Sequence[str], cited: set[str], noun: str = "arcs") -> str:
    """The lines that made the arcs between these nodes, but for those already `cited`."""
    places = (graph.parents[child][parent] for parent, child in graph.arcs_along(nodes))
    fresh = [text for text in dict.fromkeys(map(str, filter(None, places))) if text not in cited]
    cited.update(fresh)
    return f"{noun} from {shortened_list(fresh)}" if fresh else ""
