"""A variable's lines, put together into its table."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import prod

from problog_lite import limits
from problog_lite.errors import IncompleteError, KBError, LimitError, Position, raise_all
from problog_lite.exact.numbers import ZERO, Number, brief_text, fraction_text
from problog_lite.language import syntax
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.spelling import condition_text, name_text, probability_text
from problog_lite.language.value_lookup import IN_A_VECTOR, Values, unclear_order
from problog_lite.model.tables.rows import Cube, RowEntries, read_row, starts_from_false
from problog_lite.model.tables.sentences import Lookup
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.variable import MissingCPD, Table, Variable, true_index

Entries = tuple[Number | None, ...]

_NAMED_ROWS = 4


class TableDraft:
    """A table that may still lack entries, with any lines that state the variable's marginal."""

    def __init__(
        self,
        name: str,
        rows: list[syntax.Row],
        statements: TableStatements,
        lookup: Lookup,
        symbols: Symbols,
    ) -> None:
        self.name, self.values = name, statements.values(name)
        self.place = rows[0].span.place if rows else statements.names[name].place
        readings = _each(rows, lambda row: read_row(row, lookup, symbols))
        if self.values is IN_A_VECTOR and starts_from_false(rows[0], lookup):
            raise unclear_order(name, rows[0].amount.place, "The rows start from false")
        mentions = [*statements.columns(name), *_conditions(rows)]
        self.parents: dict[str, Values] = {}
        self.arcs: dict[str, Position] = {}
        for mention in mentions:
            parent, self.parents[parent] = lookup(mention)
            self.arcs.setdefault(parent, mention.place)
        self.size = prod(len(values) for values in self.parents.values())
        if self.size * len(self.values) > limits.TABLE_CELLS:
            raise LimitError(
                f"With {len(self.parents)} parents, the table of {name} would pass the limit of "
                f"{limits.TABLE_CELLS:,} cells. Rules need no table: 0.8::effect :- cause.",
                self.place,
            )
        self.marginals = [
            r for r in readings if self.parents and r.cube == {} and not _is_table_line(r.row)
        ]
        self.lines = self._spread([r for r in readings if r not in self.marginals])
        self.rows = self._merged()

    def variable(self, rows: Sequence[Entries] | None = None) -> Variable:
        """The finished variable. `rows` is the table after a marginal has filled it in."""
        rows = rows or self.rows
        if any(entry is None for row in rows for entry in row):
            raise self._missing(rows)
        return self.with_cpd(Table(tuple(rows)))  # type: ignore[arg-type]

    @property
    def open_rows(self) -> list[int]:
        """The indices of the rows that lack an entry."""
        return [index for index, row in enumerate(self.rows) if None in row]

    def with_cpd(self, cpd: Table | MissingCPD) -> Variable:
        arcs = tuple(self.arcs.values())
        return Variable(self.name, self.values, tuple(self.parents), cpd, self.place, arcs)

    def row_text(self, index: int, value: int | None = None) -> str:
        """`P(A | B, ~C)` for a row, or for one entry of it."""
        conditions = []
        for parent, values in reversed(self.parents.items()):
            index, position = divmod(index, len(values))
            conditions.append(condition_text(parent, values, position))
        subject = name_text(self.name) if value is None else self.entry_text(value)
        return probability_text(subject, reversed(conditions))

    def entry_text(self, value: int) -> str:
        return condition_text(self.name, self.values, value)

    def completed(self, readings: Sequence[RowEntries], title: Callable[[], str]) -> Entries:
        """The row that these lines give together, a single missing entry taking the remainder."""
        givers: dict[int, RowEntries] = {}
        for reading in readings:
            for value, number in reading.entries.items():
                if givers.setdefault(value, reading).entries[value] != number:
                    raise _disagreement(title(), givers[value].row, reading.row)
        known = {value: reading.entries[value] for value, reading in givers.items()}
        total: Number = sum(known.values(), ZERO)
        left = len(self.values) - len(known)
        if (total != 1 and not left) or (isinstance(total, Fraction) and total > 1):
            raise bad_sum(f"The row {title()}", list(known.values()), readings[-1].row.amount.place)
        rest = 1 - total if left == 1 and known else None
        return tuple(known.get(value, rest) for value in range(len(self.values)))

    def covered(self, cube: Cube) -> list[int]:
        """The indices of the rows that meet these conditions."""
        indices = [0]
        for parent, values in self.parents.items():
            chosen = sorted(cube[parent]) if parent in cube else range(len(values))
            indices = [index * len(values) + value for index in indices for value in chosen]
        return indices

    def _spread(self, readings: list[RowEntries]) -> list[tuple[RowEntries, ...]]:
        lines: list[tuple[RowEntries, ...]] = [()] * self.size
        for reading in readings:
            if reading.cube is not None:
                for index in self.covered(reading.cube):
                    lines[index] += (reading,)
        otherwise = tuple(reading for reading in readings if reading.cube is None)
        return [line or otherwise for line in lines]

    def _merged(self) -> list[Entries]:
        # Rows given by the same lines are worked out once, and are then one object.
        merged: dict[tuple[RowEntries, ...], Entries] = {}
        rows, errors = [], []
        for index, readings in enumerate(self.lines):
            if readings not in merged:
                try:
                    merged[readings] = self.completed(readings, lambda: self.row_text(index))  # noqa: B023
                except KBError as error:
                    errors.append(error)
                    merged[readings] = ()
            rows.append(merged[readings])
        raise_all(errors)
        return rows

    def _missing(self, rows: Sequence[Entries]) -> KBError:
        gaps = [index for index, row in enumerate(rows) if None in row]
        wanted = [f"\n  {text}" for text in islice(self._wanted(rows, gaps), _NAMED_ROWS)]
        count = "a row" if len(gaps) == 1 else f"{len(gaps):,} rows"
        rest = probability_text(name_text(self.name), ["otherwise"])
        more = f"\nOne line can cover all the rest: {rest} = ..." if gaps[_NAMED_ROWS:] else ""
        first = wanted[0].strip().partition(") = ")[0]
        message = f"The table of {self.name} lacks {count}: {first}) is not given.\nAdd:"
        return IncompleteError(f"{message}{''.join(wanted)}{more}", self.place)

    def _wanted(self, rows: Sequence[Entries], gaps: list[int]) -> Iterator[str]:
        for index in gaps:
            unknown = [value for value, entry in enumerate(rows[index]) if entry is None]
            if len(unknown) < len(self.values):
                yield from (f"{self.row_text(index, value)} = ..." for value in unknown[:-1])
            else:
                blank = "..." if true_index(self.values) is not None else "<...>"
                yield f"{self.row_text(index)} = {blank}"


class SumError(IncompleteError):
    """A row does not sum to 1. At the prompt, its next entry may be about to be retyped."""


def bad_sum(subject: str, numbers: list[Number], place: Position) -> KBError:
    total: Number = sum(numbers, ZERO)
    hint = ""
    if fractions := [number for number in numbers if isinstance(number, Fraction)]:
        meant = [number.limit_denominator(20) for number in fractions]
        is_near = all(abs(a - b) < Fraction(1, 100) for a, b in zip(meant, fractions, strict=True))
        if is_near and sum(meant) == 1 and len(meant) == len(numbers) <= 20:
            listed = ", ".join(map(fraction_text, meant))
            hint = f" Numbers are exact as written. Did you mean {listed}?"
    return SumError(f"{subject} sums to {brief_text(total)}, not 1.{hint}", place)


def _each(rows: list[syntax.Row], read: Callable[[syntax.Row], RowEntries]) -> list[RowEntries]:
    readings, errors = [], []
    for row in rows:
        try:
            readings.append(read(row))
        except KBError as error:
            errors.append(error)
    raise_all(errors)
    return readings


def _conditions(rows: list[syntax.Row]) -> Iterator[syntax.Name]:
    return (m for row in rows for each in row.conditions or () for m in syntax.mentions(each))


def _is_table_line(row: syntax.Row) -> bool:
    """A line of a `table` comes after its subject, which stands in the heading."""
    return syntax.mentions(row.subject)[0].place.offset < row.span.place.offset


def _disagreement(title: str, first: syntax.Row, second: syntax.Row) -> KBError:
    if first.span == second.span:
        return SumError(f"The row {title} does not sum to 1.", first.amount.place)
    shown = [f"\n  {row.span.place}: {row.span.text[:200]}" for row in (first, second)]
    return KBError(f"Two lines give {title} different numbers.{''.join(shown)}", second.span.place)
