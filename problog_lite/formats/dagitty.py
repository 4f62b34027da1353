"""dagitty's graphs: arcs without numbers."""

import re
from itertools import product

from lark import Token

from problog_lite import files, limits
from problog_lite.errors import KBError, LimitError, Place, Source
from problog_lite.formats.assembly import checked_name, checked_network
from problog_lite.formats.exporting import joint_notes
from problog_lite.formats.parsing import (
    C_COMMENT,
    ESCAPED_STRING,
    Node,
    parse,
    place_of,
    subtrees,
    tokens,
)
from problog_lite.formats.results import Exported, Imported, listed
from problog_lite.language.spelling import quoted, unquoted
from problog_lite.network.network import Network, unused_name
from problog_lite.network.variable import TRUE_FALSE, Gap, Role, Variable

_UNUSED_MARKS = ("adjusted", "latent", "unobserved", "selected")


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    tree = parse("dagitty", "dagitty", source, f"{ESCAPED_STRING}?", f"#.*|{C_COMMENT}")
    headers = tokens(tree, "HEADER")
    for header in headers:
        kind = re.findall(r"(?!strict\b)\b[a-z]+", header.lower())[0]
        if kind not in ("dag", "digraph"):
            message = f"This is a {kind}, whose edges need not be arcs. Only a dag can be read."
            raise KBError(message, place_of(source, header))
    drawing = _Drawing(source)
    drawing.add_group(tree, 0)
    if not headers and not drawing.edges:
        raise KBError("A dagitty file starts with `dag {`.", Place(source, 0))
    marked = [f"{name} ({mark})" for name, mark in drawing.marked]
    note = f"Marks are not applied, so a question is given only what it names: {listed(marked)}."
    return Imported(checked_network(drawing.variables(), Place(source, 0)), (note,) * bool(marked))


def export(network: Network) -> Exported:
    graph = network.graph
    if not graph.parents:
        raise KBError("This model has no variables to write.")
    pairs = {
        node: graph.children[node]
        for node in graph.parents
        if node in graph.hidden and not graph.parents[node] and len(graph.children[node]) == 2
    }
    shown = [node for node in graph.parents if node not in pairs]
    lines = [_spelled(node) + " [latent]" * (node in graph.hidden) for node in shown]
    for child in shown:
        parents = [parent for parent in graph.parents[child] if parent not in pairs]
        lines += [f"{_spelled(parent)} -> {_spelled(child)}" for parent in parents]
    lines += [" <-> ".join(map(_spelled, pair)) for pair in pairs.values()]
    notes = joint_notes(network)
    if any(not isinstance(v.law, Gap) or v.values != TRUE_FALSE for v in network):
        notes.append("The probabilities and values were left out: dagitty holds only arcs.")
    if latent := [node for node in shown if node in graph.hidden]:
        notes.append(f"Hidden nodes became latent variables: {listed(latent)}.")
    return Exported("\n".join(["dag {", *lines, "}", ""]), tuple(notes))


class _Drawing:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._places: dict[str, Place] = {}
        self._spellings: dict[str, str] = {}
        self._parents: dict[str, dict[str, Place]] = {}
        self._confounded: dict[tuple[str, ...], Place] = {}
        self.marked: dict[tuple[str, str], None] = {}
        self.edges = 0

    def add_group(self, group: Node, depth: int) -> list[str]:
        """Add the statements between two braces, and give all the nodes that they name."""
        if depth > limits.NESTING:
            message = f"Braces are nested more than {limits.NESTING} deep, which is the limit."
            raise LimitError(message, Place(self._source, 0))
        names: dict[str, None] = {}
        for chain in subtrees(group, "chain"):
            *parts, marks = chain.children
            keys = [str(mark.children[0]).lower() for mark in marks.children] if marks else []
            if parts == ["graph"] and "bb" in keys:
                continue
            ends = [self._add_end(end, depth) for end in parts[::2]]
            for left, edge, right in zip(ends, parts[1::2], ends[1:], strict=False):
                self._add_edges(left, edge, right)
            if len(ends) == 1:
                unused = [key for key in _UNUSED_MARKS if key in keys]
                self.marked.update(dict.fromkeys(product(ends[0], unused)))
            names.update((name, None) for end in ends for name in end)
        return list(names)

    def variables(self) -> list[Variable]:
        hidden = []
        for pair, place in self._confounded.items():
            name = unused_name(f"hidden[{', '.join(pair)}]", self._parents.__contains__)
            self._parents[name] = {}
            hidden.append(Variable(name, TRUE_FALSE, (), Gap(), place, role=Role.CHOICE))
            for child in pair:
                self._parents[child][name] = place
        arcs = self._parents
        named = [
            Variable(name, TRUE_FALSE, (*arcs[name],), Gap(), place, (*arcs[name].values(),))
            for name, place in self._places.items()
        ]
        return named + hidden

    def _add_end(self, end: Node, depth: int) -> list[str]:
        if not isinstance(end, Token):
            return self.add_group(end, depth + 1)
        place = place_of(self._source, end)
        name = checked_name(unquoted(end) if end[0] == '"' else end, place)
        # Any name declares a node, so a look-alike would silently split one node in two.
        first = self._spellings.setdefault(name.replace("\xa0", " "), name)
        if first != name:
            raise KBError(f"{name} is spelled both with and without a non-breaking space.", place)
        self._places.setdefault(name, place)
        self._parents.setdefault(name, {})
        return [name]

    def _add_edges(self, lefts: list[str], edge: Token, rights: list[str]) -> None:
        place = place_of(self._source, edge)
        self.edges += len(lefts) * len(rights)
        if self.edges > limits.IMPORTED_ARCS:
            raise LimitError(f"This passes the limit of {limits.IMPORTED_ARCS:,} arcs.", place)
        for left, right in product(lefts, rights):
            if edge == "->":
                self._parents[right].setdefault(left, place)
            elif edge == "<-":
                self._parents[left].setdefault(right, place)
            elif edge == "<->" and left != right:
                self._confounded.setdefault(tuple(sorted((left, right))), place)
            else:
                raise KBError(
                    f"{left} {edge} {right} is not an edge of a dag. Join two different nodes "
                    "by ->, <- or <->.",
                    place,
                )


def _spelled(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_.]+", name) else quoted(name)
