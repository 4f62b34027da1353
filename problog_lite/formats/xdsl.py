"""XDSL, the format of GeNIe and SMILE."""

from itertools import accumulate, pairwise
from math import lcm

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, suggestion
from problog_lite.files import FilePath
from problog_lite.formats.decimal_rows import Probabilities
from problog_lite.formats.network_builder import NetworkBuilder, TableBuilder, unsupported
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import identifier, table_nodes
from problog_lite.formats.xml_tree import Element, escaped, read_root, xml_name
from problog_lite.language.spelling import normal_name
from problog_lite.network.network import Network


def read(path: FilePath) -> Imported:
    root = read_root(path, "XDSL", "smile")
    nodes = root.one("nodes").children
    builder = NetworkBuilder()
    names = [_declare(node, builder) for node in nodes]
    for dynamic in root.all("dynamic"):
        if dynamic.children:
            raise unsupported(
                dynamic.children[0].attributes.get("id", ""), "dynamic", dynamic.place
            )
    for name, node in zip(names, nodes, strict=True):
        family = builder.family(name, node.words("parents"), node.place)
        family.define(_READERS[node.tag](node, family))
    _refuse_agrum(root, builder)
    return builder.finish(root.place)


def export(network: Network) -> Exported:
    # SMILE wants identifiers for states too, and each node after its parents.
    nodes, notes = table_nodes(network, "XDSL", identifier, identifier, in_order=True)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines += ['<smile version="1.0" id="Network" numsamples="10000">', "  <nodes>"]
    for node in nodes:
        lines.append(f'    <cpt id="{node.name}">')
        lines += [f'      <state id="{value}" />' for value in node.values]
        if node.parents:
            lines.append(f"      <parents>{' '.join(p.name for p in node.parents)}</parents>")
        table = " ".join(map(" ".join, node.rows))
        lines += [f"      <probabilities>{table}</probabilities>", "    </cpt>"]
    lines += ["  </nodes>", "  <extensions>"]
    lines.append('    <genie version="1.0" app="problog-lite" name="Network">')
    for index, node in enumerate(nodes):
        left, top = 20 + 160 * (index % 6), 20 + 100 * (index // 6)
        lines += [
            f'      <node id="{node.name}">',
            f"        <name>{escaped(xml_name(node.label))}</name>",
            '        <interior color="e5f6f7" />',
            '        <outline color="000080" />',
            '        <font color="000000" name="Arial" size="8" />',
            f"        <position>{left} {top} {left + 120} {top + 50}</position>",
            "      </node>",
        ]
    lines += ["    </genie>", "  </extensions>", "</smile>", ""]
    return Exported("\n".join(lines), tuple(notes))


def _declare(node: Element, builder: NetworkBuilder) -> str:
    name = node.attributes.get("id", "")
    if node.tag not in _READERS:
        raise unsupported(name, node.tag, node.place)
    if "dynamic" in node.attributes:
        raise unsupported(name, "dynamic", node.place)
    states = [state.attributes.get("id", "") for state in node.all("state")]
    return builder.declare(name, states, node.place)


def _refuse_agrum(root: Element, builder: NetworkBuilder) -> None:
    """pyAgrum 3.3 runs the first parent fastest. Nothing says that its other versions do."""
    apps = [genie for part in root.all("extensions") for genie in part.all("genie")]
    if any(genie.attributes.get("app", "").startswith("aGrUM") for genie in apps):
        for variable in builder.variables.values():
            if len(variable.parents) > 1:
                raise KBError(
                    "pyAgrum wrote this file, and orders rows unlike GeNIe, so the table of "
                    f"{variable.name} has two readings. Save it from pyAgrum as BIF or BIFXML.",
                    variable.place,
                )


def _table(node: Element, family: TableBuilder) -> list[Probabilities]:
    return family.read_flat(node.numbers("probabilities"))


def _deterministic(node: Element, family: TableBuilder) -> list[Probabilities]:
    results = node.one("resultingstates")
    name, states = family.child.name, [normal_name(word) for word in results.text.split()]
    if len(states) != family.count:
        message = f"{name} needs {family.count:,} resulting states, but has {len(states):,}."
        raise KBError(message, results.place)
    rows = {}
    for state in dict.fromkeys(states):
        if state not in family.child.values:
            hint = suggestion(state, family.child.values)
            raise KBError(f"{name} has no value {state[:100]}.{hint}", results.place)
        weights = [int(value == state) for value in family.child.values]
        rows[state] = family.builder.rows.from_weights(weights)
    return [rows[state] for state in states]


def _noisy_max(node: Element, family: TableBuilder) -> list[Probabilities]:
    """Each parent and the leak draws a state on its own, and the earliest state drawn wins.

    So the chance of a state or any later one is a product, with one factor for each of them.
    """
    if family.count > limits.LISTED_ROWS:
        raise LimitError(
            f"The noisy-MAX node {family.child.name} has {len(family.parents)} parents, so its "
            f"table would pass the limit of {limits.LISTED_ROWS:,} rows.",
            node.place,
        )
    causes = [[_tails(column) for column in cause] for cause in _causes(node, family)]
    bits = sum(max(tails[0] for tails in cause).bit_length() for cause in causes)
    family.builder.rows.spend(family.count * family.width * (10 + bits // 32), node.place)
    products = [[1] * family.width]
    for cause in sorted(causes, key=lambda cause: len(cause) > 1):
        products = [
            [a * b for a, b in zip(product, tails, strict=True)]
            for product in products
            for tails in cause
        ]
    from_weights = family.builder.rows.from_weights
    return [from_weights([a - b for a, b in pairwise([*tails, 0])]) for tails in products]


def _causes(node: Element, family: TableBuilder) -> list[list[Probabilities]]:
    """The column of each state of each parent, in the parent's own order, and then the leak."""
    name, sizes = family.child.name, [len(parent.values) for parent in family.parents]
    numbers = node.numbers("parameters")
    numbers.expect((sum(sizes) + 1) * family.width, f"The noisy-MAX node {name}")
    try:
        written = zip(*[iter(numbers.words)] * family.width, strict=True)
        columns = [family.builder.rows.read(words) for words in written]
    except KBError as error:
        raise error.at(numbers.place) from None
    if not all(map(any, columns)):
        raise KBError(f"A column of the noisy-MAX node {name} holds only zeros.", numbers.place)
    strengths, causes = node.words("strengths"), []
    for start, end in pairwise(accumulate(sizes, initial=0)):
        by_state = dict(zip(strengths[start:end], columns[start:end], strict=False))
        states = [str(state) for state in range(end - start)]
        if by_state.keys() != set(states) or len(strengths) != sum(sizes):
            message = f"The strengths of {name} must list each state of each parent once."
            raise KBError(message, node.place)
        causes.append([by_state[state] for state in states])
    return [*causes, [columns[-1]]]


def _tails(column: Probabilities) -> list[int]:
    """Weights for each state or any later one."""
    scale = lcm(*(chance.denominator for chance in column))
    return list(accumulate(int(chance * scale) for chance in reversed(column)))[::-1]


_READERS = {"cpt": _table, "deterministic": _deterministic, "noisymax": _noisy_max}
