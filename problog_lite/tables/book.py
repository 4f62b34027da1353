"""Every statement of a model but its clauses, filed by variable."""

from itertools import pairwise

from problog_lite.errors import KBError
from problog_lite.language import syntax
from problog_lite.language.syntax import Cell, JointBlock, Mention, Row
from problog_lite.language.values import Values
from problog_lite.network.variable import TRUE_FALSE


class Book:
    def __init__(self) -> None:
        self.names: dict[str, Mention] = {}  # Where each name is first defined or declared.
        self.declared: dict[str, tuple[Mention, Values]] = {}
        self.rows: dict[str, list[Row]] = {}
        self.columns: dict[str, list[Mention]] = {}  # The parents that `table` headings name.
        self.joints: dict[str, JointBlock] = {}
        self.arcs: dict[str, list[Mention]] = {}  # By the variable that they point at.

    def values(self, name: str) -> Values:
        return self.declared[name][1] if name in self.declared else TRUE_FALSE

    def has_numbers(self, name: str) -> bool:
        return name in self.rows or name in self.joints

    def add(self, statement: syntax.Definition) -> list[str]:
        """File a statement, and return the names that it says something about."""
        match statement:
            case Row():
                subject = syntax.mentions(statement.subject)[0]
                self._rows_of(subject).append(statement)
                return [subject.name]
            case syntax.TableBlock():
                self._rows_of(statement.subject).extend(statement.rows)
                self.columns.setdefault(statement.subject.name, []).extend(statement.parents)
                return [statement.subject.name]
            case JointBlock():
                return [self._join(variable, statement) for variable in statement.variables]
            case syntax.Declarations():
                return [self._declare(*declaration) for declaration in statement.variables]
            case syntax.Arcs():
                names = [self._name(mention) for group in statement.groups for mention in group]
                for parents, children in pairwise(statement.groups):
                    for child in children:
                        self.arcs.setdefault(child.name, []).extend(parents)
                return names
        return []

    def _name(self, mention: Mention) -> str:
        if mention.term and not mention.term.is_ground:
            raise KBError(
                f"{mention.name} holds a logic variable, which only a clause may. Write a rule "
                "such as 0.9::calls(X) :- alarm, person(X). or use a lower-case constant.",
                mention.place,
            )
        self.names.setdefault(mention.name, mention)
        return mention.name

    def _rows_of(self, subject: Mention) -> list[Row]:
        if subject.name in self.joints:
            raise _defined_twice(subject, self.joints[subject.name].span)
        return self.rows.setdefault(self._name(subject), [])

    def _join(self, variable: Mention, joint: JointBlock) -> str:
        if variable.name in self.joints:
            raise _defined_twice(variable, self.joints[variable.name].span)
        if rows := self.rows.get(variable.name):
            raise _defined_twice(variable, rows[0].span)
        self.joints[self._name(variable)] = joint
        return variable.name

    def _declare(self, variable: Mention, cells: tuple[Cell, ...]) -> str:
        values = tuple(cell.text for cell in cells) or TRUE_FALSE
        if len(set(values)) < len(values):
            twice = next(cell for i, cell in enumerate(cells) if cell.text in values[:i])
            raise KBError(f"{variable.name} lists the value {twice.text} twice.", twice.place)
        values = TRUE_FALSE if values == TRUE_FALSE else values
        first, known = self.declared.setdefault(self._name(variable), (variable, values))
        if known != values:
            message = f"{variable.name} was declared with other values at {first.place}."
            raise KBError(message, variable.place)
        return variable.name


def _defined_twice(variable: Mention, earlier: syntax.Span) -> KBError:
    return KBError(
        f"{variable.name} already has numbers, at {earlier.place}. A variable of a `joint` takes "
        "all of its numbers from that block.",
        variable.place,
    )
