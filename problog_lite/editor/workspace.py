"""The model at the prompt: a file, what was typed on top of it, and the way back."""

import os.path
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.api import KnowledgeBase
from problog_lite.editor.defined_names import subject_name
from problog_lite.editor.document import Document
from problog_lite.editor.text_edits import spans_note
from problog_lite.editor.three_way_merge import Deletion, Entry, FileDiff
from problog_lite.errors import IncompleteError, KBError, Position, Source, raise_all
from problog_lite.language import asks, syntax
from problog_lite.language.syntax import Clause
from problog_lite.model.checking import add_all, errors_in
from problog_lite.model.context import Context, Numbering
from problog_lite.model.loading import Loaded, read_text
from problog_lite.model.model import Model
from problog_lite.questions import file_commands, registry
from problog_lite.questions.answer import Answer


class Base:
    """What a file held when it was read."""

    def __init__(self, loaded: Loaded, content: bytes = b"") -> None:
        self.loaded, self.content = loaded, content

    @classmethod
    def empty(cls) -> "Base":
        return cls(read_text(Source("<prompt>", "")))

    @cached_property
    def editable(self) -> Loaded:
        if self.loaded.model.imported is None:
            return self.loaded
        from problog_lite.formats.kb_writer import kb_text

        name = f"{self.loaded.path} as .kb"
        return read_text(Source(name, kb_text(self.loaded.model.imported)), lenient=True)


class Typed(Struct, frozen=True, eq=False):
    """The entries so far, linked so that every earlier state shares them."""

    entry: Entry
    before: "Typed | None"


class State(Struct, frozen=True):
    base: Base
    typed: Typed | None = None
    standing: tuple[syntax.Given, ...] = ()
    numbering: Numbering = "nilsson"
    identity: Hashable = None  # Tells the models of one sitting apart: `load` and `new` start one.

    def entries(self) -> list[Entry]:
        entries, typed = [], self.typed
        while typed:
            entries.append(typed.entry)
            typed = typed.before
        return entries[::-1]


class Workspace:
    """Nothing changes until a step has succeeded, so an error or Ctrl-C leaves it as it was."""

    def __init__(self) -> None:
        self.state = self._first = State(Base.empty())
        self._history: list[tuple[State, str]] = []
        self._document: tuple[Base, Typed | None, Document] | None = None
        self._model: tuple[Base, Typed | None, Model] | None = None

    @property
    def model(self) -> Model:
        state = self.state
        if self._model is None or self._model[:2] != (state.base, state.typed):
            model = _model_of(state, self._taken(state)) if state.typed else state.base.loaded.model
            self._model = (state.base, state.typed, model)
        return self._model[2]

    @property
    def context(self) -> Context:
        folder = os.path.dirname(self.state.base.loaded.path or "")
        return Context(self.model, self.state.standing, self.state.numbering, folder=folder)

    @property
    def text(self) -> str:
        return self._taken(self.state).text

    def knowledge_base(self) -> KnowledgeBase:
        """The model as it stands, for Python."""
        loaded = self.state.base.loaded
        if self.state.typed:
            source = Source(loaded.path or "<text>", self.text)
            is_mixed = self.model.problog_only != loaded.model.problog_only
            loaded = replace(loaded, model=self.model, source=None if is_mixed else source)
        return KnowledgeBase(loaded, self.context)

    def answer(self, ask: asks.Ask, approximate: bool = False) -> Answer:
        context, answer = registry.respond(ask, replace(self.context, exact=not approximate))
        if isinstance(ask.question, registry.COMMANDS):
            state = replace(self.state, standing=context.standing, numbering=context.numbering)
            self._step(state, ask.text)
        return answer

    def define(self, entries: Sequence[Entry]) -> Iterator[str | KBError]:
        """Notes, and an error for each entry that is refused. Checking takes time for the whole
        model, so the entries are tried together, and by halves only if that fails."""
        if not entries:
            return
        try:
            notes = self._define_all(entries)
        except KBError as error:
            if len(entries) == 1:
                yield error.at(entries[0][0].span.place)
            else:
                yield from self.define(entries[: len(entries) // 2])
                yield from self.define(entries[len(entries) // 2 :])
        else:
            yield from notes

    def open(self, base: Base, title: str, identity: Hashable) -> list[str | KBError]:
        start = Context(base.loaded.model, numbering=self.state.numbering)
        context, errors = file_commands.after_commands(base.loaded.asks, start)
        self._step(State(base, None, context.standing, context.numbering, identity), title)
        return [*errors, *file_commands.observed_notes(context)]

    def reopen(self, base: Base, previous: Base) -> list[str | KBError]:
        """Take a file's new text, under what was typed. Where it differs from the `previous` text
        that is the newer edit, and wins."""
        entries, superseded = self.state.entries(), []
        notes: list[str | KBError] = []
        # The two differ after `undo` of a reload, or of a line that had been saved.
        for older in dict.fromkeys([previous, self.state.base]):
            if entries:
                entries, changes = FileDiff(older.editable, base.editable).split(entries)
                superseded += [change.span for change in changes]
        if superseded:
            verb = "The file's newer text replaces what was typed (`undo` brings it back)"
            notes.append(spans_note(verb, superseded))
        if previous is not self.state.base:
            notes.append("Whatever `undo` took back, but the file still holds, is in force again.")
        trial = Workspace()
        trial.state = replace(self.state, base=base, typed=None, standing=())
        if refused := [each for each in trial.define(entries) if isinstance(each, KBError)]:
            notes += [*refused, "What was typed there no longer fits. `undo` brings it back."]
        trial.state = replace(trial.state, standing=self.state.standing)
        notes += trial._forget_lost()
        before, _ = file_commands.after_commands(previous.loaded.asks, Context(self.model))
        after, errors = file_commands.after_commands(base.loaded.asks, Context(trial.model))
        context, evidence_notes = file_commands.merged(trial.context, before, after)
        self._model = trial._model
        state = replace(trial.state, standing=context.standing, numbering=context.numbering)
        self._step(state, "reload")
        return [*notes, *errors, *evidence_notes]

    def restart(self) -> None:
        self.state, self._history = self._first, []

    def rebase(self, base: Base) -> None:
        """The same model, now that a file holds all of it."""
        self.state = replace(self.state, base=base, typed=None)

    def undo(self) -> str:
        if not self._history:
            raise KBError("There is nothing to undo.")
        self.state, title = self._history.pop()
        return title

    def _step(self, state: State, title: str) -> None:
        self._history.append((self.state, title))
        self.state = state

    def _define_all(self, entries: Sequence[Entry]) -> list[str]:
        state, steps, notes = self.state, [], []
        document = self._taken(state)
        self._document = None
        for entry in entries:
            notes += _write(document, entry)
            steps.append((state, entry[0].span.text.partition("\n")[0]))
            state = replace(state, typed=Typed(entry, state.typed))
        model = _model_of(state, document)
        # A marginal that the rows contradict cannot wait: it is most likely a forgotten `check`.
        marginals = _marginals(entries, model)
        raise_all(
            error
            for error in errors_in(model)
            if not isinstance(error, IncompleteError) or error.place in marginals
        )
        self._document = (state.base, state.typed, document)
        self._model = (state.base, state.typed, model)
        self._history += steps
        self.state = state
        return notes + self._forget_lost()

    def _taken(self, state: State) -> Document:
        if self._document is None or self._document[:2] != (state.base, state.typed):
            loaded = state.base.editable
            assert loaded.source
            document = Document(loaded.source, loaded.model.definitions)
            for entry in state.entries():
                _write(document, entry)
            self._document = (state.base, state.typed, document)
        return self._document[2]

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


def _write(document: Document, entry: Entry) -> list[str]:
    notes = []
    for change in entry:
        if isinstance(change, Deletion):
            notes += document.delete(change.variable)
        else:
            notes += document.write(change)
    return notes


def _model_of(state: State, document: Document) -> Model:
    loaded, definitions = state.base.editable, document.definitions
    only_clauses = all(isinstance(each, Clause | syntax.Directive) for each in definitions)
    model = Model(problog_only=loaded.model.problog_only and only_clauses)
    model.queries = loaded.model.queries
    raise_all(add_all(model, definitions))
    return model


def _marginals(entries: Sequence[Entry], model: Model) -> set[Position]:
    """Where these entries state a marginal after the rows of its variable."""
    rows = [c for entry in entries for c in entry if isinstance(c, syntax.Row)]
    names = {subject_name(row) for row in rows if row.conditions == ()}
    later = [row for name in names for row in model.statements.rows.get(name, [])[1:]]
    return {row.span.place for row in later if row.conditions == ()}
