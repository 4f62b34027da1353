"""A line such as `P(S) = 0.01`, for a variable with parents: it fixes a row, or must agree."""

from collections.abc import Sequence

from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import ZERO, Number, brief_text, probability
from problog_lite.inference.posteriors import posterior
from problog_lite.language.spelling import name_text
from problog_lite.model.tables.cpt import Entries, TableDraft
from problog_lite.network.network import Network
from problog_lite.network.variable import Variable


def settled(draft: TableDraft, network: Network) -> Variable:
    """The finished variable. `network` holds the numbers of its ancestors."""
    stated = draft.completed(draft.marginals, lambda: f"P({name_text(draft.name)})")
    open_rows = draft.open_rows
    if len(open_rows) > 1:
        return draft.variable()
    place = draft.marginals[-1].row.span.place
    try:
        weights = posterior(network, list(draft.parents))
        rows = list(draft.rows)
        for index in open_rows:
            rows[index] = _solved_row(draft, index, weights, stated)
        variable = draft.variable(rows)
        _check_agreement(draft, rows, weights, stated)
    except KBError as error:
        raise IncompleteError(error.message, error.place or place, error.hint) from None
    return variable


def _solved_row(draft: TableDraft, index: int, weights: list[Number], stated: Entries) -> Entries:
    if not weights[index]:
        raise KBError(
            f"This marginal cannot fix the missing row {draft.row_text(index)}, because that row's "
            "condition is impossible. Give the row itself."
        )
    row = list(draft.rows[index])
    for value, marginal in enumerate(stated):
        if row[value] is None and marginal is not None:
            row[value] = (marginal - _total(draft.rows, weights, value)) / weights[index]
    if row.count(None) == 1:
        row[row.index(None)] = 1 - sum(filter(None, row), ZERO)
    for value, entry in enumerate(row):
        try:
            probability(entry or ZERO)
        except KBError:
            raise KBError(
                f"These numbers contradict each other: the marginal needs "
                f"{draft.row_text(index, value)} = {brief_text(entry or ZERO)}, "
                "which is not a probability."
            ) from None
    return tuple(row)


def _check_agreement(
    draft: TableDraft, rows: Sequence[Entries], weights: list[Number], stated: Entries
) -> None:
    for value, marginal in enumerate(stated):
        if marginal is not None and (total := _total(rows, weights, value)) != marginal:
            entry = f"P({draft.entry_text(value)})"
            raise KBError(
                f"This line says that {entry} = {brief_text(marginal)}, but the table of "
                f"{draft.name} gives {brief_text(total)}.\nFor the rows that no other line covers, "
                f"write P({draft.entry_text(value)} | otherwise). To test an answer, write `check`."
            )


def _total(rows: Sequence[Entries], weights: list[Number], value: int) -> Number:
    return sum(
        (weight * (row[value] or ZERO) for row, weight in zip(rows, weights, strict=True)), ZERO
    )
