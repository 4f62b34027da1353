"""The prompt on a terminal. Only this module and its completer import prompt_toolkit."""

import sys
from collections.abc import Callable
from contextlib import suppress

from platformdirs import user_data_path
from prompt_toolkit import PromptSession
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from problog_lite import __version__
from problog_lite.render.lexer import KBLexer
from problog_lite.shell.completion import KBCompleter
from problog_lite.shell.entries import is_open
from problog_lite.shell.session import Session

# The terminal's own colours, which suit its background be it dark or light.
_STYLE = {
    "pygments.keyword": "bold ansiblue",
    "pygments.operator.word": "bold",
    "pygments.name.builtin": "ansimagenta",
    "pygments.literal.number": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.comment": "ansibrightblack",
}


def converse(session: Session, file: str | None) -> None:
    session.output.note(
        f"problog-lite {__version__}. Type `help`, `quit`, or `load burglary` for an example."
    )
    if file:
        with session.reporting():
            session.load(file)
    read = _reader(session)
    while not session.is_over:
        try:
            text = read("answer> " if session.quizzing else "> ")
        except KeyboardInterrupt:
            session.end_quiz()
        except EOFError:
            session.end_quiz() if session.quizzing else session.quit()
        else:
            _run(session, text)


def _run(session: Session, text: str) -> None:
    try:
        for line in text.split("\n"):
            if not session.is_over:
                session.feed(line)
        session.finish()
    except KeyboardInterrupt:
        session.start_again()
        session.output.note("\nStopped.")
    except Exception as fault:  # Even a fault of this program must not cost the typed model.
        session.start_again()
        session.output.note(f"problog-lite failed on this input, which is a bug: {fault!r}")
    sys.stdout.flush()


def _reader(session: Session) -> Callable[[str], str]:
    try:
        return _editor(session).prompt
    except Exception:  # The error for a missing Windows console can be imported only on Windows.
        return _plain_entry


def _plain_entry(prompt: str) -> str:
    text = input(prompt)
    while is_open(text) and not text.endswith("\n\n"):
        text += "\n" + input(". ")
    return text


def _editor(session: Session) -> PromptSession[str]:
    is_colourful = session.output.terminal.colour
    return PromptSession(
        history=_history(),
        completer=KBCompleter(session),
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
        if session.quizzing or buffer.text.endswith("\n\n") or not is_open(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.cursor_position += buffer.document.get_end_of_line_position()
            buffer.newline(copy_margin=False)

    @keys.add("c-c")
    def set_aside(event: KeyPressEvent) -> None:
        event.current_buffer.append_to_history()
        event.app.exit(exception=KeyboardInterrupt, style="class:aborting")

    return keys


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
