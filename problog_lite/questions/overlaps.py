"""Which earlier rows a new row gives again, and what is left of them."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from msgspec import Struct

from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import Number, written_text
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate_probability
from problog_lite.language.spelling import condition_text, name_text, probability_text
from problog_lite.language.values import Values
from problog_lite.network.events import Is
from problog_lite.network.variable import TRUE_FALSE
from problog_lite.questions.passages import Edit, line_without_comment
from problog_lite.tables.meaning import Lookup, event_of, event_text
from problog_lite.tables.rows import Cube, Reading, read_row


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

    @property
    def span(self) -> syntax.Span:
        return line_without_comment(self.row.span) if self.block else self.row.span

    @property
    def cube(self) -> Cube:
        return (self.reading and self.reading.cube) or {}


def filed(row: syntax.Row, block: syntax.TableBlock | None, slot: int, lookup: Lookup) -> Filed:
    try:
        reading = read_row(row, lookup, ANY_SYMBOLS)
    except KBError:
        subject = None if isinstance(row.amount, syntax.Vector) else _wording(row.subject, lookup)
        conditions = row.conditions and frozenset(_wording(c, lookup) for c in row.conditions)
        return Filed(row, block, slot, None, (subject, conditions))
    is_marginal = row.conditions == () and not (block and block.parents)
    kind = "otherwise" if row.conditions is None else "marginal" if is_marginal else "row"
    return Filed(row, block, slot, reading, kind)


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


class RowIndex:
    """One variable's rows. Those that name the same parents are found by hashing."""

    def __init__(self) -> None:
        self._groups: dict[tuple[Hashable, frozenset[str] | None], dict[Hashable, list[Filed]]] = {}
        self._homes: dict[int, list[list[Filed]]] = {}

    def add(self, row: Filed) -> None:
        home = self._groups.setdefault(_group(row), {}).setdefault(_point(row), [])
        home.append(row)
        self._homes.setdefault(row.slot, []).append(home)

    def remove(self, slot: int) -> None:
        for home in self._homes.pop(slot, ()):
            home[:] = [row for row in home if row.slot != slot]

    def otherwise(self) -> list[Filed]:
        return self._groups.get(("otherwise", frozenset()), {}).get(frozenset(), [])

    def touching(self, new: Filed) -> Iterator[Filed]:
        """The lines that say something of a row that the new line covers."""
        own = _group(new)
        for group, points in self._groups.items():
            if group == own and own[1] is not None:
                yield from points.get(_point(new), ())
            elif group[0] == new.kind:
                yield from (old for home in points.values() for old in home if _meet(old, new))


def is_displaced(old: Filed, new: Filed) -> bool:
    """Given that they touch. A wider line that agrees with the new one can stay as it is."""
    if not (old.reading and new.reading):
        return True
    before, after = old.reading.entries, new.reading.entries
    shared = before.keys() & after.keys()
    is_covered = shared == before.keys() and not any(_outside(old.cube, new.cube, None))
    return is_covered or any(before[value] != after[value] for value in shared)


def remainder(old: Filed, new: Filed, lookup: Lookup) -> list[str]:
    """Lines for the cells of the old row that the new one does not give."""
    if not (old.reading and new.reading):
        return []
    subject = syntax.mentions(old.row.subject)[0]
    name, values = lookup(subject)

    def values_of(parent: str) -> Values:
        return lookup(syntax.Mention(parent, subject.place))[1]

    def lines(cube: Cube, entries: dict[int, Number]) -> list[str]:
        events = [Is(parent, chosen, len(values_of(parent))) for parent, chosen in cube.items()]
        given = [event_text(event, values_of) for event in events]
        return _lines(name, values, ["otherwise"] if old.kind == "otherwise" else given, entries)

    entries = old.reading.entries
    sizes = {parent: len(values_of(parent)) for parent in new.cube}
    texts = [text for cube in _outside(old.cube, new.cube, sizes) for text in lines(cube, entries)]
    inside = old.cube | {p: chosen & old.cube.get(p, chosen) for p, chosen in new.cube.items()}
    return texts + lines(inside, {v: n for v, n in entries.items() if v not in new.reading.entries})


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


def _lines(name: str, values: Values, given: list[str], entries: dict[int, Number]) -> list[str]:
    if len(entries) < len(values):
        subjects = {condition_text(name, values, value): n for value, n in entries.items()}
        return [f"{probability_text(s, given)} = {written_text(n)}" for s, n in subjects.items()]
    numbers = [written_text(entries[value]) for value in range(len(values))]
    amount = numbers[0] if values == TRUE_FALSE else f"<{', '.join(numbers)}>"
    return [f"{probability_text(name_text(name), given)} = {amount}"]


def _outside(old: Cube, new: Cube, sizes: dict[str, int] | None) -> Iterator[Cube]:
    """Disjoint cubes that make up `old` without `new`. With no `sizes`, only whether any do."""
    rest = dict(old)
    for parent, chosen in new.items():
        every = frozenset(range(sizes[parent] if sizes else max(chosen) + 2))
        if others := rest.get(parent, every) - chosen:
            yield rest | {parent: others}
        rest[parent] = rest.get(parent, every) & chosen


def _meet(old: Filed, new: Filed) -> bool:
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
