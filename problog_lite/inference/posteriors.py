"""Posterior probabilities in a network: the front door of `inference`.

Every function raises `ImpossibleEvidenceError` where it would have to divide by P(evidence) = 0.
With `exact=False` the fractions are only approximate.
"""

from collections.abc import Sequence
from contextlib import closing
from math import inf, prod

from problog_lite import limits
from problog_lite.errors import ImpossibleEvidenceError, KBError, LimitError
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.inference.elimination.factors import UNIT, Factor, spread
from problog_lite.inference.elimination.messages import kept_messages
from problog_lite.inference.elimination.plan import Plan, make_plan
from problog_lite.inference.elimination.potentials import Potentials
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.elimination.variable_elimination import (
    Contraction,
    check_plan,
    exact_contraction,
    exact_inputs,
    is_affordable,
    run_plan,
)
from problog_lite.inference.lowering import Lowered, lowered
from problog_lite.inference.progress import one_by_one
from problog_lite.inference.sampling.tallies import Method, Tally
from problog_lite.inference.weights import Weight, product
from problog_lite.network.events import Event
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition

Evidence = Sequence[Condition]

# Past this estimate, a program of rules is first tried as a decision diagram.
_DIAGRAM_SECONDS = 0.15
# Among this few, finding the unconnected factors takes longer than multiplying them.
_FEW_FACTORS = 30


def prepare(network: Network) -> None:
    """Do ahead the work that many questions about this network would share."""
    network.derived(kept_messages)


def posterior(
    network: Network, targets: Sequence[str], evidence: Evidence = (), exact: bool = True
) -> list[Number]:
    """P(targets | evidence), for each combination of the targets' values, last one fastest."""
    kept = network.known(kept_messages) if exact and len(targets) == 1 else None
    if kept and (found := kept.weights(targets[0], evidence)):
        return network.derived(Potentials).weigher.normalised(found)
    if prod([len(network[name].values) for name in targets]) > limits.TABLE_CELLS:
        raise LimitError(f"This table would pass the limit of {limits.TABLE_CELLS:,} cells.")
    program = lowered(network, [*targets, *[condition.variable for condition in evidence]])
    problem = Problem(program.network, targets, evidence)
    if len(problem.scopes) > _FEW_FACTORS or problem.source.weigher.symbols:
        problem.drop_the_unconnected()
    exact = _must_be_exact(program, problem, exact)
    plan = make_plan(problem, problem.kept, exact, _patience(program))
    if counted := _by_diagram(program, plan, [targets], evidence):
        return problem.source.weigher.normalised(counted[0][0])
    check_plan(plan, exact)

    def weights(inputs: list[Factor], contraction: Contraction) -> list[Weight]:
        factors = run_plan(plan, inputs, contraction)
        roots = [factors[root] for root in plan.roots]
        if not all(spread(root, (), ())[0] for root in roots if not root.scope):
            raise ImpossibleEvidenceError("The evidence is impossible.")
        result = next((root for root in roots if root.scope), UNIT)
        return problem.over_all_values(result, problem.targets)

    if exact:
        return problem.source.weigher.normalised(
            weights(exact_inputs(problem, plan), exact_contraction(problem, plan))
        )
    from problog_lite.inference.elimination.floats import approximately

    return _shares(approximately(problem, weights))


def probability(network: Network, conditions: Evidence) -> Number:
    """P(all the conditions hold), which may be 0."""
    program = lowered(network, [condition.variable for condition in conditions])
    try:
        problem = Problem(program.network, (), conditions)
    except ImpossibleEvidenceError:
        return ZERO
    plan = make_plan(problem, (), patience=_patience(program))
    if counted := _by_diagram(program, plan, [()], conditions):
        return problem.source.weigher.quotient(counted[0][0][0], counted[1])
    check_plan(plan)
    factors = run_plan(plan, exact_inputs(problem, plan), exact_contraction(problem, plan))
    weight = product(spread(factors[root], (), ())[0] for root in plan.roots)
    scale = product(potential.scale for potential in problem.potentials)
    return problem.source.weigher.quotient(weight, scale)


def is_possible(network: Network, evidence: Evidence) -> bool:
    try:
        return posterior(network, (), evidence) == [ONE]
    except ImpossibleEvidenceError:
        return False


def marginals(
    network: Network, names: Sequence[str], evidence: Evidence = (), exact: bool = True
) -> dict[str, list[Number]]:
    """Each variable's own posterior."""
    from problog_lite.inference.elimination.propagation import propagate

    program = lowered(network, [*names, *[condition.variable for condition in evidence]])
    problem = Problem(program.network, names, evidence)
    exact = _must_be_exact(program, problem, exact)
    plan = make_plan(problem, (), exact, _patience(program))
    if names and (counted := _by_diagram(program, plan, [[name] for name in names], evidence)):
        return dict(zip(names, map(problem.source.weigher.normalised, counted[0]), strict=True))
    if not _suits_propagation(plan, program, names, evidence, exact):
        # Each question alone can prune the network, which all of them together cannot.
        with closing(one_by_one(names, min(plan.cost, len(names)))) as each:
            return {name: posterior(network, [name], evidence, exact) for name in each}

    def weights(inputs: list[Factor], contraction: Contraction) -> list[list[Weight]]:
        found = propagate(problem, plan, inputs, contraction)
        if found is None:
            raise ImpossibleEvidenceError("The evidence is impossible.")
        return [problem.over_all_values(found.get(v, UNIT), (v,)) for v in problem.targets]

    if exact:
        rows = weights(exact_inputs(problem, plan), exact_contraction(problem, plan))
        return dict(zip(names, map(problem.source.weigher.normalised, rows), strict=True))
    from problog_lite.inference.elimination.floats import approximately

    return dict(zip(names, map(_shares, approximately(problem, weights)), strict=True))


def estimated_seconds(
    network: Network, targets: Sequence[str], evidence: Evidence, patience: float = 0
) -> float:
    """What `posterior` would cost by elimination. It is the same on every machine."""
    program = lowered(network, [*targets, *[condition.variable for condition in evidence]])
    problem = Problem(program.network, targets, evidence)
    return make_plan(problem, problem.kept, patience=patience).cost


def sampling_network(network: Network, targets: Sequence[str], evidence: Evidence) -> Network:
    """The variables that `sample` has to draw, with no cycles among them."""
    wanted = [*targets, *[condition.variable for condition in evidence]]
    return lowered(network, wanted).network.above(wanted)


def sample(
    network: Network,
    target: Event | Sequence[str],
    evidence: Evidence,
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


def _suits_propagation(
    plan: Plan, program: Lowered, names: Sequence[str], evidence: Evidence, exact: bool
) -> bool:
    if not is_affordable(plan, keep_all=True):
        return False
    if plan.cost <= _DIAGRAM_SECONDS or not names:
        return True
    trials = [Problem(program.network, [name], evidence) for name in names[:: len(names) // 8 + 1]]
    costs = [make_plan(each, each.kept, exact, patience=0).cost for each in trials]
    # The way back costs twice the way out. A question alone costs about as much again to plan.
    return 3 * plan.cost <= 2 * len(names) * sum(costs) / len(costs)


def _must_be_exact(program: Lowered, problem: Problem, is_wanted: bool) -> bool:
    """Rules are cheap to keep exact, and the subtraction in their factors would hurt floats."""
    if not is_wanted and problem.source.weigher.symbols:
        raise KBError("--float needs numbers. Give the symbols values, with `where`.")
    return is_wanted or program.is_program or problem.source.subtracts


def _patience(program: Lowered) -> float:
    return _DIAGRAM_SECONDS if program.is_program else inf


def _by_diagram(
    program: Lowered, plan: Plan, groups: Sequence[Sequence[str]], evidence: Evidence
) -> tuple[list[list[Weight]], Weight] | None:
    """The weights and their scale, if a diagram gives them sooner than the plan would."""
    if not program.is_program or plan.cost <= _DIAGRAM_SECONDS + 1e-5 * len(plan.steps):
        return None
    from problog_lite.inference.bdd.compilation import count_models

    return count_models(program, groups, evidence, plan.cost if is_affordable(plan) else inf)


def _shares(weights: list[Weight]) -> list[Number]:
    from problog_lite.inference.elimination.floats import shares

    if not (found := shares(weights)):
        raise ImpossibleEvidenceError("The evidence is impossible.")
    return list(found)
