"""Questions about the graph: their names are resolved here, and their engines called."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.language import asks, syntax
from problog_lite.network.graph import Graph
from problog_lite.questions import structure
from problog_lite.questions.answer import Answer
from problog_lite.questions.context import Context
from problog_lite.questions.probabilities import PARTIAL
from problog_lite.questions.separation import Independence, prove

_Answer = TypeVar("_Answer", bound=Answer)


def answer_independence(question: asks.Independence, context: Context) -> Independence:
    return proof_between(independence_sets(question, context), context)[1]


def independence_sets(question: asks.Independence, context: Context) -> list[tuple[str, ...]]:
    known = []
    for sentence in question.known:
        if len(mentions := syntax.mentions(sentence)) > 1:
            raise KBError("An independence question is given a set of variables.", sentence.place)
        if not isinstance(sentence, syntax.Mention):
            context.event([sentence])  # The value plays no part, but a wrong one is still an error.
        known += mentions
    return [context.names(group) for group in (question.first, question.second, known)]


def proof_between(sets: Sequence[Sequence[str]], context: Context) -> tuple[Graph, Independence]:
    """For the first set, the second and the given one."""
    names = [name for group in sets for name in group]
    network = context.model.whole(names)
    context.model.require_defined(network, names)
    proof = prove(network.graph, sets[0], sets[1], sets[2], context.numbering)
    return network.graph, _noted(proof, context)


def answer_draw(question: asks.Draw, context: Context) -> Answer:
    from problog_lite.questions.drawing import Drawing

    if question.claim is None:
        return _noted(Drawing(context.model.whole().graph), context)
    return Drawing(*proof_between(independence_sets(question.claim, context), context))


def answer_blanket(question: asks.Blanket, context: Context) -> Answer:
    [name] = context.names([question.variable])
    if not context.model.is_finite:
        raise KBError(
            f"The blanket of {name} needs all its children, but this program's atoms cannot all "
            "be listed. Bound its variables, as with between(1, 10, T)."
        )
    return structure.blanket(whole_graph(context, [name]), name)


def answer_separators(question: asks.Separators, context: Context) -> Answer:
    first, second = context.names(question.first), context.names(question.second)
    return structure.separators(whole_graph(context, first + second), first, second)


def answer_shape(question: asks.Shape, context: Context) -> Answer:
    graph = whole_graph(context)
    if question.kind == "parameters":
        sizes = {variable.name: len(variable.values) for variable in context.model.whole()}
        return _noted(structure.parameters(graph, sizes), context)
    answer: Answer = getattr(structure, question.kind)(graph)
    return _noted(answer, context)


def answer_equivalent(question: asks.Equivalent, context: Context) -> Answer:
    from problog_lite.model.loading import read_file

    other = read_file(question.file.text, context.folder).model
    return _noted(structure.equivalent(whole_graph(context), other.whole().graph), context)


def whole_graph(context: Context, also: Iterable[str] = ()) -> Graph:
    network = context.model.whole(list(also))
    context.model.require_defined(network)
    if not network.variables:
        raise KBError("The model has no variables.")
    return network.graph


def _noted(answer: _Answer, context: Context) -> _Answer:
    return answer if context.model.is_finite else replace(answer, notes=(*answer.notes, PARTIAL))
