"""`draw`: the network as a picture, perhaps with a proof marked on it."""

from problog_lite.graph.dag import Graph
from problog_lite.questions.answer import Answer
from problog_lite.questions.separation import Independence


class Drawing(Answer, frozen=True):
    view = "drawing"

    graph: Graph
    proof: Independence | None = None
