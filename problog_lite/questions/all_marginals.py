"""`marginals | EVIDENCE`: the posterior of every variable, from one propagation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from problog_lite.exact.numbers import Number
from problog_lite.language.syntax import Given
from problog_lite.model.context import Context
from problog_lite.questions.answer import Json, Numeric
from problog_lite.questions.expected import Column
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import (
    Distribution,
    columns_of,
    conditioned_on_all,
)
from problog_lite.render.document import Bar, Block, Grid

if TYPE_CHECKING:
    import sympy


class Marginals(Numeric, frozen=True):
    rows: tuple[tuple[Column, tuple[Number, ...]], ...]

    @property
    def values(self) -> "dict[str, dict[str, sympy.Expr]]":
        return {column.name: Distribution((column,), row).values for column, row in self.rows}

    def blocks(self) -> list[Block]:
        rows = [
            ("" if index else column.name, column.values[index], self.shown(number), Bar(number))
            for column, numbers in self.rows
            for index, number in enumerate(numbers)
        ]
        return [Grid(tuple(rows)), *self.footnote_lines()]

    def json_keys(self) -> Json:
        values = {column.name: self.row_keys(column.values, row) for column, row in self.rows}
        return self.keys_of("marginals", values=values)


def answer_marginals(context: Context, givens: Sequence[Given]) -> Marginals:
    conditioned = conditioned_on_all("marginals", "P(A)", givens, context)
    rows = map(tuple, conditioned.marginals(conditioned.variables).values())
    columns = columns_of(conditioned.network, conditioned.variables)
    return Marginals(tuple(zip(columns, rows, strict=True)), exact=context.exact)


MARGINALS = QuestionKind(
    answer_marginals,
    {"marginals": Topic("every variable's posterior", "marginals | JohnCalls")},
    unmarkable="Check each variable with P(...).",
)
