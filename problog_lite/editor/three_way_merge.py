"""Three-way merge: which typed changes a later edit of the file supersedes."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct

from problog_lite.editor.defined_names import evidence_name, names_in, shape
from problog_lite.editor.document import Document
from problog_lite.editor.row_overlaps import Filed, meet
from problog_lite.exact.numbers import written_text
from problog_lite.language import syntax
from problog_lite.language.syntax import Clause, Definition, Name
from problog_lite.model.loading import Loaded


class Deletion(Struct, frozen=True):
    variable: Name
    span: syntax.Span


Change = Definition | Deletion
Entry = tuple[Change, ...]  # What one input says. It is taken or refused whole.


class _Item(Struct, frozen=True):
    """One thing that a file says of a name. Its `meaning` leaves out layout and comments."""

    name: str
    meaning: Hashable
    statement: Definition | Filed


class FileDiff:
    """What two versions of a file say differently."""

    def __init__(self, before: Loaded, after: Loaded) -> None:
        old, new = _document(before), _document(after)
        self._after, self._declared = new, after.model.statements.declared
        versions = list(_items(old)), list(_items(new))
        counts = [Counter((item.name, item.meaning) for item in items) for items in versions]
        self._changed: dict[str, list[Definition | Filed]] = {}
        for item in versions[0] + versions[1]:
            if counts[0][item.name, item.meaning] != counts[1][item.name, item.meaning]:
                self._changed.setdefault(item.name, []).append(item.statement)

    def split(self, entries: Sequence[Entry]) -> tuple[list[Entry], list[Change]]:
        """The entries that still hold, and the changes that the file supersedes."""
        # Half of a definition that was typed afresh must not be mixed with the file's new one.
        rewritten = {
            name
            for entry in entries
            for change in entry
            if isinstance(change, Deletion | syntax.TableBlock) and self._supersedes(change)
            for name in self._names(change)
        }
        kept: list[Entry] = []
        superseded: list[Change] = []
        for entry in entries:
            holding = []
            for change in entry:
                is_numbers = not isinstance(change, syntax.Declarations | syntax.Arcs)
                if self._supersedes(change) or (is_numbers and rewritten & {*self._names(change)}):
                    superseded.append(change)
                else:
                    holding.append(change)
            if holding:
                kept.append(tuple(holding))
        return kept, superseded

    def _names(self, change: Change) -> list[str]:
        if isinstance(change, Deletion):
            return [self._after.name_of(change.variable)]
        return names_in(change)

    def _supersedes(self, change: Change) -> bool:
        edits = [edit for name in self._names(change) for edit in self._changed.get(name, ())]
        match change:
            case Deletion():
                return bool(edits)
            case syntax.Row():
                typed = self._after.filed(change)
                return any(_may_share_a_row(e, typed) for e in edits if isinstance(e, Filed))
            case syntax.TableBlock() | syntax.JointBlock():
                return any(isinstance(edit, Filed | syntax.JointBlock) for edit in edits)
            case syntax.Declarations():
                # Declaring a variable again removes the rows that no longer fit.
                again = {name for name in names_in(change) if name in self._declared}
                rows = (e for each in self._changed.values() for e in each if isinstance(e, Filed))
                is_used = any(again.intersection(row.parents) for row in rows)
                return is_used or any(again or isinstance(e, syntax.Declarations) for e in edits)
            case Clause():
                same = _identity(change)
                return any(isinstance(edit, Clause) and _identity(edit) == same for edit in edits)
        return False


def _identity(clause: Clause) -> Hashable:
    return evidence_name(clause) or shape(clause)


def _may_share_a_row(edited: Filed, typed: Filed) -> bool:
    if edited.reading is None or typed.reading is None:
        return True
    return edited.kind == typed.kind and meet(edited, typed)


def _document(loaded: Loaded) -> Document:
    assert loaded.source
    return Document(loaded.source, loaded.model.definitions)


def _items(document: Document) -> Iterator[_Item]:
    for definition in document.definitions:
        match definition:
            case syntax.Row():
                yield _row_item(names_in(definition)[0], document.filed(definition))
            case syntax.TableBlock():
                for row in definition.rows:
                    yield _row_item(definition.subject.name, document.filed(row, definition))
            case syntax.Declarations():
                for variable, cells in definition.variables:
                    yield _Item(variable.name, tuple(cell.text for cell in cells), definition)
            case _:
                meaning: Hashable = "".join(definition.span.text.split())
                if isinstance(definition, Clause):
                    meaning = definition.heads, definition.body
                yield from (_Item(name, meaning, definition) for name in names_in(definition))


def _row_item(name: str, row: Filed) -> _Item:
    numbers = frozenset((value, written_text(number)) for value, number in row.entries.items())
    meaning = row.kind, frozenset(row.cube.items()), numbers or row.span.text
    return _Item(name, meaning, row)
