"""Which earlier rows a new row gives again, or contradicts."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress

from msgspec import Struct

from problog_lite.editor.text_edits import Edit, line_without_comment
from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import Number, written_text
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate_probability
from problog_lite.language.spelling import condition_text, probability_text
from problog_lite.language.values import Values
from problog_lite.model.tables.assembly import TableDraft
from problog_lite.model.tables.events import Lookup, event_of, event_text
from problog_lite.model.tables.rows import Cube, Reading, read_row
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.events import Is


class _AnySymbols(dict[str, Number]):
    """A `param` may be declared after the rows that use it."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Number:
        from problog_lite.exact.formula import symbol

        return symbol(name)


ANY_SYMBOLS = _AnySymbols()


class Filed(Struct, frozen=True):
    """A row, read as far as the declarations so far allow."""

    row: syntax.Row
    block: syntax.TableBlock | None
    slot: int  # Which passage of the manuscript holds it.
    reading: Reading | None  # None while it waits for a `var`.
    kind: Hashable  # Only rows of one kind can give the same cell.
    parents: tuple[str, ...]

    @property
    def span(self) -> syntax.Span:
        return line_without_comment(self.row.span) if self.block else self.row.span

    @property
    def cube(self) -> Cube:
        return (self.reading and self.reading.cube) or {}

    @property
    def entries(self) -> dict[int, Number]:
        return self.reading.entries if self.reading else {}


def filed(row: syntax.Row, block: syntax.TableBlock | None, slot: int, lookup: Lookup) -> Filed:
    parents = tuple(lookup(m)[0] for each in row.conditions or () for m in syntax.mentions(each))
    try:
        reading = read_row(row, lookup, ANY_SYMBOLS)
    except KBError:
        subject = None if isinstance(row.amount, syntax.Vector) else _wording(row.subject, lookup)
        conditions = row.conditions and frozenset(_wording(c, lookup) for c in row.conditions)
        return Filed(row, block, slot, None, (subject, conditions), parents)
    is_marginal = row.conditions == () and not (block and block.parents)
    kind = "otherwise" if row.conditions is None else "marginal" if is_marginal else "row"
    return Filed(row, block, slot, reading, kind, parents)


def check_numbers(row: syntax.Row) -> None:
    """A number out of range is wrong whatever its row's names turn out to be."""
    for amount in row.amount.entries if isinstance(row.amount, syntax.Vector) else [row.amount]:
        evaluate_probability(amount, ANY_SYMBOLS)


def is_misfit(row: syntax.Row, lookup: Lookup) -> bool:
    try:
        read_row(row, lookup, ANY_SYMBOLS)
    except KBError:
        return True
    return False


def is_complete(name: str, statements: TableStatements, lookup: Lookup) -> bool:
    """Whether the book fixes every row of the variable. A marginal fixes one."""
    if not statements.rows.get(name):
        return False
    try:
        draft = TableDraft(name, statements.rows[name], statements, lookup, ANY_SYMBOLS)
    except KBError:
        return False
    return len(draft.open_rows) <= bool(draft.marginals)


class RowIndex:
    """One variable's rows. Those that name the same parents are found by hashing."""

    def __init__(self) -> None:
        self._groups: dict[tuple[Hashable, frozenset[str] | None], dict[Hashable, list[Filed]]] = {}
        self._homes: dict[int, list[tuple[Filed, list[Filed]]]] = {}
        self.parents: Counter[str] = Counter()  # How many rows name each.

    def add(self, row: Filed) -> None:
        home = self._groups.setdefault(_group(row), {}).setdefault(_point(row), [])
        home.append(row)
        self._homes.setdefault(row.slot, []).append((row, home))
        self.parents.update(row.parents)

    def remove(self, slot: int) -> None:
        for gone, home in self._homes.pop(slot, ()):
            home[:] = [row for row in home if row.slot != slot]
            self.parents.subtract(gone.parents)

    def otherwise(self) -> list[Filed]:
        return self._groups.get(("otherwise", frozenset()), {}).get(frozenset(), [])

    def touching(self, new: Filed) -> Iterator[Filed]:
        """The lines that say something of a row that the new line covers."""
        own = _group(new)
        for group, points in self._groups.items():
            if group == own and own[1] is not None:
                yield from points.get(_point(new), ())
            elif group[0] == new.kind:
                yield from (old for home in points.values() for old in home if meet(old, new))


def is_replaced(old: Filed, new: Filed) -> bool:
    """Given that they touch: whether the new line gives the same row, and an entry of it again."""
    if not (old.reading and new.reading):
        return True
    return old.cube == new.cube and not old.entries.keys().isdisjoint(new.entries)


def disagree(old: Filed, new: Filed) -> bool:
    return any(new.entries.get(value, number) != number for value, number in old.entries.items())


def other_entries(old: Filed, new: Filed, lookup: Lookup) -> list[str]:
    """Lines for the entries of a many-valued row that were not typed again."""
    subject = syntax.mentions(old.row.subject)[0]
    name, values = lookup(subject)

    def values_of(parent: str) -> Values:
        return lookup(syntax.Name(parent, subject.place))[1]

    events = [Is(parent, chosen, len(values_of(parent))) for parent, chosen in old.cube.items()]
    given = ["otherwise"] if old.kind == "otherwise" else [event_text(e, values_of) for e in events]
    return [
        f"{probability_text(condition_text(name, values, value), given)} = {written_text(number)}"
        for value, number in old.entries.items()
        if value not in new.entries
    ]


def number_edit(old: Filed, new: Filed) -> Edit | None:
    """The commonest change, made in place so that a table keeps its look."""
    if not _differs_in_number_only(old, new):
        return None
    before, after = old.row.amount, new.row.amount
    assert isinstance(before, syntax.Numeral)
    assert isinstance(after, syntax.Numeral)
    start = before.place.offset
    is_bare = old.span.end == start + len(before.text) and not after.text.endswith(("%", "."))
    # Between commas, digits that touch could be taken for a decimal comma.
    is_spaced = before.place.source.text[start - 1] in " \t="
    return Edit(start, old.span.end, after.text) if is_bare and is_spaced else None


def _differs_in_number_only(old: Filed, new: Filed) -> bool:
    """Whether the new number can simply be written over the old one."""
    if not (old.reading and new.reading) or old.cube != new.cube:
        return False
    is_plain = all(isinstance(each.row.amount, syntax.Numeral) for each in (old, new))
    return is_plain and list(old.reading.entries) == list(new.reading.entries)


def meet(old: Filed, new: Filed) -> bool:
    cube = old.cube
    return all(chosen & cube.get(parent, chosen) for parent, chosen in new.cube.items())


def _group(row: Filed) -> tuple[Hashable, frozenset[str] | None]:
    is_point = all(len(chosen) == 1 for chosen in row.cube.values())
    return row.kind, frozenset(row.cube) if is_point else None


def _point(row: Filed) -> Hashable:
    return frozenset(row.cube.items())


def _wording(sentence: syntax.Sentence, lookup: Lookup) -> Hashable:
    """What a condition says, even of a value that is not declared yet."""
    with suppress(IncompleteError):
        return event_of(sentence, lookup)
    if isinstance(sentence, syntax.Test):
        return lookup(sentence.variable)[0], sentence.relation, sentence.value.casefold()
    parts = getattr(sentence, "operands", None) or (sentence.operand,)  # type: ignore[union-attr]
    return type(sentence), frozenset(_wording(part, lookup) for part in parts)
