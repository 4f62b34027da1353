"""`steps P(...)`: the question as an exercise, and its worked solution as an answer."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from problog_lite.errors import KBError, suggestion
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.language import asks, syntax
from problog_lite.language.values import Values
from problog_lite.network.events import event_variables
from problog_lite.questions.answer import Answer
from problog_lite.questions.context import Context
from problog_lite.questions.posing import Posed, pose
from problog_lite.questions.probabilities import Column, distribution_variables
from problog_lite.steps.algebra import Step
from problog_lite.steps.beliefs import with_belief
from problog_lite.steps.exercise import Exercise, NewFactor
from problog_lite.steps.methods import METHODS, pattern, shortest_method, solved

if TYPE_CHECKING:
    import sympy

_SPELLINGS = {"variable elimination": "elimination", "variable-elimination": "elimination"}


class Working(Answer, frozen=True):
    view: ClassVar[str] = "working"

    method: str
    pattern: str
    steps: tuple[Step, ...]
    columns: tuple[Column, ...]  # Empty unless a distribution was asked for.
    numbers: tuple[Number, ...] | None  # None on a graph without numbers.
    factors: tuple[NewFactor, ...]
    domains: Mapping[str, Values]  # The values of each variable that the steps name.
    made_up: frozenset[str]  # The names among those that the model does not have.
    decimals: bool  # Whether the model's numbers were written as decimals.

    @property
    def number(self) -> Number | None:
        return self.numbers[0] if self.numbers and not self.columns else None

    @property
    def value(self) -> "sympy.Expr | None":
        return None if self.number is None else to_sympy(self.number)


def answer_steps(question: asks.Steps, context: Context) -> Working:
    probability, context = question.probability, replace(context, exact=True)
    method = _method(question)
    columns = distribution_variables(probability, context)
    event = None if columns else context.event(probability.events)
    order = context.names(question.order)
    names = [*(event_variables(event) if event else columns), *order]
    setting = context.setting(names, probability.givens)
    posed = pose(setting, event or columns, order, context, method in ("polytree", "clustering"))
    exercise = posed.exercise
    method = method or shortest_method(exercise)
    _check_order(question.order, order, posed)
    if posed.belief:
        solution = with_belief(exercise, *posed.belief, lambda case: solved(case, method, order))
    else:
        solution = solved(exercise, method, order)
    domains = {v.name: v.values for v in (*exercise.network, *solution.clusters)}
    return Working(
        method,
        pattern(_believed(posed)),
        (*posed.remarks, *solution.steps),
        tuple(Column(name, setting.network[name].values) for name in columns),
        solution.numbers,
        solution.factors,
        domains,
        frozenset(domains.keys() - setting.variables),
        _uses_decimals(context),
        notes=()
        if solution.numbers
        else ("Some tables have no numbers, so only formulas are given.",),
    )


def _method(question: asks.Steps) -> str | None:
    if question.method is None:
        return None
    method = _SPELLINGS.get(question.method.text, question.method.text)
    if method not in METHODS:
        message = f"The methods are {', '.join(METHODS)}.{suggestion(method, METHODS)}"
        raise KBError(message, question.method.place)
    if question.order and method != "elimination":
        raise KBError("Only elimination takes an order.", question.order[0].place)
    return method


def _check_order(mentions: Sequence[syntax.Mention], order: Sequence[str], posed: Posed) -> None:
    exercise = _believed(posed)
    for mention, name in zip(mentions, order, strict=True):
        if name in exercise.evidence or name in exercise.targets:
            role = "observed" if name in exercise.evidence else "asked about"
            raise KBError(
                f"{name} is {role}, so it is not eliminated. Take it out of the order.",
                mention.place,
            )
    needed = exercise.network.ancestors([*exercise.targets, *exercise.evidence, *order])
    needed -= {*exercise.targets, *exercise.evidence, *order}
    if order and (missing := [name for name in posed.variables if name in needed]):
        raise KBError(
            f"The order must also eliminate {', '.join(missing[:20])}.", mentions[-1].place
        )


def _believed(posed: Posed) -> Exercise:
    """The exercise with a belief's variables among its evidence, as they are in each case."""
    about = dict.fromkeys(posed.belief[0] if posed.belief else (), 0)
    evidence = {
        name: v
        for name, v in (about | dict(posed.exercise.evidence)).items()
        if name not in posed.exercise.targets
    }
    return replace(posed.exercise, evidence=evidence)


def _uses_decimals(context: Context) -> bool:
    texts = (definition.span.text for definition in context.model.definitions)
    return bool(context.model.imported) or any(
        re.search(r"\.[0-9]|[0-9]%|[0-9]e-", t) for t in texts
    )
