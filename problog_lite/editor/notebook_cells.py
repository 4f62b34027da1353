"""A session typed in cells. Running a cell again first takes back what it did before.

Each cell's effects on the model are recorded, and the other cells' are replayed without it.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from msgspec import Struct

from problog_lite.editor.defined_names import without_probabilities
from problog_lite.editor.line_buffer import Command, Input, ParsedLines
from problog_lite.editor.outcomes import Outcome
from problog_lite.editor.session import Session
from problog_lite.editor.workspace import FileVersion
from problog_lite.errors import KBError, Position, Source
from problog_lite.language.asks import Ask, Statement
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause
from problog_lite.questions.registry import is_command


class _Opened(Struct, frozen=True):
    """`load` or `new`. It keeps the text that was read, as the file may have changed since."""

    file: FileVersion
    title: str
    model_id: Hashable


class _Reloaded(Struct, frozen=True):
    file: FileVersion
    previous: FileVersion


_Effect = Input | _Opened | _Reloaded


class NotebookSession(Session):
    def __init__(self) -> None:
        super().__init__()
        self._cells: dict[Hashable, list[_Effect]] = {}
        self._cell: Hashable = None  # The one that is running.
        self._is_replaying = False
        self._reported: set[Position | None] = set()

    def run_cell(self, text: str, cell_id: str | None) -> Iterator[Outcome]:
        """Where the front end gives no `cell_id`, a cell is known by its text."""
        self._cell = cell_id or (text.strip(),)
        is_repeated = self._take_back(self._cell)
        if (cell_id is None and self._drop_rewritten(text)) or is_repeated:
            for outcome in self._replay():
                if isinstance(outcome, KBError) and outcome.place not in self._reported:
                    self._reported.add(outcome.place)
                    yield KBError("Another cell's line no longer holds. Run that cell again.")
                    yield outcome
        self._cells[self._cell] = []
        self.discard_input("<cell>", line=1)  # The first line is the magic's own.
        lines = "\n".join(text.splitlines())
        for outcome in chain(self.submit(lines), self.end_quiz(), self.reload_if_changed()):
            if isinstance(outcome, KBError):
                self._reported.add(outcome.place)
            yield outcome

    def quit(self) -> Iterator[Outcome]:
        raise KBError("A notebook has no prompt to leave.")

    def reload_if_changed(self) -> Iterator[Outcome]:
        if not self._is_replaying:
            yield from super().reload_if_changed()

    def _run(self, typed: Input) -> Iterator[Outcome]:
        if not self._is_replaying and (isinstance(typed, ParsedLines) or _is_edit(typed)):
            yield from self.reload_if_changed()  # It came before this input, and is recorded so.
            if isinstance(typed, Command):
                self._cells[self._cell].append(typed)
            elif not typed.errors and (lasting := list(filter(_is_lasting, typed.statements))):
                self._cells[self._cell].append(ParsedLines(lasting, []))
        yield from super()._run(typed)

    def _open(self, file: FileVersion, title: str, model_id: Hashable) -> Iterator[Outcome]:
        # Run again, the cell starts the same model, and so may save to its own file again.
        effects = self._cells[self._cell]
        model_id = self._cell, sum(isinstance(effect, _Opened) for effect in effects)
        yield from super()._open(file, title, model_id)
        effects.append(_Opened(file, title, model_id))

    def _merge(self, file: FileVersion, previous: FileVersion) -> list[str | KBError]:
        messages = super()._merge(file, previous)
        self._cells[self._cell].append(_Reloaded(file, previous))
        return messages

    def _take_back(self, cell: Hashable) -> bool:
        """An edit of the file that a cell happened to notice is not that cell's, and stays."""
        effects = self._cells.get(cell, [])
        reloads: list[_Effect] = [effect for effect in effects if isinstance(effect, _Reloaded)]
        if reloads:
            cells = self._cells.items()
            self._cells = dict((object(), reloads) if k == cell else (k, v) for k, v in cells)
        self._cells.pop(cell, None)
        return len(effects) > len(reloads)

    def _drop_rewritten(self, text: str) -> bool:
        """Where cells have no ids, a clause that comes again is taken for an edit of its cell."""
        statements, _ = read_statements(Source("", text))
        clauses = {without_probabilities(each) for each in statements if isinstance(each, Clause)}
        before = self._cells
        self._cells = {k: [_without(clauses, each) for each in v] for k, v in before.items()}
        return self._cells != before

    def _replay(self) -> Iterator[Outcome]:
        self.discard_input("<cell>")
        self.workspace.restart()
        self._is_replaying = True
        try:
            for effects in self._cells.values():
                yield from self._redo(effects)
            yield from self.flush()
        finally:
            self._is_replaying = False

    def _redo(self, effects: Iterable[_Effect]) -> Iterator[Outcome]:
        for effect in effects:
            if isinstance(effect, Input):
                yield from self._run(effect)
                continue
            yield from self.flush()
            if isinstance(effect, _Opened):
                self.workspace.open(effect.file, effect.title, effect.model_id)
            elif self.store.is_loaded(effect.file.loaded.path):
                self.workspace.merge(effect.file, effect.previous)


def _is_edit(command: Command) -> bool:
    return command.word in ("delete", "undo")


def _is_lasting(statement: Statement) -> bool:
    return not isinstance(statement, Ask) or is_command(statement)


def _without(clauses: set[Hashable], effect: _Effect) -> _Effect:
    if not isinstance(effect, ParsedLines):
        return effect
    kept = [
        each
        for each in effect.statements
        if not (isinstance(each, Clause) and without_probabilities(each) in clauses)
    ]
    return ParsedLines(kept, [])
