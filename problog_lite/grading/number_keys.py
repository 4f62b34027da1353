"""Keys for answers made of numbers: one, a count, a distribution or a table."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

from problog_lite.errors import KBError
from problog_lite.exact.numbers import Number, exact_text
from problog_lite.grading import answer_parser
from problog_lite.grading.answer_key import Evaluator, Judgement, Key, Shape, right_if
from problog_lite.grading.verdicts import PASSING, Verdict, Written, verdict_of, worst, written
from problog_lite.language.syntax import Cell
from problog_lite.language.value_lookup import AS_DIGITS, unclear_order, value_index
from problog_lite.network.variable import true_index
from problog_lite.questions.expected import Column, ExpectedTable, ExpectedVector


class NumberKey(Key):
    """`as_distribution` marks a vector, for a question such as P(A) that may be read as one."""

    shape: Shape = "number"

    def __init__(
        self,
        number: Number,
        within: Fraction | None,
        as_distribution: Callable[[], Key] | None = None,
    ) -> None:
        self.numbers, self.within, self._as_distribution = (number,), within, as_distribution

    @cached_property
    def text(self) -> str:
        return exact_text(self.numbers[0])

    def suited_to(self, cell: Cell) -> Key:
        return self._distribution if answer_parser.is_list(cell) else self

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = read_number(cell, value, self.numbers[0])
        verdict = verdict_of(given, self.numbers[0], self.within)
        return Judgement(verdict, why_close(given, self.numbers[0], verdict), (given,))

    @cached_property
    def _distribution(self) -> Key:
        if self._as_distribution is None:
            raise KBError("The answer to this question is one number, not a list.")
        return self._as_distribution()


class CountKey(NumberKey):
    """A count is never rounded, so one off is simply wrong."""

    shape = "count"

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        given = Written(super().judge(cell, value).numbers[0].number)
        return Judgement(verdict_of(given, self.numbers[0], self.within))


class DistributionKey(Key):
    shape = "numbers"

    def __init__(self, right: ExpectedVector, within: Fraction | None) -> None:
        self.columns, self.numbers, self.within = right.columns, right.numbers, within

    @cached_property
    def text(self) -> str:
        return _vector_text(self.numbers)

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        entries = answer_parser.read_entries(cell)
        if len({name is None for name, _ in entries}) > 1:
            raise KBError("Name the value of every entry, or of none.", cell.place)
        if not entries[0][0]:
            _refuse_an_unclear_order(self.columns, cell)
        cells = self._in_order(entries) if entries[0][0] else [number for _, number in entries]
        return _judge_entries(cells, self.numbers, self._names, self.within, value)

    @cached_property
    def _names(self) -> list[str]:
        return _row_names(self.columns)

    def _in_order(self, entries: Sequence[tuple[Cell | None, Cell]]) -> list[Cell]:
        placed: dict[tuple[int, ...], Cell] = {}
        for name, number in entries:
            assert name
            if (row := spelled_row(name, self.columns)) in placed:
                raise KBError(f"{name.text} has two entries.", name.place)
            placed[row] = number
        return [placed[row] for row in sorted(placed)]


class TableKey(Key):
    """Row after row. For a true/false variable, the chance of true may stand for its row."""

    shape = "numbers"

    def __init__(self, table: ExpectedTable, within: Fraction | None) -> None:
        self.table, self.within = table, within
        pairs = zip(_row_names(table.given), table.rows, strict=True)
        self.rows = {name: row for name, row in pairs if row is not None}
        self.numbers = tuple(number for row in self.rows.values() for number in row)

    @cached_property
    def text(self) -> str:
        return ", ".join(map(_vector_text, self.rows.values()))

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        entries = answer_parser.read_entries(cell)
        if any(name for name, _ in entries):
            raise KBError("Give a table's numbers alone, row after row.", cell.place)
        cells, columns = [number for _, number in entries], self.table.columns
        _refuse_an_unclear_order((*self.table.given, *columns), cell)
        true = true_index(columns[0].values) if len(columns) == 1 else None
        if true is not None and len(cells) == len(self.rows):
            names, numbers = list(self.rows), [row[true] for row in self.rows.values()]
        else:
            names = [f"{own} given {row}" for row in self.rows for own in _row_names(columns)]
            numbers = list(self.numbers)
        found = _judge_entries(cells, numbers, names, self.within, value)
        return Judgement(found.verdict, found.remark)


def _refuse_an_unclear_order(columns: Sequence[Column], cell: Cell) -> None:
    for column in columns:
        if column.values is AS_DIGITS:
            raise unclear_order(column.name, cell.place)


def read_number(cell: Cell, value: Evaluator, true: Number | None = None) -> Written:
    """Of `7/10 = 0.7`, the last side counts, unless an earlier one is the `true` value itself."""
    *earlier, last = [written(side, value(side)) for side in answer_parser.read_steps(cell)]
    if any(verdict_of(last, side.number) == "wrong" for side in earlier):
        raise KBError("The two sides of this = differ, so it is not one answer.", cell.place)
    return next((side for side in earlier if side.number == true), last)


def spelled_row(cell: Cell, columns: Sequence[Column]) -> tuple[int, ...]:
    """The value indices that `a`, `Grade = a`, `(a, T)` or `"a,true"` stand for."""
    values = answer_parser.read_values(cell)
    if len(values) == 1 < len(columns):
        values = answer_parser.read_values(Cell(values[0].text, cell.place))
    if len(values) != len(columns):
        names = ", ".join(column.name for column in columns)
        raise KBError(f"This needs one value for each of: {names}.", cell.place)
    return tuple(map(_spelled_index, values, columns))


def _spelled_index(cell: Cell, column: Column) -> int:
    name, sign, value = (answer_parser.bare(each.strip()) for each in cell.text.partition("="))
    is_named = sign and name.casefold() == column.name.casefold()
    return value_index(column.name, column.values, value if is_named else cell.text, cell.place)


def _judge_entries(
    cells: Sequence[Cell],
    numbers: Sequence[Number],
    names: Sequence[str],
    within: Fraction | None,
    value: Evaluator,
) -> Judgement:
    if len(cells) != len(numbers):
        for cell in cells:
            read_number(cell, value)  # What cannot be read is an error, not a wrong answer.
        return right_if(False, f"It needs {len(numbers)} numbers, and has {len(cells)}.")
    given = tuple(read_number(cell, value, true) for cell, true in zip(cells, numbers, strict=True))
    verdicts = [verdict_of(*pair, within) for pair in zip(given, numbers, strict=True)]
    verdict = worst(verdicts)
    if verdict in PASSING:
        return Judgement(verdict)
    index = verdicts.index(verdict)
    why = why_close(given[index], numbers[index], verdict)
    return Judgement(verdict, f"The entry for {names[index]} is {verdict}. {why}".rstrip(), given)


def why_close(given: Written, true: Number, verdict: Verdict) -> str:
    if verdict != "close":
        return ""
    if not (given.has_two_digits and given.is_within(3, true)):
        return "One significant digit is too few: give at least two."
    assert isinstance(true, Fraction)
    if int(true / Fraction(10) ** given.exponent) == given.digits:
        return "The digits are cut off, where the last one should be rounded."
    return "The last digit is one off."


def _row_names(columns: Sequence[Column]) -> list[str]:
    spelled = [[f"{column.name} = {value}" for value in column.values] for column in columns]
    return [", ".join(row) for row in product(*spelled)]


def _vector_text(numbers: Sequence[Number]) -> str:
    return f"<{', '.join(map(exact_text, numbers))}>"
