"""`independencies`: the local Markov property of each variable."""

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import limits
from problog_lite.graph.dag import Graph
from problog_lite.graph.moral_graph import markov_blanket
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.graph_scope import NodeNames, every_arc, selection_notes, sorted_names
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line, math
from problog_lite.render.nodes import names_text, node_text, side_text

_CLAIM = "Each variable is independent of its other non-descendants, given"


class LocalMarkov(Struct, frozen=True):
    """I(name, others | given)."""

    name: str
    others: NodeNames
    given: NodeNames


class Independencies(Answer, frozen=True):
    graph: Graph
    statements: tuple[LocalMarkov, ...]
    complete: bool

    def blocks(self) -> list[Block]:
        graph = self.graph
        shown: list[Block] = [line(text) for text in self._opening()]
        for each in self.statements:
            given = f" | {names_text(graph, each.given)}" if each.given else ""
            sides = f"{node_text(graph, each.name)}, {side_text(graph, each.others)}"
            shown.append(line(math(f"I({sides}{given})"), indent=1))
        return shown + self.footnote_lines()

    def footnotes(self) -> tuple[str, ...]:
        share = f"{limits.LISTED_SETS} of the {len(self.graph.named):,} variables"
        return () if self.complete else (f"The list is cut: it covers the first {share}.",)

    def json_keys(self) -> Json:
        statements = [
            {"variable": each.name, "others": list(each.others), "given": list(each.given)}
            for each in self.statements
        ]
        return {"kind": "independencies", "statements": statements, "complete": self.complete}

    def _opening(self) -> list[str]:
        if not self.statements:
            nothing = "There is no local Markov statement to make: no variable is screened off."
            return [nothing] if self.complete else []
        if self.graph.selected:
            return [f"{_CLAIM} the selected", "nodes and the variables that screen it off:"]
        if self.graph.hidden:
            otherwise = "or, where a parent is hidden, the variables that screen it off:"
            return [f"{_CLAIM} its parents", otherwise]
        return [f"{_CLAIM} its parents:"]


def answer_independencies(context: Context) -> Independencies:
    graph = every_arc(context.model, "independencies")
    return replace(independencies(graph), caveats=selection_notes(graph))


def independencies(graph: Graph) -> Independencies:
    """Each variable is independent of its other non-descendants, given its parents.

    A hidden parent cannot be given, so the variable's blanket among those non-descendants is.
    The same goes with a selected node, since giving it may open a path.
    """
    named = [name for name in graph.named if name not in graph.selected]
    statements = []
    for name in named[: limits.LISTED_SETS]:
        above = set(named) - graph.descendants([name])
        given = set(graph.parents[name])
        if graph.selected or not graph.hidden.isdisjoint(given):
            given = markov_blanket(graph, name, above)
        if others := above - given:
            statements.append(
                LocalMarkov(name, sorted_names(others), sorted_names(graph.with_selected(given)))
            )
    return Independencies(graph, tuple(statements), len(named) <= limits.LISTED_SETS)


INDEPENDENCIES = QuestionKind(
    answer_independencies,
    {"independencies": Topic("what the graph asserts", "independencies")},
    uses_evidence=False,
    unmarkable="Check each one with I(...).",
)
