"""The `BAYES` networks of the UAI competitions. They have no names, so variable 3 is `v3`."""

import os.path
import re
from itertools import islice, product
from typing import NamedTuple

from problog_lite import files
from problog_lite.errors import KBError, Position, Source
from problog_lite.formats.decimal_rows import Probabilities, RowReader
from problog_lite.formats.network_builder import NOT_APPLIED, NetworkBuilder, TableBuilder
from problog_lite.formats.parsing import parse, place_of
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import table_nodes
from problog_lite.network.network import Network
from problog_lite.wording import listed

_OTHER_FORMAT = "Save the network from there as BIF or XMLBIF."


class _Table(NamedTuple):
    family: TableBuilder
    words: list[re.Match[str]]


class _Cursor:
    """The file's numbers, in turn."""

    def __init__(self, text: str, start: Position) -> None:
        self._words = re.finditer(r"\S+", text)
        self._start, self._length = start, len(text.rstrip())
        self.place = start

    def take(self, count: int, what: str) -> list[re.Match[str]]:
        words = list(islice(self._words, count))
        if len(words) < count:
            raise KBError(f"The file ends before {what} is complete.", self._at(self._length))
        return words

    def integer(self, what: str, least: int, most: int) -> int:
        (word,) = self.take(1, what)
        self.place = self.place_of(word)
        if not (re.fullmatch("[0-9]{1,18}", word[0]) and least <= int(word[0]) <= most):
            wanted = f"{least:,}" if least == most else f"from {least:,} to {most:,}"
            raise KBError(f"Expected {what} ({wanted}), but found {word[0][:40]}.", self.place)
        return int(word[0])

    def expect_end(self) -> None:
        for word in self._words:
            raise KBError("This comes after the last table.", self.place_of(word))

    def place_of(self, word: re.Match[str]) -> Position:
        return self._at(word.start())

    def _at(self, offset: int) -> Position:
        return Position(self._start.source, self._start.offset + offset)


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    kind, numbers = parse("uai", "UAI", source, '"', "#.*").children
    if kind.upper() != "BAYES":
        message = f"This is a {kind[:40]} file. Only BAYES files hold a belief network."
        raise KBError(message, place_of(source, kind))
    cursor, builder = _Cursor(numbers, place_of(source, numbers)), NetworkBuilder()
    # Every variable and every value needs a number of its own, so the file's length bounds both.
    room = len(numbers)
    count = cursor.integer("the number of variables", 1, room)
    for index in range(count):
        size = cursor.integer(f"the number of values of v{index} that this file can hold", 1, room)
        room = max(1, room - size)
        builder.declare(f"v{index}", [""] * size, cursor.place)
    cursor.integer("the number of tables, one for each variable", count, count)
    start = cursor.place
    families = _scopes(cursor, count, builder)
    comment = _scope_comment(start, cursor.place)
    tables = [_cut_table(cursor, family) for family in families]
    cursor.expect_end()
    _define(tables, cursor)
    _refuse_other_orders(tables, source, comment)
    builder.notes += _evidence_notes(os.fspath(path))
    return builder.finish(Position(source, 0))


def export(network: Network) -> Exported:
    nodes, notes = table_nodes(network, "UAI", str, str)
    numbers = {node.name: str(index) for index, node in enumerate(nodes)}
    sizes = " ".join(str(len(node.values)) for node in nodes)
    lines = ["BAYES", str(len(nodes)), sizes, str(len(nodes))]
    for node in nodes:
        scope = [numbers[member.name] for member in (*node.parents, node)]
        lines.append(f"{len(scope)} {' '.join(scope)}")
    for node in nodes:
        lines += ["", str(len(node.rows) * len(node.values)), *map(" ".join, node.rows)]
    changes = [
        f"{node.name} to v{index} ({listed([f'{v} = {i}' for i, v in enumerate(node.values)])})"
        for index, node in enumerate(nodes)
        if node.name != f"v{index}" or node.values != tuple(map(str, range(len(node.values))))
    ]
    if changes:
        notes.append(f"Renamed by position, since UAI holds no names: {listed(changes)}.")
    return Exported("\n".join([*lines, ""]), tuple(notes))


def _scopes(cursor: _Cursor, count: int, builder: NetworkBuilder) -> list[TableBuilder]:
    families: dict[str, TableBuilder] = {}
    for _ in range(count):
        size = cursor.integer("the size of a scope", 1, count)
        place = cursor.place
        *parents, child = (f"v{cursor.integer('a variable', 0, count - 1)}" for _ in range(size))
        if child in families:
            raise KBError(f"{child} comes last in two scopes, so it has two tables.", place)
        families[child] = builder.family(child, parents, place)
    return list(families.values())


def _scope_comment(before: Position, last: Position) -> Position | None:
    """A comment at the end of a scope's line, where pyAgrum puts each variable's name."""
    text = before.source.text
    start, end = text.find("\n", before.offset), text.find("\n", last.offset)
    found = re.compile(r"(?m)^[0-9 \t]*[0-9][ \t]*+(#)").search(text, start, end)
    return Position(before.source, found.start(1)) if found else None


def _cut_table(cursor: _Cursor, family: TableBuilder) -> _Table:
    table, cells = f"the table of {family.child.name}", family.count * family.width
    cursor.integer(f"the size of {table}", cells, cells)
    return _Table(family, cursor.take(cells, table))


def _define(tables: list[_Table], cursor: _Cursor) -> None:
    try:
        for table in tables:
            _define_table(table, cursor)
    except KBError as error:
        if not all(map(_as_pgmpy_meant, tables)):
            raise
        raise KBError(
            f"{error.message} The tables do fit pgmpy's order, with the child slowest, which is "
            f"against the specification. {_OTHER_FORMAT}",
            error.place,
        ) from None


def _define_table(table: _Table, cursor: _Cursor) -> None:
    family, found = table
    words = [word[0] for word in found]
    family.define(family.read_words(words, lambda i: cursor.place_of(found[i]), family.width))


def _refuse_other_orders(tables: list[_Table], source: Source, comment: Position | None) -> None:
    """Only the layout shows who wrote a file, so it matters where another order fits too."""
    is_like_pgmpy = source.text.count("\n\n") == 1 and not source.text.endswith("\n")
    if not (comment or is_like_pgmpy):
        return
    fits_pgmpy = is_like_pgmpy and all(map(_as_pgmpy_meant, tables))
    for table in tables:
        family, name = table.family, table.family.child.name
        starts = range(0, len(table.words), family.width)
        rows = _rows(table, [slice(start, start + family.width) for start in starts])
        if comment and rows != [rows[index] for index in _first_parent_fastest(family)]:
            raise KBError(
                "pyAgrum writes comments like this one, and orders rows against the "
                f"specification, so the table of {name} has two readings. {_OTHER_FORMAT} "
                "If the file does follow the specification, delete the comments on its scopes.",
                comment,
            )
        if fits_pgmpy and rows != _as_pgmpy_meant(table):
            raise KBError(
                "pgmpy lays a file out like this one, and orders tables against the "
                f"specification, so the table of {name} has two readings. {_OTHER_FORMAT} "
                "If the file does follow the specification, end its last line.",
                family.place,
            )


def _first_parent_fastest(family: TableBuilder) -> list[int]:
    """Where each row of the specification's order stands in pyAgrum's and pgmpy's."""
    offsets, stride = [], 1
    for parent in family.parents:
        offsets.append(range(0, stride * len(parent.values), stride))
        stride *= len(parent.values)
    return [sum(parts) for parts in product(*offsets)]


def _as_pgmpy_meant(table: _Table) -> list[Probabilities] | None:
    """The rows, if they are distributions when the child runs slowest."""
    count = table.family.count
    try:
        return _rows(table, [slice(i, None, count) for i in _first_parent_fastest(table.family)])
    except KBError:
        return None


def _rows(table: _Table, slices: list[slice]) -> list[Probabilities]:
    words, reader = tuple(word[0] for word in table.words), RowReader()
    return [reader.read(words[each]) for each in slices]


def _evidence_notes(path: str) -> list[str]:
    names = (f"{path}.evid", f"{os.path.splitext(path)[0]}.evid")
    return [
        f"The evidence in {os.path.basename(name)} {NOT_APPLIED}"
        for name in names
        if os.path.isfile(name)
    ]
