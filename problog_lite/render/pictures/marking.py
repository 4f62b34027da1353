"""A drawing's figure: its graph, with the proof's paths and rules marked."""

from problog_lite.graph.active_paths import arcs_along
from problog_lite.questions.drawing import Drawing
from problog_lite.questions.separation import Independence
from problog_lite.render.parts import part_text
from problog_lite.render.pictures.figure import Arc, Figure, Node, State
from problog_lite.render.views.separation import verdict_line

_LABEL_LENGTH = 200


def figure_of(drawing: Drawing) -> Figure:
    graph, proof = drawing.graph, drawing.proof
    marks, states = ({}, {}) if proof is None else (_node_marks(proof), _arc_states(proof))
    given, asked = (
        (graph.selected, ()) if proof is None else ({*proof.given}, {*proof.xs, *proof.ys})
    )
    nodes = [
        Node(
            _label(node),
            tuple(sorted(marks.get(node, ()))),
            min(marks.get(node, {}).values(), default="plain"),
            node in given,
            node in asked,
            node in graph.hidden,
        )
        for node in graph.parents
    ]
    index = {node: position for position, node in enumerate(graph.parents)}
    arcs = [
        Arc(index[parent], index[child], states.get((parent, child), "plain"))
        for child, parents in graph.parents.items()
        for parent in parents
    ]
    caption = () if proof is None else _caption(proof)
    return Figure(tuple(nodes), tuple(arcs), (*caption, *map(_label, drawing.notes)))


def _node_marks(proof: Independence) -> dict[str, dict[str, State]]:
    """One node may block one path and let another through, and then it has both marks."""
    marks: dict[str, dict[str, State]] = {}
    for path in proof.paths:
        for each in path.blocked_by or path.junctions:
            mark = f"{'blocks' if each.blocks else 'open'}: rule {each.rule} ({each.junction})"
            marks.setdefault(each.node, {})[mark] = "blocked" if each.blocks else "open"
    return marks


def _arc_states(proof: Independence) -> dict[tuple[str, str], State]:
    states: dict[tuple[str, str], State] = {}
    for path in proof.paths:
        for arc in arcs_along(proof.graph, path.nodes):
            states.setdefault(arc, "open" if path.is_open else "blocked")
    return states


def _caption(proof: Independence) -> tuple[str, ...]:
    verdict = _label("".join(map(part_text, verdict_line(proof).parts)))
    key = {
        "Shaded: given.": proof.given,
        "Thick: an open path.": not proof.separated,
        "Dashed: a blocked path.": any(path.blocked_by for path in proof.paths),
        f"Only {len(proof.paths)} paths are marked.": proof.is_cut,
    }
    return tuple(filter(None, [verdict, " ".join(text for text, shown in key.items() if shown)]))


def _label(text: str) -> str:
    text = text if len(text) <= _LABEL_LENGTH else f"{text[:_LABEL_LENGTH]}..."
    return "".join(letter if letter.isprintable() else "?" for letter in text)
