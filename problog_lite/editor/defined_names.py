"""What each definition speaks of."""

from collections.abc import Hashable, Iterator

from problog_lite.editor.text_edits import Passage
from problog_lite.language import syntax
from problog_lite.language.clauses import negated_operand
from problog_lite.language.syntax import Clause, Definition, Row
from problog_lite.language.terms import term_text


def shape(clause: Clause) -> Hashable:
    """A clause without its probabilities."""
    return tuple((head.functor, head.arguments, head.negated) for head in clause.heads), clause.body


def names_in(definition: Definition) -> list[str]:
    match definition:
        case Row():
            return [subject_name(definition)]
        case syntax.TableBlock():
            return [definition.subject.name]
        case syntax.JointBlock():
            return [variable.name for variable in definition.variables]
        case syntax.Declarations():
            return [variable.name for variable, _ in definition.variables]
        case syntax.Arcs():
            return [variable.name for group in definition.groups for variable in group]
        case Clause():
            observed = evidence_name(definition)
            return [head.functor for head in definition.heads] + ([observed] if observed else [])
    return []


def evidence_name(clause: Clause) -> str | None:
    """For `evidence(rain, false).`, a name under which all the evidence on that atom is filed."""
    head = clause.heads[0]
    if head.functor != "evidence" or clause.body is not None or len(head.arguments) not in (1, 2):
        return None
    term = head.arguments[0]
    atom = term if (operand := negated_operand(term)) is None else operand
    return f"evidence({term_text(atom)})"


def subject_name(row: Row) -> str:
    return first_name(row.subject)


def first_name(sentence: syntax.Sentence) -> str:
    return syntax.mentions(sentence)[0].name


def rows_in(passage: Passage) -> Iterator[tuple[Row, syntax.TableBlock | None]]:
    for definition in passage.definitions:
        if isinstance(definition, Row):
            yield definition, None
        elif isinstance(definition, syntax.TableBlock):
            yield from ((row, definition) for row in definition.rows)
