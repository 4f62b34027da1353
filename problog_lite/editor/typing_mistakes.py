"""Refuse a row that is far likelier to be a mistake than a change of the model."""

from collections.abc import Sequence

from problog_lite.editor.defined_names import defined_names, subject_name
from problog_lite.editor.model_text import ModelText
from problog_lite.editor.row_overlaps import ANY_SYMBOLS, ResolvedRow
from problog_lite.editor.text_edits import brief
from problog_lite.errors import KBError
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Clause, Row, TableBlock, mentions
from problog_lite.model.tables.cpt import TableDraft
from problog_lite.model.tables.statements import TableStatements


def refuse_other_case(text: ModelText, new: Row | TableBlock) -> None:
    """A slip of the shift key would otherwise leave the variable that was meant unchanged."""
    [name] = defined_names(new)
    if any(text.definitions_of(name)):
        return
    for other in text.spellings.get(name.casefold(), ()):
        for _, old in text.definitions_of(other):
            if not (isinstance(old, Clause) and old.heads[0].arguments):
                raise KBError(
                    f"The model has {other}, not {name}. For a second variable, first type: "
                    f"var {name_text(name)}",
                    new.span.place,
                )


def refuse_forgotten_check(
    text: ModelText, new: ResolvedRow, touched: Sequence[ResolvedRow]
) -> None:
    """An answer typed without `check` adds a parent to a table, or contradicts a wider row."""
    name = subject_name(new.row)
    if parent := _unexpected_parent(text, name, new):
        fault = f"The table of {name} is complete, and {parent} is not one of its parents."
        raise _forgotten_check(fault, new.row)
    for old in touched:
        if old.cube != new.cube and new.contradicts(old):
            if set(old.parents).isdisjoint(new.parents) and not _is_complete(text, name):
                continue  # They may be meant as exclusive cases, which the model explains.
            fault = f"This is not a row of the table of {name}. It overlaps {old.span.place}"
            raise _forgotten_check(f"{fault}: {brief(old.span)}", new.row)


def _unexpected_parent(text: ModelText, name: str, new: ResolvedRow) -> str | None:
    known = text.row_index(name).parents
    if not (added := [parent for parent in new.parents if not known[parent]]):
        return None
    statements = _statements(text, name)
    announced = {
        text.lookup(m)[0] for m in statements.arcs.get(name, []) + statements.columns(name)
    }
    added = [parent for parent in added if parent not in announced]
    if not added or not _is_complete(text, name):
        return None
    return added[0] if any(known.values()) or _is_finished_prior(text, name) else None


def _is_finished_prior(text: ModelText, name: str) -> bool:
    """A Bayes exercise gives P(Symptom) before P(Symptom | Disease). A number that came from
    the file, or that another table depends on, is no such marginal."""
    if any(s < text.first_typed for s, _ in text.definitions_of(name, Row | TableBlock)):
        return True
    rows = (row for segment in text.segments for row, _ in segment.rows())
    parents = (m for row in rows for each in row.conditions or () for m in mentions(each))
    return any(text.lookup(parent)[0] == name for parent in parents)


def _is_complete(text: ModelText, name: str) -> bool:
    """Whether the text fixes every row of the variable. A marginal fixes one."""
    statements = _statements(text, name)
    if not statements.rows.get(name):
        return False
    try:
        draft = TableDraft(name, statements.rows[name], statements, text.lookup, ANY_SYMBOLS)
    except KBError:
        return False
    return len(draft.open_rows) <= bool(draft.marginals)


def _statements(text: ModelText, name: str) -> TableStatements:
    statements = TableStatements()
    for _, definition in text.definitions_of(name):
        statements.add(definition)
    return statements


def _forgotten_check(fault: str, row: Row) -> KBError:
    return KBError(
        f"{fault}\nProbably `check` was forgotten. To test an answer: check {brief(row.span)}\n"
        f"To change the model, type `delete {name_text(subject_name(row))}`, then all its rows.",
        row.span.place,
    )
