"""The model being edited: a file, the changes typed on top of it, and the history for `undo`."""

import os.path
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.api import KnowledgeBase, respond
from problog_lite.editor.defined_names import subject_name
from problog_lite.editor.model_text import ModelText
from problog_lite.editor.redefinition import ChangeSet, apply_change
from problog_lite.editor.text_edits import spans_note
from problog_lite.editor.three_way_merge import FileDiff
from problog_lite.errors import IncompleteError, KBError, Position, Source, raise_all
from problog_lite.graph.active_paths import Numbering
from problog_lite.language import asks, syntax
from problog_lite.language.syntax import Clause
from problog_lite.model.context import Context
from problog_lite.model.loading import Loaded, read_text
from problog_lite.model.model import Model
from problog_lite.model.validation import add_all, errors_in
from problog_lite.questions import file_commands, registry
from problog_lite.questions.answer import Answer


class FileVersion:
    """What a file held when it was read or written."""

    def __init__(self, loaded: Loaded, content: bytes = b"") -> None:
        self.loaded, self.content = loaded, content

    @classmethod
    def empty(cls) -> "FileVersion":
        return cls(read_text(Source("<prompt>", "")))

    @cached_property
    def editable(self) -> Loaded:
        """Another tool's format is edited as the text of a `.kb` file."""
        if self.loaded.model.imported is None:
            return self.loaded
        from problog_lite.formats.kb_writer import kb_text

        name = f"{self.loaded.path} as .kb"
        return read_text(Source(name, kb_text(self.loaded.model.imported)), lenient=True)


class ChangeLog(Struct, frozen=True, eq=False):
    """What was typed, as a linked list, so that the states kept for `undo` share it."""

    last: ChangeSet
    earlier: "ChangeLog | None"


_Version = tuple[FileVersion, ChangeLog | None]  # All that the model and its text depend on.


class Snapshot(Struct, frozen=True):
    file: FileVersion
    changes: ChangeLog | None = None
    standing: tuple[syntax.Given, ...] = ()  # The evidence of `observe`.
    numbering: Numbering = "nilsson"
    model_id: Hashable = None  # `load` and `new` each start another model.

    @property
    def version(self) -> _Version:
        return self.file, self.changes

    def change_sets(self) -> list[ChangeSet]:
        found, log = [], self.changes
        while log:
            found.append(log.last)
            log = log.earlier
        return found[::-1]


class Workspace:
    """Nothing changes until a step has succeeded, so an error or Ctrl-C leaves it as it was."""

    def __init__(self) -> None:
        self.state = self._first = Snapshot(FileVersion.empty())
        self._history: list[tuple[Snapshot, str]] = []
        # Both are kept for one version, and built again after `undo` or an error.
        self._text: tuple[_Version, ModelText] | None = None
        self._model: tuple[_Version, Model] | None = None

    @property
    def model(self) -> Model:
        state = self.state
        if state.changes is None:
            return state.file.loaded.model
        if self._model is None or self._model[0] != state.version:
            self._model = (state.version, _model_of(state.file, self._model_text()))
        return self._model[1]

    @property
    def context(self) -> Context:
        folder = os.path.dirname(self.state.file.loaded.path or "")
        return Context(self.model, self.state.standing, self.state.numbering, folder=folder)

    @property
    def text(self) -> str:
        return str(self._model_text())

    def knowledge_base(self) -> KnowledgeBase:
        """The model as it stands, for Python."""
        loaded = self.state.file.loaded
        if self.state.changes:
            source = Source(loaded.path or "<text>", self.text)
            is_mixed = self.model.problog_only != loaded.model.problog_only
            loaded = replace(loaded, model=self.model, source=None if is_mixed else source)
        return KnowledgeBase(loaded, self.context)

    def answer(self, ask: asks.Ask, approximate: bool = False) -> Answer:
        context, answer = respond(ask, replace(self.context, exact=not approximate))
        if registry.is_command(ask):
            state = replace(self.state, standing=context.standing, numbering=context.numbering)
            self._step(state, ask.text)
        return answer

    def define(self, batch: Sequence[ChangeSet]) -> Iterator[str | KBError]:
        """Notes, and an error for each input that is refused. Checking takes time for the whole
        model, so the inputs are tried together, and by halves only if that fails."""
        if not batch:
            return
        try:
            notes = self._define_all(batch)
        except KBError as error:
            if len(batch) == 1:
                yield error.at(batch[0][0].span.place)
            else:
                yield from self.define(batch[: len(batch) // 2])
                yield from self.define(batch[len(batch) // 2 :])
        else:
            yield from notes

    def open(self, file: FileVersion, title: str, model_id: Hashable) -> list[str | KBError]:
        start = Context(file.loaded.model, numbering=self.state.numbering)
        context, errors = file_commands.after_commands(file.loaded.asks, start)
        self._step(Snapshot(file, None, context.standing, context.numbering, model_id), title)
        return [*errors, *file_commands.observed_notes(context)]

    def merge(self, file: FileVersion, previous: FileVersion) -> list[str | KBError]:
        """Take a file's new text, under what was typed. Where it differs from the `previous` text
        that is the newer edit, and wins."""
        batch, superseded = self.state.change_sets(), []
        notes: list[str | KBError] = []
        # The two differ after `undo` of a reload, or of a line that had been saved.
        for older in dict.fromkeys([previous, self.state.file]):
            if batch:
                batch, displaced = FileDiff(older.editable, file.editable).split(batch)
                superseded += [change.span for change in displaced]
        if superseded:
            verb = "The file's newer text replaces what was typed (`undo` brings it back)"
            notes.append(spans_note(verb, superseded))
        if previous is not self.state.file:
            notes.append("Whatever `undo` took back, but the file still holds, is in force again.")
        trial = Workspace()
        trial.state = replace(self.state, file=file, changes=None, standing=())
        if refused := [each for each in trial.define(batch) if isinstance(each, KBError)]:
            notes += [*refused, "What was typed there no longer fits. `undo` brings it back."]
        trial.state = replace(trial.state, standing=self.state.standing)
        notes += trial._forget_lost()
        before, _ = file_commands.after_commands(previous.loaded.asks, Context(self.model))
        after, errors = file_commands.after_commands(file.loaded.asks, Context(trial.model))
        context, evidence_notes = file_commands.merged(trial.context, before, after)
        self._model = trial._model
        state = replace(trial.state, standing=context.standing, numbering=context.numbering)
        self._step(state, "reload")
        return [*notes, *errors, *evidence_notes]

    def restart(self) -> None:
        self.state, self._history = self._first, []

    def mark_saved(self, file: FileVersion) -> None:
        """The same model, now that a file holds all of it."""
        self.state = replace(self.state, file=file, changes=None)

    def undo(self) -> str:
        if not self._history:
            raise KBError("There is nothing to undo.")
        self.state, title = self._history.pop()
        return title

    def _step(self, state: Snapshot, title: str) -> None:
        self._history.append((self.state, title))
        self.state = state

    def _define_all(self, batch: Sequence[ChangeSet]) -> list[str]:
        state, steps, notes = self.state, [], []
        text = self._model_text()
        self._text = None  # An error would leave it half changed.
        for changes in batch:
            notes += [note for change in changes for note in apply_change(text, change)]
            steps.append((state, changes[0].span.text.partition("\n")[0]))
            state = replace(state, changes=ChangeLog(changes, state.changes))
        model = _model_of(state.file, text)
        # A marginal that the rows contradict cannot wait: it is most likely a forgotten `check`.
        marginals = _marginals(batch, model)
        raise_all(
            error
            for error in errors_in(model)
            if not isinstance(error, IncompleteError) or error.place in marginals
        )
        self._text, self._model = (state.version, text), (state.version, model)
        self._history += steps
        self.state = state
        return notes + self._forget_lost()

    def _model_text(self) -> ModelText:
        if self._text is None or self._text[0] != self.state.version:
            text = ModelText(self.state.file.editable)
            for change in chain.from_iterable(self.state.change_sets()):
                apply_change(text, change)
            self._text = (self.state.version, text)
        return self._text[1]

    def _forget_lost(self) -> list[str]:
        """Evidence on a variable or a value that is gone would make every question fail."""
        kept = []
        for given in self.state.standing:
            with suppress(KBError):
                self.context.given_variables(given)
                kept.append(given)
        lost = [given for given in self.state.standing if given not in kept]
        self.state = replace(self.state, standing=tuple(kept))
        lines = dict.fromkeys(given.place.line_text.strip() for given in lost)
        return [f"Forgot what the model no longer has, from: {line}" for line in lines]


def _model_of(file: FileVersion, text: ModelText) -> Model:
    loaded, definitions = file.editable, text.definitions
    only_clauses = all(isinstance(each, Clause | syntax.Directive) for each in definitions)
    model = Model(problog_only=loaded.model.problog_only and only_clauses)
    model.queries = loaded.model.queries
    raise_all(add_all(model, definitions))
    return model


def _marginals(batch: Sequence[ChangeSet], model: Model) -> set[Position]:
    """Where these changes state a marginal after the rows of its variable."""
    rows = [c for changes in batch for c in changes if isinstance(c, syntax.Row)]
    names = {subject_name(row) for row in rows if row.conditions == ()}
    later = [row for name in names for row in model.statements.rows.get(name, [])[1:]]
    return {row.span.place for row in later if row.conditions == ()}
