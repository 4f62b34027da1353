"""dagitty's graphs: arcs without numbers."""

import re
from itertools import product
from urllib.parse import unquote

from lark import Token

from problog_lite import files, limits
from problog_lite.errors import KBError, LimitError, Position, Source, suggestion
from problog_lite.formats.network_builder import checked_name, checked_network
from problog_lite.formats.parsing import (
    C_COMMENT,
    ESCAPED_STRING,
    ParseTree,
    parse,
    place_of,
    subtrees,
    tokens,
)
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import renaming_notes, respelled
from problog_lite.language.spelling import quoted, unquoted
from problog_lite.network.network import Network, unused_name
from problog_lite.network.variable import (
    TRUE_FALSE,
    Mark,
    MissingCPD,
    Role,
    Variable,
    spelled_truth,
)
from problog_lite.wording import listed

_MARKS = {
    **{mark.value: mark for mark in Mark},
    **{mark.value[0]: mark for mark in Mark},
    **dict.fromkeys(("u", "unobserved"), Mark.LATENT),
    "source": Mark.EXPOSURE,
    "target": Mark.OUTCOME,
}
_RESERVED = ("graph", "node")  # Before brackets they set defaults, so dagitty has no such nodes.

# The older syntax: a line for each node, an empty line, and a line for each parent.
_OLD_NODE = re.compile(r"([^\s{}]+)\s+([0-9]+|[AEOSU]+)(?:\s+@\S.*)?")


def read(path: files.FilePath) -> Imported:
    source = files.read_source(path)
    drawing = _Drawing(source)
    first_line = re.search(r"(?m)^\s*+(?!#)(.*)", source.text)
    if first_line and _OLD_NODE.fullmatch(first_line[1].strip()) and not _has_new_syntax(source):
        _read_old_syntax(source, drawing)
    else:
        _read_new_syntax(source, drawing)
    network = checked_network(drawing.variables(), Position(source, 0))
    if adjusted := network.marked(Mark.ADJUSTED):
        note = f"An adjusted node is given only where a question names it: {listed(adjusted)}."
        return Imported(network, (note,))
    return Imported(network)


def export(network: Network) -> Exported:
    graph = network.graph
    if not graph.parents:
        raise KBError("This model has no variables to write.")
    graph.refuse_joints()
    nameless = [node for node in graph.parents if node in graph.hidden and node not in graph.latent]
    pairs = {
        node: graph.children[node]
        for node in nameless
        if not graph.parents[node] and len(graph.children[node]) == 2
    }
    shown = [node for node in graph.parents if node not in pairs]
    names = respelled(shown, lambda name: f"{name}_" if name in _RESERVED else name)
    spelled = {node: _spelled(name) for node, name in names.items()}
    lines = [spelled[node] + _marks_text(network, node) for node in shown]
    for child in shown:
        parents = [parent for parent in graph.parents[child] if parent not in pairs]
        lines += [f"{spelled[parent]} -> {spelled[child]}" for parent in parents]
    lines += [f"{spelled[one]} <-> {spelled[other]}" for one, other in pairs.values()]
    notes = []
    if any(not isinstance(v.cpd, MissingCPD) or v.values != TRUE_FALSE for v in network):
        notes.append("The probabilities and values were left out: dagitty holds only arcs.")
    if latent := [node for node in nameless if node not in pairs]:
        notes.append(f"Hidden nodes became latent variables: {listed(latent)}.")
    notes += renaming_notes("dagitty", names.items())
    return Exported("\n".join(["dag {", *lines, "}", ""]), tuple(notes))


def lost_marks(network: Network, title: str) -> list[str]:
    """For a format without marks: a note on those left out, unless that would change an answer."""
    for variable in network:
        if variable.role is Role.CHOICE and variable.cpd == MissingCPD():
            cause = f"{' <-> '.join(network.graph.children[variable.name])} is a hidden cause"
        elif Mark.LATENT in variable.marks:
            cause = f"{variable.name} is latent"
        elif Mark.SELECTED in variable.marks:
            cause = f"{variable.name} is selected"
        else:
            continue
        raise KBError(
            f"{cause}, which {title} cannot say, so answers would change. Keep this graph, and "
            "edit it, as a .dag file.",
            variable.place,
        )
    lost = [f"{name} ({mark.value})" for mark in Mark for name in network.marked(mark)]
    return [f"Marks were left out: {listed(lost)}."] if lost else []


def _has_new_syntax(source: Source) -> bool:
    return bool(re.search(r"(?m)^(?!\s*#).*(?:[{\[]|->|<-)", source.text))


def _read_new_syntax(source: Source, drawing: "_Drawing") -> None:
    tree = parse("dagitty", "dagitty", source, f"{ESCAPED_STRING}?", f"#.*|{C_COMMENT}")
    headers = tokens(tree, "HEADER")
    for header in headers:
        kind = re.findall(r"(?!strict\b)\b[a-z]+", header.lower())[0]
        if kind not in ("dag", "digraph"):
            message = f"This is a {kind}, whose edges need not be arcs. Only a dag can be read."
            raise KBError(message, place_of(source, header))
        if kind == "digraph":
            drawing.keywords.append("edge")
    drawing.add_group(tree, 0)
    if not headers and not drawing.edges:
        raise KBError("A dagitty file starts with `dag {`.", Position(source, 0))


def _read_old_syntax(source: Source, drawing: "_Drawing") -> None:
    are_nodes_over = False
    for line in re.finditer(r"(?m)^[^\S\n]*+(?!#)(.*)", source.text):
        text, place = line[1].strip(), Position(source, line.start(1))
        if not text:
            are_nodes_over = bool(drawing.marks)
        elif are_nodes_over:
            _add_old_arcs(text, place, drawing)
        else:
            _add_old_node(text, place, drawing)
    drawing.sort_parents()


def _add_old_node(text: str, place: Position, drawing: "_Drawing") -> None:
    if not (node := _OLD_NODE.fullmatch(text)) or _old_name(node[1], place) in drawing.marks:
        raise KBError(
            "In dagitty's older syntax, each line before the empty one gives a new node and its "
            "status: 1, E, O, A, U or S. The arcs come after the empty line.",
            place,
        )
    name = drawing.add_node(_old_name(node[1], place), place)
    drawing.marks[name].update(_MARKS[letter] for letter in node[2].lower() if letter.isalpha())


def _add_old_arcs(text: str, place: Position, drawing: "_Drawing") -> None:
    names = [_old_name(word, place) for word in text.split() if not word.startswith("@")]
    for name in names:
        if name not in drawing.marks:
            hint = suggestion(name, drawing.marks)
            raise KBError(f"{name} is not among the nodes above the first empty line.{hint}", place)
    drawing.add_edges(names[:1], "->", names[1:], place)


def _old_name(word: str, place: Position) -> str:
    return checked_name(unquote(word), place)


class _Drawing:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._places: dict[str, Position] = {}
        self._spellings: dict[str, str] = {}
        self._parents: dict[str, dict[str, Position]] = {}
        self._confounded: dict[tuple[str, ...], Position] = {}
        self.marks: dict[str, set[Mark]] = {}  # Every node is a key.
        self.keywords = list(_RESERVED)
        self.edges = 0

    def add_group(self, group: ParseTree, depth: int) -> list[str]:
        """Add the statements between two braces, and give all the nodes that they name."""
        if depth > limits.NESTING:
            message = f"Braces are nested more than {limits.NESTING} deep, which is the limit."
            raise LimitError(message, Position(self._source, 0))
        names: dict[str, None] = {}
        for chain in subtrees(group, "chain"):
            *parts, attributes = chain.children
            sets_defaults = len(parts) == 1 and parts[0] in self.keywords and bool(attributes)
            marks = self._marks_in(attributes, of_nodes=len(parts) == 1 and not sets_defaults)
            if sets_defaults:
                continue
            ends = [self._add_end(end, depth) for end in parts[::2]]
            for left, edge, right in zip(ends, parts[1::2], ends[1:], strict=False):
                self.add_edges(left, edge, right, place_of(self._source, edge))
            for name in ends[0]:
                self.marks[name] |= marks
            names.update((name, None) for end in ends for name in end)
        return list(names)

    def variables(self) -> list[Variable]:
        hidden = []
        for pair, place in self._confounded.items():
            name = unused_name(f"hidden[{', '.join(pair)}]", self._parents.__contains__)
            self._parents[name] = {}
            hidden.append(Variable(name, TRUE_FALSE, (), MissingCPD(), place, role=Role.CHOICE))
            for child in pair:
                self._parents[child][name] = place
        return [*map(self._variable, self._places), *hidden]

    def sort_parents(self) -> None:
        """Into the order in which the nodes were declared."""
        rank = {name: position for position, name in enumerate(self._places)}
        for child, arcs in self._parents.items():
            self._parents[child] = {name: arcs[name] for name in sorted(arcs, key=rank.__getitem__)}

    def _variable(self, name: str) -> Variable:
        arcs, place, marks = self._parents[name], self._places[name], frozenset(self.marks[name])
        return Variable(
            name, TRUE_FALSE, (*arcs,), MissingCPD(), place, (*arcs.values(),), marks=marks
        )

    def _marks_in(self, attributes: ParseTree, of_nodes: bool) -> set[Mark]:
        """Other attributes, such as `pos="1,2"`, only say how to draw."""
        marks = set()
        for attribute in attributes.children if attributes else ():
            key, *values = (_text(token).lower() for token in attribute.children)
            place = place_of(self._source, attribute.children[0])
            if key == "dir" and values != ["forward"]:
                raise KBError("`dir` changes what an arrow means. Write ->, <- or <->.", place)
            if key not in _MARKS:
                if not values:
                    hint = suggestion(key, [mark.value for mark in Mark])
                    raise KBError(f"dagitty has no mark called {key}.{hint}", place)
            elif not of_nodes or not all(map(spelled_truth, values)):
                raise KBError(f"A mark stands alone after its node, as in `X [{key}]`.", place)
            else:
                marks.add(_MARKS[key])
        return marks

    def _add_end(self, end: ParseTree, depth: int) -> list[str]:
        if not isinstance(end, Token):
            return self.add_group(end, depth + 1)
        place = place_of(self._source, end)
        if end[0] == "-" and self._source.text[place.offset - 1 : place.offset].isalnum():
            raise KBError('A name with a hyphen needs quotes, as in "covid-19".', place)
        if end == "subgraph" and "edge" in self.keywords:
            raise KBError("A `subgraph` cannot be read. Group nodes with braces alone.", place)
        return [self.add_node(checked_name(_text(end), place), place)]

    def add_node(self, name: str, place: Position) -> str:
        # Any name declares a node, so a look-alike would silently split one node in two.
        first = self._spellings.setdefault(name.replace("\xa0", " "), name)
        if first != name:
            raise KBError(f"{name} is spelled both with and without a non-breaking space.", place)
        self._places.setdefault(name, place)
        self._parents.setdefault(name, {})
        self.marks.setdefault(name, set())
        return name

    def add_edges(self, lefts: list[str], edge: str, rights: list[str], place: Position) -> None:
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


def _text(token: Token) -> str:
    return unquoted(token) if token[0] == '"' else str(token)


def _marks_text(network: Network, node: str) -> str:
    marks = {Mark.LATENT} if node in network.graph.hidden else set()
    if node in network:
        marks |= network[node].marks
    return f" [{','.join(mark.value for mark in Mark if mark in marks)}]" if marks else ""


def _spelled(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_.]+", name) else quoted(name)
