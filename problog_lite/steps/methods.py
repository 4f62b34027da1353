"""Choose a method, and name the pattern of inference."""

from collections.abc import Sequence
from contextlib import suppress

from problog_lite.errors import KBError
from problog_lite.graph.d_separation import separated
from problog_lite.network.variable import Role
from problog_lite.steps.algebra import Remark, Tabulated
from problog_lite.steps.clustering import by_clustering
from problog_lite.steps.elimination import by_elimination
from problog_lite.steps.enumeration import by_enumeration
from problog_lite.steps.exercise import Exercise, Solution
from problog_lite.steps.polytree import by_polytree

METHODS = ("enumeration", "elimination", "polytree", "clustering")

# Past this many variables, only elimination can be the shortest.
_FEW_VARIABLES = 25


def solved(exercise: Exercise, method: str, order: Sequence[str] | None = None) -> Solution:
    if method == "enumeration":
        return by_enumeration(exercise)
    if method == "elimination":
        return by_elimination(exercise, order)
    return (by_polytree if method == "polytree" else by_clustering)(exercise)


def shortest_method(exercise: Exercise) -> str:
    names = exercise.relevant()
    if len(names) > _FEW_VARIABLES or not exercise.has_numbers(names):
        return "elimination"
    if any(exercise.network[name].from_joint for name in names):
        return "enumeration"
    lengths = {}
    has_choices = any(exercise.network[name].role is Role.CHOICE for name in names)
    for method in METHODS[:2] if has_choices or len(exercise.targets) > 1 else METHODS:
        with suppress(KBError):
            lengths[method] = _length(solved(exercise, method))
    return min(lengths, key=lengths.__getitem__, default="elimination")


def pattern(exercise: Exercise) -> str:
    """By where the evidence that matters lies."""
    graph, targets = exercise.network.graph, exercise.targets
    seen = list(exercise.evidence)
    if any(exercise.network[name].from_joint for name in exercise.relevant()):
        return "joint"  # Its arcs say nothing about causes.
    if len(seen) <= _FEW_VARIABLES:
        seen = [e for e in seen if not separated(graph, targets, [e], [o for o in seen if o != e])]
    if not seen:
        return "prior"
    causes, effects = graph.ancestors(targets), graph.descendants(targets)
    if causes.issuperset(seen):
        return "causal"
    if effects.issuperset(seen):
        return "diagnostic"
    rivals = graph.ancestors(effects.intersection(seen)) - causes
    return "intercausal" if (effects | rivals).issuperset(seen) else "mixed"


def _length(solution: Solution) -> int:
    """In lines, counting what was left out as if it were long."""
    return sum(
        len(step.cells)
        if isinstance(step, Tabulated)
        else 1 + 100 * (isinstance(step, Remark) and step.text.startswith("Shortened"))
        for step in solution.steps
    )
