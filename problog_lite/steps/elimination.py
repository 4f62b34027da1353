"""By variable elimination: each factor's scope, size and table, and the largest factor.

This follows Russell and Norvig's ELIMINATION-ASK, for the reader. The engine that answers `P(...)`
is in `inference/elimination/`.
"""

from collections import ChainMap
from collections.abc import Sequence

from msgspec import Struct

from problog_lite.errors import LimitError
from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.ordering import InteractionGraph
from problog_lite.steps.equations import (
    FactorTerm,
    ProbabilityTerm,
    Remark,
    Step,
    StepExpression,
    Tabulated,
    equation,
    over,
    sum_of_products,
    summed,
    times,
)
from problog_lite.steps.exercise import (
    Exercise,
    NewFactor,
    WorkedSolution,
    check_work,
    facts,
    names_text,
    normalising,
    pruning,
)

_ADVICE = "`P(...)` alone gives the answer."
_WRITTEN_NUMBERS = 32  # A factor whose sums hold more numbers than this is shown as a table.


class _Factor(Struct, frozen=True):
    term: ProbabilityTerm | FactorTerm
    scope: tuple[str, ...]
    table: str | None = None  # The variable whose table it is, unless it has cells of its own.
    cells: dict[tuple[int, ...], Number] = {}


def by_elimination(exercise: Exercise, order: Sequence[str] | None = None) -> WorkedSolution:
    """A variable that could be pruned stays in if the order names it."""
    kept = exercise.network.ancestors([*exercise.targets, *exercise.evidence, *(order or ())])
    names = [variable.name for variable in exercise.network.in_order() if variable.name in kept]
    working = _Elimination(exercise, names)
    hidden = [name for name in names if name not in {*exercise.targets, *exercise.evidence}]
    steps = working.steps = pruning(exercise, names)
    steps += working.opening(hidden)
    chosen = [name for name in reversed(hidden) if name not in (order or ())]
    order = [*order, *chosen] if order else working.chosen_order(hidden)
    if order:
        steps.append(Remark(f"Order of elimination: {names_text(order)}."))
    made = tuple(map(working.eliminate, order))
    if made:
        most = max(made, key=lambda factor: factor.size)
        scope = f"over {names_text(most.scope)}" if most.scope else "a constant"
        steps.append(Remark(f"The largest new factor has size {most.size:,}: {scope}."))
    numbers = working.closing()
    return WorkedSolution(tuple(steps), numbers, made)


class _Elimination:
    def __init__(self, exercise: Exercise, names: list[str]) -> None:
        self.exercise, self.has_numbers = exercise, exercise.has_numbers(names)
        self.position = {name: index for index, name in enumerate(names)}
        self.evidence = dict(exercise.evidence)
        self.steps: list[Step] = []
        self.factors: dict[int, _Factor] = {}
        self.holders: dict[str, list[int]] = {name: [] for name in names}
        self.made = self.terms = 0
        for name in [name for name in names if name not in exercise.certain]:
            family = (*exercise.network[name].parents, name)
            scope = tuple(each for each in family if each not in exercise.evidence)
            self._add(_Factor(exercise.table_term(name, exercise.evidence), scope, name))
        self.joint = ProbabilityTerm(facts(exercise.targets, {}) + exercise.given)

    def opening(self, hidden: list[str]) -> list[Step]:
        product = summed(hidden, times(factor.term for factor in self.factors.values()))
        step = equation(self.joint, product, law="sum rule, chain rule" if hidden else "chain rule")
        return [step] if len(step.sides) > 1 else []

    def chosen_order(self, hidden: list[str]) -> list[str]:
        names = list(self.position)
        sizes = [self.exercise.size([name]) for name in names]
        scopes = [tuple(map(self.position.__getitem__, f.scope)) for f in self.factors.values()]
        stages = [[self.position[name] for name in hidden]]
        order = InteractionGraph.of(scopes, sizes).greedy_order("weighted-min-fill", stages)
        if order is None:
            raise LimitError("No order of elimination keeps the factors small enough to write.")
        return [names[index] for index in order]

    def eliminate(self, name: str) -> NewFactor:
        used = [self.factors.pop(key) for key in self.holders[name] if key in self.factors]
        others = {variable for factor in used for variable in factor.scope} - {name}
        scope = tuple(sorted(others, key=self.position.__getitem__))
        self.made += 1
        term, size = FactorTerm(self.made, facts(scope, {})), self.exercise.size(scope)
        formula = summed([name], times(factor.term for factor in used))
        self.steps.append(equation(term, formula, law=f"sum out {name}; size {size:,}"))
        cells = self._cells(term, scope, used, name) if self.has_numbers else {}
        self._add(_Factor(term, scope, None, cells))
        return NewFactor(name, scope, size)

    def closing(self) -> tuple[Number, ...] | None:
        exercise, left = self.exercise, list(self.factors.values())
        if self.made:
            product = times(factor.term for factor in left)
            self.steps.append(equation(self.joint, product, law="the factors that are left"))
        if not self.has_numbers:
            posterior = ProbabilityTerm(facts(exercise.targets, {}), exercise.given)
            ratio = over(self.joint, summed(exercise.targets, self.joint))
            if exercise.needs_normalising:
                self.steps.append(equation(posterior, ratio, law="normalisation"))
            return None
        cases = exercise.cases(exercise.targets) if exercise.needs_normalising else exercise.asked()
        self._spend(len(cases) * len(left))
        joints = []
        for case in cases:
            written, value = sum_of_products([[self._cell(factor, case) for factor in left]])
            joint = ProbabilityTerm(facts(case, case) + exercise.given)
            self.steps.append(equation(joint, written, value, law="the numbers put in"))
            joints.append(value)
        if not exercise.needs_normalising:
            return tuple(joints)
        last, numbers = normalising(exercise, joints)
        self.steps += last
        return numbers

    def _cells(
        self, term: FactorTerm, scope: tuple[str, ...], used: list[_Factor], name: str
    ) -> dict[tuple[int, ...], Number]:
        count = self.exercise.size([*scope, name]) * len(used)
        self._spend(count)
        cells = {}
        for case in self.exercise.cases(scope):
            values = [case | each for each in self.exercise.cases([name])]
            written, total = sum_of_products([[self._cell(f, v) for f in used] for v in values])
            cells[tuple(case.values())] = total
            if count <= _WRITTEN_NUMBERS:
                cell: StepExpression = FactorTerm(term.number, facts(scope, case))
                self.steps.append(equation(cell, written, total))
        if count > _WRITTEN_NUMBERS:
            self.steps.append(Tabulated(term, scope, tuple(cells.values())))
        return cells

    def _cell(self, factor: _Factor, values: dict[str, int]) -> Number:
        if factor.table is not None:
            return self.exercise.entry(factor.table, ChainMap(values, self.evidence))
        return factor.cells[tuple(values[name] for name in factor.scope)]

    def _add(self, factor: _Factor) -> None:
        key = len(self.position) + self.made if self.made else len(self.factors)
        self.factors[key] = factor
        for name in factor.scope:
            self.holders[name].append(key)

    def _spend(self, terms: int) -> None:
        self.terms += terms
        check_work(self.terms, "elimination", _ADVICE)
