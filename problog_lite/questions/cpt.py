"""`cpt A | B, C`: a conditional probability table, for any variables of the model."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from problog_lite.errors import KBError
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.language.syntax import Given, Name
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json, Numeric
from problog_lite.questions.expected import Column, Expected, ExpectedTable
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import (
    assignment_text,
    check_rows,
    column_names,
    columns_of,
    outcome_names,
    outcomes,
)
from problog_lite.render.document import Block, Grid


class ConditionalTable(Numeric, frozen=True):
    columns: tuple[Column, ...]
    given: tuple[Column, ...]
    rows: tuple[tuple[Number, ...] | None, ...]  # None where the condition is impossible.

    def blocks(self) -> list[Block]:
        cases = product(*(range(len(column.values)) for column in self.columns))
        header = (*column_names(self.given), *(assignment_text(self.columns, c) for c in cases))
        rows = [
            (*values, *map(self.shown, row)) if row else (*values, "(impossible)")
            for values, row in zip(outcomes(self.given), self.rows, strict=True)
        ]
        return [Grid(tuple(rows), header), *self.footnote_lines()]

    def json_keys(self) -> Json:
        rows = [
            {
                "given": dict(zip(column_names(self.given), values, strict=True)),
                "values": row and self.row_keys(outcome_names(self.columns), row),
            }
            for values, row in zip(outcomes(self.given), self.rows, strict=True)
        ]
        return self.keys_of("cpt", variables=column_names(self.columns), rows=rows)

    def expected(self) -> Expected:
        return ExpectedTable(self.columns, self.given, self.rows)


def answer_cpt(context: Context, variables: Sequence[Name], givens: Sequence[Given]) -> Answer:
    """A bare name behind the bar is a column. Anything else there is evidence, as ever."""
    bare = [given for given in givens if isinstance(given, Name)]
    names, parents = context.names(variables), context.names(bare)
    if twice := set(parents) & set(names):
        raise KBError(f"{min(twice)} stands on both sides of the bar.", bare[0].place)
    family = [*parents, *names]
    conditioned = context.conditioned(family, [given for given in givens if given not in bare])
    check_rows(columns := columns_of(conditioned.network, family))
    given, own = columns[: len(parents)], columns[len(parents) :]
    rows = conditional_rows(conditioned.posterior(family), prod(len(c.values) for c in own))
    return ConditionalTable(own, given, tuple(rows), exact=context.exact)


def conditional_rows(joint: Sequence[Number], width: int) -> Iterator[tuple[Number, ...] | None]:
    """Each run of `width` cells, normalised, or None if it sums to 0."""
    for start in range(0, len(joint), width):
        cells = joint[start : start + width]
        total = sum(cells, ZERO)
        yield tuple(cell / total for cell in cells) if total else None


CPT = QuestionKind(
    answer_cpt, {"cpt": Topic("a conditional table", "cpt Burglary | JohnCalls, MaryCalls")}
)
