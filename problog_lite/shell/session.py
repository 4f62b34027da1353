"""What each typed line does, be it from a terminal, a pipe or a notebook."""

import os.path
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING

from problog_lite.editor.disk import Disk
from problog_lite.editor.three_way_merge import Deletion, Entry
from problog_lite.editor.workspace import Base, Workspace
from problog_lite.errors import KBError, Position, raise_all
from problog_lite.language.asks import Ask
from problog_lite.language.lines import parse
from problog_lite.language.syntax import Span
from problog_lite.shell.entries import Command, Gatherer, Statements
from problog_lite.shell.output import Output

if TYPE_CHECKING:
    from problog_lite.shell.quizzing import Quizzing

_CHECKED_SINGLY = 40  # Past so many definitions, a run of them is checked in growing batches.


class Session:
    def __init__(self, output: Output, approximate: bool = False, is_live: bool = False) -> None:
        """A session `is_live` when a person watches it, who likes to hear that things worked."""
        self.output, self.approximate, self.is_live = output, approximate, is_live
        self.workspace = Workspace()
        self.disk = Disk(self.workspace)
        self.gatherer = Gatherer()
        self.quizzing: Quizzing | None = None
        self.is_over = False
        self._line = 0
        self._waiting: list[Entry] = []
        self._batch = 1
        self._warned: object = None

    def feed(self, line: str) -> None:
        self._line += 1
        if self.quizzing:
            with self.reporting():
                self.quizzing.reply(line)
            self.quizzing = None if self.quizzing.is_over else self.quizzing
            return
        for entry in self.gatherer.feed(line, self._line):
            self.enter(entry)

    def finish(self) -> None:
        """No more lines are coming for now."""
        for entry in self.gatherer.finish():
            self.enter(entry)
        self._settle()

    def start_again(self, name: str = "<prompt>", line: int | None = None) -> None:
        """Drop any half-read input. What follows comes after this `line` of the named text."""
        self.gatherer, self._waiting = Gatherer(name), []
        self._line = self._line if line is None else line

    def enter(self, entry: Command | Statements) -> None:
        with self.reporting():
            if isinstance(entry, Command):
                self._settle()
                self._carry_out(entry)
            else:
                self._take(entry)

    def load(self, name: str) -> None:
        self.open(self.disk.read(name), f"load {name}", object())
        if self.is_live:
            self.output.note(f"Loaded {os.path.basename(self.disk.path or name)}.")

    def open(self, base: Base, title: str, identity: Hashable) -> None:
        self._tell(self.disk.open(base, title, identity))

    def reopen(self, base: Base, previous: Base, heading: str) -> None:
        self._tell([heading, *base.loaded.notes, *self.workspace.reopen(base, previous)])

    def quit(self) -> None:
        """A person is told once of unsaved definitions, and may then leave."""
        state = self.workspace.state
        if self.is_live and self.disk.is_unsaved and self._warned is not state.typed:
            self._warned = state.typed
            self.output.note("Some definitions are not saved. Type `save FILE`, or quit again.")
        else:
            self.is_over = True

    def end_quiz(self) -> None:
        if self.quizzing:
            self.quizzing.stop()
            self.quizzing = None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except KBError as error:
            self.output.error(error)
        except MemoryError:
            self.output.error(KBError("This job needs more memory than there is."))

    def _take(self, entry: Statements) -> None:
        if entry.errors:
            self._settle()
            raise_all(entry.errors)
        self.watch()
        for is_ask, group in groupby(entry.statements, lambda each: isinstance(each, Ask)):
            statements = list(group)
            if not is_ask:
                self._waiting.append(tuple(s for s in statements if not isinstance(s, Ask)))
            if is_ask or len(self._waiting) >= self._batch:
                self._settle()
            for ask in statements:
                if isinstance(ask, Ask):
                    self.disk.refuse_stale()
                    self.output.answer(self.workspace.answer(ask, self.approximate), titled=False)

    def _settle(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, []
            self._tell(self.workspace.define(waiting))
            size = len(self.workspace.model.definitions)
            self._batch = 1 if size < _CHECKED_SINGLY else size

    def watch(self) -> None:
        """Take in an edit of the file: after all that was typed before it, and before the rest."""
        if self.disk.has_changed():
            self._settle()
            name = os.path.basename(self.disk.path or "")
            with self.reporting():
                self.reopen(*self.disk.read_again(), f"{name} changed on disk, and was reloaded.")

    def _carry_out(self, command: Command) -> None:
        word, argument = command.word, command.argument
        if argument and word in ("new", "reload", "undo", "quit", "exit"):
            raise KBError(f"`{word}` stands alone on its line.", command.place)
        if not argument and word in ("load", "delete"):
            raise KBError(f"`{word}` needs a name. See `help {word}`.", command.place)
        match word:
            case "load":
                self.load(_file_name(argument))
            case "new":
                self.open(Base.empty(), "new", object())
                if self.is_live:
                    self.output.note("The model is empty.")
            case "reload":
                self.reopen(*self.disk.read_again(), "Reloaded." if self.is_live else "")
            case "save" | "save!":
                name = _file_name(argument) or None
                if not self.disk.is_loaded(name):  # There, an edit is a reason to refuse.
                    self.watch()
                self._tell(self.disk.save(name, word == "save!"))
            case "undo":
                self.output.note(f"Undid: {self.workspace.undo()}")
            case "delete":
                line = command.place.source
                span = Span(Position(line, 0), len(line.text))
                names = parse(argument, command.place, "variables")
                self.watch()
                self._waiting.append(tuple(Deletion(name, span) for name in names))
                self._settle()
            case "help":
                from problog_lite.shell.help import help_text

                self.output.say(help_text(argument))
            case "quiz":
                from problog_lite.shell.quizzing import Quizzing

                self.watch()
                self.disk.refuse_stale()
                self.quizzing = Quizzing(command, self.workspace.context, self.output)
            case _:
                self.quit()

    def _tell(self, messages: Iterable[str | KBError]) -> None:
        for message in messages:
            if isinstance(message, KBError):
                self.output.error(message)
            elif message:
                self.output.note(message)


def _file_name(argument: str) -> str:
    """Quotes are optional, and a backslash is part of a Windows path, not an escape."""
    is_quoted = len(argument) > 1 and argument[0] + argument[-1] in ('""', "''", "“”", "‘’")
    return argument[1:-1] if is_quoted else argument
