"""Every statement of a model but its clauses, filed by variable."""

from collections.abc import Iterable
from itertools import pairwise

from problog_lite.errors import KBError
from problog_lite.language import syntax
from problog_lite.language.syntax import Cell, JointBlock, Name, Row, is_symmetric
from problog_lite.language.value_lookup import AS_DIGITS, IN_A_VECTOR, Values
from problog_lite.network.variable import TRUE_FALSE


class TableStatements:
    def __init__(self) -> None:
        self.names: dict[str, Name] = {}  # Where each name is first defined or declared.
        self.declared: dict[str, tuple[Name, Values]] = {}
        self.rows: dict[str, list[Row]] = {}
        self.blocks: dict[str, list[syntax.TableBlock]] = {}
        self.joints: dict[str, JointBlock] = {}
        self.arcs: dict[str, list[Name]] = {}  # By the variable that they point at.
        self._ordered: set[str] = set()  # Those whose `var` lists values.
        self._in_vectors: set[str] = set()
        self._as_digits: set[str] = set()

    def values(self, name: str) -> Values:
        values = self.declared[name][1] if name in self.declared else TRUE_FALSE
        if values is not TRUE_FALSE or name in self._ordered:
            return values
        if name in self._in_vectors:
            return IN_A_VECTOR
        return AS_DIGITS if name in self._as_digits else TRUE_FALSE

    def columns(self, name: str) -> list[Name]:
        """The parents that the headings of the variable's `table` blocks name."""
        return [parent for block in self.blocks.get(name, ()) for parent in block.parents]

    def has_numbers(self, name: str) -> bool:
        return name in self.rows or name in self.joints

    def add(self, statement: syntax.Definition) -> list[str]:
        """File a statement, and return the names that it says something about."""
        match statement:
            case Row():
                subject = syntax.mentions(statement.subject)[0]
                self._rows_of(subject).append(statement)
                self._note_spellings([statement])
                return [subject.name]
            case syntax.TableBlock():
                self._rows_of(statement.subject).extend(statement.rows)
                self._note_spellings(statement.rows)
                self.blocks.setdefault(statement.subject.name, []).append(statement)
                return [statement.subject.name]
            case JointBlock():
                self._note_digits(test for tests, _ in statement.rows for test in tests)
                return [self._join(variable, statement) for variable in statement.variables]
            case syntax.Declarations():
                return [self._declare(*declaration) for declaration in statement.variables]
            case syntax.Arcs():
                names = [self._name(mention) for group in statement.groups for mention in group]
                for parents, children in (p for each in statement.chains for p in pairwise(each)):
                    for child in children:
                        self.arcs.setdefault(child.name, []).extend(parents)
                return names
        return []

    def _note_spellings(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._note_digits((row.subject, *(row.conditions or ())))
            if isinstance(row.amount, syntax.Vector) and not is_symmetric(row.amount.entries):
                self._in_vectors.add(syntax.mentions(row.subject)[0].name)

    def _note_digits(self, sentences: Iterable[syntax.Sentence]) -> None:
        for sentence in sentences:
            if isinstance(sentence, syntax.Test) and sentence.value in ("0", "1"):
                self._as_digits.add(sentence.variable.name)

    def _name(self, mention: Name) -> str:
        if mention.term and not mention.term.is_ground:
            raise KBError(
                f"{mention.name} holds a logic variable, which only a clause may. Write a rule "
                "such as 0.9::calls(X) :- alarm, person(X). or use a lower-case constant.",
                mention.place,
            )
        self.names.setdefault(mention.name, mention)
        return mention.name

    def _rows_of(self, subject: Name) -> list[Row]:
        if subject.name in self.joints:
            raise _defined_twice(subject, self.joints[subject.name].span)
        return self.rows.setdefault(self._name(subject), [])

    def _join(self, variable: Name, joint: JointBlock) -> str:
        if variable.name in self.joints:
            raise _defined_twice(variable, self.joints[variable.name].span)
        if rows := self.rows.get(variable.name):
            raise _defined_twice(variable, rows[0].span)
        self.joints[self._name(variable)] = joint
        return variable.name

    def _declare(self, variable: Name, cells: tuple[Cell, ...]) -> str:
        values = tuple(cell.text for cell in cells) or TRUE_FALSE
        if len(set(values)) < len(values):
            twice = next(cell for i, cell in enumerate(cells) if cell.text in values[:i])
            raise KBError(f"{variable.name} lists the value {twice.text} twice.", twice.place)
        values = TRUE_FALSE if values == TRUE_FALSE else values
        if cells:
            self._ordered.add(variable.name)
        first, known = self.declared.setdefault(self._name(variable), (variable, values))
        if known != values:
            message = f"{variable.name} was declared with other values at {first.place}."
            raise KBError(message, variable.place)
        return variable.name


def _defined_twice(variable: Name, earlier: syntax.Span) -> KBError:
    return KBError(
        f"{variable.name} already has numbers, at {earlier.place}. A variable of a `joint` takes "
        "all of its numbers from that block.",
        variable.place,
    )
