"""Which earlier rows a new row gives again, or contradicts."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import chain

from msgspec import Struct

from problog_lite.editor.text_edits import TextEdit
from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import Number, written_text
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate_probability
from problog_lite.language.scanner import cut_row
from problog_lite.language.spelling import condition_text, probability_text
from problog_lite.language.value_lookup import Values
from problog_lite.model.tables.rows import Cube, RowEntries, read_row
from problog_lite.model.tables.sentences import Lookup, event_of, event_text
from problog_lite.network.events import Is


class _AnySymbols(dict[str, Number]):
    """A `param` may be declared after the rows that use it."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Number:
        from problog_lite.exact.formula import symbol

        return symbol(name)


ANY_SYMBOLS = _AnySymbols()
# A kind of row and, if it gives one value to each, its parents.
_Group = tuple[Hashable, frozenset[str] | None]


class ResolvedRow(Struct, frozen=True):
    """A row, read as far as the declarations so far allow."""

    row: syntax.Row
    block: syntax.TableBlock | None
    segment: int  # The number of the one that holds it.
    reading: RowEntries | None  # None while it waits for a `var`.
    kind: Hashable  # Only rows of one kind can give the same cell.
    parents: tuple[str, ...]

    @property
    def span(self) -> syntax.Span:
        """Without the comment that a table's line may end with."""
        if not self.block:
            return self.row.span
        place = self.row.span.place
        return syntax.Span(place, place.offset + len(cut_row(place.source, place.offset).text))

    @property
    def cube(self) -> Cube:
        return (self.reading and self.reading.cube) or {}

    @property
    def entries(self) -> dict[int, Number]:
        return self.reading.entries if self.reading else {}

    def overlaps(self, old: "ResolvedRow") -> bool:
        """Whether some values of the parents meet the conditions of both."""
        cube = old.cube
        return all(chosen & cube.get(parent, chosen) for parent, chosen in self.cube.items())

    def replaces(self, old: "ResolvedRow") -> bool:
        """Given that they overlap: whether this is the same row, and gives an entry of it again."""
        if not (old.reading and self.reading):
            return True
        return old.cube == self.cube and not old.entries.keys().isdisjoint(self.entries)

    def contradicts(self, old: "ResolvedRow") -> bool:
        return any(self.entries.get(value, p) != p for value, p in old.entries.items())


def resolve_row(
    row: syntax.Row, block: syntax.TableBlock | None, segment: int, lookup: Lookup
) -> ResolvedRow:
    parents = tuple(lookup(m)[0] for each in row.conditions or () for m in syntax.mentions(each))
    try:
        reading = read_row(row, lookup, ANY_SYMBOLS)
    except KBError:
        subject = None if isinstance(row.amount, syntax.Vector) else _wording(row.subject, lookup)
        conditions = row.conditions and frozenset(_wording(c, lookup) for c in row.conditions)
        return ResolvedRow(row, block, segment, None, (subject, conditions), parents)
    is_marginal = row.conditions == () and not (block and block.parents)
    kind = "otherwise" if row.conditions is None else "marginal" if is_marginal else "row"
    return ResolvedRow(row, block, segment, reading, kind, parents)


def check_numbers(row: syntax.Row) -> None:
    """A number out of range is wrong whatever its row's names turn out to be."""
    for amount in row.amount.entries if isinstance(row.amount, syntax.Vector) else [row.amount]:
        evaluate_probability(amount, ANY_SYMBOLS)


class RowIndex:
    """One variable's rows. Those that give one value to each of the same parents are hashed."""

    def __init__(self) -> None:
        self._groups: dict[_Group, dict[Hashable, list[ResolvedRow]]] = {}
        self._by_segment: dict[int, list[ResolvedRow]] = {}
        self.parents: Counter[str] = Counter()  # How many rows name each.

    def add(self, row: ResolvedRow) -> None:
        self._bucket(row).append(row)
        self._by_segment.setdefault(row.segment, []).append(row)
        self.parents.update(row.parents)

    def remove(self, segment: int) -> None:
        for gone in self._by_segment.pop(segment, ()):
            bucket = self._bucket(gone)
            bucket[:] = [row for row in bucket if row.segment != segment]
            self.parents.subtract(gone.parents)

    def otherwise(self) -> list[ResolvedRow]:
        return self._groups.get(("otherwise", frozenset()), {}).get(frozenset(), [])

    def touching(self, new: ResolvedRow) -> Iterator[ResolvedRow]:
        """The lines that say something of a row that the new line covers."""
        own = _group(new)
        for group, buckets in self._groups.items():
            if group == own and own[1] is not None:
                yield from buckets.get(frozenset(new.cube.items()), ())
            elif group[0] == new.kind:
                yield from filter(new.overlaps, chain.from_iterable(buckets.values()))

    def _bucket(self, row: ResolvedRow) -> list[ResolvedRow]:
        return self._groups.setdefault(_group(row), {}).setdefault(frozenset(row.cube.items()), [])


def other_entries(old: ResolvedRow, new: ResolvedRow, lookup: Lookup) -> list[str]:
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


def number_edit(old: ResolvedRow, new: ResolvedRow) -> TextEdit | None:
    """The commonest change, made in place so that a table keeps its look."""
    before, after = old.row.amount, new.row.amount
    if not (isinstance(before, syntax.Numeral) and isinstance(after, syntax.Numeral)):
        return None
    if not old.entries or old.cube != new.cube or list(old.entries) != list(new.entries):
        return None
    start = before.place.offset
    is_bare = old.span.end == start + len(before.text) and not after.text.endswith(("%", "."))
    # Between commas, digits that touch could be taken for a decimal comma.
    is_spaced = before.place.source.text[start - 1] in " \t="
    return TextEdit(start, old.span.end, after.text) if is_bare and is_spaced else None


def _group(row: ResolvedRow) -> _Group:
    is_point = all(len(chosen) == 1 for chosen in row.cube.values())
    return row.kind, frozenset(row.cube) if is_point else None


def _wording(sentence: syntax.Sentence, lookup: Lookup) -> Hashable:
    """What a condition says, even of a value that is not declared yet."""
    with suppress(IncompleteError):
        return event_of(sentence, lookup)
    if isinstance(sentence, syntax.Test):
        return lookup(sentence.variable)[0], sentence.relation, sentence.value.casefold()
    if isinstance(sentence, syntax.Name):
        return lookup(sentence)[0]
    parts = (sentence.operand,) if isinstance(sentence, syntax.Not) else sentence.operands
    return type(sentence), frozenset(_wording(part, lookup) for part in parts)
