"""Jeffrey's update, worked as a weighted sum of ordinary conditional probabilities."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from problog_lite.exact.numbers import Number
from problog_lite.steps.equations import (
    ProbabilityTerm,
    Remark,
    Step,
    equation,
    plus,
    sum_of_products,
    times,
)
from problog_lite.steps.exercise import Exercise, WorkedSolution, check_work, facts, names_text


def with_belief(
    exercise: Exercise,
    about: Sequence[str],
    belief: Sequence[Number],
    solve: Callable[[Exercise], WorkedSolution],
) -> WorkedSolution:
    cases = [(case, new) for case, new in zip(exercise.cases(about), belief, strict=True) if new]
    check_work(len(cases) * 2_000, "Jeffrey's rule", "`P(...)` alone gives the answer.")
    rule = (
        f"Jeffrey's rule: answer for each case of {names_text(about)}, then weight by the belief."
    )
    steps: list[Step] = [Remark(rule)]
    parts = [replace(exercise, evidence={**exercise.evidence, **case}) for case, _ in cases]
    solutions = list(map(solve, parts))
    for solution in solutions:
        steps += [
            step for step in solution.steps if not (isinstance(step, Remark) and step in steps)
        ]
    numbers: list[Number] = []
    for index, asked in enumerate(exercise.asked()):
        terms = [
            (new, ProbabilityTerm(facts(asked, asked), part.given))
            for (_, new), part in zip(cases, parts, strict=True)
        ]
        found = [
            [new, s.numbers[index]]
            for (_, new), s in zip(cases, solutions, strict=True)
            if s.numbers
        ]
        worked = sum_of_products(found) if found else ()
        steps.append(equation(plus(map(times, terms)), *worked, law="Jeffrey's rule"))
        numbers += worked[1:]
    return replace(solutions[0], steps=tuple(steps), numbers=tuple(numbers) or None)
