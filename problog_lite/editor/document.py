"""A model's text while it is being edited: what is typed again replaces what stood before."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from problog_lite.editor import row_overlaps
from problog_lite.editor.defined_names import (
    evidence_name,
    first_name,
    names_in,
    rows_in,
    shape,
    subject_name,
)
from problog_lite.editor.row_overlaps import Filed, RowIndex, number_edit
from problog_lite.editor.text_edits import (
    Edit,
    Passage,
    brief,
    following,
    passages_of,
    replacing,
    spans_note,
    without_declared,
)
from problog_lite.errors import KBError, Source, lines_note
from problog_lite.language import syntax
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Clause, Definition, Name, Row, Span
from problog_lite.language.values import Values
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.variable import TRUE_FALSE


class Document:
    """Each change takes time for the lines that it concerns, and not for the whole model."""

    def __init__(self, source: Source, definitions: Sequence[Definition]) -> None:
        self._passages: list[Passage] = []
        self._slots: dict[str, dict[int, None]] = {}  # The passages that ever spoke of each name.
        self._spellings: dict[str, list[str]] = {}
        self._values: dict[str, Values] = {}
        self._indexes: dict[str, RowIndex] = {}
        self._looked_up: dict[str, str] = {}  # The names that the indexes rest on.
        self._clauses: Counter[Hashable] = Counter()
        for passage in passages_of(source, definitions):
            self._append(passage)
        self._first_typed = len(self._passages)

    @property
    def text(self) -> str:
        return "".join(passage.text for passage in self._passages)

    @property
    def definitions(self) -> list[Definition]:
        return [each for passage in self._passages for each in passage.definitions]

    def write(self, new: Definition) -> list[str]:
        """Add a definition, and say what it replaced. After an error, start a new manuscript."""
        self._refuse_namesake(new)
        notes: list[str] = []
        match new:
            case Row():
                return self._write_row(new)
            case syntax.TableBlock() | syntax.JointBlock():
                for row in new.rows if isinstance(new, syntax.TableBlock) else ():
                    row_overlaps.check_numbers(row)
                notes += self._clear_for(new)
            case syntax.Declarations():
                notes += [note for each in new.variables for note in self._redeclare(*each)]
            case Clause():
                notes += self._before_clause(new)
        self._add(new)
        return notes

    def delete(self, mention: Name) -> list[str]:
        """Take out a variable's numbers or clauses, or else what declares it."""
        name = self._lookup(mention)[0]
        found = list(self._about(name))
        numbers = [(s, d) for s, d in found if not isinstance(d, syntax.Declarations | syntax.Arcs)]
        if not found and mention.term and self._slots.get(functor := mention.term.functor):
            raise KBError(f"Clauses are deleted by predicate: delete {functor}", mention.place)
        if not found:
            raise KBError(f"Nothing defines {name}.", mention.place)
        edits = [
            (
                s,
                without_declared(d, name)
                if isinstance(d, syntax.Declarations)
                else replacing(d.span),
            )
            for s, d in numbers or found
        ]
        self._apply(edits)
        self._indexes.clear()
        return [spans_note("Deleted", [each.span for _, each in numbers or found])]

    def name_of(self, mention: Name) -> str:
        return self._lookup(mention)[0]

    def filed(self, row: Row, block: syntax.TableBlock | None = None) -> Filed:
        """A row as it would be read at the end of this text."""
        return row_overlaps.filed(row, block, len(self._passages), self._lookup)

    def _write_row(self, row: Row) -> list[str]:
        row_overlaps.check_numbers(row)
        name = subject_name(row)
        self._name(name)
        index, new = self._index(name), self.filed(row)
        touched = list(index.touching(new))
        self._refuse_new_parent(name, new)
        for old in touched:
            if old.cube != new.cube and row_overlaps.disagree(old, new):
                if set(old.parents).isdisjoint(new.parents) and not self._is_complete(name):
                    continue  # They may be meant as exclusive cases, which the model explains.
                fault = f"This is not a row of the table of {name}. It overlaps {old.span.place}"
                raise _forgotten_check(f"{fault}: {brief(old.span)}", row)
        olds = [old for old in touched if row_overlaps.is_replaced(old, new)]
        if not olds:
            covering = index.otherwise() if new.kind == "row" and not touched else []
            self._add(row)
            return [f"This row no longer falls under: {brief(o.span)}" for o in covering[:1]]
        notes = [spans_note("Replaced", [old.span for old in olds])]
        if len(olds) == 1 and (edit := number_edit(olds[0], new)):
            self._apply([(olds[0].slot, edit)])
            return notes
        # Under titles, one line of a table holds a row for each value.
        lines = {old.row.span for old in olds}
        rest = self._take_out([old for old in touched if old.row.span in lines], new)
        self._add(row)
        return [*notes, lines_note("The rest stays", rest)] if rest else notes

    def _take_out(self, olds: list[Filed], new: Filed) -> list[str]:
        """Remove these lines, and return those that hold the entries which `new` does not give."""
        edits, kept = [], []
        for old in olds:
            rest = row_overlaps.other_entries(old, new, self._lookup)
            edits.append((old.slot, replacing(old.span, () if old.block else rest)))
            if old.block and rest:
                edits.append((old.slot, following(old.block, rest)))
            kept += rest
        self._apply(edits)
        return kept

    def _refuse_new_parent(self, name: str, new: Filed) -> None:
        named = self._index(name).parents
        added = [parent for parent in new.parents if not named[parent]]
        if not added:
            return
        statements = self._statements(name)
        announced = {
            self._lookup(m)[0] for m in statements.arcs.get(name, []) + statements.columns(name)
        }
        added = [parent for parent in added if parent not in announced]
        if not added or not self._is_complete(name):
            return
        if any(named.values()) or not self._awaits_rows(name):
            fault = f"The table of {name} is complete, and {added[0]} is not one of its parents."
            raise _forgotten_check(fault, new.row)

    def _statements(self, name: str) -> TableStatements:
        statements = TableStatements()
        for _, definition in self._about(name):
            statements.add(definition)
        return statements

    def _is_complete(self, name: str) -> bool:
        return row_overlaps.is_complete(name, self._statements(name), self._lookup)

    def _awaits_rows(self, name: str) -> bool:
        """A Bayes exercise gives P(Symptom) before P(Symptom | Disease). A number that came from
        the file, or that another table depends on, is a finished prior instead."""
        numbers = (Row, syntax.TableBlock)
        if any(s < self._first_typed for s, d in self._about(name) if isinstance(d, numbers)):
            return False
        rows = (row for passage in self._passages for row, _ in rows_in(passage))
        conditions = (m for row in rows for c in row.conditions or () for m in syntax.mentions(c))
        return all(self._lookup(mention)[0] != name for mention in conditions)

    def _clear_for(self, block: syntax.TableBlock | syntax.JointBlock) -> list[str]:
        is_table = isinstance(block, syntax.TableBlock)
        kinds = (Row, syntax.TableBlock) if is_table else (syntax.JointBlock,)
        found = {d.span: (s, d) for name in names_in(block) for s, d in self._about(name)}
        olds = [(slot, old) for slot, old in found.values() if isinstance(old, kinds)]
        if isinstance(block, syntax.TableBlock) and self._leaves_a_row(block):
            # The marginal of a Bayes exercise may be typed before its table.
            olds = [(s, old) for s, old in olds if getattr(old, "conditions", None) != ()]
        self._apply([(slot, replacing(old.span)) for slot, old in olds])
        return [spans_note("Replaced", [old.span for _, old in olds])] if olds else []

    def _leaves_a_row(self, block: syntax.TableBlock) -> bool:
        size = 1
        for parent in block.parents:
            size *= len(self._lookup(parent)[1])
        is_plain = all(len(row.conditions or ()) == len(block.parents) for row in block.rows)
        return bool(block.parents) and is_plain and len({r.span for r in block.rows}) < size

    def _redeclare(self, variable: Name, cells: tuple[syntax.Cell, ...]) -> list[str]:
        name = variable.name
        olds = [(s, d) for s, d in self._about(name) if isinstance(d, syntax.Declarations)]
        if not olds:
            return []
        before = self._values[name]
        self._apply([(slot, without_declared(old, name)) for slot, old in olds])
        self._declare(name, cells)
        notes = [spans_note("Replaced", [old.span for _, old in olds])]
        misfits = dict(self._misfits(name)) if before != self._values[name] else {}
        if len(self._values[name]) < len(before):  # Its own rows can no longer sum to 1.
            own = (Row, syntax.TableBlock)
            blocks = {old.span: slot for slot, old in self._about(name) if isinstance(old, own)}
            misfits = {span: s for span, s in misfits.items() if s not in blocks.values()} | blocks
        if misfits:
            self._apply([(slot, replacing(span)) for span, slot in misfits.items()])
            notes.append(spans_note("Removed what no longer fits (`undo` brings it back)", misfits))
        return notes

    def _misfits(self, name: str) -> Iterator[tuple[Span, int]]:
        for slot, passage in enumerate(self._passages):
            for row, _ in rows_in(passage):
                said = [
                    m for s in (row.subject, *(row.conditions or ())) for m in syntax.mentions(s)
                ]
                is_concerned = any(self._lookup(mention)[0] == name for mention in said)
                if is_concerned and row_overlaps.is_misfit(row, self._lookup):
                    yield row.span, slot
            for joint in passage.definitions:
                if isinstance(joint, syntax.JointBlock) and name in names_in(joint):
                    subject = Name(name, joint.span.place)
                    tests = [t for line, _ in joint.rows for t in line if first_name(t) == name]
                    rows = [Row(t, (), joint.rows[0][1], joint.span) for t in tests or [subject]]
                    if any(row_overlaps.is_misfit(row, self._lookup) for row in rows):
                        yield joint.span, slot

    def _before_clause(self, clause: Clause) -> list[str]:
        if (observed := evidence_name(clause)) is not None:
            olds = list(self._about(observed))
            self._apply([(slot, replacing(old.span)) for slot, old in olds])
            return [spans_note("Replaced", [old.span for _, old in olds])] if olds else []
        if clause.heads[0].chance is None or not self._clauses[shape(clause)]:
            return []
        return [
            "This is one more independent cause, as in ProbLog: the earlier clause stays too. To "
            f"replace it, type `undo`, then `delete {clause.heads[0].functor}`, then this again."
        ]

    def _refuse_namesake(self, new: Definition) -> None:
        """A slip of the shift key would otherwise leave the variable that was meant unchanged."""
        if not isinstance(new, Row | syntax.TableBlock):
            return
        [name] = names_in(new)
        if any(self._about(name)):
            return
        for other in self._spellings.get(name.casefold(), ()):
            if any(
                not isinstance(d, Clause) or not d.heads[0].arguments for _, d in self._about(other)
            ):
                raise KBError(
                    f"The model has {other}, not {name}. For a second variable, first type: "
                    f"var {name_text(name)}",
                    new.span.place,
                )

    def _lookup(self, mention: Name) -> tuple[str, Values]:
        """As the model's own, but a name that nothing defines yet is taken on trust."""
        name, folded = mention.name, mention.name.casefold()
        alike = self._spellings.get(folded, [])
        found = self._looked_up.setdefault(folded, alike[0] if alike else name)
        name = name if name in alike else alike[0] if alike else found
        return name, self._values.get(name, TRUE_FALSE)

    def _about(self, name: str) -> Iterator[tuple[int, Definition]]:
        for slot in self._slots.get(name, ()):
            yield from ((slot, d) for d in self._passages[slot].definitions if name in names_in(d))

    def _index(self, name: str) -> RowIndex:
        if name not in self._indexes:
            self._indexes[name] = RowIndex()
            for slot in self._slots.get(name, ()):
                self._file_rows(slot)
        return self._indexes[name]

    def _add(self, new: Definition) -> None:
        last = self._passages[-1] if self._passages else None
        if last and last.definitions and last.definitions[-1].span == new.span:
            # One line may say several things, and is still written once.
            self._unfile(len(self._passages) - 1)
            self._append(replace(self._passages.pop(), definitions=(*last.definitions, new)))
            return
        if self._passages and not self._ends_line():
            self._append(Passage("\n", new.span.place))
        self._append(Passage(f"{new.span.text}\n", new.span.place, (new,)))

    def _ends_line(self) -> bool:
        return next((p.text for p in reversed(self._passages) if p.text), "\n").endswith("\n")

    def _append(self, passage: Passage) -> None:
        self._passages.append(passage)
        self._file(len(self._passages) - 1)

    def _apply(self, edits: Iterable[tuple[int, Edit]]) -> None:
        by_slot: dict[int, list[Edit]] = {}
        for slot, edit in edits:
            by_slot.setdefault(slot, []).append(edit)
        for slot, own in by_slot.items():
            self._unfile(slot)
            self._passages[slot] = self._passages[slot].edited(own)
            self._file(slot)

    def _file(self, slot: int) -> None:
        for definition in self._passages[slot].definitions:
            for name in names_in(definition):
                self._name(name)[slot] = None
            if isinstance(definition, Clause):
                self._clauses[shape(definition)] += 1
            elif isinstance(definition, syntax.Declarations):
                for variable, cells in definition.variables:
                    self._declare(variable.name, cells)
        self._file_rows(slot)

    def _file_rows(self, slot: int) -> None:
        for row, block in rows_in(self._passages[slot]) if self._indexes else ():
            if index := self._indexes.get(subject_name(row)):
                index.add(row_overlaps.filed(row, block, slot, self._lookup))

    def _unfile(self, slot: int) -> None:
        for definition in self._passages[slot].definitions:
            if isinstance(definition, Clause):
                self._clauses[shape(definition)] -= 1
            for name in names_in(definition):
                if isinstance(definition, syntax.Declarations):
                    self._declare(name, ())
                elif name in self._indexes:
                    self._indexes[name].remove(slot)

    def _name(self, name: str) -> dict[int, None]:
        if name not in self._slots:
            self._spellings.setdefault(name.casefold(), []).append(name)
            if self._looked_up.get(name.casefold(), name) != name:
                self._indexes.clear()
        return self._slots.setdefault(name, {})

    def _declare(self, name: str, cells: tuple[syntax.Cell, ...]) -> None:
        values = tuple(cell.text for cell in cells)
        self._values[name] = TRUE_FALSE if values in ((), TRUE_FALSE) else values
        if name.casefold() in self._looked_up:
            self._indexes.clear()


def _forgotten_check(fault: str, row: Row) -> KBError:
    return KBError(
        f"{fault}\nProbably `check` was forgotten. To test an answer: check {brief(row.span)}\n"
        f"To change the model, type `delete {name_text(subject_name(row))}`, then all its rows.",
        row.span.place,
    )
