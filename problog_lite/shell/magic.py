"""`%%kb`: a notebook cell that defines and asks, as lines at the prompt do."""

import sys
from collections import defaultdict

from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.display import display

from problog_lite.editor.notebook_cells import NotebookSession
from problog_lite.errors import KBError
from problog_lite.questions.answer import Answer
from problog_lite.render.text import printable
from problog_lite.shell.output import Output


class CellOutput(Output):
    def answer(self, answer: Answer, titled: bool = True) -> None:
        display(answer)

    def note(self, text: str) -> None:
        self.say(text)

    def error(self, error: KBError) -> None:
        print(printable(str(error)), file=sys.stderr)


def register(shell: InteractiveShell) -> None:
    sessions: defaultdict[str, NotebookSession] = defaultdict(NotebookSession)
    cell_id: str | None = None

    def note_cell(info: ExecutionInfo) -> None:
        nonlocal cell_id
        cell_id = getattr(info, "cell_id", None)

    def kb(line: str, cell: str) -> None:
        """Define and ask. The model is the Python variable `kb`, or NAME after `%%kb NAME`."""
        name = line.strip() or "kb"
        if not name.isidentifier():
            print("Write %%kb alone, or with a Python name for the model.", file=sys.stderr)
            return
        CellOutput().show(sessions[name].run_cell(cell, cell_id))
        shell.user_ns[name] = sessions[name].workspace.knowledge_base()

    shell.events.register("pre_run_cell", note_cell)
    shell.register_magic_function(kb, "cell")
