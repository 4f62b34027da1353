"""Take typed lines, and give back what each one did. Nothing here prints."""

import os.path
from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from problog_lite.editor.file_store import FileStore
from problog_lite.editor.line_buffer import Command, Input, LineBuffer, ParsedLines
from problog_lite.editor.outcomes import Note, Outcome, Reply, as_outcomes, catching
from problog_lite.editor.redefinition import ChangeSet, Deletion
from problog_lite.editor.workspace import FileVersion, Workspace
from problog_lite.errors import KBError, Position, raise_all
from problog_lite.language.asks import Ask
from problog_lite.language.parser import parse
from problog_lite.language.syntax import Span

if TYPE_CHECKING:  # Imported on first use, to start faster.
    from problog_lite.editor.quiz import Quiz

_CHECKED_SINGLY = 40  # Past so many definitions, a run of them is checked in growing batches.


class Session:
    """Each method that returns outcomes does its work as they are taken, so that an early answer
    can be shown while a later one is computed. Take them all.

    >>> session = Session()
    >>> list(session.submit("P(Rain) = 0.3"))
    []
    >>> list(session.submit("P(Rain) = 1/4. P(~Rain)"))
    [Note(text='Replaced: P(Rain) = 0.3  (<prompt>:1)'), 3/4 = 0.75]
    """

    def __init__(self, approximate: bool = False, is_interactive: bool = False) -> None:
        """If `is_interactive`, a person is watching, who likes to hear that things worked."""
        self.approximate, self.is_interactive = approximate, is_interactive
        self.workspace = Workspace()
        self.store = FileStore(self.workspace)
        self.is_over = False
        self._buffer = LineBuffer()
        self._quiz: Quiz | None = None
        self._line_number = 0
        self._unchecked: list[ChangeSet] = []
        self._batch_size = 1
        self._warned_of: object = None

    @property
    def is_in_quiz(self) -> bool:
        return self._quiz is not None and not self._quiz.is_over

    def submit(self, text: str) -> Iterator[Outcome]:
        """A whole input, of one line or several."""
        for line in text.split("\n"):
            if not self.is_over:
                yield from self.feed(line)
        yield from self.flush()

    def feed(self, line: str) -> Iterator[Outcome]:
        """One line of a stream. What it says may wait for the next lines, or for `flush`."""
        self._line_number += 1
        if self._quiz and self.is_in_quiz:
            yield from catching(self._quiz.reply(line))
        else:
            for each in self._buffer.feed(line, self._line_number):
                yield from self._run(each)

    def flush(self) -> Iterator[Outcome]:
        """No more lines are coming for now."""
        for each in self._buffer.flush():
            yield from self._run(each)
        yield from self._check_definitions()

    def discard_input(self, name: str = "<prompt>", line: int | None = None) -> None:
        """Drop any half-read input. What follows comes after this `line` of the named text."""
        self._buffer, self._unchecked = LineBuffer(name), []
        if line is not None:
            self._line_number = line

    def load(self, name: str) -> Iterator[Outcome]:
        """As the command, but raises `KBError` if the file cannot be read."""
        yield from self._open(self.store.read(name), f"load {name}", object())
        yield from self._confirm(f"Loaded {os.path.basename(self.store.path or name)}.")

    def quit(self) -> Iterator[Outcome]:
        """A person is told once of unsaved definitions, and may then leave."""
        changes = self.workspace.state.changes
        if self.is_interactive and self.store.is_unsaved and self._warned_of is not changes:
            self._warned_of = changes
            yield Note("Some definitions are not saved. Type `save FILE`, or quit again.")
        else:
            self.is_over = True

    def end_quiz(self) -> Iterator[Outcome]:
        if self._quiz and self.is_in_quiz:
            yield self._quiz.stop()

    def reload_if_changed(self) -> Iterator[Outcome]:
        """Take in an edit of the file: after all that was typed before it, and before the rest."""
        if self.store.has_changed():
            yield from self._check_definitions()
            name = os.path.basename(self.store.path or "")
            yield from catching(self._reload(f"{name} changed on disk, and was reloaded."))

    def _run(self, typed: Input) -> Iterator[Outcome]:
        if isinstance(typed, Command):
            return catching(self._run_command(typed))
        return catching(self._run_statements(typed))

    def _run_statements(self, parsed: ParsedLines) -> Iterator[Outcome]:
        if parsed.errors:
            yield from self._check_definitions()
            raise_all(parsed.errors)
        yield from self.reload_if_changed()
        for is_ask, group in groupby(parsed.statements, lambda each: isinstance(each, Ask)):
            statements = list(group)
            if not is_ask:
                self._unchecked.append(tuple(s for s in statements if not isinstance(s, Ask)))
            if is_ask or len(self._unchecked) >= self._batch_size:
                yield from self._check_definitions()
            for ask in statements:
                if isinstance(ask, Ask):
                    self.store.refuse_stale()
                    yield self.workspace.answer(ask, self.approximate)

    def _run_command(self, command: Command) -> Iterator[Outcome]:
        yield from self._check_definitions()
        word, argument = command.word, command.argument
        if argument and word in ("new", "reload", "undo", "quit", "exit"):
            raise KBError(f"`{word}` stands alone on its line.", command.place)
        if not argument and word in ("load", "delete"):
            raise KBError(f"`{word}` needs a name. See `help {word}`.", command.place)
        match word:
            case "load":
                yield from self.load(command.file_name)
            case "new":
                yield from self._open(FileVersion.empty(), "new", object())
                yield from self._confirm("The model is empty.")
            case "reload":
                yield from self._reload("Reloaded." if self.is_interactive else None)
            case "save" | "save!":
                name = command.file_name or None
                if not self.store.is_loaded(name):  # There, an edit is a reason to refuse.
                    yield from self.reload_if_changed()
                yield from map(Note, self.store.save(name, overwrite=word == "save!"))
            case "undo":
                yield Note(f"Undid: {self.workspace.undo()}")
            case "delete":
                yield from self._delete(command)
            case "help":
                from problog_lite.editor.help import help_text

                yield Reply(help_text(argument))
            case "quiz":
                yield from self._start_quiz(command)
            case _:
                yield from self.quit()

    def _delete(self, command: Command) -> Iterator[Outcome]:
        line = command.place.source
        span = Span(Position(line, 0), len(line.text))
        names = parse(command.argument, command.place, "variables")
        yield from self.reload_if_changed()
        self._unchecked.append(tuple(Deletion(name, span) for name in names))
        yield from self._check_definitions()

    def _start_quiz(self, command: Command) -> Iterator[Outcome]:
        from problog_lite.editor.quiz import Quiz

        yield from self.reload_if_changed()
        self.store.refuse_stale()
        self._quiz = Quiz(command, self.workspace.context)
        yield from self._quiz.start()

    def _check_definitions(self) -> Iterator[Outcome]:
        if self._unchecked:
            batch, self._unchecked = self._unchecked, []
            yield from as_outcomes(self.workspace.define(batch))
            size = len(self.workspace.model.definitions)
            self._batch_size = 1 if size < _CHECKED_SINGLY else size

    def _open(self, file: FileVersion, title: str, model_id: Hashable) -> Iterator[Outcome]:
        was_unsaved = self.store.is_unsaved
        yield from as_outcomes([*file.loaded.notes, *self.workspace.open(file, title, model_id)])
        if was_unsaved:
            yield Note(
                "What was typed before is not saved. It is set aside: `undo` brings it back."
            )

    def _reload(self, heading: str | None) -> Iterator[Outcome]:
        file, previous = self.store.read_again()
        messages = self._merge(file, previous)
        if heading:
            yield Note(heading)
        yield from as_outcomes([*file.loaded.notes, *messages])

    def _merge(self, file: FileVersion, previous: FileVersion) -> list[str | KBError]:
        return self.workspace.merge(file, previous)

    def _confirm(self, text: str) -> list[Note]:
        return [Note(text)] if self.is_interactive else []
