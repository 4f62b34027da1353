"""A network as the `.kb` text that a person would write for it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import prod

from problog_lite.exact.numbers import Number, written_text
from problog_lite.formats.atom_spelling import atom_text, constant_text, is_operator
from problog_lite.formats.clause_writer import ClauseWriter, bracketed, literal
from problog_lite.formats.dagitty import lost_marks
from problog_lite.formats.results import Exported
from problog_lite.formats.writing import FreshNames
from problog_lite.language.grammar import keywords
from problog_lite.language.spelling import (
    RESERVED,
    name_text,
    probability_text,
    quoted,
    value_text,
)
from problog_lite.network.network import Network
from problog_lite.network.partial import PartialTable
from problog_lite.network.variable import (
    TRUE,
    TRUE_FALSE,
    Condition,
    MissingCPD,
    Variable,
)
from problog_lite.wording import listed

_LINED_ROWS = 3  # A table of more rows is a block.


def kb_text(network: Network) -> str:
    """Every variable with its own table, rules or arcs."""
    return _written(network, []).text


def export(network: Network) -> Exported:
    """As `kb_text`, but a joint is a joint again, so that its arcs are not taken for causes."""
    return _written(network, _joints(network))


def _written(network: Network, joints: list[list[Variable]]) -> Exported:
    mark_notes = lost_marks(network, "a .kb file")
    clauses = ClauseWriter(network, _Dialect(network), FreshNames(network.variables))
    joint_of = {member.name: joint for joint in joints for member in joint}
    symbols = network.symbols
    parts = [[f"param {', '.join(symbols)}"]] if symbols else []
    spellings = Counter(name.casefold() for name in network.named)
    undeclared = [variable.name for variable in network if variable.values == TRUE_FALSE]
    if twins := [_name(name) for name in undeclared if spellings[name.casefold()] > 1]:
        parts.append([f"var {', '.join(twins)}"])  # Undeclared, they would be taken for a slip.
    run: list[str] | None = None  # Clauses, and arcs, stand together without blank lines.
    for variable in network:
        if clauses.writes(variable) or type(variable.cpd) is MissingCPD:
            if run is None:
                parts.append(run := [])
            run += clauses.clauses(variable) if clauses.writes(variable) else _arcs(variable)
        elif variable.name not in joint_of:
            run = None
            parts.append([*_declaration(variable), *_table(variable, network)])
        elif variable is joint_of[variable.name][0]:
            run = None
            parts.append(_joint(joint_of[variable.name], network))
    notes = [*clauses.notes(), *mark_notes]
    if partial := [v.name for v in network if type(v.cpd) is MissingCPD and v.cpd.message]:
        notes.append(f"Unfinished tables were left out, but for their arcs: {listed(partial)}.")
    return Exported("\n".join("\n".join([*part, ""]) for part in parts if part), tuple(notes))


class _Dialect:
    def __init__(self, network: Network) -> None:
        self._network = network

    def atom(self, name: str) -> str:
        is_word = name.isidentifier() and name.isascii() and name[0].isupper()
        return name if is_word and not is_operator(name.lower()) else atom_text(name)

    def test(self, condition: Condition) -> str:
        name, value, holds = condition
        values = self._network[name].values
        if values == TRUE_FALSE:
            return literal(self.atom(name), (value == TRUE) == holds)
        sign = "=" if holds else "\\="
        return f"{self.atom(name)} {sign} {constant_text(values[value])}"

    def chance(self, number: Number, variable: Variable) -> str:
        return _cell(number)


def _declaration(variable: Variable) -> list[str]:
    values = ", ".join(map(_value, variable.values))
    return [] if variable.values == TRUE_FALSE else [f"var {_name(variable.name)} {{{values}}}"]


def _arcs(variable: Variable) -> list[str]:
    if not variable.parents:
        return _declaration(variable) or [f"var {_name(variable.name)}"]
    parents = ", ".join(map(_first_name, variable.parents))
    return [*_declaration(variable), f"{parents} -> {_name(variable.name)}"]


def _table(variable: Variable, network: Network) -> list[str]:
    name, parents = _name(variable.name), [network[parent] for parent in variable.parents]
    width = 1 if variable.values == TRUE_FALSE else len(variable.values)
    written = variable.cpd.rows if isinstance(variable.cpd, PartialTable) else variable.rows
    pairs = zip(network.combinations(variable.parents), written, strict=True)
    rows = [(indices, row) for indices, row in pairs if any(row)]
    if not rows:
        return _arcs(variable)[-1:] if parents or width == 1 else []
    if len(written) <= _LINED_ROWS:
        return [
            f"{probability_text(name, map(_condition, parents, indices))} = {_amount(row[:width])}"
            for indices, row in rows
        ]
    cells = cache(lambda row: [*map(_cell, row[:width])])  # Large tables repeat their rows.
    heading = f"table {probability_text(name, map(_name, variable.parents))}"
    return _block(heading, parents, [(indices, cells(row)) for indices, row in rows])


def _joints(network: Network) -> list[list[Variable]]:
    """Runs of the chain rule: each variable's parents are all those before it."""
    joints: dict[frozenset[str], list[Variable]] = {}
    for variable in network.in_order():
        earlier = frozenset(variable.parents)
        if variable.from_joint and (not earlier or earlier in joints):
            joints[earlier | {variable.name}] = [*joints.pop(earlier, []), variable]
    return list(joints.values())


def _joint(members: list[Variable], network: Network) -> list[str]:
    names = [member.name for member in members]
    tables = [dict(zip(network.combinations(m.parents), m.rows, strict=True)) for m in members]
    rows = []
    for indices in network.combinations(names):
        value = dict(zip(names, indices, strict=True))
        chance = prod(
            (
                table[tuple(value[parent] for parent in member.parents)][value[member.name]]
                for member, table in zip(members, tables, strict=True)
            ),
            start=Fraction(1),
        )
        if chance:
            rows.append((indices, [_cell(chance)]))
    declarations = [line for member in members for line in _declaration(member)]
    return [*declarations, *_block(f"joint {', '.join(map(_name, names))}", members, rows)]


def _block(
    heading: str, columns: Sequence[Variable], rows: Iterable[tuple[Sequence[int], list[str]]]
) -> list[str]:
    labels = [["T", "F"] if c.values == TRUE_FALSE else [*map(_value, c.values)] for c in columns]
    widths = [max(map(len, column)) for column in labels]
    padded = [[label.ljust(w) for label in col] for col, w in zip(labels, widths, strict=True)]
    lines = [
        f"  {' '.join(map(list.__getitem__, padded, indices))}  {' '.join(cells)}"
        for indices, cells in rows
    ]
    return [heading, *lines, "end"]


def _condition(variable: Variable, index: int) -> str:
    if variable.values == TRUE_FALSE:
        return _name(variable.name) if index == TRUE else f"~{_name(variable.name)}"
    return f"{_name(variable.name)} = {_value(variable.values[index])}"


def _amount(numbers: Sequence[Number]) -> str:
    texts = ", ".join(map(written_text, numbers))
    return texts if len(numbers) == 1 else f"<{texts}>"


def _cell(number: Number) -> str:
    return bracketed(written_text(number), number)


def _name(name: str) -> str:
    return quoted(name) if name.lower() in RESERVED else name_text(name)


def _first_name(name: str) -> str:
    """A name that may start a line, where a keyword would start another kind of statement."""
    return quoted(name) if name.lower() in keywords() else _name(name)


def _value(value: str) -> str:
    is_keyword = value.lower() in RESERVED or value in ("var", "check", "joint", "table")
    return quoted(value) if is_keyword else value_text(value)
