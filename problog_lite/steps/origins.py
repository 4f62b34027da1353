"""Where the numbers come from, when the model did not simply list them."""

from collections.abc import Iterator

from problog_lite.exact.numbers import ONE, ZERO, Number, exact_text
from problog_lite.network.network import Network
from problog_lite.network.tabulation import rows_of
from problog_lite.network.variable import TRUE, Role, Rules
from problog_lite.steps.algebra import Chance, Operation, Remark, Step, equation, over, times
from problog_lite.steps.exercise import Exercise, Solution, facts, names_text

_EXPLAINED = 4


def rule_tables(exercise: Exercise, program: Network) -> Iterator[Step]:
    """`program` is the network before its rules were made into tables."""
    relevant = [program[name] for name in exercise.relevant() if name in program]
    heads = [v for v in relevant if isinstance(v.cpd, Rules) and v.parents]
    if names := [head.name for head in heads if head.name not in exercise.sentences]:
        yield Remark(f"Rules give {names_text(names)}: a head is false unless one of them fires.")
    for name in names[:_EXPLAINED]:
        yield from _noisy_or(exercise, program, name)
    for choice in [v for v in relevant if v.role is Role.CHOICE][:_EXPLAINED]:
        pairs = zip(choice.values, map(exact_text, rows_of(choice)[0]), strict=True)
        options = names_text([f"{value} ({chance})" for value, chance in pairs])
        yield Remark(f"{choice.name} is the head that a disjunction picks: {options}.")


def by_bayes(exercise: Exercise) -> Solution:
    """The usual exercise: one cause, one observed effect, and the effect's marginal given."""
    [cause], [effect], [case] = exercise.targets, exercise.evidence, exercise.asked()

    def terms(each: dict[str, int]) -> list[Number]:
        values = {**each, **exercise.evidence}
        return [exercise.entry(effect, values), exercise.entry(cause, values)]

    marginal = sum((a * b for a, b in map(terms, exercise.cases([cause]))), ZERO)
    values = {**case, **exercise.evidence}
    formula = times([exercise.table_term(effect, values), exercise.table_term(cause, values)])
    posterior, (likelihood, prior) = Chance(facts(case, case), exercise.given), terms(case)
    number = likelihood * prior / marginal
    steps = (
        equation(posterior, over(formula, Chance(exercise.given)), cpd="Bayes' rule"),
        equation(posterior, over(times(terms(case)), marginal), number, cpd="the numbers put in"),
    )
    return Solution(steps, (number,))


def _noisy_or(exercise: Exercise, program: Network, name: str) -> Iterator[Step]:
    """The one row that is needed, where all of a head's parents are observed."""
    head, seen = program[name], exercise.evidence
    if isinstance(head.cpd, Rules) and not head.cpd.vetoes and seen.keys() >= set(head.parents):
        active = [cause for cause in head.cpd.causes if cause.is_active(seen)]
        if len(active) > 1:
            values = {**seen, name: TRUE}
            silent = times(Operation("-", (ONE, cause.chance)) for cause in active)
            term, entry = exercise.table_term(name, values), exercise.entry(name, values)
            yield equation(term, Operation("-", (ONE, silent)), entry, cpd="noisy-OR")
