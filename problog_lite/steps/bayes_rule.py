"""By Bayes' rule alone, where the model gives the marginal of the effect."""

from problog_lite.exact.numbers import ZERO, Number
from problog_lite.steps.equations import ProbabilityTerm, equation, over, times
from problog_lite.steps.exercise import Exercise, WorkedSolution, facts


def by_bayes(exercise: Exercise) -> WorkedSolution:
    """The usual exercise: one cause, one observed effect, and the effect's marginal given."""
    [cause], [effect], [case] = exercise.targets, exercise.evidence, exercise.asked()

    def terms(each: dict[str, int]) -> list[Number]:
        values = {**each, **exercise.evidence}
        return [exercise.entry(effect, values), exercise.entry(cause, values)]

    marginal = sum((a * b for a, b in map(terms, exercise.cases([cause]))), ZERO)
    values = {**case, **exercise.evidence}
    formula = times([exercise.table_term(effect, values), exercise.table_term(cause, values)])
    posterior, (likelihood, prior) = ProbabilityTerm(facts(case, case), exercise.given), terms(case)
    number = likelihood * prior / marginal
    steps = (
        equation(posterior, over(formula, ProbabilityTerm(exercise.given)), law="Bayes' rule"),
        equation(posterior, over(times(terms(case)), marginal), number, law="the numbers put in"),
    )
    return WorkedSolution(steps, (number,))
