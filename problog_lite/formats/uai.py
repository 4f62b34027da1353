"""The `BAYES` networks of the UAI competitions. They have no names, so variable 3 is `v3`."""

import re
from itertools import islice

from problog_lite import files
from problog_lite.errors import KBError, Place, Source
from problog_lite.formats.assembly import Assembly, Family
from problog_lite.formats.exporting import table_nodes
from problog_lite.formats.parsing import parse, place_of
from problog_lite.formats.results import Exported, Imported, listed
from problog_lite.network.network import Network

_AGRUM_SCOPE = re.compile(r"^(?:\d++ ){4,}+  # \S", re.MULTILINE)


class _Cursor:
    """The file's numbers, in turn."""

    def __init__(self, text: str, start: Place) -> None:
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

    def place_of(self, word: re.Match[str]) -> Place:
        return self._at(word.start())

    def _at(self, offset: int) -> Place:
        return Place(self._start.source, self._start.offset + offset)


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    kind, numbers = parse("uai", "UAI", source, '"', "#.*").children
    if kind.upper() != "BAYES":
        message = f"This is a {kind[:40]} file. Only BAYES files hold a belief network."
        raise KBError(message, place_of(source, kind))
    cursor, assembly = _Cursor(numbers, place_of(source, numbers)), Assembly()
    # Every variable and every value needs a number of its own, so the file's length bounds both.
    room = len(numbers)
    count = cursor.integer("the number of variables", 1, room)
    for index in range(count):
        size = cursor.integer(f"the number of values of v{index} that this file can hold", 1, room)
        room = max(1, room - size)
        assembly.declare(f"v{index}", [""] * size, cursor.place)
    cursor.integer("the number of tables, one for each variable", count, count)
    for family in _scopes(cursor, count, assembly):
        _read_table(cursor, family)
    cursor.expect_end()
    assembly.notes += _dialect_notes(source)
    return assembly.finish(Place(source, 0))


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


def _scopes(cursor: _Cursor, count: int, assembly: Assembly) -> list[Family]:
    families: dict[str, Family] = {}
    for _ in range(count):
        size = cursor.integer("the size of a scope", 1, count)
        place = cursor.place
        *parents, child = (f"v{cursor.integer('a variable', 0, count - 1)}" for _ in range(size))
        if child in families:
            raise KBError(f"{child} comes last in two scopes, so it has two tables.", place)
        families[child] = assembly.family(child, parents, place)
    return list(families.values())


def _read_table(cursor: _Cursor, family: Family) -> None:
    table, cells = f"the table of {family.child.name}", family.count * family.width
    cursor.integer(f"the size of {table}", cells, cells)
    found = cursor.take(cells, table)
    words = [word[0] for word in found]
    family.define(family.read_words(words, lambda i: cursor.place_of(found[i]), family.width))


def _dialect_notes(source: Source) -> list[str]:
    note = (
        "This looks like pyAgrum's UAI, which orders the rows of tables with several parents "
        "against the specification. It was read by the specification: export BIF to be safe."
    )
    return [note] if _AGRUM_SCOPE.search(source.text) else []
