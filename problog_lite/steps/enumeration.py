"""By enumeration: conditional probability, the chain rule, each term of the sum, normalisation.

This is inference by enumeration, as in Russell and Norvig's ENUMERATION-ASK.
"""

from msgspec.structs import replace

from problog_lite.exact.numbers import ZERO, Number
from problog_lite.steps.equations import (
    ProbabilityTerm,
    Remark,
    Step,
    StepExpression,
    equation,
    over,
    plus,
    product_of,
    summed,
    times,
)
from problog_lite.steps.exercise import (
    Case,
    Exercise,
    WorkedSolution,
    check_work,
    facts,
    normalising,
    pruning,
)

_SHOWN_TERMS = 8


def by_enumeration(exercise: Exercise) -> WorkedSolution:
    working = _Enumeration(exercise)
    steps = [*pruning(exercise, [*working.names, *exercise.certain]), *working.formulas()]
    if not exercise.has_numbers(working.names):
        return WorkedSolution(tuple(steps), None)
    cases = exercise.cases(exercise.targets) if working.is_normalised else exercise.asked()
    terms = exercise.size(working.hidden) * len(cases) * len(working.names)
    check_work(terms, "enumeration", "Try `by elimination`.")
    joints = [working.sum_for({**case, **exercise.evidence}, steps) for case in cases]
    if not exercise.needs_normalising:
        return WorkedSolution(tuple(steps), tuple(joints))
    if working.is_normalised:
        last, numbers = normalising(exercise, joints)
        return WorkedSolution((*steps, *last), numbers)
    total = _Enumeration(replace(exercise, targets=(), wanted=())).total(steps)
    ratio, number = over(joints[0], total), joints[0] / total
    steps.append(equation(working.posterior, ratio, number, law="conditional probability"))
    return WorkedSolution(tuple(steps), (number,))


class _Enumeration:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, network = exercise, exercise.network
        relevant = exercise.relevant()
        # A student sums the rows of a `joint`, never the tables that the chain rule made of it.
        blocks = {network[name].place for name in relevant if network[name].from_joint}
        self.joints = [[v.name for v in network if v.from_joint and v.place == p] for p in blocks]
        self.joints.sort()
        joined = [name for joint in self.joints for name in joint]
        self.tables = [name for name in relevant if name not in {*joined, *exercise.certain}]
        self.names = joined + self.tables
        named = {*exercise.targets, *exercise.evidence}
        self.hidden = [name for name in self.names if name not in named]
        # For one case of several variables, summing P(evidence) afresh is shorter than all cases.
        is_one_of_many = exercise.wanted is not None and len(exercise.targets) > 1
        self.is_normalised = exercise.needs_normalising and not is_one_of_many
        self.first = {} if exercise.wanted is None else exercise.asked()[0]
        self.posterior = ProbabilityTerm(facts(exercise.targets, self.first), exercise.given)

    def formulas(self) -> list[Step]:
        exercise = self.exercise
        values = {**self.first, **exercise.evidence}
        joint = ProbabilityTerm(self.posterior.facts + exercise.given)
        terms: list[StepExpression] = [
            ProbabilityTerm(facts(names, values)) for names in self.joints
        ]
        terms += [exercise.table_term(name, values) for name in self.tables]
        steps: list[Step] = []
        if exercise.needs_normalising and exercise.targets:
            ratio = over(joint, ProbabilityTerm(exercise.given))
            steps.append(equation(self.posterior, ratio, law="conditional probability"))
        laws = {"sum rule": bool(self.hidden), "chain rule": len(terms) > 1}
        if law := ", ".join(name for name, is_used in laws.items() if is_used):
            steps.append(equation(joint, summed(self.hidden, times(terms)), law=law))
        return steps

    def total(self, steps: list[Step]) -> Number:
        size = self.exercise.size(self.hidden) * len(self.names)
        check_work(size, "enumeration", "Try `by elimination`.")
        steps += self.formulas()
        return self.sum_for(self.exercise.evidence, steps)

    def sum_for(self, values: Case, steps: list[Step]) -> Number:
        """P(these values), with its working added to the steps."""
        joint, cases = ProbabilityTerm(facts(values, values)), self.exercise.cases(self.hidden)
        factors = [self._factors({**values, **case}) for case in cases]
        terms = list(map(product_of, factors))
        total = sum(terms, ZERO)
        if not self.hidden:
            law = "the numbers put in" if len(factors[0]) > 1 else "one entry of a table"
            steps.append(equation(joint, times(factors[0]), total, law=law))
            return total
        steps.append(equation(joint, law="term by term"))
        for case, numbers, term in list(zip(cases, factors, terms, strict=True))[:_SHOWN_TERMS]:
            whole = ProbabilityTerm(joint.facts + facts(case, case))
            steps.append(equation(whole, times(numbers), term, case=facts(case, case)))
        if len(terms) > _SHOWN_TERMS:
            text = f"Shortened: {len(terms) - _SHOWN_TERMS:,} more terms are left out."
            steps.append(Remark(text, is_omission=True))
        written = plus(terms) if len(terms) <= _SHOWN_TERMS else total
        steps.append(equation(joint, written, total, law="sum of the terms"))
        return total

    def _factors(self, values: Case) -> list[Number]:
        entry = self.exercise.entry
        rows = [product_of(entry(name, values) for name in joint) for joint in self.joints]
        return rows + [entry(name, values) for name in self.tables]
