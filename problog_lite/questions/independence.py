"""`I(X, Y | Z)`: the d-separation verdict, with each path and the reason for its state.

>>> proof = prove(Graph({"A": {}, "B": {}, "C": {"A": None, "B": None}}), ["A"], ["B"], ["C"])
>>> bool(proof), proof.paths[0].nodes
(False, ('A', 'C', 'B'))
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.graph.active_paths import Numbering, Path, paths
from problog_lite.graph.d_separation import d_separated
from problog_lite.graph.dag import Graph
from problog_lite.language import asks, syntax
from problog_lite.model.context import Context
from problog_lite.network.network import Network
from problog_lite.network.variable import MissingCPD
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedTruth
from problog_lite.questions.graph_scope import disjoint_sets, selection_notes
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import BLANK, Block, line
from problog_lite.render.nodes import hidden_notes, set_text, side_text
from problog_lite.render.path_reasons import path_lines

if TYPE_CHECKING:
    from problog_lite.questions.numerically import NumericIndependence

_PARTIAL = (
    "The program has atoms that cannot all be listed, so this covers those that its queries, "
    "its evidence and this question need."
)


class Independence(Answer, frozen=True, dict=True):
    """True when the sets are d-separated. The paths are found when they are first asked for."""

    graph: Graph
    xs: tuple[str, ...]
    ys: tuple[str, ...]
    given: tuple[str, ...]
    separated: bool
    numbering: Numbering = "nilsson"
    is_whole: bool = True  # If not, the graph has every open path, but may lack blocked ones.

    def __bool__(self) -> bool:
        return self.separated

    @property
    def paths(self) -> tuple[Path, ...]:
        """Open paths before blocked ones, and shorter before longer."""
        return self._found[: limits.LISTED_PATHS]

    @property
    def complete(self) -> bool:
        """Whether `paths` holds every path."""
        return self.is_whole and not self.is_cut

    @property
    def is_cut(self) -> bool:
        return len(self._found) > limits.LISTED_PATHS

    @cached_property
    def _found(self) -> tuple[Path, ...]:
        every = paths(self.graph, self.xs, self.ys, self.given, self.numbering)
        return tuple(islice(every, limits.LISTED_PATHS + 1))

    def blocks(self) -> list[Block]:
        shown: list[Block] = [line(self.verdict(), tone="good" if self.separated else "bad")]
        if not self.separated:
            shown.append(line("So the graph does not guarantee that they are independent."))
        for path in self.paths:
            shown += [BLANK, *path_lines(self.graph, path)]
        footer = self.footnote_lines()
        return [*shown, BLANK, *footer] if footer else shown

    def footnotes(self) -> tuple[str, ...]:
        notes = hidden_notes(self.graph, (node for path in self.paths for node in path.nodes))
        if not self.is_cut:
            return notes
        which = "shortest paths" if self.separated else "shortest paths, open ones first"
        cut = f"The list is cut at the {len(self.paths)} {which}. The verdict covers every path."
        return (*notes, cut)

    def json_keys(self) -> Json:
        return {
            "kind": "independence",
            "separated": self.separated,
            "complete": self.complete,
            "paths": [_path_keys(path) for path in self.paths],
        }

    def expected(self) -> Expected:
        return ExpectedTruth(self.separated, is_independence=True)

    def verdict(self) -> str:
        sides = f"{side_text(self.graph, self.xs)} and {side_text(self.graph, self.ys)}"
        claim = f"d-separated given {set_text(self.graph, self.given)}. {_tally(self)}"
        return f"Yes: {sides} are {claim}" if self.separated else f"No: {sides} are not {claim}"


class JointIndependence(Independence, frozen=True, kw_only=True):
    """`I(...)` on a joint. `separated` is the verdict of the numbers, and there are no paths."""

    test: "NumericIndependence"

    @property
    def _found(self) -> tuple[Path, ...]:
        return ()

    def blocks(self) -> list[Block]:
        return self.test.blocks()

    def json_keys(self) -> Json:
        return self.test.json_keys() | super().json_keys() | {"decided_by": "numbers"}


def answer_independence(context: Context, claim: asks.Independence) -> Independence:
    return proof_between(independence_sets(claim, context), context, claim)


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
) -> Independence:
    """For the first set, the second and the given one. On a joint, a `claim`'s values count."""
    names = [name for group in sets for name in group]
    network = context.model.whole(names)
    context.model.require_defined(network, names)
    graph = network.graph
    if graph.joints_among(names):
        return _on_a_joint(network.above(names), sets, context, claim)
    proof = prove(graph, sets[0], sets[1], sets[2], context.numbering)
    return replace(proof, is_whole=context.model.is_finite, caveats=graph_notes(graph, context))


def prove(
    graph: Graph,
    xs: Iterable[str],
    ys: Iterable[str],
    given: Iterable[str] = (),
    numbering: Numbering = "nilsson",
) -> Independence:
    xs, ys, given = disjoint_sets(graph, xs, ys, (n for n in given if n not in graph.selected))
    given = graph.with_selected(given)
    return Independence(graph, xs, ys, given, d_separated(graph, xs, ys, given), numbering)


def graph_notes(graph: Graph, context: Context) -> tuple[str, ...]:
    notes = selection_notes(graph)
    return notes if context.model.is_finite else (*notes, _PARTIAL)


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
        test = numerically.answer_numerically(context, claim)
    else:
        test = numerically.by_the_numbers(sets, (), context)
    return JointIndependence(
        network.graph, test.xs, test.ys, test.given, bool(test), test=test, caveats=test.caveats
    )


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


def _path_keys(path: Path) -> Json:
    blockers = [{"node": b.node, "rule": b.rule, "junction": b.junction} for b in path.blocked_by]
    return {"nodes": list(path.nodes), "blocked_by": blockers}


INDEPENDENCE = QuestionKind(
    answer_independence,
    {"I": Topic("a d-separation proof", "I(Burglary, Earthquake | Alarm)")},
    uses_evidence=False,
)
