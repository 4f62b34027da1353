"""Keys for answers made of words and names: yes or no, sets, assignments and factorisations."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from problog_lite.errors import KBError
from problog_lite.grading import answer_parser
from problog_lite.grading.answer_key import Evaluator, Judgement, Key, right_if
from problog_lite.grading.number_keys import spelled_row
from problog_lite.language import syntax
from problog_lite.language.spelling import name_text, probability_text
from problog_lite.language.syntax import Cell, Name
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import AllOf, Is, conjuncts
from problog_lite.questions.expected import (
    Expected,
    ExpectedAssignment,
    ExpectedChoice,
    ExpectedFactors,
    ExpectedSet,
    ExpectedSets,
    ExpectedTruth,
)
from problog_lite.questions.probabilities import assignment_text

_LISTED = 8


def word_key(expected: Expected, context: Context) -> Key:
    match expected:
        case ExpectedTruth():
            return TruthKey(expected.truth, expected.is_independence)
        case ExpectedSet():
            return SetKey(expected.members, context)
        case ExpectedSets():
            return SetsKey(expected.sets, context)
        case ExpectedChoice():
            return ChoiceKey(expected.best, context)
        case ExpectedFactors():
            return FactorsKey(expected.factors, context)
    assert isinstance(expected, ExpectedAssignment)
    return AssignmentKey(expected, context)


class TruthKey(Key):
    def __init__(self, truth: bool, is_independence: bool) -> None:
        self.truth, self.is_independence = truth, is_independence

    @property
    def text(self) -> str:
        return "yes" if self.truth else "no"

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        return right_if(answer_parser.read_truth(cell, self.is_independence) == self.truth)


class SetKey(Key):
    def __init__(self, members: Collection[str], context: Context) -> None:
        self.members, self.context = members, context

    @cached_property
    def text(self) -> str:
        return _set_text(self.members)

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        is_none = answer_parser.says_none(cell) and cell.text not in self.context.model.names.tabled
        given = _names([] if is_none else answer_parser.read_set(cell), self.context)
        return _compared(map(name_text, given), map(name_text, self.members))


class SetsKey(Key):
    """All of several sets, in any order."""

    def __init__(self, sets: Sequence[Collection[str]], context: Context) -> None:
        self.sets, self.context = [_set_text(names) for names in sets], context

    @property
    def text(self) -> str:
        return ", ".join(self.sets) or "none"

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = [_set_text(_names(each, self.context)) for each in answer_parser.read_sets(cell)]
        return _compared(given, self.sets)


class ChoiceKey(Key):
    """Any one of the variables that tie for first place."""

    def __init__(self, best: Sequence[str], context: Context) -> None:
        self.best, self.context = best, context

    @property
    def text(self) -> str:
        return " or ".join(map(name_text, self.best))

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = _names(
            (name for each in answer_parser.read_sets(cell) for name in each), self.context
        )
        return right_if(bool(given) and given <= set(self.best))


class FactorsKey(Key):
    def __init__(self, factors: Sequence[tuple[str, Sequence[str]]], context: Context) -> None:
        self.factors, self.context = [_factor_text([n], above) for n, above in factors], context

    @property
    def text(self) -> str:
        return " ".join(self.factors)

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = [
            _factor_text(self._variables(factor.events), self._variables(factor.givens))
            for factor in answer_parser.read_product(cell)
        ]
        found = _compared(given, self.factors)
        is_repeated = found.verdict == "exact" and len(given) > len(self.factors)
        return right_if(False, "A factor is repeated.") if is_repeated else found

    def _variables(self, parts: Sequence[syntax.Given]) -> tuple[str, ...]:
        for part in parts:
            if not isinstance(part, Name):
                raise KBError("A factor names its variables alone, without values.", part.place)
        return self.context.names(part for part in parts if isinstance(part, Name))


class AssignmentKey(Key):
    """Any of the most probable assignments. It may repeat what was observed."""

    def __init__(self, best: ExpectedAssignment, context: Context) -> None:
        self.best, self.context = best, context
        self.names = [column.name for column in best.columns]

    @cached_property
    def text(self) -> str:
        return assignment_text(self.best.columns, self.best.ties[0]) or "{}"

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = self._read(cell)
        if missing := [name for name in self.names if name not in given]:
            return right_if(False, f"It gives no value to {_listed(missing)}.")
        for name in sorted(given.keys() - self.names):
            if self._settled.get(name) != given[name]:
                return right_if(False, f"The value of {name} is neither asked for nor given.")
        row = tuple(given[name] for name in self.names)
        if row in self.best.ties or self.best.complete:
            return right_if(row in self.best.ties)
        pairs = zip(self.best.columns, row, strict=True)
        event = AllOf(tuple(Is(c.name, frozenset([index]), len(c.values)) for c, index in pairs))
        return right_if(self._conditioned.probability(event) == self.best.number)

    @cached_property
    def _conditioned(self) -> ConditionedNetwork:
        names = () if self.best.is_whole else self.names
        return self.context.conditioned(names, self.best.givens, self.best.is_whole)

    @cached_property
    def _settled(self) -> dict[str, int]:
        conditioned = self._conditioned
        return conditioned.observed | {
            each.variable: each.value for each in conditioned.interventions
        }

    def _read(self, cell: Cell) -> dict[str, int]:
        try:
            return {} if answer_parser.is_empty(cell) else self._read_named(cell)
        except KBError as error:
            try:
                return dict(zip(self.names, spelled_row(cell, self.best.columns), strict=True))
            except KBError:
                raise error from None

    def _read_named(self, cell: Cell) -> dict[str, int]:
        given: dict[str, int] = {}
        for part in conjuncts(self.context.event(answer_parser.read_sentences(cell))):
            if not isinstance(part, Is) or len(part.values) != 1:
                raise KBError("An assignment gives each variable one value.", cell.place)
            if given.setdefault(part.variable, min(part.values)) not in part.values:
                raise KBError(f"{part.variable} is given two values.", cell.place)
        return given


def _names(mentions: Iterable[Name], context: Context) -> set[str]:
    return {context.model.lookup(mention)[0] for mention in mentions}


def _compared(given: Iterable[str], right: Iterable[str]) -> Judgement:
    ours, theirs = set(right), set(given)
    parts = {"It lacks": sorted(ours - theirs), "It should not have": sorted(theirs - ours)}
    remark = " ".join(f"{words} {_listed(items)}." for words, items in parts.items() if items)
    return right_if(ours == theirs, remark)


def _listed(items: Sequence[str]) -> str:
    return ", ".join([*items[:_LISTED], "..."] if len(items) > _LISTED else items)


def _set_text(names: Iterable[str]) -> str:
    return "{" + ", ".join(map(name_text, sorted(names))) + "}"


def _factor_text(names: Iterable[str], parents: Iterable[str]) -> str:
    return probability_text(", ".join(map(name_text, names)), map(name_text, sorted(parents)))
