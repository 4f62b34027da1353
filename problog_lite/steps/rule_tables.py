"""Remarks on the tables that come from rules: noisy-ORs, and annotated disjunctions."""

from collections.abc import Iterator

from problog_lite.exact.numbers import ONE, exact_text
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, Role, Rules
from problog_lite.steps.equations import Combination, Remark, Step, equation, times
from problog_lite.steps.exercise import Exercise, names_text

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
        pairs = zip(choice.values, map(exact_text, choice.rows[0]), strict=True)
        options = names_text([f"{value} ({chance})" for value, chance in pairs])
        yield Remark(f"{choice.name} is the head that a disjunction picks: {options}.")


def _noisy_or(exercise: Exercise, program: Network, name: str) -> Iterator[Step]:
    """The one row that is needed, where all of a head's parents are observed."""
    head, seen = program[name], exercise.evidence
    if isinstance(head.cpd, Rules) and not head.cpd.vetoes and seen.keys() >= set(head.parents):
        active = [cause for cause in head.cpd.causes if cause.is_active(seen)]
        if len(active) > 1:
            values = {**seen, name: TRUE}
            silent = times(Combination("-", (ONE, cause.chance)) for cause in active)
            term, entry = exercise.table_term(name, values), exercise.entry(name, values)
            yield equation(term, Combination("-", (ONE, silent)), entry, law="noisy-OR")
