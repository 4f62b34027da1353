"""`%%kb`: a notebook cell that defines and asks, as lines at the prompt do."""

import sys
from collections.abc import Hashable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.api import KnowledgeBase
from problog_lite.editor.defined_names import shape
from problog_lite.editor.workspace import Base
from problog_lite.errors import KBError, Position, Source
from problog_lite.language.asks import Ask
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause
from problog_lite.questions.answer import Answer
from problog_lite.questions.registry import COMMANDS
from problog_lite.render.text import printable
from problog_lite.shell.entries import Command, Statements
from problog_lite.shell.output import Output
from problog_lite.shell.session import Session


class _Opened(Struct, frozen=True):
    """`load` or `new`. It keeps the text that was read, as the file may have changed since."""

    base: Base
    title: str
    identity: Hashable


class _Reloaded(Struct, frozen=True):
    base: Base
    previous: Base


Effect = Command | Statements | _Opened | _Reloaded


class _Display(Output):
    is_muted = False

    def __init__(self) -> None:
        super().__init__()
        self._refused: set[Position | None] = set()

    def answer(self, answer: Answer, titled: bool = True) -> None:
        from IPython.display import display

        if not self.is_muted:
            display(answer)

    def note(self, text: str) -> None:
        if not self.is_muted:
            self.say(text)

    def error(self, error: KBError) -> None:
        is_known = error.place in self._refused
        self._refused.add(error.place)
        if self.is_muted and is_known:
            return
        if self.is_muted:
            print("Another cell's line no longer holds. Run that cell again.", file=sys.stderr)
        print(printable(str(error)), file=sys.stderr)


class _Recorded(Session):
    """A session that keeps what a cell did to the model, so that it can be done again."""

    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._is_replaying = False
        self.cell: Hashable = None
        self.effects: list[Effect] = []

    def enter(self, entry: Command | Statements) -> None:
        if isinstance(entry, Statements):
            self.watch()  # A reload that comes before these lines is recorded before them.
            lasting = [
                each
                for each in entry.statements
                if not isinstance(each, Ask) or isinstance(each.question, COMMANDS)
            ]
            if lasting and not entry.errors:
                self.effects.append(Statements(lasting, []))
        elif entry.word in ("delete", "undo"):
            self.watch()
            self.effects.append(entry)
        super().enter(entry)

    def open(self, base: Base, title: str, identity: Hashable) -> None:
        # Run again, the cell starts the same document, and so may save to its own file again.
        identity = self.cell, sum(isinstance(effect, _Opened) for effect in self.effects)
        super().open(base, title, identity)
        self.effects.append(_Opened(base, title, identity))

    def reopen(self, base: Base, previous: Base, heading: str) -> None:
        super().reopen(base, previous, heading)
        self.effects.append(_Reloaded(base, previous))

    def watch(self) -> None:
        if not self._is_replaying:
            super().watch()

    def replay(self, effects: list[Effect]) -> None:
        self.workspace.restart()
        self._is_replaying = True
        try:
            for effect in effects:
                self._redo(effect)
            self.finish()
        finally:
            self._is_replaying = False

    def _redo(self, effect: Effect) -> None:
        if isinstance(effect, Command | Statements):
            super().enter(effect)
            return
        self.finish()
        if isinstance(effect, _Opened):
            self.workspace.open(effect.base, effect.title, effect.identity)
        elif self.disk.is_loaded(effect.base.loaded.path):
            self.workspace.reopen(effect.base, effect.previous)

    def quit(self) -> None:
        raise KBError("A notebook has no prompt to leave.")


class Notebook:
    """Running a cell again first takes back what it did before."""

    def __init__(self) -> None:
        self.output = _Display()
        self.session = _Recorded(self.output)
        self._cells: dict[Hashable, list[Effect]] = {}

    def run(self, text: str, cell_id: str | None) -> KnowledgeBase:
        key = cell_id or (text.strip(),)
        is_repeated = self._take_back(key)
        if (cell_id is None and self._drop_rewritten(text)) or is_repeated:
            self._replay()
        session = self.session
        session.cell = key
        self._cells[key] = session.effects = []
        session.start_again("<cell>", line=1)  # The first line is the magic's own.
        for line in text.splitlines():
            session.feed(line)
        session.finish()
        session.end_quiz()
        session.watch()
        return session.workspace.knowledge_base()

    def _take_back(self, key: Hashable) -> bool:
        """An edit of the file that a cell happened to notice is not that cell's, and stays."""
        if key not in self._cells:
            return False
        effects = self._cells[key]
        reloads: list[Effect] = [effect for effect in effects if isinstance(effect, _Reloaded)]
        cells = self._cells.items()
        self._cells = {k: v for k, v in cells if k != key}
        if reloads:
            self._cells = dict((object(), reloads) if k == key else (k, v) for k, v in cells)
        return len(effects) > len(reloads)

    def _drop_rewritten(self, text: str) -> bool:
        """Where cells have no ids, a clause that comes again is taken for an edit of its cell."""
        statements, _ = read_statements(Source("", text))
        shapes = {shape(each) for each in statements if isinstance(each, Clause)}
        before = dict(self._cells)
        for key, effects in before.items():
            self._cells[key] = [_without(effect, shapes) for effect in effects]
        return self._cells != before

    def _replay(self) -> None:
        self.session.start_again("<cell>")
        self.output.is_muted = True
        try:
            self.session.replay([effect for cell in self._cells.values() for effect in cell])
        finally:
            self.output.is_muted = False


def _without(effect: Effect, shapes: set[Hashable]) -> Effect:
    if not isinstance(effect, Statements):
        return effect
    kept = [s for s in effect.statements if not (isinstance(s, Clause) and shape(s) in shapes)]
    return replace(effect, statements=kept)


def register(shell: Any) -> None:
    notebooks: dict[str, Notebook] = {}
    running: dict[str, str | None] = {}

    def note_cell(info: Any) -> None:
        running["id"] = getattr(info, "cell_id", None)

    def kb(line: str, cell: str) -> None:
        """Define and ask. The model is the Python variable `kb`, or NAME after `%%kb NAME`."""
        name = line.strip() or "kb"
        if not name.isidentifier():
            print("Write %%kb alone, or with a Python name for the model.", file=sys.stderr)
            return
        notebook = notebooks.setdefault(name, Notebook())
        shell.user_ns[name] = notebook.run(cell, running.get("id"))

    shell.events.register("pre_run_cell", note_cell)
    shell.register_magic_function(kb, "cell")
