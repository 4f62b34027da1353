"""For a network that is to be asked many questions: one join tree, with its messages kept.

A plan over all the tables is a binary tree with a table at each leaf. The message along an edge
depends only on which of the tables behind it matter, and on the evidence about them. So
different questions share many messages, and none of them needs a plan of its own.

A question is a set of bits: one for each table that matters, and one for each observed value.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from operator import or_

from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import UNIT, Factor, Scope, cell_count, split_scope
from problog_lite.inference.elimination.plan import Contraction, Plan, make_plan
from problog_lite.inference.elimination.potentials import Potential
from problog_lite.inference.elimination.propagation import outward_pass
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Table

# Past these, pruning the network and planning for each question is the quicker way.
_MOST_VARIABLES = 512
_MOST_CELLS = 100_000
_MOST_SECONDS = 0.015
_MOST_DEPTH = 150
_KEPT_TERMS = 2_000_000


class _Edge:
    """A directed edge of the tree. Its message comes from a table, or from two other edges."""

    __slots__ = ("behind", "contractions", "depth", "messages", "potential", "scope", "sources")

    def __init__(self, scope: Scope, *sources: "_Edge") -> None:
        self.scope, self.sources = scope, sources
        self.behind: int = reduce(or_, [edge.behind for edge in sources], 0)
        self.depth: int = 1 + max([edge.depth for edge in sources], default=0)
        self.potential: Potential | None = None
        self.messages: dict[int, Factor] = {}  # By the question's bits that lie behind the edge.
        self.contractions: dict[tuple[Scope, Scope], tuple[Scope, Scope, int]] = {}


class JoinTree:
    def __init__(self, graph: FactorGraph, plan: Plan) -> None:
        source = self._source = graph.source
        self._sum_product = Arithmetic(graph, is_long=True).sum_product
        self._tables = (1 << len(source.sizes)) - 1
        self._value_bits = list(accumulate(source.sizes, initial=len(source.sizes)))
        self._ancestors: dict[str, int] = {}
        for variable in graph.network.in_order():
            above = [self._ancestors[parent] for parent in variable.parents]
            self._ancestors[variable.name] = reduce(or_, above, 1 << source.number[variable.name])
        self._edges: list[_Edge] = []
        self._beliefs = self._connect(list(map(self._leaf, graph.potentials)), plan)
        self.depth = max(edge.depth for edge in self._beliefs.values())
        self._terms = 0

    def posterior(self, target: str, evidence: Sequence[Condition]) -> list[Number] | None:
        """None unless the evidence is values of other variables."""
        source, question = self._source, self._ancestors[target]
        own, domains = source.number[target], source.whole.copy()
        for name, value, holds in evidence:
            number = source.number[name]
            if not holds or number == own or domains[number] != source.whole[number]:
                return None
            question |= self._ancestors[name] | 1 << (self._value_bits[number] + value)
            domains[number] = 1 << value
        if self._terms > _KEPT_TERMS:
            self._forget()
        belief = self._combined(self._beliefs[own], question, domains)
        return source.ring.normalize(belief.values())

    def _message(self, edge: _Edge, question: int, domains: list[int]) -> Factor:
        if not (key := question & edge.behind) & self._tables:
            return UNIT
        message = edge.messages.get(key)
        if message is None:
            if edge.potential:
                message = edge.potential.reduce(tuple(map(domains.__getitem__, edge.scope)))
            else:
                message = self._combined(edge, question, domains)
            edge.messages[key] = message
        return message

    def _combined(self, edge: _Edge, question: int, domains: list[int]) -> Factor:
        left = self._message(edge.sources[0], question, domains)
        right = self._message(edge.sources[1], question, domains)
        if (contraction := edge.contractions.get((left.scope, right.scope))) is None:
            kept, summed = split_scope(left, right, edge.scope)
            contraction = kept, summed, cell_count(kept + summed, self._source.sizes)
            edge.contractions[left.scope, right.scope] = contraction
        kept, summed, terms = contraction
        self._terms += terms + 10
        if left is UNIT:
            left, right = right, left
        if right is UNIT and not summed:
            return left
        return self._sum_product(left, right, kept, summed, terms)

    def _leaf(self, potential: Potential) -> _Edge:
        edge = _Edge(potential.scope)
        values = [self._source.whole[v] << self._value_bits[v] for v in potential.scope]
        edge.potential, edge.behind = potential, reduce(or_, values, 1 << potential.scope[-1])
        self._edges.append(edge)
        return edge

    def _edge(self, left: _Edge, right: _Edge, scope: Scope) -> _Edge:
        self._edges.append(_Edge(scope, left, right))
        return self._edges[-1]

    def _connect(self, leaves: list[_Edge], plan: Plan) -> dict[int, _Edge]:
        """Add the edges in both directions, and return one for each variable's belief."""
        steps, top = list(plan.steps), plan.roots[0]
        for root in plan.roots[1:]:  # Evidence that is impossible in one part rules out all.
            steps.append(Contraction(top, root, (), (), 1, 0))
            top = len(leaves) + len(steps) - 1
        inward = leaves + [_Edge(())] * (len(steps) + 1)
        for made, step in enumerate(steps, len(leaves)):
            inward[made] = self._edge(inward[step.left], inward[step.right], step.kept)
        outward = outward_pass(Plan(steps, [top], 0), inward, self._edge, range(len(leaves)))
        return {
            leaves[index].scope[-1]: self._edge(leaves[index], edge, leaves[index].scope[-1:])
            for index, edge in outward
        }

    def _forget(self) -> None:
        self._terms = 0
        for edge in self._edges:
            edge.messages.clear()
            edge.contractions.clear()


def join_tree(network: Network) -> JoinTree | None:
    """None for a network that one would not suit. Its tables are still made ready, if small."""
    tables = [v.cpd for v in network if isinstance(v.cpd, Table) and len(v.values) > 1]
    if not 0 < len(tables) == len(network.variables) <= _MOST_VARIABLES:
        return None
    if sum(len(table.rows) * len(table.rows[0]) for table in tables) > _MOST_CELLS:
        return None
    graph = FactorGraph(network, list(network.variables), (), rule_out_zeros=False)
    if graph.has_symbols:
        return None
    plan = make_plan(graph, (), patience=4 * _MOST_SECONDS, uses=40)
    if plan.cost > _MOST_SECONDS:
        FactorGraph(network, list(network.variables), ())  # This finds where the zeros are.
        return None
    tree = JoinTree(graph, plan)
    return tree if tree.depth <= _MOST_DEPTH else None
