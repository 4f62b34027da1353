"""The front door of `inference`: probabilities in a network, by whichever engine suits.

Each question is lowered to an acyclic network, pruned to the factors that it needs, and planned.
The plan's cost then decides between variable elimination, a decision diagram and a refusal.

Every function raises `ImpossibleEvidenceError` where it would have to divide by P(evidence) = 0.
With `exact=False` the fractions are only approximate.

>>> from problog_lite import parse
>>> network = parse("P(A) = 0.5\\nP(B | A) = 0.9\\nP(B | ~A) = 0.3").context.model.whole()
>>> posterior(network, ["A"], [Condition("B", 0)])
[Fraction(3, 4), Fraction(1, 4)]
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.util import find_spec
from itertools import islice
from math import inf, prod
from typing import TypeVar

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import ImpossibleEvidenceError, KBError, LimitError
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.inference.elimination.arithmetic import IMPORT_SECONDS, Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import Scope
from problog_lite.inference.elimination.plan import Plan, make_plan
from problog_lite.inference.elimination.variable_elimination import (
    elimination_ask,
    evidence_probability,
)
from problog_lite.inference.lowering import lowered
from problog_lite.inference.progress import one_by_one
from problog_lite.inference.sampling.tallies import Method, Tally
from problog_lite.inference.weights import Weight
from problog_lite.network.events import Event
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition

HardEvidence = Sequence[Condition]
_Result = TypeVar("_Result")

# Past this estimate, a program of rules is first tried as a decision diagram.
_DIAGRAM_SECONDS = 0.15
# Among this few, finding the unconnected factors takes longer than multiplying them.
_FEW_FACTORS = 30


class MostProbable(Struct, frozen=True):
    assignments: tuple[tuple[int, ...], ...]  # The tied best, as the indices of their values.
    complete: bool  # Whether those are all the ties.
    probability: Number  # Of each one, given the evidence.


def prepare(network: Network) -> None:
    """Expect many questions about this network, and do ahead the work that they would share."""
    network.derived(_Prepared)


def posterior(
    network: Network, targets: Sequence[str], evidence: HardEvidence = (), exact: bool = True
) -> list[Number]:
    """P(targets | evidence), for each combination of the targets' values, last one fastest."""
    prepared = network.known(_Prepared) if exact and len(targets) == 1 else None
    if prepared and prepared.tree and (found := prepared.tree.posterior(targets[0], evidence)):
        return found
    if prod([len(network[name].values) for name in targets]) > limits.TABLE_CELLS:
        raise LimitError(f"This table would pass the limit of {limits.TABLE_CELLS:,} cells.")
    query = _Query(network, targets, evidence, exact)
    if len(query.graph.scopes) > _FEW_FACTORS or query.graph.has_symbols:
        query.graph.drop_unconnected()
    plan = query.plan(query.graph.kept)
    if counts := query.count_models(plan, [targets]):
        [weights], _ = counts
        return query.ring.normalize(weights)
    return query.run(elimination_ask, plan)


def probability(network: Network, conditions: HardEvidence) -> Number:
    """P(all the conditions hold), which may be 0."""
    try:
        query = _Query(network, (), conditions)
    except ImpossibleEvidenceError:
        return ZERO
    plan = query.plan()
    if counts := query.count_models(plan, [()]):
        [[weight]], scale = counts
        return query.ring.quotient(weight, scale)
    return query.run(evidence_probability, plan)


def is_possible(network: Network, evidence: HardEvidence) -> bool:
    try:
        return posterior(network, (), evidence) == [ONE]
    except ImpossibleEvidenceError:
        return False


def marginals(
    network: Network, names: Sequence[str], evidence: HardEvidence = (), exact: bool = True
) -> dict[str, list[Number]]:
    """Each variable's own posterior."""
    from problog_lite.inference.elimination.propagation import all_marginals

    query = _Query(network, names, evidence, exact)
    plan = query.plan()
    if names and (counts := query.count_models(plan, [[name] for name in names])):
        rows = list(map(query.ring.normalize, counts[0]))
    elif query.suits_propagation(plan):
        rows = query.run(all_marginals, plan)
    else:
        # Each question alone can prune the network, which all of them together cannot.
        with closing(one_by_one(names, min(plan.cost, len(names)))) as each:
            rows = [posterior(network, [name], evidence, query.exact) for name in each]
    return dict(zip(names, rows, strict=True))


def most_probable(
    network: Network, names: Sequence[str], evidence: HardEvidence = ()
) -> MostProbable:
    """The most probable values of these variables, with all the others summed out."""
    from problog_lite.inference.elimination.mpe import best_assignments, max_product_plan

    query = _Query(network, names, evidence)
    if any(type(cell) is not int for factor in query.graph.factors() for cell in factor.cells):
        raise KBError("Which is most probable depends on the symbols. Give them values: `where`.")
    plan = max_product_plan(query.graph)
    if not plan.is_affordable(keep_all=True):
        raise plan.refusal("Try `map` over fewer variables.", keep_all=True)
    most = limits.LISTED_TIES
    ties = sorted(islice(query.run(best_assignments, plan), most + 1))
    best = [*map(Condition, names, ties[0]), *evidence]
    chance = probability(network, best) / probability(network, evidence)
    return MostProbable(tuple(ties[:most]), len(ties) <= most, chance)


def estimated_seconds(
    network: Network, targets: Sequence[str], evidence: HardEvidence, patience: float = 0
) -> float:
    """What `posterior` would cost by elimination. It is the same on every machine."""
    graph = _Query(network, targets, evidence).graph
    return make_plan(graph, graph.kept, patience=patience).cost


def sampling_network(network: Network, targets: Sequence[str], evidence: HardEvidence) -> Network:
    """The variables that `sample` has to draw, with no cycles among them."""
    wanted = _variables(targets, evidence)
    return lowered(network, wanted).network.above(wanted)


def sample(
    network: Network,
    target: Event | Sequence[str],
    evidence: HardEvidence,
    method: Method,
    samples: int,
    seed: int,
) -> Tally | None:
    """Estimate from a `sampling_network`. None if no sample agrees with the evidence."""
    allowed = network.allowed_values(evidence)
    if method == "gibbs":
        from problog_lite.inference.sampling.gibbs import gibbs_tally

        return gibbs_tally(network, target, allowed, samples, seed)
    from problog_lite.inference.sampling.forward import forward_tally

    return forward_tally(network, target, allowed, samples, seed, method == "weighting")


class _Prepared:
    """What a network's questions share. Its presence says that imports will repay their cost."""

    def __init__(self, network: Network) -> None:
        from problog_lite.inference.elimination.join_tree import join_tree

        self.tree = join_tree(network)


class _Query:
    """A question that has been lowered and pruned, and is ready to be planned and run."""

    def __init__(
        self, network: Network, targets: Sequence[str], evidence: HardEvidence, exact: bool = True
    ) -> None:
        self.targets, self.evidence = targets, evidence
        self.is_prepared = network.known(_Prepared) is not None
        self.program = lowered(network, _variables(targets, evidence))
        self.graph = FactorGraph(self.program.network, targets, evidence)
        self.ring = self.graph.source.ring
        if not exact and self.graph.has_symbols:
            raise KBError("--float needs numbers. Give the symbols values, with `where`.")
        # Rules are cheap to keep exact, and the subtraction in their factors would hurt floats.
        self.exact = exact or self.program.is_program or self.graph.subtracts

    def plan(self, kept: Scope = ()) -> Plan:
        """The search is cut short where a decision diagram will be tried instead."""
        if self.program.is_program:
            plan = make_plan(self.graph, kept, patience=_DIAGRAM_SECONDS)
            if not self._wants_diagram(plan) or _has_oxidd():
                return plan
        return make_plan(self.graph, kept, self.exact)

    def count_models(
        self, plan: Plan, groups: Sequence[Sequence[str]]
    ) -> tuple[list[list[Weight]], Weight] | None:
        """The groups' weights and their scale, if a diagram gives them sooner than the plan."""
        if not self._wants_diagram(plan) or not _has_oxidd():
            return None
        from problog_lite.inference.bdd.compilation import count_models

        seconds = plan.cost if plan.is_affordable() else inf
        return count_models(self.program, groups, self.evidence, seconds, self.ring)

    def run(
        self, algorithm: Callable[[FactorGraph, Plan, Arithmetic], _Result], plan: Plan
    ) -> _Result:
        """Carry out the plan, in exact numbers or in floats, unless it is past the limits."""
        if not plan.is_affordable():
            raise plan.refusal(self._advice(plan))
        if self.exact:
            is_long = self.is_prepared or plan.cost > IMPORT_SECONDS
            return algorithm(self.graph, plan, Arithmetic(self.graph, is_long))
        from problog_lite.inference.elimination.floats import approximately

        return approximately(self.graph, lambda floats: algorithm(self.graph, plan, floats))

    def suits_propagation(self, plan: Plan) -> bool:
        """Whether two passes over one plan cost less than a plan for each target would."""
        names = self.targets
        if not plan.is_affordable(keep_all=True):
            return False
        if plan.cost <= _DIAGRAM_SECONDS or not names:
            return True
        tried = names[:: len(names) // 8 + 1]
        graphs = [FactorGraph(self.program.network, [name], self.evidence) for name in tried]
        costs = [make_plan(graph, graph.kept, self.exact, patience=0).cost for graph in graphs]
        # The way back costs twice the way out. A question alone costs about as much again to plan.
        return 3 * plan.cost <= 2 * len(names) * sum(costs) / len(costs)

    def _wants_diagram(self, plan: Plan) -> bool:
        return self.program.is_program and plan.cost > _DIAGRAM_SECONDS + 1e-5 * len(plan.steps)

    def _advice(self, plan: Plan) -> str:
        estimate = "sample P(...) for an estimate."
        if self.program.is_program and not _has_oxidd():
            return f"Try decision diagrams, which need `pip install oxidd`, or {estimate}"
        if self.exact and 8 * plan.largest <= limits.FACTOR_BYTES:
            return f"Try --float, which needs less of both, or {estimate}"
        return f"Try {estimate}"


def _variables(targets: Sequence[str], evidence: HardEvidence) -> list[str]:
    return [*targets, *[condition.variable for condition in evidence]]


def _has_oxidd() -> bool:
    """The package for decision diagrams has no build for WebAssembly."""
    return find_spec("oxidd") is not None
