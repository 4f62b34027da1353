"""Variable elimination (Russell and Norvig's ELIMINATION-ASK; Zhang and Poole, 1994).

`factor_graph` makes the factors and `plan` chooses the order. This multiplies and sums.
"""

from collections.abc import Callable, Sequence

from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import UNIT, Factor, Scope
from problog_lite.inference.elimination.plan import Plan
from problog_lite.inference.weights import product, require_possible

# Multiplies two factors, keeps the first scope and sums out the second, in so many terms.
SumProduct = Callable[[Factor, Factor, Scope, Scope, int], Factor]


def elimination_ask(graph: FactorGraph, plan: Plan, arithmetic: Arithmetic) -> list[Number]:
    """P(targets | evidence), for each combination of the targets' values.

    >>> from problog_lite import load
    >>> from problog_lite.inference.elimination.plan import make_plan
    >>> from problog_lite.network.variable import TRUE, Condition
    >>> burglary = load("burglary").context.model.whole()
    >>> calls = [Condition("JohnCalls", TRUE), Condition("MaryCalls", TRUE)]
    >>> graph = FactorGraph(burglary, ["Burglary"], calls)
    >>> posterior = elimination_ask(graph, make_plan(graph, graph.kept), Arithmetic(graph))
    >>> [round(float(p), 3) for p in posterior]
    [0.284, 0.716]
    """
    factors = eliminate(arithmetic.factors(), plan, arithmetic.sum_product)
    require_nonzero_constants(factors, plan)
    result = factors[plan.roots[-1]] if graph.kept else UNIT
    return arithmetic.normalize(graph.over_all_values(result, graph.targets))


def evidence_probability(graph: FactorGraph, plan: Plan, arithmetic: Arithmetic) -> Number:
    """P(evidence), by a plan that sums every variable out."""
    factors = eliminate(arithmetic.factors(), plan, arithmetic.sum_product)
    weight = product(factors[root].cells[0] for root in plan.roots)
    scale = product(potential.scale for potential in graph.potentials)
    return graph.source.ring.quotient(weight, scale)


def eliminate(
    inputs: list[Factor], plan: Plan, sum_product: SumProduct, keep_all: bool = False
) -> list[Factor]:
    """The factors, as the plan numbers them. Those used up are let go, unless `keep_all`."""
    factors = inputs + [UNIT] * (len(plan.steps) + 1)  # The last is the missing factor, -1.
    for made, step in enumerate(plan.watched(), len(inputs)):
        left, right = factors[step.left], factors[step.right]
        factors[made] = sum_product(left, right, step.kept, step.summed, step.terms)
        if not keep_all:
            factors[step.left] = factors[step.right] = UNIT
    return factors


def require_nonzero_constants(factors: Sequence[Factor], plan: Plan) -> None:
    """A part of the graph without targets sums to a constant. Only whether it is 0 matters."""
    for root in plan.roots:
        if not factors[root].scope:
            require_possible(factors[root].cells[0])
