"""The slips that students make, each worked out for one question. The likelier come first."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import prod

from problog_lite.errors import KBError
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.grading.mistake_diagnosis import Numbers, Slip
from problog_lite.grading.mistake_queries import BudgetedQuery
from problog_lite.model.evidence import Observation
from problog_lite.network.events import AllOf, Is, conjuncts
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Role, Table, Variable

_TRIED = 6  # How many observations, or variables, one kind of slip is tried on.
_TERMS = 64


def possible_slips(
    right: Numbers, make_query: Callable[[], BudgetedQuery | None]
) -> Iterator[Slip]:
    """Where there is no query to ask again, only the slips that need no model."""
    yield from _complement(right)
    query = None
    with suppress(KBError):
        query = make_query()

    def tried(*kinds: Callable[[BudgetedQuery, Numbers], Iterator[Slip]]) -> Iterator[Slip]:
        if query:
            for kind in kinds:
                # A changed question may be too costly, or its evidence impossible.
                with suppress(KBError):
                    yield from kind(query, right)

    yield from tried(_not_normalised, _swapped)
    yield from _decimal_point(right)
    yield from tried(_ignored, _independent, _dropped_branch, _rounded, _dropped_term)


def _complement(right: Numbers) -> Iterator[Slip]:
    if all(not isinstance(each, Fraction) or 0 <= each <= 1 for each in right):
        text = "this is the complement, 1 minus the answer."
        yield Slip("complement", text, tuple(1 - each for each in right))


def _decimal_point(right: Numbers) -> Iterator[Slip]:
    for shift in (-1, 1, 2, -2):
        times = f"{10 ** abs(shift)} times too {'large' if shift > 0 else 'small'}"
        percent = " A percentage needs its % sign." if shift == 2 else ""
        text = f"the decimal point has slipped, and this is {times}.{percent}"
        yield Slip("decimal point", text, _scaled(right, Fraction(10) ** shift))


def _not_normalised(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    if query.evidence and not query.conditioned.sensors:
        given = _given_text(query.conditioned.observations)
        joint = f"P({_bracketed(query.text)}, {given})"
        text = f"this is {joint}, not normalised. Divide it by P({given})."
        yield Slip("not normalised", text, _scaled(right, query.p_evidence))


def _swapped(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    """By Bayes' rule, P(e | x, rest) = P(x | e, rest) P(e | rest) / P(x | rest)."""
    for moved, rest in [] if query.conditioned.sensors else _partitions(query):
        before = query.answer(_conditions(rest))
        if all(before):
            ratio = query.p_evidence / query.probability(_conditions(rest))
            given = ", ".join(filter(None, [_bracketed(query.text), _given_text(rest)]))
            text = f"this is P({_given_text(moved)} | {given}), with the conditional swapped."
            numbers = tuple(a * ratio / b for a, b in zip(right, before, strict=True))
            yield Slip("conditional swapped", text, numbers)
        if len(query.conditioned.observations) > 2:
            return  # Among so many, nobody swaps just one.


def _ignored(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    # The sensor of a new belief was fitted to all the other evidence, so it cannot stay alone.
    has_belief = any(sensor.kind == "belief" for sensor in query.conditioned.sensors)
    for dropped, rest in _partitions(query):
        if not (has_belief and query.conditioned.observations[-1] in rest):
            given = f" | {_given_text(rest)}" if rest else ""
            text = f"this is P({query.text}{given}), with {_given_text(dropped)} ignored."
            yield Slip("observation ignored", text, query.answer(_conditions(rest)))


def _independent(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    for parents in _parent_sets(query):
        if len(parents) < 2:
            continue
        text = f"the chances of {' and '.join(parents)} are multiplied as if independent."
        network = _as_roots(query, parents)
        if _is_below(query, parents):
            yield Slip("treated as independent", text, query.answer(query.evidence, network))
        if query.evidence and (total := query.probability(query.evidence, network)):
            text = f"{text[:-1]}, in the denominator."
            yield Slip("treated as independent", text, _scaled(right, query.p_evidence / total))
    parts = list(conjuncts(query.event)) if isinstance(query.event, AllOf) else []
    tests = [part for part in parts if isinstance(part, Is)]
    if 1 < len(tests) == len(parts) <= _TRIED:
        rows = [query.posterior([test.variable], query.evidence) for test in tests]
        chances = [_sum([r[i] for i in test.values]) for test, r in zip(tests, rows, strict=True)]
        names = " and ".join(test.variable for test in tests)
        text = f"the chances of {names} are multiplied as if independent."
        yield Slip("treated as independent", text, (prod(chances, start=ONE),))


def _dropped_branch(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    for name in query.hidden[:_TRIED]:
        yield from _dropped(query, [name], right)
    if query.event and len(query.groups[0]) > 1:
        yield from _dropped(query, [], right)


def _dropped_term(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    if len(query.hidden) > 1:
        yield from _dropped(query, query.hidden, right)


def _dropped(query: BudgetedQuery, hidden: Sequence[str], right: Numbers) -> Iterator[Slip]:
    """Leave out one cell of the table of terms, or one whole column."""
    if query.size([*query.names, *hidden]) > _TERMS:
        return
    terms, rows = query.terms(hidden), query.row_texts(query.names)
    for column, values in enumerate(query.row_texts(hidden)):
        cells = [row[column] for row in terms]
        losses = [(values, cells)] if hidden else []
        for index, cell in enumerate(cells):
            lone = [cell if other == index else ZERO for other in range(len(cells))]
            losses.append((", ".join(filter(None, [rows[index], values])), lone))
        for words, lost in losses:
            kept = tuple(a - b for a, b in zip(right, query.grouped(lost), strict=True))
            text = f"the term for {words} is dropped from the sum."
            if query.evidence and (total := 1 - _sum(lost)):
                yield Slip("term dropped", text, _scaled(kept, 1 / total))
                text = f"the term for {words} is dropped from the numerator."
            yield Slip("term dropped", text, kept)


def _rounded(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    if not all(isinstance(each, Fraction) for each in (*right, query.p_evidence)):
        return
    tables = {"the joint probabilities": query.terms([])} if query.evidence else {}
    if query.hidden and query.size([*query.names, *query.hidden]) <= _TERMS:
        tables["the terms of the sum"] = query.terms(query.hidden)
    for words, rounded in _ROUNDINGS.items():
        if query.evidence and (total := rounded(query.p_evidence)):
            numbers = tuple(rounded(each * query.p_evidence) / total for each in right)
            yield _early("the numerator and denominator", words, numbers)
        for what, terms in tables.items():
            rows = [_sum([rounded(cell * query.p_evidence) for cell in row]) for row in terms]
            if total := _sum(rows) if query.evidence else ONE:
                yield _early(what, words, _scaled(query.grouped(rows), 1 / total))
    yield from _rounded_parents(query, right)


def _rounded_parents(query: BudgetedQuery, right: Numbers) -> Iterator[Slip]:
    """Where the working finds the chances of some parents first, and goes on from those."""
    for parents in _parent_sets(query)[:2]:
        if any(query.network[name].parents for name in parents):
            network = _as_roots(query, parents)
            if query.answer(query.evidence, network) == right:
                for words, rounded in _ROUNDINGS.items():
                    changed = network.replacing(_rounded_root(network[n], rounded) for n in parents)
                    with suppress(KBError):
                        what = f"the chance of {' and '.join(parents)}"
                        yield _early(what, words, query.answer(query.evidence, changed))


def _rounded_root(root: Variable, rounded: Callable[[Number], Number]) -> Variable:
    assert isinstance(root.cpd, Table)
    row = [each for each in root.cpd.rows[0] if isinstance(each, Fraction)]
    if len(row) < len(root.values):
        return root
    largest = row.index(max(row))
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


def _partitions(
    query: BudgetedQuery,
) -> Iterator[tuple[Sequence[Observation], Sequence[Observation]]]:
    """Some observations and the rest: all of them, and then each one alone."""
    observations = query.conditioned.observations
    if observations:
        yield observations, ()
    if len(observations) > 1:
        for index, alone in enumerate(observations[:_TRIED]):
            yield [alone], observations[:index] + observations[index + 1 :]


def _parent_sets(query: BudgetedQuery) -> list[tuple[str, ...]]:
    """The unobserved parents of each variable, from the bottom up."""
    network, observed = query.network, query.conditioned.observed
    sets = [
        tuple(p for p in v.parents if p not in observed and network[p].role is Role.NAMED)
        for v in reversed(network.in_order())
        if v.name in query.conditioned.variables and not v.from_joint
    ]
    return [names for names in dict.fromkeys(sets) if 0 < len(names) <= _TRIED][:_TRIED]


def _as_roots(query: BudgetedQuery, parents: Sequence[str]) -> Network:
    """Each parent on its own, with its chances given the evidence that is not below them."""
    network = query.network
    above = [c for c in query.evidence if network.ancestors([c.variable]).isdisjoint(parents)]
    return network.replacing(_root(network[n], query.posterior([n], above)) for n in parents)


def _is_below(query: BudgetedQuery, parents: Sequence[str]) -> bool:
    """Whether the question is about these parents or what follows from them."""
    return not query.network.ancestors(query.names).isdisjoint(parents)


def _root(variable: Variable, row: Sequence[Number]) -> Variable:
    return Variable(variable.name, variable.values, (), Table((tuple(row),)))


def _conditions(observations: Sequence[Observation]) -> list[Condition]:
    return [condition for each in observations for condition in each.conditions]


def _given_text(observations: Sequence[Observation]) -> str:
    shown = ", ".join(_bracketed(observation.text) for observation in observations[:_TRIED])
    return f"{shown}, ..." if len(observations) > _TRIED else shown


def _bracketed(text: str) -> str:
    """A comma beside `or` needs brackets."""
    return f"({text})" if " or " in re.sub(r"\([^()]*\)", "", text) else text


def _scaled(numbers: Numbers, factor: Number) -> Numbers:
    return tuple(number * factor for number in numbers)


def _sum(numbers: Sequence[Number]) -> Number:
    return sum(numbers, ZERO)
