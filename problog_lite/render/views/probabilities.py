"""Probabilities and tables of them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from problog_lite.exact.numbers import Number, exact_text
from problog_lite.language.spelling import condition_text
from problog_lite.questions.probabilities import (
    Assignment,
    Column,
    ConditionalTable,
    Distribution,
    Marginals,
    Numeric,
    Probability,
    keys,
)
from problog_lite.render.document import Bar, Block, Grid, Inline, Value, line, math
from problog_lite.render.values import rounded_text, value_keys

_APPROXIMATE = line("Approximate: computed in floating point.", tone="faint")
_FLOAT_DIGITS = 15


def describe(answer: Numeric) -> list[Block]:
    return _blocks(answer) + [_APPROXIMATE] * (not answer.exact)


def record(answer: Numeric) -> dict[str, Any]:
    return _keys(answer) | ({} if answer.exact else {"approximate": True})


def _blocks(answer: Numeric) -> list[Block]:
    match answer:
        case Probability():
            return [line(_shown(answer.number, answer))]
        case Distribution():
            pairs = zip(_combinations(answer.columns), answer.numbers, strict=True)
            rows = tuple((*values, _shown(number, answer), Bar(number)) for values, number in pairs)
            return [Grid(rows, (*(column.name for column in answer.columns), "probability"))]
        case ConditionalTable():
            return [_conditional_grid(answer)]
        case Marginals():
            return [_marginals_grid(answer)]
        case Assignment():
            return _assignment_lines(answer)
    instances = answer.rows  # type: ignore[attr-defined]
    if not instances:
        return [line("No instance of this query can hold.")]
    return [Grid(tuple((atom, _shown(number, answer)) for atom, number in instances))]


def _keys(answer: Numeric) -> dict[str, Any]:
    match answer:
        case Probability():
            return {"kind": "probability", **_number_keys(answer.number, answer)}
        case Distribution():
            values = _values(keys(answer.columns), answer.numbers, answer)
            return {"kind": "distribution", "values": values, "variables": _names(answer.columns)}
        case ConditionalTable():
            return {"kind": "cpt", "variables": _names(answer.columns), "rows": _cpt_rows(answer)}
        case Marginals():
            rows = {column.name: _values(column.values, row, answer) for column, row in answer.rows}
            return {"kind": "marginals", "values": rows}
        case Assignment():
            first, *others = answer.assignments
            ties = {"ties": others, "complete": answer.complete}
            return {"kind": "assignment", "assignment": first, **value_keys(answer.number), **ties}
    found = [{"atom": atom, **_number_keys(number, answer)} for atom, number in answer.rows]  # type: ignore[attr-defined]
    return {"kind": "probability", "instances": found}


def _shown(number: Number, answer: Numeric) -> Inline:
    return Value(number) if answer.exact else math("≈ ", Value(number, "approximate"))


def _number_keys(number: Number, answer: Numeric) -> dict[str, Any]:
    """An approximate answer has no `value`, which is always exact."""
    if answer.exact or not isinstance(number, Fraction):
        return value_keys(number)
    return {"decimal": value_keys(number)["decimal"], "digits": rounded_text(number, _FLOAT_DIGITS)}


def _values(names: Iterable[str], numbers: Iterable[Number], answer: Numeric) -> dict[str, Any]:
    convert = exact_text if answer.exact else float
    return dict(zip(names, map(convert, numbers), strict=True))  # type: ignore[arg-type]


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _combinations(columns: Sequence[Column]) -> Iterable[tuple[str, ...]]:
    return product(*(column.values for column in columns))


def _conditions(columns: Sequence[Column], indices: Sequence[int]) -> str:
    pairs = zip(columns, indices, strict=True)
    return ", ".join(condition_text(column.name, column.values, index) for column, index in pairs)


def _conditional_grid(table: ConditionalTable) -> Grid:
    outcomes = product(*(range(len(column.values)) for column in table.columns))
    header = (*_names(table.given), *(_conditions(table.columns, each) for each in outcomes))
    rows = [
        (*values, *([_shown(number, table) for number in row] if row else ["(impossible)"]))
        for values, row in zip(_combinations(table.given), table.rows, strict=True)
    ]
    return Grid(tuple(rows), header)


def _cpt_rows(table: ConditionalTable) -> list[dict[str, Any]]:
    return [
        {
            "given": dict(zip(_names(table.given), values, strict=True)),
            "values": row and _values(keys(table.columns), row, table),
        }
        for values, row in zip(_combinations(table.given), table.rows, strict=True)
    ]


def _marginals_grid(answer: Marginals) -> Grid:
    rows = [
        (column.name * (index == 0), column.values[index], _shown(number, answer), Bar(number))
        for column, numbers in answer.rows
        for index, number in enumerate(numbers)
    ]
    return Grid(tuple(rows))


def _assignment_lines(answer: Assignment) -> list[Block]:
    texts = [
        _conditions(answer.columns, tie) or "Every variable is observed." for tie in answer.ties
    ]
    if len(texts) == 1:
        return [line(texts[0]), line("with probability ", Value(answer.number))]
    count = str(len(texts)) if answer.complete else f"More than {len(texts)}"
    heading = line(f"{count} assignments tie, each with probability ", Value(answer.number), ":")
    return [heading, *(line(text, indent=1) for text in texts)]
