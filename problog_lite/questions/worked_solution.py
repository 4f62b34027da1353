"""`steps P(...)`: a worked solution, by the method asked for or the shortest. See `steps/`."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from problog_lite.errors import KBError, suggestion
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number, exact_text
from problog_lite.language import asks, syntax
from problog_lite.model.context import Context
from problog_lite.network.events import event_variables
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Column
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import (
    answer_expression,
    columns_of,
    distribution_variables,
    outcome_names,
)
from problog_lite.render.document import BLANK, Block, Grid, Value, line
from problog_lite.render.values import value_keys
from problog_lite.steps.equations import Step
from problog_lite.steps.exercise import NewFactor
from problog_lite.steps.methods import METHODS, pattern, worked
from problog_lite.steps.notation import StepNotation
from problog_lite.steps.posing import Posed, pose
from problog_lite.steps.presentation import step_blocks, step_records

if TYPE_CHECKING:
    import sympy

_SPELLINGS = {"variable elimination": "elimination", "variable-elimination": "elimination"}
_NO_NUMBERS = "Some tables have no numbers, so only formulas are given."
_PATTERNS = {
    "causal": "Causal inference, from causes to effects",
    "diagnostic": "Diagnostic inference, from effects to causes",
    "intercausal": "Intercausal inference (explaining away), between causes of one effect",
    "mixed": "Mixed inference",
    "prior": "A prior probability, as no evidence bears on it",
    "joint": "From the joint distribution",
}


class Working(Answer, frozen=True):
    method: str
    pattern: str
    steps: tuple[Step, ...]
    columns: tuple[Column, ...]  # Empty unless a distribution was asked for.
    numbers: tuple[Number, ...] | None  # None on a graph without numbers.
    factors: tuple[NewFactor, ...]
    notation: StepNotation

    @property
    def number(self) -> Number | None:
        return self.numbers[0] if self.numbers and not self.columns else None

    @property
    def value(self) -> "sympy.Expr | None":
        return None if self.number is None else to_sympy(self.number)

    def blocks(self) -> list[Block]:
        heading = line(f"{_PATTERNS[self.pattern]}, by {self.method}.", tone="strong")
        shown = [heading, *step_blocks(self.steps, self.notation)]
        if self.numbers is None:
            return shown
        if not self.columns:
            return [*shown, BLANK, line("Answer: ", Value(self.numbers[0]), tone="strong")]
        rows = tuple(zip(outcome_names(self.columns), map(Value, self.numbers), strict=True))
        return [*shown, BLANK, line("Answer:", tone="strong"), Grid(rows, indent=1)]

    def json_keys(self) -> Json:
        keys: Json = {"kind": "steps"}
        if self.numbers and self.columns:
            texts = map(exact_text, self.numbers)
            keys["values"] = dict(zip(outcome_names(self.columns), texts, strict=True))
        else:
            keys |= value_keys(self.numbers[0]) if self.numbers else {"value": None}
        steps = step_records(self.steps, self.notation)
        keys |= {"method": self.method, "pattern": self.pattern, "steps": steps}
        if self.factors:
            keys["factors"] = [asdict(each) | {"scope": [*each.scope]} for each in self.factors]
            keys["largest"] = max(each.size for each in self.factors)
        return keys


def answer_steps(context: Context, question: asks.Steps) -> Answer:
    try:
        return _worked(question, replace(context, exact=True))
    except KBError:
        if not question.is_optional:
            raise
    plain = answer_expression(context, asks.Evaluate(question.probability))
    return replace(plain, caveats=(*plain.caveats, "No working is shown; `steps` would say why."))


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
    method, solution = worked(posed, method, order, context.model.tabled.with_marginals)
    domains = {v.name: v.values for v in (*posed.exercise.network, *solution.clusters)}
    notation = StepNotation(
        domains,
        frozenset(domains.keys() - conditioned.variables),
        posed.exercise.certain,
        posed.done,
        frozenset(context.model.symbols),
        _uses_decimals(context),
    )
    return Working(
        method,
        pattern(posed.with_belief_observed()),
        (*posed.remarks, *solution.steps),
        columns_of(conditioned.network, columns),
        solution.numbers,
        solution.factors,
        notation,
        caveats=() if solution.numbers else (_NO_NUMBERS,),
    )


def _method(question: asks.Steps) -> str | None:
    if question.method is None:
        return None
    method = _SPELLINGS.get(question.method.text, question.method.text)
    if method not in METHODS:
        hint = suggestion(method, METHODS)
        raise KBError(f"The methods are {', '.join(METHODS)}.{hint}", question.method.place, hint)
    if question.order and method != "elimination":
        raise KBError("Only elimination takes an order.", question.order[0].place)
    return method


def _check_order(mentions: Sequence[syntax.Name], order: Sequence[str], posed: Posed) -> None:
    exercise = posed.with_belief_observed()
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


def _uses_decimals(context: Context) -> bool:
    texts = (definition.span.text for definition in context.model.definitions)
    return bool(context.model.imported) or any(
        re.search(r"\.[0-9]|[0-9]%|[0-9]e-", t) for t in texts
    )


STEPS = QuestionKind(
    answer_steps,
    {
        "steps": Topic(
            "a worked solution",
            "steps P(Burglary | JohnCalls)",
            details="Add: by enumeration, by elimination, by polytree or by clustering.",
            choices=tuple(METHODS),
        )
    },
    marked_as=lambda question: asks.Evaluate(question.probability),
)
