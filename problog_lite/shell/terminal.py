"""The prompt on a terminal. Only this module imports prompt_toolkit."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from platformdirs import user_data_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from problog_lite import __version__
from problog_lite.editor.completion import candidates
from problog_lite.editor.line_buffer import is_unfinished
from problog_lite.editor.session import Session
from problog_lite.render.lexer import KBLexer
from problog_lite.shell.output import OK, Output

# The terminal's own colours, which suit its background be it dark or light.
_STYLE = {
    "pygments.keyword": "bold ansiblue",
    "pygments.operator.word": "bold",
    "pygments.name.builtin": "ansimagenta",
    "pygments.literal.number": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.comment": "ansibrightblack",
}


def run_interactive(file: str | None, output: Output, approximate: bool) -> None:
    session = Session(approximate, is_interactive=True)
    output.note(
        f"problog-lite {__version__}. Type `help`, `quit`, or `load burglary` for an example."
    )
    if file:
        with output.reporting():
            output.show(session.load(file))
    read = _reader(session, output.terminal.colour)
    while not session.is_over:
        try:
            text = read("answer> " if session.is_in_quiz else "> ")
        except KeyboardInterrupt:
            output.show(session.end_quiz())
        except EOFError:
            output.show(session.end_quiz() if session.is_in_quiz else session.quit())
        else:
            _run(session, text, output)
    output.status = OK  # A slip that was seen and put right is no failure.


def _run(session: Session, text: str, output: Output) -> None:
    try:
        output.show(session.submit(text))
    except KeyboardInterrupt:
        session.discard_input()
        output.note("\nStopped.")
    except Exception as fault:  # Even a fault of this program must not cost the typed model.
        session.discard_input()
        output.note(f"problog-lite failed on this input, which is a bug: {fault!r}")
    sys.stdout.flush()


def _reader(session: Session, is_colourful: bool) -> Callable[[str], str]:
    try:
        return _line_editor(session, is_colourful).prompt
    except Exception:  # The error for a missing Windows console can be imported only on Windows.
        return _plain_entry


def _plain_entry(prompt: str) -> str:
    text = input(prompt)
    while is_unfinished(text) and not text.endswith("\n\n"):
        text += "\n" + input(". ")
    return text


def _line_editor(session: Session, is_colourful: bool) -> PromptSession[str]:
    return PromptSession(
        history=_history(),
        completer=_Completer(session),
        complete_while_typing=False,
        reserve_space_for_menu=4,
        lexer=PygmentsLexer(KBLexer) if is_colourful else None,
        style=Style.from_dict(_STYLE),
        include_default_pygments_style=False,
        multiline=True,
        prompt_continuation=". ",
        key_bindings=_keys(session),
        output=create_output(always_prefer_tty=True),
    )


def _keys(session: Session) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def take_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.complete_state = None
        # Two empty lines end an entry that was left open by mistake. One may lie in a table.
        if session.is_in_quiz or buffer.text.endswith("\n\n") or not is_unfinished(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.cursor_position += buffer.document.get_end_of_line_position()
            buffer.newline(copy_margin=False)

    @keys.add("c-c")
    def set_aside(event: KeyPressEvent) -> None:
        event.current_buffer.append_to_history()
        event.app.exit(exception=KeyboardInterrupt, style="class:aborting")

    return keys


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        for each in candidates(self.session, document.current_line_before_cursor):
            yield Completion(each.text, -each.replaces)


class _ForgivingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError):  # A full disk costs only the history.
            super().store_string(string)


def _history() -> History:
    try:
        path = user_data_path("problog-lite", appauthor=False, ensure_exists=True) / "history"
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return _ForgivingHistory(path)
