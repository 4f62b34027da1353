"""`%%kb`: a notebook cell that defines and asks, as lines at the prompt do."""

import sys
from collections.abc import Hashable
from typing import Any

from msgspec.structs import replace

from problog_lite.errors import KBError, Source
from problog_lite.language.asks import Ask
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause
from problog_lite.questions.answer import Answer
from problog_lite.questions.asking import COMMANDS
from problog_lite.questions.knowledge_base import KnowledgeBase
from problog_lite.questions.subjects import shape
from problog_lite.render.text import printable
from problog_lite.shell.entries import Command, Statements
from problog_lite.shell.output import Output
from problog_lite.shell.session import Session

Effect = Command | Statements


class _Display(Output):
    is_muted = False

    def answer(self, answer: Answer, titled: bool = True) -> None:
        from IPython.display import display

        if not self.is_muted:
            display(answer)

    def note(self, text: str) -> None:
        if not self.is_muted:
            self.say(text)

    def error(self, error: KBError) -> None:
        if not self.is_muted:
            print(printable(str(error)), file=sys.stderr)


class _Recorded(Session):
    """A session that keeps what a cell did to the model, so that it can be done again."""

    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self.effects: list[Effect] = []

    def enter(self, entry: Effect) -> None:
        if isinstance(entry, Statements):
            lasting = [
                each
                for each in entry.statements
                if not isinstance(each, Ask) or isinstance(each.question, COMMANDS)
            ]
            self.effects += [Statements(lasting, [])] * bool(lasting and not entry.errors)
        elif entry.word in ("load", "delete", "undo"):
            self.effects.append(entry)
        super().enter(entry)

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
        is_repeated = bool(self._cells.pop(key, None))
        if (cell_id is None and self._drop_rewritten(text)) or is_repeated:
            self._replay()
        session = self.session
        self._cells[key] = session.effects = []
        session.start_again("<cell>", line=1)  # The first line is the magic's own.
        for line in text.splitlines():
            session.feed(line)
        session.finish()
        session.end_quiz()
        return session.workspace.knowledge_base()

    def _drop_rewritten(self, text: str) -> bool:
        """Where cells have no ids, a clause that comes again is taken for an edit of its cell."""
        statements, _ = read_statements(Source("", text))
        shapes = {shape(each) for each in statements if isinstance(each, Clause)}
        before = dict(self._cells)
        for key, effects in before.items():
            self._cells[key] = [_without(effect, shapes) for effect in effects]
        return self._cells != before

    def _replay(self) -> None:
        written = dict(self.session.desk.written)
        self.session = _Recorded(self.output)
        self.output.is_muted = True
        try:
            for effects in self._cells.values():
                for effect in effects:
                    self.session.enter(effect)
            self.session.finish()
        finally:
            self.output.is_muted = False
            self.session.desk.written |= written  # A cell may save to its own file again.


def _without(effect: Effect, shapes: set[Hashable]) -> Effect:
    if isinstance(effect, Command):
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
