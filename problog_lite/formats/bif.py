"""The Bayesian Interchange Format."""

import re
from collections.abc import Callable
from itertools import product

from lark import Token

from problog_lite import files
from problog_lite.errors import KBError, Position, Source, suggestion
from problog_lite.formats.decimal_rows import Probabilities
from problog_lite.formats.network_builder import (
    NetworkBuilder,
    NumberRun,
    TableBuilder,
    unsupported,
)
from problog_lite.formats.parsing import C_COMMENT, ParseTree, parse, place_of, subtrees, tokens
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import WrittenVariable, table_nodes
from problog_lite.language.spelling import normal_name
from problog_lite.network.network import Network
from problog_lite.wording import counted

_STRING = r'"[^"\n]*+"'
_WORD = re.compile(rf'{_STRING}|[^\s,"]+')
_ROW = re.compile(rf'\(((?:[^";]++|{_STRING})*+);')
_RUN_ON = re.compile(r"\)[\d.,eE -]++\n\s*+\([^\"]*+$")
_ROW_FORM = "A row is written (a, b) 0.2, 0.8; with its semicolon."
_BEFORE_BAR = re.compile(rf'(?:[^"|]++|{_STRING})*+')
_FUNCTION = re.compile(r'property\s+"?function[\s=]+(\w*(?:max|or|and|min))\b', re.IGNORECASE)
_OBSERVED = re.compile(r'property\s+"?observed\b(?!\W*false)', re.IGNORECASE)
_BARE = re.compile(r'(?!.*/[/*])[^\s,;|(){}"]+')


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    tree = parse("bif", "BIF", source, _STRING, C_COMMENT)
    if second := subtrees(tree, "network")[1:]:
        titles = tokens(second[0], "TITLE")
        place = place_of(source, titles[0]) if titles else Position(source, 0)
        raise KBError("This file holds a second network. Save each in a file of its own.", place)
    builder = NetworkBuilder()
    for block in subtrees(tree, "variable"):
        _declare(block, source, builder)
    for block in subtrees(tree, "probability"):
        family = _family(block.children[0], source, builder)
        family.define(_rows(block, source, family))
    return builder.finish(Position(source, 0))


def export(network: Network) -> Exported:
    nodes, notes = table_nodes(network, "BIF", _quotable, _quotable)
    lines = ["network unknown {", "}"]
    for node in nodes:
        values = ", ".join(map(_spelled, node.values))
        kind = f"  type discrete [ {len(node.values)} ] {{ {values} }};"
        lines += [f"variable {_spelled(node.name)} {{", kind, "}"]
    for node in nodes:
        lines += _table_lines(node)
    return Exported("\n".join([*lines, ""]), tuple(notes))


def _declare(block: ParseTree, source: Source, builder: NetworkBuilder) -> None:
    name, place = _unquoted(block.children[0]), place_of(source, block.children[0])
    types = subtrees(block, "type")
    if len(types) != 1:
        raise KBError(f"{name} needs one line such as `type discrete [ 2 ] {{ a, b }};`.", place)
    kind, count, listing = types[0].children
    if kind.lower() != "discrete":
        raise unsupported(name, kind, place)

    def fits(values: list[str]) -> bool:
        return count is None or str(len(values)) == (count.lstrip("0") or "0")

    values = _names(listing or "", fits)
    if not fits(values):
        message = f"{name} declares {count[:20]} values, but lists {len(values)}."
        raise KBError(message, place_of(source, count))
    builder.declare(name, values, place)
    if any(map(_OBSERVED.match, tokens(block, "PROPERTY"))):
        builder.observed.append(name)


def _family(heading: Token, source: Source, builder: NetworkBuilder) -> TableBuilder:
    def are_declared(names: list[str]) -> bool:
        return all(name in builder.variables for name in names)

    place, text = place_of(source, heading), heading.rstrip()
    before = "".join(_BEFORE_BAR.findall(text[1:-1])[:1])
    children = _names(before, are_declared)
    has_bar = len(before) < len(text) - 2
    if not text.endswith(")") or not children or (has_bar and len(children) > 1):
        raise KBError("Expected one variable and its parents, as in ( A | B, C ).", place)
    parents = _names(text[len(before) + 2 : -1], are_declared)
    return builder.family(children[0], children[1:] + parents, place)


def _rows(block: ParseTree, source: Source, family: TableBuilder) -> list[Probabilities]:
    name = family.child.name
    for entry in tokens(block, "PROPERTY"):
        if function := _FUNCTION.match(entry):
            raise KBError(
                f"{name} has a partial `{function[1]}` table, which BIF gives no agreed meaning. "
                "Export the network with full tables.",
                place_of(source, entry),
            )
    tables, defaults = (
        [NumberRun(t.children[0], place_of(source, t.children[0])) for t in subtrees(block, rule)]
        for rule in ("table", "default")
    )
    runs = tokens(block, "ROWS")
    if len(tables) + bool(runs) > 1 or len(defaults) > 1:
        twice = defaults[1] if len(defaults) > 1 else tables[-1]
        raise KBError(f"The probabilities of {name} are given twice.", twice.place)
    default = _default_row(defaults[0], family) if defaults else None
    if tables:
        return family.read_flat(tables[0], child_slowest=True)
    rows = _labelled_rows(runs, source, family)
    if default is None and len(rows) < family.count:
        missing = next(index for index in range(family.count) if index not in rows)
        raise KBError(f"The row {family.row_name(missing)} is missing.", family.place)
    return [rows.get(index, default or ()) for index in range(family.count)]


def _default_row(numbers: NumberRun, family: TableBuilder) -> Probabilities:
    numbers.expect(family.width, f"The default row of {family.child.name}")
    try:
        return family.builder.rows.read(tuple(numbers.words))
    except KBError as error:
        raise error.at(numbers.place) from None


def _labelled_rows(
    runs: list[Token], source: Source, family: TableBuilder
) -> dict[int, Probabilities]:
    positions = [{value: index for index, value in enumerate(p.values)} for p in family.parents]
    rows: dict[int, Probabilities] = {}
    read_row = family.builder.rows.read
    for run in runs:
        for entry in _ROW.finditer(run):
            label, bracket, text = entry[1].rpartition(")")
            index = None
            try:
                if not bracket or _RUN_ON.search(label):
                    raise KBError(_ROW_FORM)
                index = _row_index(label, positions, family)
                if index in rows:
                    raise KBError("This row is given twice.")
                words = tuple(text.replace(",", " ").split())
                if len(words) != family.width:
                    NumberRun(text, None).expect(family.width, "This row")
                    raise KBError(_ROW_FORM)
                rows[index] = read_row(words)
            except KBError as error:
                place = Position(source, place_of(source, run).offset + entry.start())
                located = error.at(place) if index is None else family.in_row(error, index, place)
                raise located from None
    return rows


def _row_index(label: str, positions: list[dict[str, int]], family: TableBuilder) -> int:
    values = label.split(", ")
    if '"' in label or len(values) != len(positions) or not _are_in(values, positions):
        values = _names(label, lambda names: len(names) == len(positions))
        if len(values) != len(positions):
            parents = counted(len(positions), "parent")
            given = counted(len(values), "value")
            raise KBError(f"{family.child.name} has {parents}, but this row names {given}.")
    index = 0
    for value, known, parent in zip(values, positions, family.parents, strict=True):
        if value not in known:
            raise KBError(f"{parent.name} has no value {value[:100]}.{suggestion(value, known)}")
        index = index * len(known) + known[value]
    return index


def _are_in(values: list[str], positions: list[dict[str, int]]) -> bool:
    return all(map(dict.__contains__, positions, values))


def _names(text: str, fit: Callable[[list[str]], bool]) -> list[str]:
    """Split at spaces and commas or, where only that fits, at commas: names may hold spaces."""
    words = [_unquoted(word) for word in _WORD.findall(text)]
    if fit(words) or '"' in text:
        return words
    phrases = [_unquoted(phrase) for phrase in text.split(",") if phrase.strip()]
    return phrases if fit(phrases) else words


def _unquoted(text: str) -> str:
    text = text.strip()
    return normal_name(text[1:-1] if text[0] == text[-1] == '"' else text)


def _quotable(name: str) -> str:
    return name.replace('"', "'").replace("\n", " ") or "_"


def _spelled(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{name}"'


def _table_lines(node: WrittenVariable) -> list[str]:
    if not node.parents:
        table = f"  table {', '.join(node.rows[0])};"
        return [f"probability ( {_spelled(node.name)} ) {{", table, "}"]
    parents = ", ".join(_spelled(parent.name) for parent in node.parents)
    labels = product(*([_spelled(value) for value in parent.values] for parent in node.parents))
    rows = [
        f"  ({', '.join(label)}) {', '.join(row)};"
        for label, row in zip(labels, node.rows, strict=True)
    ]
    return [f"probability ( {_spelled(node.name)} | {parents} ) {{", *rows, "}"]
