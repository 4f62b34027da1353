"""The answers about a network's structure."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import asdict

from problog_lite import limits
from problog_lite.exact.numbers import integer_text
from problog_lite.graph.dag import Graph
from problog_lite.language.spelling import probability_text
from problog_lite.questions.structure import (
    Blanket,
    Equivalence,
    Factorization,
    Independencies,
    Parameters,
    Polytree,
    Separators,
    Structure,
)
from problog_lite.render.document import Block, Grid, Identifier, Math, SumOver, Value, line, math
from problog_lite.render.nodes import (
    counted,
    hidden_lines,
    names_text,
    node_text,
    path_math,
    set_text,
    side_text,
)
from problog_lite.render.parts import part_text

_LINE_WIDTH = 80


def describe(answer: Structure) -> list[Block]:
    return list(_DESCRIPTIONS[type(answer)](answer))


def record(answer: Structure) -> dict[str, Any]:
    match answer:
        case Blanket():
            return {"kind": "set", "members": list(answer.members)}
        case Separators():
            sets = [list(names) for names in answer.sets]
            return {"kind": "separators", "sets": sets, "complete": answer.complete}
        case Independencies():
            statements = [
                {"variable": each.name, "others": list(each.others), "given": list(each.given)}
                for each in answer.statements
            ]
            return {"kind": "independencies", "statements": statements, "complete": answer.complete}
        case Polytree():
            return {"kind": "polytree", "value": bool(answer), "loop": list(answer.loop)}
        case Equivalence():
            found = answer.difference
            difference = found and asdict(found) | {"nodes": list(found.nodes)}
            return {"kind": "equivalence", "value": bool(answer), "difference": difference}
        case Factorization():
            return _factorization_record(answer)
        case Parameters():
            counts = {node: integer_text(count) for node, count in answer.counts.items()}
            value, joint = integer_text(answer.value), integer_text(answer.joint)
            return {"kind": "count", "value": value, "joint": joint, "counts": counts}
    raise TypeError(type(answer))


def _blanket(answer: Blanket) -> Iterator[Block]:
    graph = answer.graph
    members = set_text(graph, answer.members)
    yield line(f"The Markov blanket of {node_text(graph, answer.name)} is {members}.")
    roles = {
        "parents": answer.parents,
        "children": answer.children,
        "co-parents (its children's other parents)": answer.coparents,
        "linked to it through hidden nodes": answer.linked,
    }
    for role, nodes in roles.items():
        if nodes:
            yield line(f"{role}: {names_text(graph, nodes)}", indent=1)


def _separators(answer: Separators) -> Iterator[Block]:
    graph = answer.graph
    sides = f"{side_text(graph, answer.xs)} and {side_text(graph, answer.ys)}"
    if not answer.sets:
        has_arc = any(
            not set(above).isdisjoint(parent for node in below for parent in graph.parents[node])
            for above, below in ((answer.xs, answer.ys), (answer.ys, answer.xs))
        )
        why = "an arc joins them" if has_arc else "whatever can be observed, some path stays open"
        yield line(f"None exists: no set d-separates {sides}, because {why}.")
    elif answer.sets == ((),):
        nothing = "nothing else" if graph.selected else "nothing"
        yield line(f"The empty set: {sides} are d-separated when {nothing} is given.")
    else:
        number = counted(len(answer.sets), "minimal separating set")
        yield line(f"{sides} have {'' if answer.complete else 'more than '}{number}:")
        yield from (line(set_text(graph, names), indent=1) for names in answer.sets)
    if not answer.complete:
        yield line("The list is cut here, and a set left out may be smaller.", tone="faint")


def _independencies(answer: Independencies) -> Iterator[Block]:
    graph = answer.graph
    if answer.statements and graph.selected:
        yield line("Each variable is independent of its other non-descendants, given the selected")
        yield line("nodes and the variables that screen it off:")
    elif answer.statements and graph.hidden:
        yield line("Each variable is independent of its other non-descendants, given its parents")
        yield line("or, where a parent is hidden, the variables that screen it off:")
    elif answer.statements:
        yield line("Each variable is independent of its other non-descendants, given its parents:")
    elif answer.complete:
        yield line("There is no local Markov statement to make: no variable is screened off.")
    for each in answer.statements:
        given = f" | {names_text(graph, each.given)}" if each.given else ""
        sides = f"{node_text(graph, each.name)}, {side_text(graph, each.others)}"
        yield line(math(f"I({sides}{given})"), indent=1)
    if not answer.complete:
        share = f"{limits.LISTED_SETS} of the {len(graph.named):,} variables"
        yield line(f"The list is cut: it covers the first {share}.", tone="faint")


def _polytree(answer: Polytree) -> Iterator[Block]:
    if answer:
        why = "at most one path joins any two nodes"
        yield line(f"Yes: the network is a polytree, since {why}.", tone="good")
        return
    why = "Ignoring the arrows, it has this loop:"
    yield line(f"No: the network is not a polytree. {why}", tone="bad")
    yield line(path_math(answer.graph, answer.loop), indent=1)
    yield from hidden_lines(answer.graph, answer.loop)


def _equivalence(answer: Equivalence) -> Iterator[Block]:
    if (difference := answer.difference) is None:
        why = "They have the same adjacencies and v-structures."
        yield line(f"Yes: the networks are Markov equivalent. {why}", tone="good")
        return
    yield line("No: the networks are not Markov equivalent.", tone="bad")
    graph = answer.graph if difference.in_first else answer.other
    owner = "this network" if difference.in_first else "the other network"
    nodes = path_math(graph, difference.nodes)
    if difference.kind == "adjacency":
        yield line(f"Only {owner} joins these two, in either direction: ", nodes, indent=1)
    else:
        yield line(f"Only {owner} has the {difference.kind} ", nodes, indent=1)


def _factorization(answer: Factorization) -> Iterator[Block]:
    graph = answer.graph
    parts: list[str | SumOver | Math] = [_factor(graph, graph.named, ()), " = "]
    if hidden := [node for node in graph.order if node in graph.hidden]:
        parts.append(SumOver((names_text(graph, hidden),)))
    indent, width = 0, len(part_text(math(*parts)))
    for position, (node, parents) in enumerate(answer.factors):
        factor = _factor(graph, [node], parents)
        if position and width + len(part_text(factor)) > _LINE_WIDTH:
            yield line(math(*parts), indent=indent)
            parts, indent, width = ["× "], 2, 6
        elif position:
            parts.append(" ")
        parts.append(factor)
        width += len(part_text(factor)) + 1
    yield line(math(*parts), indent=indent) if answer.factors else line("There are no variables.")
    yield from hidden_lines(graph, hidden)


def _factor(graph: Graph, nodes: Sequence[str], parents: Sequence[str]) -> Math:
    given = (" | ", Identifier(names_text(graph, parents))) if parents else ()
    return math("P(", Identifier(names_text(graph, nodes)), *given, ")")


def _factorization_record(answer: Factorization) -> dict[str, Any]:
    texts = [
        probability_text(node_text(answer.graph, node), (node_text(answer.graph, p) for p in above))
        for node, above in answer.factors
    ]
    return {
        "kind": "factorization",
        "value": " * ".join(texts),
        "factors": [{"variable": node, "parents": list(above)} for node, above in answer.factors],
        "hidden": sorted(answer.graph.hidden),
    }


def _parameters(answer: Parameters) -> Iterator[Block]:
    graph = answer.graph
    total, joint = Value(Fraction(answer.value)), Value(Fraction(answer.joint))
    noun = " parameter" if answer.value == 1 else " parameters"
    yield line(total, f"{noun}, against ", joint, " for the full joint distribution.")
    rows = []
    for node, count in list(answer.counts.items())[: limits.LISTED_SETS]:
        parents = tuple(graph.parents[node])
        sizes = [str(answer.sizes[parent]) for parent in parents]
        working = " × ".join([*sizes, f"({answer.sizes[node]} - 1)"]) if len(sizes) < 10 else ""
        rows.append((_factor(graph, [node], parents), math(working), Value(Fraction(count))))
    yield Grid(tuple(rows), ("table", "rows × free entries", "parameters"), indent=1)
    if rest := len(answer.counts) - len(rows):
        yield line(f"... and {counted(rest, 'more table')}", indent=1, tone="faint")
    if graph.hidden:
        yield line("Every node counts as a full table, hidden nodes included.", tone="faint")
        yield from hidden_lines(graph, answer.counts)


_DESCRIPTIONS: dict[type[Structure], Callable[[Any], Iterator[Block]]] = {
    Blanket: _blanket,
    Separators: _separators,
    Independencies: _independencies,
    Polytree: _polytree,
    Equivalence: _equivalence,
    Factorization: _factorization,
    Parameters: _parameters,
}
