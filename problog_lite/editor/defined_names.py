"""The variables and predicates that a definition defines."""

from collections.abc import Hashable

from problog_lite.language import syntax
from problog_lite.language.clauses import negated_operand
from problog_lite.language.syntax import Clause, Definition, Row
from problog_lite.language.terms import term_text


def defined_names(definition: Definition) -> list[str]:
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
    """For `evidence(rain, false).`, a name that all the evidence on that atom shares."""
    head = clause.heads[0]
    if head.functor != "evidence" or clause.body is not None or len(head.arguments) not in (1, 2):
        return None
    term = head.arguments[0]
    atom = term if (operand := negated_operand(term)) is None else operand
    return f"evidence({term_text(atom)})"


def subject_name(row: Row) -> str:
    return syntax.mentions(row.subject)[0].name


def without_probabilities(clause: Clause) -> Hashable:
    return tuple((head.functor, head.arguments, head.negated) for head in clause.heads), clause.body
