"""A d-separation proof."""

from collections.abc import Iterable, Sequence
from typing import Any

from problog_lite.graph.active_paths import Junction, Path, arcs_along
from problog_lite.graph.dag import Graph
from problog_lite.questions.separation import Independence
from problog_lite.render.document import BLANK, Block, Line, line
from problog_lite.render.nodes import (
    counted,
    hidden_lines,
    listed,
    node_text,
    path_math,
    set_text,
    side_text,
)

_SHOWN_REASONS = 30
_CUT_REASONS = 10


def describe(proof: Independence) -> list[Block]:
    shown: list[Block] = [verdict_line(proof)]
    if not proof.separated:
        shown.append(line("So the graph does not guarantee that they are independent."))
    for path in proof.paths:
        shown += [BLANK, *_path_lines(proof.graph, path)]
    footer = hidden_lines(proof.graph, (node for path in proof.paths for node in path.nodes))
    if proof.is_cut:
        which = "shortest paths" if proof.separated else "shortest paths, open ones first"
        cut = f"The list is cut at the {len(proof.paths)} {which}. The verdict covers every path."
        footer.append(line(cut, tone="faint"))
    return [*shown, BLANK, *footer] if footer else shown


def record(proof: Independence) -> dict[str, Any]:
    return {
        "kind": "independence",
        "separated": proof.separated,
        "complete": proof.complete,
        "paths": [_path_record(path) for path in proof.paths],
    }


def verdict_line(proof: Independence) -> Line:
    sides = f"{side_text(proof.graph, proof.xs)} and {side_text(proof.graph, proof.ys)}"
    claim = f"d-separated given {set_text(proof.graph, proof.given)}. {_tally(proof)}"
    if proof.separated:
        return line(f"Yes: {sides} are {claim}", tone="good")
    return line(f"No: {sides} are not {claim}", tone="bad")


def _tally(proof: Independence) -> str:
    total, open_ = len(proof.paths), sum(path.is_open for path in proof.paths)
    state = "blocked" if proof.separated else "open"
    if not proof.is_whole:
        return "No path is open." if proof.separated else "A path is open."
    if not total:
        return "No path joins them at all."
    if proof.is_cut:
        if proof.separated:
            return "Every path is blocked."
        how_many = f"At least {total}" if open_ == total else f"{open_}"
        return f"{how_many} of the many paths {'is' if open_ == 1 else 'are'} open."
    if total == 1:
        return f"The only path is {state}."
    if open_ in (0, total):
        return f"Both paths are {state}." if total == 2 else f"All {total} paths are {state}."
    return f"{open_} of the {total} paths {'is' if open_ == 1 else 'are'} open."


def _path_lines(graph: Graph, path: Path) -> list[Line]:
    """The path, over the reasons for its state. Each source line is cited once."""
    lines = [line(path_math(graph, path.nodes), indent=1, tone="strong")]
    cited: set[str] = set()
    if not path.junctions:
        remark = _citation(graph, path.nodes, cited).replace("arcs", "arc", 1)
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


def _citation(graph: Graph, nodes: Sequence[str], cited: set[str]) -> str:
    """The lines that made the arcs between these nodes, but for those already `cited`."""
    places = (graph.parents[child][parent] for parent, child in arcs_along(graph, nodes))
    fresh = [text for text in _distinct(places) if text not in cited]
    cited.update(fresh)
    return f"arcs from {listed(fresh)}" if fresh else ""


def _distinct(places: Iterable[object]) -> Iterable[str]:
    return dict.fromkeys(str(place) for place in places if place)


def _path_record(path: Path) -> dict[str, Any]:
    blockers = [{"node": b.node, "rule": b.rule, "junction": b.junction} for b in path.blocked_by]
    return {"nodes": list(path.nodes), "blocked_by": blockers}
