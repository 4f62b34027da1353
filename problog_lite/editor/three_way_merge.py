"""Three-way merge: which typed changes a later edit of the file supersedes."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct

from problog_lite.editor.defined_names import defined_names, evidence_name, without_probabilities
from problog_lite.editor.model_text import ModelText
from problog_lite.editor.redefinition import Change, ChangeSet, Deletion
from problog_lite.editor.row_overlaps import ResolvedRow
from problog_lite.exact.numbers import written_text
from problog_lite.language import syntax
from problog_lite.language.syntax import Clause, Definition
from problog_lite.model.loading import Loaded


class _Assertion(Struct, frozen=True):
    """One thing that a file says of a name. Its `meaning` leaves out layout and comments."""

    name: str
    meaning: Hashable
    statement: Definition | ResolvedRow


class FileDiff:
    """What two versions of a file say differently."""

    def __init__(self, before: Loaded, after: Loaded) -> None:
        self._after, self._declared = ModelText(after), after.model.statements.declared
        old, new = list(_assertions(ModelText(before))), list(_assertions(self._after))
        surplus = Counter((each.name, each.meaning) for each in new)
        surplus.subtract((each.name, each.meaning) for each in old)
        self._changed: dict[str, list[Definition | ResolvedRow]] = {}
        self._changed_parents: set[str] = set()  # Those of the changed rows.
        for each in old + new:
            if surplus[each.name, each.meaning]:
                self._changed.setdefault(each.name, []).append(each.statement)
                if isinstance(each.statement, ResolvedRow):
                    self._changed_parents.update(each.statement.parents)

    def split(self, typed: Sequence[ChangeSet]) -> tuple[list[ChangeSet], list[Change]]:
        """The changes that still hold, and those that the file supersedes."""
        # Half of a definition that was typed afresh must not be mixed with the file's new one.
        rewritten = {
            name
            for changes in typed
            for change in changes
            if isinstance(change, Deletion | syntax.TableBlock) and self._supersedes(change)
            for name in self._names(change)
        }
        kept: list[ChangeSet] = []
        superseded: list[Change] = []
        for changes in typed:
            holding = []
            for change in changes:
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
            return [self._after.lookup(change.variable)[0]]
        return defined_names(change)

    def _supersedes(self, change: Change) -> bool:
        edits = [edit for name in self._names(change) for edit in self._changed.get(name, ())]
        match change:
            case Deletion():
                return bool(edits)
            case syntax.Row():
                typed = self._after.resolved(change)
                return any(_may_share_a_row(e, typed) for e in edits if isinstance(e, ResolvedRow))
            case syntax.TableBlock() | syntax.JointBlock():
                return any(isinstance(edit, ResolvedRow | syntax.JointBlock) for edit in edits)
            case syntax.Declarations():
                # Declaring a variable again removes the rows that no longer fit.
                again = {name for name in defined_names(change) if name in self._declared}
                is_used = not again.isdisjoint(self._changed_parents)
                return is_used or any(again or isinstance(e, syntax.Declarations) for e in edits)
            case Clause():
                same = _identity(change)
                return any(isinstance(edit, Clause) and _identity(edit) == same for edit in edits)
        return False


def _identity(clause: Clause) -> Hashable:
    return evidence_name(clause) or without_probabilities(clause)


def _may_share_a_row(edited: ResolvedRow, typed: ResolvedRow) -> bool:
    if edited.reading is None or typed.reading is None:
        return True
    return edited.kind == typed.kind and typed.overlaps(edited)


def _assertions(text: ModelText) -> Iterator[_Assertion]:
    for definition in text.definitions:
        match definition:
            case syntax.Row():
                yield _row_assertion(defined_names(definition)[0], text.resolved(definition))
            case syntax.TableBlock():
                for row in definition.rows:
                    yield _row_assertion(definition.subject.name, text.resolved(row, definition))
            case syntax.Declarations():
                for variable, cells in definition.variables:
                    yield _Assertion(variable.name, tuple(cell.text for cell in cells), definition)
            case _:
                meaning: Hashable = "".join(definition.span.text.split())
                if isinstance(definition, Clause):
                    meaning = definition.heads, definition.body
                for name in defined_names(definition):
                    yield _Assertion(name, meaning, definition)


def _row_assertion(name: str, row: ResolvedRow) -> _Assertion:
    numbers = frozenset((value, written_text(number)) for value, number in row.entries.items())
    meaning = row.kind, frozenset(row.cube.items()), numbers or row.span.text
    return _Assertion(name, meaning, row)
