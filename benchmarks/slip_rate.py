"""How often a wrong answer that was drawn at random is given a diagnosis.

Run: python benchmarks/slip_rate.py
"""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction

import problog_lite
from problog_lite.errors import KBError, Source
from problog_lite.grading.marking import Marker, marker
from problog_lite.language.reading import read_question

LESSONS = ("burglary", "robot", "sonia", "sprinkler", "polytree", "toothache")
QUESTIONS, ANSWERS = 20, 200

Draw = Callable[[random.Random, float], float]
DRAWS: dict[str, Draw] = {
    "uniform on 0 to 1": lambda chance, _: chance.random(),
    "log-uniform on 0.0001 to 1": lambda chance, _: 10 ** chance.uniform(-4, 0),
    "half to twice the right answer": lambda chance, right: right * 2 ** chance.uniform(-1, 1),
    "within 10% of the right answer": lambda chance, right: right * chance.uniform(0.9, 1.1),
}


def markers(lesson: str, count: int, chance: random.Random) -> Iterator[Marker]:
    """For P(X | up to three observations), where that is neither 0 nor 1."""
    kb = problog_lite.load(lesson)
    names = list(kb.variables)
    while count:
        chosen = chance.sample(names, chance.randint(1, min(4, len(names))))
        target, *given = [chance.choice(["", "~"]) + name for name in chosen]
        text = f"P({target} | {', '.join(given)})" if given else f"P({target})"
        try:
            found = marker(read_question(Source("<question>", text)), kb.context)
        except KBError:
            continue  # The evidence is impossible.
        if found.key.numbers[0] not in (0, 1):
            count -= 1
            yield found


def rate(every: list[Marker], draw: Draw, digits: int, answers: int = ANSWERS) -> Fraction:
    chance, wrong, diagnosed = random.Random(digits), 0, 0
    for each in every:
        right = float(each.key.numbers[0])
        for _ in range(answers):
            if (number := draw(chance, right)) < 1:
                checked = each.mark(f"{number:.{digits - 1}e}")
                wrong += not checked.passed
                diagnosed += bool(checked.slips)
    return Fraction(diagnosed, wrong)


def main() -> None:
    chance = random.Random(1)
    every = [each for lesson in LESSONS for each in markers(lesson, QUESTIONS, chance)]
    print(f"{len(every)} questions, {ANSWERS} answers to each\n")
    print("| Wrong answers | 1 digit | 2 digits | 3 digits | 4 digits |")
    print("| --- | --- | --- | --- | --- |")
    for name, draw in DRAWS.items():
        rates = [f"{float(rate(every, draw, digits)):.2%}" for digits in (1, 2, 3, 4)]
        print(f"| {name} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
