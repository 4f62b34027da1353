"""For a network that is to be asked many questions: one plan, with its messages kept.

A plan over all the tables is a binary tree with a table at each leaf. The message along an edge
depends only on which of the tables behind it matter, and on the evidence about them. So
different questions share many messages, and none of them needs a plan of its own.

A question is a set of bits: one for each table that matters, and one for each observed value.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from math import prod
from operator import or_

from problog_lite.inference.elimination.factors import UNIT, Factor, Scope, spread
from problog_lite.inference.elimination.plan import Plan, make_plan
from problog_lite.inference.elimination.potentials import Potential, Potentials
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.elimination.variable_elimination import exact_contraction
from problog_lite.inference.weights import Weight
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Table

# Past these, pruning the network and planning for each question is the quicker way.
_MOST_VARIABLES = 512
_MOST_CELLS = 100_000
_MOST_SECONDS = 0.015
_MOST_DEPTH = 150
_KEPT_TERMS = 2_000_000


class _Edge:
    """Where a message comes from: a table, or the meeting of one or two other edges."""

    __slots__ = ("behind", "depth", "known", "potential", "scope", "sources", "steps")

    def __init__(self, scope: Scope, *sources: "_Edge | None") -> None:
        self.scope, self.sources = scope, sources
        self.behind: int = reduce(or_, [edge.behind for edge in sources if edge], 0)
        self.depth: int = 1 + max([edge.depth for edge in sources if edge], default=0)
        self.potential: Potential | None = None
        self.known: dict[int, Factor] = {}
        self.steps: dict[tuple[Scope, Scope], tuple[Scope, Scope, int]] = {}


class Messages:
    def __init__(self, network: Network, problem: Problem, plan: Plan) -> None:
        source = self._source = problem.source
        self._contraction = exact_contraction(problem, plan)
        self._tables = (1 << len(source.sizes)) - 1
        self._value_bits = list(accumulate(source.sizes, initial=len(source.sizes)))
        self._above: dict[str, int] = {}
        for variable in network.in_order():
            parents = [self._above[parent] for parent in variable.parents]
            self._above[variable.name] = reduce(or_, parents, 1 << source.number[variable.name])
        self._edges = [self._leaf(potential) for potential in problem.potentials]
        self._readings = self._join(plan)
        self.depth = max(edge.depth for edge in self._readings.values())
        self._terms = 0

    def weights(self, target: str, evidence: Sequence[Condition]) -> Sequence[Weight] | None:
        """In proportion to the posterior. None unless the evidence is values of other variables."""
        source, question = self._source, self._above[target]
        own, domains = source.number[target], source.whole.copy()
        for name, value, holds in evidence:
            number = source.number[name]
            if not holds or number == own or domains[number] != source.whole[number]:
                return None
            question |= self._above[name] | 1 << (self._value_bits[number] + value)
            domains[number] = 1 << value
        if self._terms > _KEPT_TERMS:
            self._forget()
        found = self._combined(self._readings[own], question, domains)
        return spread(found, (own,), (source.sizes[own],))

    def _along(self, edge: _Edge | None, question: int, domains: list[int]) -> Factor:
        if edge is None or not (key := question & edge.behind) & self._tables:
            return UNIT
        message = edge.known.get(key)
        if message is None:
            if edge.potential:
                message = edge.potential.within(tuple([domains[v] for v in edge.scope]))
            else:
                message = self._combined(edge, question, domains)
            edge.known[key] = message
        return message

    def _combined(self, edge: _Edge, question: int, domains: list[int]) -> Factor:
        left = self._along(edge.sources[0], question, domains)
        right = self._along(edge.sources[1], question, domains)
        step = edge.steps.get((left.scope, right.scope)) or self._step(edge, left, right)
        kept, summed, terms = step
        self._terms += terms + 10
        if not summed and (left is UNIT or right is UNIT):
            return left if right is UNIT else right
        return self._contraction(left, right, kept, summed, terms)

    def _step(self, edge: _Edge, left: Factor, right: Factor) -> tuple[Scope, Scope, int]:
        loop = dict.fromkeys(left.scope + right.scope)
        kept = tuple([variable for variable in loop if variable in edge.scope])
        summed = tuple([variable for variable in loop if variable not in edge.scope])
        terms = prod(map(self._source.sizes.__getitem__, loop))
        edge.steps[left.scope, right.scope] = kept, summed, terms
        return kept, summed, terms

    def _leaf(self, potential: Potential) -> _Edge:
        edge = _Edge(potential.scope)
        values = [self._source.whole[v] << self._value_bits[v] for v in potential.scope]
        edge.potential, edge.behind = potential, reduce(or_, values, 1 << potential.scope[-1])
        return edge

    def _join(self, plan: Plan) -> dict[int, _Edge]:
        """Add the edges in both directions, and return one for reading each variable."""
        up, leaves = self._edges, len(self._edges)
        joins = [(step.left, step.right, step.kept) for step in plan.steps]
        top = plan.roots[0]
        for root in plan.roots[1:]:
            joins.append((top, root, ()))
            top = leaves + len(joins) - 1
        for left, right, kept in joins:
            up.append(_Edge(kept, up[left], up[right] if right >= 0 else None))
        down: dict[int, _Edge] = {}
        for made, (left, right, _) in reversed(list(enumerate(joins, leaves))):
            down[left] = _Edge(up[left].scope, down.get(made), up[right] if right >= 0 else None)
            if right >= 0:
                down[right] = _Edge(up[right].scope, down.get(made), up[left])
        owners = [edge.scope[-1] for edge in up[:leaves]]
        readings = {own: _Edge((own,), up[i], down.get(i)) for i, own in enumerate(owners)}
        self._edges += down.values()
        return readings

    def _forget(self) -> None:
        self._terms = 0
        for edge in self._edges:
            edge.known.clear()
            edge.steps.clear()


def kept_messages(network: Network) -> Messages | None:
    """None for a network that they would not suit. Its tables are still made ready, if small."""
    tables = [v.cpd for v in network if isinstance(v.cpd, Table) and len(v.values) > 1]
    if not 0 < len(tables) == len(network.variables) <= _MOST_VARIABLES:
        return None
    if sum(len(table.rows) * len(table.rows[0]) for table in tables) > _MOST_CELLS:
        return None
    problem = Problem(network, list(network.variables), (), rule_out_zeros=False)
    if network.derived(Potentials).weigher.symbols:
        return None
    plan = make_plan(problem, (), patience=4 * _MOST_SECONDS, uses=40)
    if plan.cost > _MOST_SECONDS:
        Problem(network, list(network.variables), ())  # This finds where the tables' zeros are.
        return None
    messages = Messages(network, problem, plan)
    return messages if messages.depth <= _MOST_DEPTH else None
