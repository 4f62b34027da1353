"""Choose a method of working, and name the pattern of inference."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.graph.d_separation import d_separated
from problog_lite.network.variable import Role
from problog_lite.steps.bayes_rule import by_bayes
from problog_lite.steps.clustering import by_clustering
from problog_lite.steps.elimination import by_elimination
from problog_lite.steps.enumeration import by_enumeration
from problog_lite.steps.equations import Remark, Step, Tabulated
from problog_lite.steps.exercise import Exercise, WorkedSolution
from problog_lite.steps.jeffrey import with_belief
from problog_lite.steps.polytree import by_polytree
from problog_lite.steps.posing import Posed

METHODS = ("enumeration", "elimination", "polytree", "clustering")

# Past this many variables, only elimination can be the shortest.
_FEW_VARIABLES = 25
_LEFT_OUT = 100  # The lines that a remark on what was left out counts as.
_SPLIT_JOINT = (
    "The chain rule splits the joint into tables. A row whose condition is impossible is made "
    "uniform, and is only ever multiplied by 0."
)


def worked(
    posed: Posed, method: str | None, order: Sequence[str], stated: Collection[str]
) -> tuple[str, WorkedSolution]:
    """The method's name, and the working. The `stated` variables were given a marginal."""
    exercise = posed.exercise
    relevant = exercise.relevant()
    is_pair = len(relevant) == 2 and exercise.targets == (relevant[0],) and exercise.wanted
    is_plain = not (method or posed.belief or exercise.certain) and exercise.has_numbers(relevant)
    if is_pair and is_plain and relevant[1] in stated:
        return "Bayes' rule", by_bayes(exercise)
    chosen = method or _shortest_method(exercise)
    on_joint = any(exercise.network[name].from_joint for name in relevant)
    if on_joint and chosen in ("polytree", "clustering"):
        raise KBError(
            f"Working by {chosen} follows arcs, and a `joint` has none. Try `by enumeration`, or "
            "make a network of it with `rebuild`."
        )
    if posed.belief:
        solution = with_belief(exercise, *posed.belief, lambda case: _solved(case, chosen, order))
    else:
        solution = _solved(exercise, chosen, order)
    remarks = [
        f"Any row that the table of {n} lacked is solved from its marginal."
        for n in relevant
        if n in stated
    ]
    if on_joint and chosen != "enumeration":
        remarks.append(_SPLIT_JOINT)
    return chosen, replace(solution, steps=(*map(Remark, remarks), *solution.steps))


def _solved(exercise: Exercise, method: str, order: Sequence[str] | None = None) -> WorkedSolution:
    if method == "enumeration":
        return by_enumeration(exercise)
    if method == "elimination":
        return by_elimination(exercise, order)
    return (by_polytree if method == "polytree" else by_clustering)(exercise)


def _shortest_method(exercise: Exercise) -> str:
    names = exercise.relevant()
    if len(names) > _FEW_VARIABLES or not exercise.has_numbers(names):
        return "elimination"
    if any(exercise.network[name].from_joint for name in names):
        return "enumeration"
    lengths = {}
    has_choices = any(exercise.network[name].role is Role.CHOICE for name in names)
    for method in METHODS[:2] if has_choices or len(exercise.targets) > 1 else METHODS:
        with suppress(KBError):
            lengths[method] = sum(map(_length, _solved(exercise, method).steps))
    return min(lengths, key=lengths.__getitem__, default="elimination")


def pattern(exercise: Exercise) -> str:
    """By where the evidence that matters lies."""
    graph, targets = exercise.network.graph, exercise.targets
    seen = list(exercise.evidence)
    if any(exercise.network[name].from_joint for name in exercise.relevant()):
        return "joint"  # Its arcs say nothing about causes.
    if len(seen) <= _FEW_VARIABLES:
        seen = [
            e for e in seen if not d_separated(graph, targets, [e], [o for o in seen if o != e])
        ]
    if not seen:
        return "prior"
    causes, effects = graph.ancestors(targets), graph.descendants(targets)
    if causes.issuperset(seen):
        return "causal"
    if effects.issuperset(seen):
        return "diagnostic"
    rivals = graph.ancestors(effects.intersection(seen)) - causes
    return "intercausal" if (effects | rivals).issuperset(seen) else "mixed"


def _length(step: Step) -> int:
    """In lines, counting what was left out as if it were long."""
    if isinstance(step, Tabulated):
        return len(step.cells)
    return 1 + _LEFT_OUT if isinstance(step, Remark) and step.is_omission else 1
