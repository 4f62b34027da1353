"""The checks that every reader needs on its way from declarations and tables to a network."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position, suggestion
from problog_lite.formats.decimal_rows import Probabilities, RowReader
from problog_lite.formats.results import Imported
from problog_lite.language.spelling import normal_name
from problog_lite.network.network import Network
from problog_lite.network.partial import PartialTable
from problog_lite.network.variable import TRUE_FALSE, MissingCPD, Table, Variable
from problog_lite.wording import counted, listed

NOT_APPLIED = "is not applied: give evidence in the question, or with `observe`."

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WORD = re.compile(r"[^\s,()]+")


class NumberRun:
    """A run of numbers. `place` is where its text starts if `is_verbatim`, or else just near."""

    def __init__(self, text: str, place: Position | None, is_verbatim: bool = True) -> None:
        self.text, self.place, self._is_verbatim = text, place, is_verbatim
        self.words = text.replace(",", " ").replace("(", " ").replace(")", " ").split()

    def place_of(self, index: int) -> Position | None:
        if self.place is None or not self._is_verbatim:
            return self.place
        word = next(islice(_WORD.finditer(self.text), index, None))
        return Position(self.place.source, self.place.offset + word.start())

    def expect(self, count: int, owner: str) -> None:
        if len(self.words) != count:
            has_comma = len(self.words) > count and re.search(r"\d,\d", self.text)
            hint = " If these are decimal commas, write points, as in 0.5." if has_comma else ""
            message = f"{owner} needs {counted(count, 'number')}, but has {len(self.words):,}."
            raise KBError(message + hint, self.place)


class NetworkBuilder:
    """A network being read: declare every variable, then give each one its parents and rows."""

    def __init__(self, takes_weights: bool = False) -> None:
        self.rows = RowReader(takes_weights)
        self.variables: dict[str, Variable] = {}
        self.notes: list[str] = []
        self.observed: list[str] = []

    def declare(self, name: str, values: Sequence[str], place: Position | None) -> str:
        name = checked_name(name, place)
        if name in self.variables:
            first = self.variables[name].place
            raise KBError(f"{name} is declared twice{_first_at(first)}.", place)
        if not values:
            raise KBError(f"{name} has no values.", place)
        if not any(values):  # Hugin and GeNIe let a node leave all its states unnamed.
            values = [str(index) for index in range(len(values))]
        names = tuple([checked_name(value, place) for value in values])
        if twice := _repeated(names):
            raise KBError(f"{name} has the value {twice} twice.", place)
        names = TRUE_FALSE if names == TRUE_FALSE else names
        self.variables[name] = Variable(name, names, (), MissingCPD(), place)
        return name

    def family(self, child: str, parents: Sequence[str], place: Position | None) -> "TableBuilder":
        """Start the table of `child`, once it is known to be new and of a size that fits."""
        variable, *above = (self._declared(name, place) for name in (child, *parents))
        if variable.cpd != MissingCPD():
            raise KBError(f"{child} has a second table{_first_at(variable.place)}.", place)
        if twice := _repeated([parent.name for parent in above]):
            raise KBError(f"{child} has the parent {twice} twice.", place)
        cells = len(variable.values)
        for parent in above:
            if (cells := cells * len(parent.values)) > limits.TABLE_CELLS:
                raise too_large(child, place)
        self.rows.spend(cells, place)
        return TableBuilder(self, variable, above, cells // len(variable.values), place)

    def finish(self, start: Position | None) -> Imported:
        for variable in self.variables.values():
            if variable.cpd == MissingCPD():
                raise KBError(f"{variable.name} has no table of probabilities.", variable.place)
        notes = [*self.rows.notes(), *self.notes]
        if self.observed:
            notes.append(f"The file marks {listed(self.observed)} as observed. That {NOT_APPLIED}")
        return Imported(checked_network(list(self.variables.values()), start), tuple(notes))

    def _declared(self, name: str, place: Position | None) -> Variable:
        if (variable := self.variables.get(normal_name(name))) is None:
            hint = suggestion(name, self.variables)
            raise KBError(f"No variable named {name[:100]} is declared.{hint}", place)
        return variable


class TableBuilder:
    """A variable and its parents, waiting for `count` rows of `width` numbers."""

    def __init__(
        self,
        builder: NetworkBuilder,
        child: Variable,
        parents: Sequence[Variable],
        count: int,
        place: Position | None,
    ) -> None:
        self.builder, self.child, self.parents, self.place = builder, child, parents, place
        self.count, self.width = count, len(child.values)

    def read_flat(self, numbers: NumberRun, child_slowest: bool = False) -> list[Probabilities]:
        """The rows of a whole table whose last parent runs faster than its first."""
        numbers.expect(self.count * self.width, f"The table of {self.child.name}")
        words = numbers.words
        if child_slowest:
            words = [word for row in range(self.count) for word in words[row :: self.count]]
        return self.read_words(words, numbers.place_of, 1 if child_slowest else self.width)

    def read_words(
        self, words: Sequence[str], place_of: Callable[[int], Position | None], step: int
    ) -> list[Probabilities]:
        rows: list[Probabilities] = []
        try:
            for row_words in zip(*[iter(words)] * self.width, strict=True):
                rows.append(self.builder.rows.read(row_words))
        except KBError as error:
            raise self.in_row(error, len(rows), place_of(len(rows) * step)) from None
        return rows

    def define(self, rows: Sequence[Probabilities]) -> None:
        parents = tuple([parent.name for parent in self.parents])
        defined = replace(self.child, parents=parents, cpd=self._cpd(rows), place=self.place)
        self.builder.variables[defined.name] = defined

    def _cpd(self, rows: Sequence[Probabilities]) -> Table | PartialTable:
        may_lack_rows = self.builder.rows.has_zero_rows
        blank = [index for index, row in enumerate(rows) if not any(row)] if may_lack_rows else []
        if not blank:
            return Table(tuple(rows))
        errors = {
            index: f"The row {self.row_name(index)} holds only zeros, and this needs it. "
            "Give it probabilities that sum to 1."
            for index in blank
        }
        return PartialTable(errors[blank[0]], self.place, tuple(rows), errors)

    def row_name(self, index: int) -> str:
        conditions = []
        for parent in reversed(self.parents):
            index, value = divmod(index, len(parent.values))
            conditions.append(f"{parent.name} = {parent.values[value]}")
        given = f" | {', '.join(reversed(conditions))}" if conditions else ""
        return f"P({self.child.name}{given})"

    def in_row(self, error: KBError, index: int, place: Position | None) -> KBError:
        return type(error)(f"{self.row_name(index)}: {error.message}", place)


def checked_name(name: str, place: Position | None) -> str:
    if not name:
        raise KBError("A name here is empty.", place)
    if control := _CONTROL.search(name):
        raise KBError(f"A name here holds the control character U+{ord(control[0]):04X}.", place)
    return normal_name(name)


def checked_network(variables: Sequence[Variable], start: Position | None) -> Network:
    if not variables:
        raise KBError("This network has no variables.", start)
    network = Network(variables)
    network.check_cycles()
    return network


def unsupported(name: str, kind: str, place: Position | None) -> KBError:
    return KBError(
        f"{name} is a node of the kind `{kind}`. Only discrete chance nodes can be read.", place
    )


def too_large(name: str, place: Position | None) -> LimitError:
    message = f"The table of {name} would pass the limit of {limits.TABLE_CELLS:,} entries."
    return LimitError(message, place)


def too_many_parts(place: Position) -> LimitError:
    limit = f"{limits.IMPORTED_PARTS:,} names, brackets and tags"
    return LimitError(f"This file passes the limit of {limit}.", place)


def _repeated(names: Sequence[str]) -> str | None:
    return None if len(set(names)) == len(names) else Counter(names).most_common(1)[0][0]


def _first_at(place: Position | None) -> str:
    return f" (the first is at {place})" if place else ""
