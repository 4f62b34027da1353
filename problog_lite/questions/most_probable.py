"""`mpe` and `map`: the most probable explanation, and the maximum a posteriori assignment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.inference.posteriors import most_probable
from problog_lite.language.syntax import Given, Name
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Column, Expected, ExpectedAssignment
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import assignment_text, columns_of, conditioned_on_all
from problog_lite.render.document import Block, Value, line
from problog_lite.render.values import value_keys

if TYPE_CHECKING:
    import sympy


class Assignment(Answer, frozen=True):
    columns: tuple[Column, ...]
    ties: tuple[tuple[int, ...], ...]  # Each of the most probable, as the indices of its values.
    complete: bool
    number: Number
    givens: tuple[Given, ...]
    is_whole: bool  # Whether it is over all the unobserved variables.

    @property
    def assignments(self) -> list[dict[str, str]]:
        return [
            {c.name: c.values[v] for c, v in zip(self.columns, t, strict=True)} for t in self.ties
        ]

    @property
    def value(self) -> "sympy.Expr":
        return to_sympy(self.number)

    def blocks(self) -> list[Block]:
        texts = [
            assignment_text(self.columns, t) or "Every variable is observed." for t in self.ties
        ]
        if len(texts) == 1:
            return [line(texts[0]), line("with probability ", Value(self.number))]
        number = str(len(texts)) if self.complete else f"More than {len(texts)}"
        heading = line(f"{number} assignments tie, each with probability ", Value(self.number), ":")
        return [heading, *(line(text, indent=1) for text in texts)]

    def json_keys(self) -> Json:
        first, *others = self.assignments
        ties = {"ties": others, "complete": self.complete}
        return {"kind": "assignment", "assignment": first, **value_keys(self.number), **ties}

    def expected(self) -> Expected:
        return ExpectedAssignment(
            self.columns, self.ties, self.complete, self.number, self.givens, self.is_whole
        )


def answer_mpe(context: Context, givens: tuple[Given, ...]) -> Assignment:
    conditioned = conditioned_on_all("mpe", "map A, B", givens, context)
    settled = {*conditioned.observed, *(each.variable for each in conditioned.interventions)}
    names = [name for name in conditioned.variables if name not in settled]
    return _assignment(names, conditioned, givens, is_whole=True)


def answer_map(
    context: Context, variables: Sequence[Name], givens: tuple[Given, ...]
) -> Assignment:
    names = context.names(variables)
    return _assignment(names, context.conditioned(names, givens), givens, is_whole=False)


def _assignment(
    names: Sequence[str], conditioned: ConditionedNetwork, givens: tuple[Given, ...], is_whole: bool
) -> Assignment:
    best = conditioned.explaining(most_probable, conditioned.network, names, conditioned.evidence)
    columns = columns_of(conditioned.network, names)
    return Assignment(columns, best.assignments, best.complete, best.probability, givens, is_whole)


MPE = QuestionKind(
    answer_mpe, {"mpe": Topic("the most probable values of all the rest", "mpe | JohnCalls")}
)
MAP = QuestionKind(
    answer_map,
    {"map": Topic("the most probable values of some variables", "map Burglary, Alarm | JohnCalls")},
)
