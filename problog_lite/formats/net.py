"""Hugin's NET format."""

import re
from itertools import pairwise

from lark import Token

from problog_lite import files
from problog_lite.errors import KBError, Position, Source
from problog_lite.formats.network_builder import (
    NetworkBuilder,
    NumberRun,
    TableBuilder,
    unsupported,
)
from problog_lite.formats.parsing import (
    ESCAPED_STRING,
    ParseTree,
    parse,
    place_of,
    subtrees,
    tokens,
)
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import WrittenVariable, identifier, table_nodes
from problog_lite.language.spelling import quoted, unquoted
from problog_lite.network.network import Network
from problog_lite.wording import counted

_STRINGS = f"{ESCAPED_STRING}?"
_STATE = re.compile(rf'{ESCAPED_STRING}|[^\s,"][^\s"]*')
_INNERMOST = re.compile(r"\(([^()]*+)\)")
_READ_KEYS = ("states", "state_values", "subtype", "data", "model_data")
_KEYWORDS = re.compile(
    r"(?i:net|class|node|potential|discrete|continuous|decision|utility|function|instance|temporal)"
)


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    _refuse_objects(source)
    tree = parse("net", "Hugin NET", source, _STRINGS, "%.*")
    if second := tokens(tree, "NAME")[1:]:
        message = f"{second[0]} is a second class. Save the network as one flat .net file."
        raise KBError(message, place_of(source, second[0]))
    builder = NetworkBuilder(takes_weights=True)
    for node in subtrees(tree, "node"):
        kind, name, attributes = node.children
        place = place_of(source, name)
        if kind.lower().split() not in (["node"], ["discrete", "node"]):
            raise unsupported(name, " ".join(kind.removesuffix("node").split()), place)
        builder.declare(name, _states(_attributes(attributes, source), source), place)
    for potential in subtrees(tree, "potential"):
        _define(potential, source, builder)
    return builder.finish(Position(source, 0))


def export(network: Network) -> Exported:
    nodes, notes = table_nodes(network, "NET", _node_name, str)
    lines = ["net", "{", "}"]
    for node in nodes:
        label = f"  label = {quoted(node.label)};"
        states = f"  states = ({' '.join(map(quoted, node.values))});"
        lines += ["", f"node {node.name}", "{", states, label, "}"]
    for node in nodes:
        given = f" | {' '.join(parent.name for parent in node.parents)}" if node.parents else ""
        lines += ["", f"potential ({node.name}{given})", "{", f"  data = {_data(node)};", "}"]
    return Exported("\n".join([*lines, ""]), tuple(notes))


def _refuse_objects(source: Source) -> None:
    """Instances and temporal clones have a syntax of their own, so they are found by sight."""
    marks = rf"{_STRINGS}|%.*|\b(instance|temporal)\s+(\w+)\s*[:=]"
    if "instance" in source.text or "temporal" in source.text:
        for mark in re.finditer(marks, source.text):
            if mark[1]:
                raise unsupported(mark[2], mark[1], Position(source, mark.start()))


def _attributes(block: ParseTree, source: Source) -> dict[str, Token]:
    found: dict[str, Token] = {}
    for key, value in (attribute.children for attribute in block.children):
        if key.lower() in found:
            raise KBError(f"`{key}` is given twice.", place_of(source, key))
        if key.lower() in _READ_KEYS:
            found[key.lower()] = value
    return found


def _states(attributes: dict[str, Token], source: Source) -> list[str]:
    labels = _items(attributes["states"], source) if "states" in attributes else []
    if any(labels) or "state_values" not in attributes:
        return labels
    numbers = _items(attributes["state_values"], source)
    if attributes.get("subtype", "").lower().startswith("interval"):
        return [f"{low} - {high}" for low, high in pairwise(numbers)]
    return numbers


def _items(value: Token, source: Source) -> list[str]:
    items = _STATE.findall(value[:-1].rstrip()[1:-1])
    if not value.startswith("(") or "=" in items or len({item[0] == '"' for item in items}) > 1:
        raise KBError('Expected a list such as ("yes" "no");', place_of(source, value))
    return [unquoted(item) if item[0] == '"' else item for item in items]


def _define(potential: ParseTree, source: Source, builder: NetworkBuilder) -> None:
    keyword, children, parents, block = potential.children
    place = place_of(source, keyword)
    if len(children.children) != 1:
        raise KBError("A potential must have exactly one node before its bar.", place)
    family = builder.family(children.children[0], parents.children if parents else [], place)
    attributes = _attributes(block, source)
    if "data" not in attributes:
        cause = (
            "only expressions (model_data). Let Hugin generate its table, and save again"
            if "model_data" in attributes
            else "no data"
        )
        raise KBError(f"The potential of {family.child.name} has {cause}.", place)
    numbers = NumberRun(attributes["data"][:-1], place_of(source, attributes["data"]))
    _check_brackets(numbers, place_of(source, attributes["data"]), family)
    family.define(family.read_flat(numbers))


def _check_brackets(numbers: NumberRun, start: Position, family: TableBuilder) -> None:
    """Any weights make a row, so only the brackets can show that a number has strayed."""
    if numbers.text.count("(") != numbers.text.count(")"):
        raise KBError(f"The brackets in the data of {family.child.name} do not match.", start)
    if numbers.text.count("(") == 1:
        return
    for group in _INNERMOST.finditer(numbers.text):
        if (size := len(group[1].replace(",", " ").split())) % family.width:
            needs = counted(family.width, "number")
            message = f"A row of {family.child.name} needs {needs}, but this one has {size}."
            raise KBError(message, Position(start.source, start.offset + group.start()))


def _node_name(name: str) -> str:
    return f"{name}_" if _KEYWORDS.fullmatch(name) else identifier(name)


def _data(node: WrittenVariable) -> str:
    groups = [f"({' '.join(row)})" for row in node.rows]
    for depth, parent in reversed(list(enumerate(node.parents))):
        size, separator = len(parent.values), "\n" + " " * (10 + depth)
        groups = [f"({separator.join(groups[i : i + size])})" for i in range(0, len(groups), size)]
    return groups[0]
