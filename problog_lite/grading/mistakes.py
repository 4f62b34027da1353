"""The slips that students make, each worked out for one question. The likelier come first."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import prod

from problog_lite.errors import KBError
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.grading.diagnosis import Numbers, Slip
from problog_lite.grading.reworking import Exercise
from problog_lite.model.evidence import Observation
from problog_lite.network.events import AllOf, Is, conjuncts
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Role, Table, Variable

_TRIED = 6  # How many observations, or variables, one kind of slip is tried on.
_TERMS = 64


def hypotheses(right: Numbers, exercise: Callable[[], Exercise | None]) -> Iterator[Slip]:
    """Without an `exercise`, only the slips that need no model."""
    yield from _complement(right)
    work = None
    with suppress(KBError):
        work = exercise()
    yield from _tried((_not_normalised, _swapped), work, right)
    yield from _decimal_point(right)
    yield from _tried(
        (_ignored, _independent, _dropped_branch, _rounded, _dropped_term), work, right
    )


def _tried(
    kinds: Sequence[Callable[[Exercise, Numbers], Iterator[Slip]]],
    work: Exercise | None,
    right: Numbers,
) -> Iterator[Slip]:
    if work:
        for kind in kinds:
            # A changed question may be too costly, or its evidence impossible.
            with suppress(KBError):
                yield from kind(work, right)


def _complement(right: Numbers) -> Iterator[Slip]:
    if all(not isinstance(each, Fraction) or 0 <= each <= 1 for each in right):
        text = "this is the complement, 1 minus the answer."
        yield Slip("complement", text, tuple(1 - each for each in right))


def _decimal_point(right: Numbers) -> Iterator[Slip]:
    for shift in (-1, 1, 2, -2):
        times = f"{10 ** abs(shift)} times too {'large' if shift > 0 else 'small'}"
        percent = " A percentage needs its % sign." * (shift == 2)
        text = f"the decimal point has slipped, and this is {times}.{percent}"
        yield Slip("decimal point", text, _scaled(right, Fraction(10) ** shift))


def _not_normalised(work: Exercise, right: Numbers) -> Iterator[Slip]:
    if work.evidence and not work.conditioned.sensors:
        given = _given_text(work.conditioned.observations)
        text = (
            f"this is P({_bracketed(work.text)}, {given}), not normalised. Divide it by P({given})."
        )
        yield Slip("not normalised", text, _scaled(right, work.likelihood))


def _swapped(work: Exercise, right: Numbers) -> Iterator[Slip]:
    """By Bayes' rule, P(e | x, rest) = P(x | e, rest) P(e | rest) / P(x | rest)."""
    for moved, rest in [] if work.conditioned.sensors else _partitions(work):
        before = work.answer(_conditions(rest))
        if all(before):
            ratio = work.likelihood / work.chance(_conditions(rest))
            given = ", ".join(filter(None, [_bracketed(work.text), _given_text(rest)]))
            text = f"this is P({_given_text(moved)} | {given}), with the conditional swapped."
            numbers = tuple(a * ratio / b for a, b in zip(right, before, strict=True))
            yield Slip("conditional swapped", text, numbers)
        if len(work.conditioned.observations) > 2:
            return  # Among so many, nobody swaps just one.


def _ignored(work: Exercise, right: Numbers) -> Iterator[Slip]:
    # The sensor of a new belief was fitted to all the other evidence, so it cannot stay alone.
    has_belief = any(sensor.kind == "belief" for sensor in work.conditioned.sensors)
    for dropped, rest in _partitions(work):
        if not (has_belief and work.conditioned.observations[-1] in rest):
            given = f" | {_given_text(rest)}" if rest else ""
            text = f"this is P({work.text}{given}), with {_given_text(dropped)} ignored."
            yield Slip("observation ignored", text, work.answer(_conditions(rest)))


def _independent(work: Exercise, right: Numbers) -> Iterator[Slip]:
    for parents in _parent_sets(work):
        if len(parents) < 2:
            continue
        text = f"the chances of {' and '.join(parents)} are multiplied as if independent."
        network = _as_roots(work, parents)
        if _is_below(work, parents):
            yield Slip("treated as independent", text, work.answer(work.evidence, network))
        if work.evidence and (total := work.chance(work.evidence, network)):
            text = f"{text[:-1]}, in the denominator."
            yield Slip("treated as independent", text, _scaled(right, work.likelihood / total))
    parts = list(conjuncts(work.event)) if isinstance(work.event, AllOf) else []
    if 1 < len(parts) <= _TRIED and all(isinstance(part, Is) for part in parts):
        tests = [part for part in parts if isinstance(part, Is)]
        rows = [work.posterior([test.variable], work.evidence) for test in tests]
        chances = [_sum([r[i] for i in test.values]) for test, r in zip(tests, rows, strict=True)]
        names = " and ".join(test.variable for test in tests)
        text = f"the chances of {names} are multiplied as if independent."
        yield Slip("treated as independent", text, (prod(chances, start=ONE),))


def _dropped_branch(work: Exercise, right: Numbers) -> Iterator[Slip]:
    for name in work.hidden[:_TRIED]:
        yield from _dropped(work, [name], right)
    if work.event and len(work.groups[0]) > 1:
        yield from _dropped(work, [], right)


def _dropped_term(work: Exercise, right: Numbers) -> Iterator[Slip]:
    if len(work.hidden) > 1:
        yield from _dropped(work, work.hidden, right)


def _dropped(work: Exercise, hidden: Sequence[str], right: Numbers) -> Iterator[Slip]:
    """Leave out one cell of the table of terms, or one whole column."""
    if work.size([*work.names, *hidden]) > _TERMS:
        return
    terms, rows = work.terms(hidden), work.row_texts(work.names)
    for column, values in enumerate(work.row_texts(hidden)):
        cells = [row[column] for row in terms]
        losses = [(values, cells)] if hidden else []
        for index, cell in enumerate(cells):
            lone = [cell if other == index else ZERO for other in range(len(cells))]
            losses.append((", ".join(filter(None, [rows[index], values])), lone))
        for words, lost in losses:
            kept = tuple(a - b for a, b in zip(right, work.grouped(lost), strict=True))
            text = f"the term for {words} is dropped from the sum."
            if work.evidence and (total := 1 - _sum(lost)):
                yield Slip("term dropped", text, _scaled(kept, 1 / total))
                text = f"the term for {words} is dropped from the numerator."
            yield Slip("term dropped", text, kept)


def _rounded(work: Exercise, right: Numbers) -> Iterator[Slip]:
    if not all(isinstance(each, Fraction) for each in (*right, work.likelihood)):
        return
    tables = {"the joint probabilities": work.terms([])} if work.evidence else {}
    if work.hidden and work.size([*work.names, *work.hidden]) <= _TERMS:
        tables["the terms of the sum"] = work.terms(work.hidden)
    for words, rounded in _ROUNDINGS.items():
        if work.evidence and (total := rounded(work.likelihood)):
            numbers = tuple(rounded(each * work.likelihood) / total for each in right)
            yield _early("the numerator and denominator", words, numbers)
        for what, terms in tables.items():
            rows = [_sum([rounded(cell * work.likelihood) for cell in row]) for row in terms]
            if total := _sum(rows) if work.evidence else ONE:
                yield _early(what, words, _scaled(work.grouped(rows), 1 / total))
    yield from _rounded_parents(work, right)


def _rounded_parents(work: Exercise, right: Numbers) -> Iterator[Slip]:
    """Where the working finds the chances of some parents first, and goes on from those."""
    for parents in _parent_sets(work)[:2]:
        if any(work.network[name].parents for name in parents):
            network = _as_roots(work, parents)
            if work.answer(work.evidence, network) == right:
                for words, rounded in _ROUNDINGS.items():
                    changed = network.replacing(_rounded_root(network[n], rounded) for n in parents)
                    with suppress(KBError):
                        what = f"the chance of {' and '.join(parents)}"
                        yield _early(what, words, work.answer(work.evidence, changed))


def _rounded_root(root: Variable, rounded: Callable[[Number], Number]) -> Variable:
    assert isinstance(root.cpd, Table)
    row = root.cpd.rows[0]
    if not all(isinstance(each, Fraction) for each in row):
        return root
    largest = row.index(max(row))  # type: ignore[type-var]
    others = [rounded(each) for index, each in enumerate(row) if index != largest]
    return _root(root, [*others[:largest], 1 - _sum(others), *others[largest:]])


def _early(what: str, words: str, numbers: Numbers) -> Slip:
    return Slip("rounded early", f"rounded too early, with {what} to {words}.", numbers)


def _to_places(places: int, number: Number) -> Number:
    if not isinstance(number, Fraction):
        return number
    return Fraction(int(number * 10**places + Fraction(1, 2)), 10**places)


def _to_digits(digits: int, number: Number) -> Number:
    if not isinstance(number, Fraction) or number <= 0:
        return number
    zeros = max(0, (number.denominator.bit_length() - number.numerator.bit_length() - 1) * 3 // 10)
    while number * 10 ** (zeros + 1) < 1:
        zeros += 1
    return _to_places(zeros + digits, number)


_ROUNDINGS: dict[str, Callable[[Number], Number]] = {
    **{f"{n} decimal places": partial(_to_places, n) for n in (2, 3, 4, 5)},
    **{f"{n} significant digits": partial(_to_digits, n) for n in (2, 3, 4)},
}


def _partitions(work: Exercise) -> Iterator[tuple[Sequence[Observation], Sequence[Observation]]]:
    """Some observations and the rest: all of them, and then each one alone."""
    observations = work.conditioned.observations
    if observations:
        yield observations, ()
    for index in range(min(len(observations), _TRIED) if len(observations) > 1 else 0):
        yield [observations[index]], observations[:index] + observations[index + 1 :]


def _parent_sets(work: Exercise) -> list[tuple[str, ...]]:
    """The unobserved parents of each variable, from the bottom up."""
    network, observed = work.network, work.conditioned.observed
    sets = [
        tuple(p for p in v.parents if p not in observed and network[p].role is Role.NAMED)
        for v in reversed(network.in_order())
        if v.name in work.conditioned.variables and not v.from_joint
    ]
    return [names for names in dict.fromkeys(sets) if 0 < len(names) <= _TRIED][:_TRIED]


def _as_roots(work: Exercise, parents: Sequence[str]) -> Network:
    """Each parent on its own, with its chances given the evidence that is not below them."""
    network = work.network
    above = [c for c in work.evidence if network.ancestors([c.variable]).isdisjoint(parents)]
    return network.replacing(_root(network[n], work.posterior([n], above)) for n in parents)


def _is_below(work: Exercise, parents: Sequence[str]) -> bool:
    """Whether the question is about these parents or what follows from them."""
    return not work.network.ancestors(work.names).isdisjoint(parents)


def _root(variable: Variable, row: Sequence[Number]) -> Variable:
    return Variable(variable.name, variable.values, (), Table((tuple(row),)))


def _conditions(observations: Sequence[Observation]) -> list[Condition]:
    return [condition for each in observations for condition in each.conditions]


def _given_text(observations: Sequence[Observation]) -> str:
    texts = [_bracketed(observation.text) for observation in observations]
    return ", ".join(texts[:_TRIED]) + ", ..." * (len(texts) > _TRIED)


def _bracketed(text: str) -> str:
    """A comma beside `or` needs brackets."""
    return f"({text})" if " or " in re.sub(r"\([^()]*\)", "", text) else text


def _scaled(numbers: Numbers, factor: Number) -> Numbers:
    return tuple(number * factor for number in numbers)


def _sum(numbers: Sequence[Number]) -> Number:
    return sum(numbers, ZERO)
