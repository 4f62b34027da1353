"""Questions about the graph: their names are resolved here, and their engines called."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.graph.dag import Graph
from problog_lite.language import asks, syntax
from problog_lite.model.context import Context
from problog_lite.model.model import Model
from problog_lite.network.network import Network
from problog_lite.network.variable import MissingCPD
from problog_lite.questions import structure
from problog_lite.questions.answer import Answer
from problog_lite.questions.separation import Independence, prove, selection_notes

_PARTIAL = (
    "The program has atoms that cannot all be listed, so this covers those that its queries, "
    "its evidence and this question need."
)
_Answer = TypeVar("_Answer", bound=Answer)


def answer_independence(question: asks.Independence, context: Context) -> Independence:
    return proof_between(independence_sets(question, context), context, question)[1]


def independence_sets(question: asks.Independence, context: Context) -> list[tuple[str, ...]]:
    known = []
    for sentence in question.known:
        if len(mentions := syntax.mentions(sentence)) > 1:
            raise KBError("An independence question is given a set of variables.", sentence.place)
        if not isinstance(sentence, syntax.Name):
            context.event([sentence])  # The value plays no part, but a wrong one is still an error.
        known += mentions
    return [context.names(group) for group in (question.first, question.second, known)]


def proof_between(
    sets: Sequence[Sequence[str]], context: Context, claim: asks.Independence | None = None
) -> tuple[Graph, Independence]:
    """For the first set, the second and the given one. On a joint, a `claim`'s values count."""
    names = [name for group in sets for name in group]
    network = context.model.whole(names)
    context.model.require_defined(network, names)
    graph = network.graph
    if graph.joints_among(names):
        return graph, _on_a_joint(network.above(names), sets, context, claim)
    proof = prove(graph, sets[0], sets[1], sets[2], context.numbering)
    return graph, _noted(replace(proof, is_whole=context.model.is_finite), graph, context)


def _on_a_joint(
    network: Network,
    sets: Sequence[Sequence[str]],
    context: Context,
    claim: asks.Independence | None,
) -> Independence:
    from problog_lite.questions import numerically

    if any(variable.cpd == MissingCPD() for variable in network):
        # Bare arcs below the joint leave no numbers to test, but may open a path on their own.
        written = network.graph.without_joints()
        proof = prove(written, sets[0], sets[1], sets[2], context.numbering)
        if not proof.separated:
            return replace(proof, is_whole=False)
    if claim:
        test = numerically.answer_numerically(asks.Numerically(claim), context)
    else:
        test = numerically.by_the_numbers(sets, (), context)
    return numerically.JointIndependence(
        network.graph, test.xs, test.ys, test.given, bool(test), test=test, notes=test.notes
    )


def answer_draw(question: asks.Draw, context: Context) -> Answer:
    from problog_lite.questions.drawing import Drawing

    graph = context.model.whole().graph
    graph.refuse_joints()
    if question.claim is None:
        return _noted(Drawing(graph), graph, context)
    graph, proof = proof_between(independence_sets(question.claim, context), context)
    return Drawing(graph, proof, notes=proof.notes)


def answer_blanket(question: asks.Blanket, context: Context) -> Answer:
    [name] = context.names([question.variable])
    _require_finite(context.model, f"The blanket of {name} needs all its children")
    graph = _whole_graph(context.model, [name])
    return replace(structure.blanket(graph, name), notes=selection_notes(graph))


def answer_separators(question: asks.Separators, context: Context) -> Answer:
    first, second = context.names(question.first), context.names(question.second)
    graph = _whole_graph(context.model, first + second)
    return replace(structure.separators(graph, first, second), notes=selection_notes(graph))


def answer_shape(question: asks.Shape, context: Context) -> Answer:
    graph = _every_arc(context.model, question.kind)
    answer: Answer
    if question.kind == "parameters":
        sizes = {variable.name: len(variable.values) for variable in context.model.whole()}
        answer = structure.parameters(graph, sizes)
    else:
        answer = getattr(structure, question.kind)(graph)
    if question.kind == "independencies":
        return replace(answer, notes=selection_notes(graph))
    return replace(answer, notes=selection_notes(graph, "but this is the network before selection"))


def answer_equivalent(question: asks.Equivalent, context: Context) -> Answer:
    from problog_lite.model.loading import read_file

    other = read_file(question.file.text, context.folder).model
    graph = _every_arc(context.model, "equivalent")
    try:
        other_graph = _every_arc(other, "equivalent")
    except KBError as error:
        raise KBError(f"In {question.file.text}: {error.message}", error.place) from None
    return replace(structure.equivalent(graph, other_graph), notes=selection_notes(graph))


def _every_arc(model: Model, keyword: str) -> Graph:
    _require_finite(model, f"`{keyword}` needs the whole graph")
    graph = _whole_graph(model)
    graph.refuse_joints()
    return graph


def _whole_graph(model: Model, also: Iterable[str] = ()) -> Graph:
    network = model.whole(list(also))
    model.require_defined(network)
    if not network.variables:
        raise KBError("The model has no variables.")
    return network.graph


def _require_finite(model: Model, need: str) -> None:
    if not model.is_finite:
        raise KBError(
            f"{need}, but this program's atoms cannot all be listed. Bound its variables, as with "
            "between(1, 10, T)."
        )


def _noted(answer: _Answer, graph: Graph, context: Context) -> _Answer:
    partial = () if context.model.is_finite else (_PARTIAL,)
    return replace(answer, notes=(*selection_notes(graph), *partial))
