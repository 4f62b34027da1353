"""`draw`: the network as a picture, perhaps with a d-separation proof marked on it."""

from problog_lite.graph.dag import Graph
from problog_lite.language import asks
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.independence import (
    Independence,
    graph_notes,
    independence_sets,
    proof_between,
)
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import BLANK, Block, Picture
from problog_lite.render.nodes import hidden_notes
from problog_lite.render.pictures.figure import Arc, Figure, Node, State
from problog_lite.render.text import PLAIN, Terminal

_LABEL_LENGTH = 200


class Drawing(Answer, frozen=True):
    graph: Graph
    proof: Independence | None = None

    def blocks(self) -> list[Block]:
        picture = Picture(figure_of(self))
        if self.proof is None:
            return [picture, *self.footnote_lines()]
        return [picture, BLANK, *self.proof.blocks()]

    def footnotes(self) -> tuple[str, ...]:
        if self.proof is None:
            return hidden_notes(self.graph, self.graph.parents)
        return self.proof.footnotes()

    def json_keys(self) -> Json:
        parents = self.graph.parents
        keys: Json = {
            "kind": "drawing",
            "nodes": list(parents),
            "arcs": [[parent, child] for child in parents for parent in parents[child]],
            "hidden": sorted(self.graph.hidden),
        }
        return keys if self.proof is None else keys | {"proof": self.proof.json_keys()}

    def picture(self, extension: str, terminal: Terminal = PLAIN) -> str:
        """The content of a picture file. `terminal` matters only to `.txt`."""
        from problog_lite.render.pictures.file_types import picture_text

        if extension.lower() == ".txt":
            return self.terminal_text(terminal) + "\n"
        return picture_text(figure_of(self), extension)


def answer_draw(context: Context, claim: asks.Independence | None) -> Drawing:
    graph = context.model.whole().graph
    graph.refuse_joints()
    if claim is None:
        return Drawing(graph, caveats=graph_notes(graph, context))
    proof = proof_between(independence_sets(claim, context), context)
    return Drawing(proof.graph, proof, caveats=proof.caveats)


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
        for arc in proof.graph.arcs_along(path.nodes):
            states.setdefault(arc, "open" if path.is_open else "blocked")
    return states


def _caption(proof: Independence) -> tuple[str, ...]:
    verdict = _label(proof.verdict())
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


DRAW = QuestionKind(
    answer_draw,
    {"draw": Topic("a picture of the network or a proof", "draw\ndraw I(Burglary, Earthquake)")},
    uses_evidence=False,
    unmarkable="",
)
