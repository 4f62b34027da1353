"""`steps P(...)`: the question as an exercise, and its worked solution as an answer."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import KBError, suggestion
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.language import asks, syntax
from problog_lite.language.values import Values
from problog_lite.model.context import Context
from problog_lite.network.events import event_variables
from problog_lite.questions.answer import Answer
from problog_lite.questions.probabilities import Column, answer_expression, distribution_variables
from problog_lite.steps.algebra import Remark, Step
from problog_lite.steps.beliefs import with_belief
from problog_lite.steps.exercise import Exercise, NewFactor, Solution
from problog_lite.steps.methods import METHODS, pattern, shortest_method, solved
from problog_lite.steps.origins import by_bayes
from problog_lite.steps.posing import Posed, pose

if TYPE_CHECKING:
    import sympy

_SPELLINGS = {"variable elimination": "elimination", "variable-elimination": "elimination"}


_NO_NUMBERS = "Some tables have no numbers, so only formulas are given."
_SPLIT_JOINT = (
    "The chain rule splits the joint into tables. A row whose condition is impossible is made "
    "uniform, and is only ever multiplied by 0."
)


class Notation(Struct, frozen=True):
    """What it takes to write the steps out."""

    domains: Mapping[str, Values]  # The values of each variable that the steps name.
    made_up: frozenset[str]  # The names among those that the model does not have.
    certain: frozenset[str]  # These stay behind the bar,
    done: frozenset[str]  # and these of them inside `do(...)`.
    symbols: frozenset[str]
    decimals: bool  # Whether the model's numbers were written as decimals.


class Working(Answer, frozen=True):
    view: ClassVar[str] = "working"

    method: str
    pattern: str
    steps: tuple[Step, ...]
    columns: tuple[Column, ...]  # Empty unless a distribution was asked for.
    numbers: tuple[Number, ...] | None  # None on a graph without numbers.
    factors: tuple[NewFactor, ...]
    notation: Notation

    @property
    def number(self) -> Number | None:
        return self.numbers[0] if self.numbers and not self.columns else None

    @property
    def value(self) -> "sympy.Expr | None":
        return None if self.number is None else to_sympy(self.number)


def answer_steps(question: asks.Steps, context: Context) -> Answer:
    try:
        return _worked(question, replace(context, exact=True))
    except KBError:
        if not question.is_optional:
            raise
    plain = answer_expression(asks.Evaluate(question.probability), context)
    return replace(plain, notes=(*plain.notes, "No working is shown; `steps` would say why."))


def _worked(question: asks.Steps, context: Context) -> Working:
    probability, method = question.probability, _method(question)
    columns = distribution_variables(probability, context)
    event = None if columns else context.event(probability.events)
    order = context.names(question.order)
    names = [*(event_variables(event) if event else columns), *order]
    conditioned = context.conditioned(names, probability.givens)
    if context.model.imported:
        for name in context.model.imported.graph.selected:
            if name not in conditioned.observed:
                raise KBError(f"{name} is selected, so it is always given. Put it behind the bar.")
    posed = pose(
        conditioned, event or columns, order, context, method in ("polytree", "clustering")
    )
    _check_order(question.order, order, posed)
    method, solution = _solution(posed, method, order, context)
    domains = {v.name: v.values for v in (*posed.exercise.network, *solution.clusters)}
    notation = Notation(
        domains,
        frozenset(domains.keys() - conditioned.variables),
        posed.exercise.certain,
        posed.done,
        frozenset(context.model.symbols),
        _uses_decimals(context),
    )
    return Working(
        method,
        pattern(_believed(posed)),
        (*posed.remarks, *solution.steps),
        tuple(Column(name, conditioned.network[name].values) for name in columns),
        solution.numbers,
        solution.factors,
        notation,
        notes=() if solution.numbers else (_NO_NUMBERS,),
    )


def _solution(
    posed: Posed, method: str | None, order: Sequence[str], context: Context
) -> tuple[str, Solution]:
    exercise, stated = posed.exercise, context.model.tabled.with_marginals
    relevant = exercise.relevant()
    is_pair = len(relevant) == 2 and exercise.targets == (relevant[0],) and exercise.wanted
    is_plain = not (method or posed.belief or exercise.certain) and exercise.has_numbers(relevant)
    if is_pair and is_plain and relevant[1] in stated:
        return "Bayes' rule", by_bayes(exercise)
    chosen = method or shortest_method(exercise)
    on_joint = any(exercise.network[name].from_joint for name in relevant)
    if on_joint and chosen in ("polytree", "clustering"):
        raise KBError(
            f"Working by {chosen} follows arcs, and a `joint` has none. Try `by enumeration`, or "
            "make a network of it with `rebuild`."
        )
    if posed.belief:
        solution = with_belief(exercise, *posed.belief, lambda case: solved(case, chosen, order))
    else:
        solution = solved(exercise, chosen, order)
    remarks = [
        f"Any row that the table of {n} lacked is solved from its marginal."
        for n in relevant
        if n in stated
    ]
    if on_joint and chosen != "enumeration":
        remarks.append(_SPLIT_JOINT)
    return chosen, replace(solution, steps=(*map(Remark, remarks), *solution.steps))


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


def _check_order(mentions: Sequence[syntax.Name], order: Sequence[str], posed: Posed) -> None:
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
