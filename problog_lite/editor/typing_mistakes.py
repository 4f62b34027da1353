"""Catch a typed line that is far likelier to be a mistake than a change of the model."""

from collections.abc import Sequence
from itertools import islice

from problog_lite.editor.defined_names import defined_names, subject_name
from problog_lite.editor.model_text import ModelText
from problog_lite.editor.row_overlaps import ANY_SYMBOLS, ResolvedRow
from problog_lite.editor.text_edits import brief
from problog_lite.errors import KBError
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Clause, Head, Row, TableBlock, mentions
from problog_lite.language.terms import Var, atom_name
from problog_lite.model.tables.cpt import TableDraft
from problog_lite.model.tables.statements import TableStatements

_COMPARED_CLAUSES = 20  # Comparing each pasted fact with all the others would be quadratic.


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
    if new.row.conditions == () and _fixes_marginal(text, name):
        raise _forgotten_check(f"The table of {name} is complete, and fixes this number.", new.row)
    for old in touched:
        if old.cube != new.cube and new.contradicts(old):
            if set(old.parents).isdisjoint(new.parents) and not _is_complete(text, name):
                continue  # They may be meant as exclusive cases, which the model explains.
            fault = f"This is not a row of the table of {name}. It overlaps {old.span.place}"
            raise _forgotten_check(f"{fault}: {brief(old.span)}", new.row)


def forgotten_observe(text: ModelText, new: Clause) -> list[str]:
    """A note on a certain fact for an atom that was uncertain: its causes learn nothing from it."""
    head = new.heads[0]
    if new.body is not None or head.chance is not None or head.negated:
        return []
    for _, old in islice(text.definitions_of(head.functor, Clause), _COMPARED_CLAUSES):
        if isinstance(old, Clause) and any(_is_uncertain(head, each, old) for each in old.heads):
            atom = atom_name(head.functor, head.arguments)
            return [
                f"This makes {atom} certain, whatever its causes. If it was seen to be true, "
                f"type `undo`, then `observe {atom}`."
            ]
    return []


def _is_uncertain(fact: Head, head: Head, clause: Clause) -> bool:
    """A rule with arguments and no probability is left out: the fact may be its base case."""
    return (
        (head.functor, len(head.arguments)) == (fact.functor, len(fact.arguments))
        and (head.chance is not None or (clause.body is not None and not head.arguments))
        and all(
            isinstance(old, Var) or old == new
            for old, new in zip(head.arguments, fact.arguments, strict=True)
        )
    )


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
    draft = _draft(text, name)
    return draft is not None and len(draft.open_rows) <= bool(draft.marginals)


def _fixes_marginal(text: ModelText, name: str) -> bool:
    """Even a marginal that agrees would only stand in the way of the next edit."""
    draft = _draft(text, name) if any(text.row_index(name).parents.values()) else None
    return draft is not None and not draft.open_rows and not draft.marginals


def _draft(text: ModelText, name: str) -> TableDraft | None:
    statements = _statements(text, name)
    if not statements.rows.get(name):
        return None
    try:
        return TableDraft(name, statements.rows[name], statements, text.lookup, ANY_SYMBOLS)
    except KBError:
        return None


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
