"""A picture of the network, over the proof that is marked on it."""

from typing import Any

from problog_lite.questions.drawing import Drawing
from problog_lite.render.document import BLANK, Block, Picture
from problog_lite.render.nodes import hidden_lines
from problog_lite.render.pictures.marking import figure_of
from problog_lite.render.views import separation


def describe(drawing: Drawing) -> list[Block]:
    picture = Picture(figure_of(drawing))
    if drawing.proof is None:
        return [picture, *hidden_lines(drawing.graph, drawing.graph.parents)]
    return [picture, BLANK, *separation.describe(drawing.proof)]


def record(drawing: Drawing) -> dict[str, Any]:
    graph = drawing.graph
    keys = {
        "kind": "drawing",
        "nodes": list(graph.parents),
        "arcs": [[parent, child] for child in graph.parents for parent in graph.parents[child]],
        "hidden": sorted(graph.hidden),
    }
    return keys if drawing.proof is None else keys | {"proof": separation.record(drawing.proof)}
