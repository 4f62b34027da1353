"""A question as every method of working sees it: tables, targets and observed values."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.network.network import Network
from problog_lite.network.variable import Table, Variable
from problog_lite.steps.equations import (
    Fact,
    Facts,
    ProbabilityTerm,
    Remark,
    Step,
    equation,
    over,
    plus,
)
from problog_lite.wording import listed

Case = Mapping[str, int]

_LISTED_NAMES = 12


class Exercise(Struct, frozen=True):
    network: Network  # Tables alone. It may hold variables that the question does not need.
    targets: tuple[str, ...]
    wanted: tuple[int, ...] | None  # The targets' values, or None for their distribution.
    evidence: Case
    certain: frozenset[str] = frozenset()  # Evidence that is set, not seen, and so has no factor.
    sentences: frozenset[str] = frozenset()  # The variables that stand for sentences.

    @property
    def needs_normalising(self) -> bool:
        return not self.certain.issuperset(self.evidence)

    @property
    def given(self) -> Facts:
        return facts(self.evidence, self.evidence)

    def relevant(self) -> list[str]:
        """The targets, the evidence and their ancestors, parents first."""
        needed = self.network.ancestors([*self.targets, *self.evidence])
        return [variable.name for variable in self.network.in_order() if variable.name in needed]

    def has_numbers(self, names: Iterable[str]) -> bool:
        return all(isinstance(self.network[name].cpd, Table) for name in names)

    def cases(self, names: Sequence[str]) -> list[dict[str, int]]:
        return [dict(zip(names, each, strict=True)) for each in self.network.combinations(names)]

    def size(self, names: Iterable[str]) -> int:
        return prod(len(self.network[name].values) for name in names)

    def asked(self) -> list[dict[str, int]]:
        """The cases of the targets whose probabilities are wanted."""
        if self.wanted is None:
            return self.cases(self.targets)
        return [dict(zip(self.targets, self.wanted, strict=True))]

    def table_term(self, name: str, values: Case) -> ProbabilityTerm:
        return ProbabilityTerm(
            facts([name], values), facts(self.network[name].parents, values), True
        )

    def entry(self, name: str, values: Case) -> Number:
        variable = self.network[name]
        return variable.rows[self.network.row_index(variable.parents, values)][values[name]]


class NewFactor(Struct, frozen=True):
    eliminated: str
    scope: tuple[str, ...]
    size: int


class WorkedSolution(Struct, frozen=True):
    steps: tuple[Step, ...]
    numbers: tuple[Number, ...] | None  # One for each case asked. None on a graph without numbers.
    factors: tuple[NewFactor, ...] = ()
    clusters: tuple[Variable, ...] = ()  # Each value of one is a case of its members, as text.


def facts(names: Iterable[str], values: Case) -> Facts:
    """A variable that has no value here stays general."""
    return tuple(Fact(name, values.get(name)) for name in names)


def names_text(names: Sequence[str]) -> str:
    return listed(names, _LISTED_NAMES)


def pruning(exercise: Exercise, kept: Iterable[str]) -> list[Step]:
    used = set(kept)
    left_out = [name for name in exercise.network.variables if name not in used]
    steps: list[Step] = []
    if pruned := [name for name in left_out if not exercise.network[name].from_joint]:
        reason = "nothing asked or observed lies below, so each table sums to 1"
        steps.append(Remark(f"Pruned {names_text(pruned)}: {reason}."))
    if summed := [name for name in left_out if exercise.network[name].from_joint]:
        steps.append(Remark(f"Summed {names_text(summed)} out of the joint first."))
    return steps


def normalising(
    exercise: Exercise, joints: Sequence[Number]
) -> tuple[list[Step], tuple[Number, ...]]:
    """From P(case, evidence) for every case of the targets, to the cases asked."""
    total, cases = sum(joints, ZERO), exercise.cases(exercise.targets)
    steps: list[Step] = [
        equation(ProbabilityTerm(exercise.given), plus(joints), total, law="sum rule")
    ]
    numbers = []
    for case in exercise.asked():
        joint = joints[cases.index(case)]
        numbers.append(joint / total)
        posterior = ProbabilityTerm(facts(case, case), exercise.given)
        steps.append(equation(posterior, over(joint, total), numbers[-1], law="normalisation"))
    return steps, tuple(numbers)


def check_work(terms: int, method: str, advice: str) -> None:
    if terms > limits.WORKED_TERMS:
        raise LimitError(
            f"Working this out by {method} takes more than the limit of {limits.WORKED_TERMS:,} "
            f"terms. {advice}"
        )
