"""Apply a typed change to a model's text: what is defined again replaces what stood before."""

from collections.abc import Iterable, Iterator
from math import prod

from msgspec import Struct

from problog_lite.editor import row_overlaps, typing_mistakes
from problog_lite.editor.defined_names import (
    defined_names,
    evidence_name,
    subject_name,
    without_probabilities,
)
from problog_lite.editor.model_text import ModelText
from problog_lite.editor.row_overlaps import ResolvedRow
from problog_lite.editor.text_edits import brief, following, removing, replacing, spans_note
from problog_lite.errors import KBError, lines_note
from problog_lite.language import syntax
from problog_lite.language.syntax import Clause, Definition, Name, Row, Span, TableBlock, mentions
from problog_lite.model.tables.rows import read_row


class Deletion(Struct, frozen=True):
    variable: Name
    span: Span


Change = Definition | Deletion
ChangeSet = tuple[Change, ...]  # What one input says. It is taken or refused whole.


def apply_change(text: ModelText, change: Change) -> list[str]:
    """Returns notes on what it replaced. After an error, the text may be half changed."""
    notes: list[str] = []
    match change:
        case Deletion():
            return _delete(text, change.variable)
        case Row():
            typing_mistakes.refuse_other_case(text, change)
            return _write_row(text, change)
        case TableBlock():
            typing_mistakes.refuse_other_case(text, change)
            notes = _before_table(text, change)
        case syntax.JointBlock():
            names = defined_names(change)
            joints = [old for n in names for old in text.definitions_of(n, syntax.JointBlock)]
            notes = _remove(text, joints)
        case syntax.Declarations():
            notes = [note for each in change.variables for note in _redeclare(text, *each)]
        case Clause():
            notes = _before_clause(text, change)
    text.add(change)
    return notes


def _remove(text: ModelText, olds: Iterable[tuple[int, Definition]]) -> list[str]:
    return _remove_spans(text, {old.span: segment for segment, old in olds}, "Replaced")


def _remove_spans(text: ModelText, segments: dict[Span, int], verb: str) -> list[str]:
    text.apply((segment, replacing(span)) for span, segment in segments.items())
    return [spans_note(verb, segments)] if segments else []


def _delete(text: ModelText, mention: Name) -> list[str]:
    """Take out a variable's numbers or clauses, or else what declares it."""
    name = text.lookup(mention)[0]
    if not (found := list(text.definitions_of(name))):
        if mention.term and any(text.definitions_of(functor := mention.term.functor)):
            raise KBError(f"Clauses are deleted by predicate: delete {functor}", mention.place)
        raise KBError(f"Nothing defines {name}.", mention.place)
    numbers = [(s, d) for s, d in found if not isinstance(d, syntax.Declarations | syntax.Arcs)]
    text.apply((segment, removing(old, name)) for segment, old in numbers or found)
    return [spans_note("Deleted", [old.span for _, old in numbers or found])]


def _write_row(text: ModelText, row: Row) -> list[str]:
    row_overlaps.check_numbers(row)
    index = text.row_index(subject_name(row))
    new = text.resolved(row)
    touched = list(index.touching(new))
    typing_mistakes.refuse_forgotten_check(text, new, touched)
    olds = [old for old in touched if new.replaces(old)]
    if not olds:
        covering = index.otherwise() if new.kind == "row" and not touched else []
        text.add(row)
        return [f"This row no longer falls under: {brief(old.span)}" for old in covering[:1]]
    notes = [spans_note("Replaced", [old.span for old in olds])]
    if len(olds) == 1 and (edit := row_overlaps.number_edit(olds[0], new)):
        text.apply([(olds[0].segment, edit)])
        return notes
    # Under titles, one line of a table holds a row for each value.
    lines = {old.row.span for old in olds}
    rest = _remove_rows(text, [old for old in touched if old.row.span in lines], new)
    text.add(row)
    return [*notes, lines_note("The rest stays", rest)] if rest else notes


def _remove_rows(text: ModelText, olds: list[ResolvedRow], new: ResolvedRow) -> list[str]:
    """Returns the lines, written in their place, for the entries that `new` does not give."""
    edits, kept = [], []
    for old in olds:
        rest = row_overlaps.other_entries(old, new, text.lookup)
        edits.append((old.segment, replacing(old.span, () if old.block else rest)))
        if old.block and rest:
            edits.append((old.segment, following(old.block, rest)))
        kept += rest
    text.apply(edits)
    return kept


def _before_table(text: ModelText, table: TableBlock) -> list[str]:
    for row in table.rows:
        row_overlaps.check_numbers(row)
    olds = list(text.definitions_of(table.subject.name, Row | TableBlock))
    size = prod(len(text.lookup(parent)[1]) for parent in table.parents)
    is_plain = all(len(row.conditions or ()) == len(table.parents) for row in table.rows)
    if table.parents and is_plain and len({row.span for row in table.rows}) < size:
        # It lacks a row, so an earlier marginal is that of a Bayes exercise, and stays.
        olds = [(s, old) for s, old in olds if not (isinstance(old, Row) and old.conditions == ())]
    return _remove(text, olds)


def _before_clause(text: ModelText, clause: Clause) -> list[str]:
    if observed := evidence_name(clause):
        return _remove(text, text.definitions_of(observed))
    if clause.heads[0].chance is None or not text.clause_counts[without_probabilities(clause)]:
        return typing_mistakes.forgotten_observe(text, clause)
    return [
        "This is one more independent cause, as in ProbLog: the earlier clause stays too. To "
        f"replace it, type `undo`, then `delete {clause.heads[0].functor}`, then this again."
    ]


def _redeclare(text: ModelText, variable: Name, cells: tuple[syntax.Cell, ...]) -> list[str]:
    name = variable.name
    if not (olds := list(text.definitions_of(name, syntax.Declarations))):
        return []
    before = text.values(name)
    text.apply([(segment, removing(old, name)) for segment, old in olds])
    text.declare(name, cells)
    misfits = dict(_misfits(text, name)) if before != text.values(name) else {}
    if len(text.values(name)) < len(before):  # Its own rows can no longer sum to 1.
        own = {old.span: s for s, old in text.definitions_of(name, Row | TableBlock)}
        misfits = {span: s for span, s in misfits.items() if s not in own.values()} | own
    removed = _remove_spans(text, misfits, "Removed what no longer fits (`undo` brings it back)")
    return [spans_note("Replaced", [old.span for _, old in olds]), *removed]


def _misfits(text: ModelText, name: str) -> Iterator[tuple[Span, int]]:
    """The rows and joints that cannot be read with the values that this variable has now."""
    for number, segment in enumerate(text.segments):
        rows = [
            row
            for row, _ in segment.rows()
            for sentence in (row.subject, *(row.conditions or ()))
            if any(text.lookup(mention)[0] == name for mention in mentions(sentence))
        ]
        for joint in segment.definitions:
            if isinstance(joint, syntax.JointBlock) and name in defined_names(joint):
                tests = [t for line, _ in joint.rows for t in line if mentions(t)[0].name == name]
                subjects = tests or [Name(name, joint.span.place)]
                rows += [Row(subject, (), joint.rows[0][1], joint.span) for subject in subjects]
        for row in rows:
            try:
                read_row(row, text.lookup, row_overlaps.ANY_SYMBOLS)
            except KBError:
                yield row.span, number
