"""`separators X, Y`: the minimal sets that d-separate two sets of variables."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.graph.dag import Graph
from problog_lite.graph.moral_graph import minimal_separators
from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedSets, Unmarkable
from problog_lite.questions.graph_scope import (
    NodeNames,
    disjoint_sets,
    selection_notes,
    sorted_names,
    whole_graph,
)
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line
from problog_lite.render.nodes import set_text, side_text
from problog_lite.wording import counted


class Separators(Answer, frozen=True):
    """`sets` is `()` when none exists, and `((),)` when the empty set separates."""

    graph: Graph
    xs: NodeNames
    ys: NodeNames
    sets: tuple[NodeNames, ...]
    complete: bool

    def blocks(self) -> list[Block]:
        graph = self.graph
        sides = f"{side_text(graph, self.xs)} and {side_text(graph, self.ys)}"
        if not self.sets:
            why = "whatever can be observed, some path stays open"
            if _has_arc(graph, self.xs, self.ys) or _has_arc(graph, self.ys, self.xs):
                why = "an arc joins them"
            return [line(f"None exists: no set d-separates {sides}, because {why}.")]
        if self.sets == ((),):
            nothing = "nothing else" if graph.selected else "nothing"
            return [line(f"The empty set: {sides} are d-separated when {nothing} is given.")]
        number = counted(len(self.sets), "minimal separating set")
        heading = line(f"{sides} have {'' if self.complete else 'more than '}{number}:")
        sets = [line(set_text(graph, names), indent=1) for names in self.sets]
        return [heading, *sets, *self.footnote_lines()]

    def footnotes(self) -> tuple[str, ...]:
        return (
            () if self.complete else ("The list is cut here, and a set left out may be smaller.",)
        )

    def json_keys(self) -> Json:
        sets = [list(names) for names in self.sets]
        return {"kind": "separators", "sets": sets, "complete": self.complete}

    def expected(self) -> Expected:
        if not self.complete:
            return Unmarkable("With too many minimal sets to list, `separators`")
        return ExpectedSets(self.sets)


def answer_separators(context: Context, sides: Sequence[Sequence[Name]]) -> Separators:
    first, second = map(context.names, sides)
    graph = whole_graph(context.model, first + second)
    return replace(separators(graph, first, second), caveats=selection_notes(graph))


def separators(graph: Graph, xs: Iterable[str], ys: Iterable[str]) -> Separators:
    xs, ys = disjoint_sets(graph, xs, ys)
    graph.refuse_joints(graph.joints_among([*xs, *ys]))
    found = list(islice(minimal_separators(graph, xs, ys), limits.LISTED_SETS + 1))
    sets = sorted(
        map(sorted_names, found[: limits.LISTED_SETS]), key=lambda names: (len(names), names)
    )
    return Separators(graph, xs, ys, tuple(sets), len(found) <= limits.LISTED_SETS)


def _has_arc(graph: Graph, above: NodeNames, below: NodeNames) -> bool:
    return not set(above).isdisjoint(parent for node in below for parent in graph.parents[node])


SEPARATORS = QuestionKind(
    answer_separators,
    {"separators": Topic("the sets that d-separate", "separators Burglary, JohnCalls")},
    uses_evidence=False,
)
