"""What one `P(...) = ...` line, or one line of a table, says."""

from msgspec import Struct

from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import Number
from problog_lite.language import syntax
from problog_lite.language.arithmetic import Symbols, evaluate_probability
from problog_lite.language.spelling import name_text
from problog_lite.language.value_lookup import Values
from problog_lite.model.tables.sentences import Lookup, event_of
from problog_lite.network.events import Is, conjuncts
from problog_lite.network.variable import TRUE_FALSE, spelled_truth, true_index

Cube = dict[str, frozenset[int]]  # The values that a line covers, of each parent that it names.


class RowEntries(Struct, frozen=True, eq=False):
    row: syntax.Row
    cube: Cube | None  # None for `otherwise`.
    entries: dict[int, Number]  # By the index of the subject's value.


def read_row(row: syntax.Row, lookup: Lookup, symbols: Symbols) -> RowEntries:
    cube = None if row.conditions is None else cube_of(row.conditions, lookup)
    name, values = lookup(syntax.mentions(row.subject)[0])
    if isinstance(row.amount, syntax.Vector):
        entries = _whole_row(row.subject, row.amount, name, values)
    else:
        entries = {_subject_value(row, name, values, lookup): row.amount}
    numbers = {index: evaluate_probability(entry, symbols) for index, entry in entries.items()}
    if len(values) == 2 and len(numbers) == 1:
        [(index, number)] = numbers.items()
        numbers[1 - index] = 1 - number
    return RowEntries(row, cube, numbers)


def cube_of(conditions: tuple[syntax.Sentence, ...], lookup: Lookup) -> Cube:
    cube: Cube = {}
    for condition in conditions:
        for part in conjuncts(event_of(condition, lookup)):
            if not isinstance(part, Is):
                message = "A row's conditions cannot be joined by `or`. Write one line for each."
                raise KBError(message, condition.place)
            cube[part.variable] = cube.get(part.variable, part.values) & part.values
            if not cube[part.variable]:
                raise KBError(
                    f"No value of {part.variable} meets these conditions.", condition.place
                )
    return cube


def starts_from_false(row: syntax.Row, lookup: Lookup) -> bool:
    """Whether the row has a value such as 0 or F for each of its parents, all true/false."""
    return bool(row.conditions) and all(
        isinstance(each, syntax.Test)
        and spelled_truth(each.value) is False
        and true_index(lookup(each.variable)[1]) is not None
        for each in row.conditions or ()
    )


def _whole_row(
    subject: syntax.Sentence, vector: syntax.Vector, name: str, values: Values
) -> dict[int, syntax.Expression]:
    if not isinstance(subject, syntax.Name):
        message = f"A whole row belongs to the variable alone: P({name_text(name)} | ...) = <...>."
        raise KBError(message, subject.place)
    if len(vector.entries) == len(values):
        return dict(enumerate(vector.entries))
    counts = f"{name} has {len(values)} values, but this row has {len(vector.entries)} numbers."
    if values == TRUE_FALSE:
        fix = f"To give it more values, add: var {name_text(name)} {{a, b, c}}"
        raise IncompleteError(f"{counts} {fix}", vector.place)
    raise KBError(counts, vector.place)


def _subject_value(row: syntax.Row, name: str, values: Values, lookup: Lookup) -> int:
    try:
        event = event_of(row.subject, lookup)
    except KBError as error:
        if not isinstance(row.subject, syntax.Name):
            raise
        message = f"{error.message} Or give the whole row of {len(values)} numbers."
        raise KBError(message, row.amount.place) from None
    if not isinstance(event, Is) or len(event.values) != 1:
        raise KBError(f"A row gives the probability of one value of {name}.", row.subject.place)
    return min(event.values)
