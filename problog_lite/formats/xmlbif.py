"""XMLBIF 0.3, the format of JavaBayes, Weka and AIspace."""

import re

from problog_lite.errors import KBError
from problog_lite.files import FilePath
from problog_lite.formats.network_builder import NetworkBuilder, unsupported
from problog_lite.formats.results import Exported, Imported
from problog_lite.formats.writing import table_nodes
from problog_lite.formats.xml_tree import Element, escaped, read_root, xml_name
from problog_lite.network.network import Network

_OBSERVED = re.compile(r"\s*observed\b(?!\W*false)", re.IGNORECASE)


def read(path: FilePath) -> Imported:
    root = read_root(path, "XMLBIF", "bif", "network")
    network = root.one("network") if root.tag == "bif" else root
    builder = NetworkBuilder()
    for variable in network.all("variable"):
        _declare(variable, builder)
    for old in network.all("probability"):
        raise _older_dialect(old)
    for definition in network.all("definition"):
        for old in definition.all("entry", "default"):
            raise _older_dialect(old)
        parents = [given.text for given in definition.all("given")]
        family = builder.family(definition.one("for").text, parents, definition.place)
        family.define(family.read_flat(definition.numbers("table")))
    return builder.finish(network.place)


def export(network: Network) -> Exported:
    nodes, notes = table_nodes(network, "XMLBIF", xml_name, xml_name)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines.append("<NAME>unknown</NAME>")
    for node in nodes:
        lines += ['<VARIABLE TYPE="nature">', f"  <NAME>{escaped(node.name)}</NAME>"]
        lines += [f"  <OUTCOME>{escaped(value)}</OUTCOME>" for value in node.values]
        lines.append("</VARIABLE>")
    for node in nodes:
        lines += ["<DEFINITION>", f"  <FOR>{escaped(node.name)}</FOR>"]
        lines += [f"  <GIVEN>{escaped(parent.name)}</GIVEN>" for parent in node.parents]
        table = " ".join(map(" ".join, node.rows))
        lines += [f"  <TABLE>{table}</TABLE>", "</DEFINITION>"]
    return Exported("\n".join([*lines, "</NETWORK>", "</BIF>", ""]), tuple(notes))


def _declare(variable: Element, builder: NetworkBuilder) -> None:
    name = variable.one("name").text
    for kind in (variable.attributes.get("type", "nature"), *variable.words("type")):
        if kind.lower() not in ("nature", "chance", "discrete"):
            raise unsupported(name, kind, variable.place)
    builder.declare(name, [v.text for v in variable.all("outcome", "value")], variable.place)
    properties = ("".join(entry.pieces) for entry in variable.all("property"))
    if variable.all("obs") or any(map(_OBSERVED.match, properties)):
        builder.observed.append(name)


def _older_dialect(element: Element) -> KBError:
    return KBError(
        f"<{element.tag.upper()}> belongs to the dialects older than XMLBIF 0.3, which disagree "
        "on the order of a table. Save the network again as XMLBIF 0.3 or as BIF.",
        element.place,
    )
