"""What the writers share: names that a format allows, and rows as decimals that sum to 1."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.exact.doubles import intended
from problog_lite.exact.numbers import Number, decimal_text, written_text
from problog_lite.network.network import Network
from problog_lite.network.tabulation import as_tables
from problog_lite.network.variable import Role, Variable
from problog_lite.wording import counted, listed

Respelling = Callable[[str], str]

_DIGITS = 17  # As many as the floats of the tools that read these files can hold.
_SIGNS = {"<=": "_le_", ">=": "_ge_", "<": "_lt_", ">": "_gt_", "+": "_plus_"}


class WrittenVariable(Struct, frozen=True):
    """A variable as a file will hold it. `label` is its name in the model."""

    name: str
    label: str
    values: tuple[str, ...]
    parents: tuple["WrittenVariable", ...]
    rows: tuple[tuple[str, ...], ...]


class FreshNames:
    """Gives out names that differ from each other and from those already taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def like(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name


def identifier(name: str) -> str:
    """The nearest ASCII identifier: `lt_5` for `<5`."""
    if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        return name
    spelled = re.sub(r"[<>]=?|\+", lambda sign: _SIGNS[sign[0]], name)
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spelled))
    joined = "_".join(re.findall(r"[A-Za-z0-9]+", letters))
    return joined if joined[:1].isalpha() else f"x{joined}"


def respelled(names: Sequence[str], respell: Respelling) -> dict[str, str]:
    """A distinct spelling for each name. Those that need no change keep theirs."""
    wanted = {name: respell(name) for name in names}
    fresh = FreshNames(name for name in names if wanted[name] == name)
    return {name: new if new == name else fresh.like(new) for name, new in wanted.items()}


def renaming_notes(title: str, pairs: Iterable[tuple[str, str]]) -> list[str]:
    changes = [f"{old} to {new}" for old, new in dict.fromkeys(pairs) if old != new]
    if not changes:
        return []
    return [f"Renamed {counted(len(changes), 'name')} that {title} cannot hold: {listed(changes)}."]


def plain_number(number: Number, variable: Variable, title: str) -> Fraction:
    if not isinstance(number, Fraction):
        raise KBError(
            f"{title} holds only numbers, but the probabilities of {variable.name} depend on "
            f"{', '.join(number.symbols)}. Give the symbols values, or write a .kb file.",
            variable.place,
        )
    return number


def table_nodes(
    network: Network, title: str, name: Respelling, value: Respelling, in_order: bool = False
) -> tuple[list[WrittenVariable], list[str]]:
    """The network as tables of decimals, and notes on all that this changed."""
    tables = as_tables(network)
    if not tables.variables:
        raise KBError("This model has no variables to write.")
    names = respelled(list(tables.variables), name)
    renamed = list(names.items())
    decimals = _Decimals(title)
    nodes: dict[str, WrittenVariable] = {}
    for variable in tables.in_order():
        values = respelled(variable.values, value)
        renamed += values.items()
        parents = tuple(nodes[parent] for parent in variable.parents)
        nodes[variable.name] = WrittenVariable(
            names[variable.name], variable.name, (*values.values(),), parents, decimals.of(variable)
        )
    notes = [*decimals.notes(), *renaming_notes(title, renamed)]
    if hidden := [names[variable.name] for variable in tables if variable.role is Role.CHOICE]:
        notes.append(f"Hidden choices became ordinary variables: {listed(hidden)}.")
    return [nodes[name] for name in (nodes if in_order else tables.variables)], notes


class _Decimals:
    def __init__(self, title: str) -> None:
        self._title = title
        self._by_row: dict[tuple[Number, ...], tuple[tuple[str, ...], bool]] = {}
        self._rounded: dict[str, int] = {}

    def of(self, variable: Variable) -> tuple[tuple[str, ...], ...]:
        rows = []
        for row in variable.rows:
            if (known := self._by_row.get(row)) is None:
                fractions = [plain_number(number, variable, self._title) for number in row]
                known = self._by_row[row] = _row_texts(fractions)
            texts, is_rounded = known
            if is_rounded:
                self._rounded[variable.name] = self._rounded.get(variable.name, 0) + 1
            rows.append(texts)
        return tuple(rows)

    def notes(self) -> list[str]:
        note = (
            f"Rounded {counted(sum(self._rounded.values()), 'row')} to {_DIGITS} digits, since "
            f"{self._title} holds only decimals: in {listed(list(self._rounded))}."
        )
        return [note] if self._rounded else []


def _row_texts(row: list[Fraction]) -> tuple[tuple[str, ...], bool]:
    """The row's decimals, and whether they are rounded. The largest takes up the difference."""
    texts = [decimal_text(fraction) or "" for fraction in row]
    if all(texts):
        return tuple(texts), intended(row) != tuple(row)
    endless = [index for index, text in enumerate(texts) if not text]
    context = Context(prec=_DIGITS)
    for index in endless:
        row[index] = Fraction(context.divide(*map(Decimal, row[index].as_integer_ratio())))
    row[max(endless, key=row.__getitem__)] += 1 - sum(row)
    return tuple(map(written_text, row)), True
