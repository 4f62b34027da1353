"""The model at the prompt: a file, what was typed on top of it, and the way back."""

import os.path
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import IncompleteError, KBError, Source, raise_all
from problog_lite.language import asks, syntax
from problog_lite.language.syntax import Clause, Definition, Mention
from problog_lite.model.checking import add_all, errors_in
from problog_lite.model.loading import Loaded, read_text
from problog_lite.model.model import Model
from problog_lite.questions import asking
from problog_lite.questions.answer import Answer
from problog_lite.questions.context import Context, Numbering
from problog_lite.questions.knowledge_base import KnowledgeBase
from problog_lite.questions.manuscript import Manuscript


class Deletion(Struct, frozen=True):
    variable: Mention
    span: syntax.Span


Change = Definition | Deletion
Entry = tuple[Change, ...]  # What one input says. It is taken or refused whole.


class Base:
    """What a file held when it was read."""

    def __init__(self, loaded: Loaded, content: bytes = b"") -> None:
        self.loaded, self.content = loaded, content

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

    def entries(self) -> list[Entry]:
        entries, typed = [], self.typed
        while typed:
            entries.append(typed.entry)
            typed = typed.before
        return entries[::-1]


class Workspace:
    """Nothing changes until a step has succeeded, so an error or Ctrl-C leaves it as it was."""

    def __init__(self) -> None:
        self.state = State(Base(read_text(Source("<prompt>", ""))))
        self._history: list[tuple[State, str]] = []
        self._manuscript: tuple[Base, Typed | None, Manuscript] | None = None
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
        found = KnowledgeBase(loaded)
        found.context = self.context
        return found

    def answer(self, ask: asks.Ask, approximate: bool = False) -> Answer:
        context, answer = asking.respond(ask, replace(self.context, exact=not approximate))
        if isinstance(ask.question, asking.COMMANDS):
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

    def open(self, base: Base, title: str) -> None:
        state = State(base, numbering=self.state.numbering)
        for ask in base.loaded.asks:
            if isinstance(ask.question, asks.SetRules):
                context = asking.respond(ask, Context(base.loaded.model))[0]
                state = replace(state, numbering=context.numbering)
        self._step(state, title)

    def reopen(self, base: Base) -> list[str | KBError]:
        """Put what was typed on top of a new text. Returns what did not fit, and notes."""
        trial = Workspace()
        trial.state = replace(self.state, base=base, typed=None, standing=())
        entries = _not_yet_in(base, self.state)
        refused = [each for each in trial.define(entries) if isinstance(each, KBError)]
        self._model = trial._model
        self._step(replace(trial.state, standing=self.state.standing), "reload")
        left_out = ["What was typed there no longer fits. `undo` brings back the earlier model."]
        return [*refused, *left_out * bool(refused), *self._forget_lost()]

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
        manuscript = self._taken(state)
        self._manuscript = None
        for entry in entries:
            notes += _write(manuscript, entry)
            steps.append((state, entry[0].span.text.partition("\n")[0]))
            state = replace(state, typed=Typed(entry, state.typed))
        model = _model_of(state, manuscript)
        raise_all(error for error in errors_in(model) if not isinstance(error, IncompleteError))
        self._manuscript = (state.base, state.typed, manuscript)
        self._model = (state.base, state.typed, model)
        self._history += steps
        self.state = state
        return notes + self._forget_lost()

    def _taken(self, state: State) -> Manuscript:
        if self._manuscript is None or self._manuscript[:2] != (state.base, state.typed):
            loaded = state.base.editable
            assert loaded.source
            manuscript = Manuscript(loaded.source, loaded.model.definitions)
            for entry in state.entries():
                _write(manuscript, entry)
            self._manuscript = (state.base, state.typed, manuscript)
        return self._manuscript[2]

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


def _write(manuscript: Manuscript, entry: Entry) -> list[str]:
    notes = []
    for change in entry:
        if isinstance(change, Deletion):
            notes += manuscript.delete(change.variable)
        else:
            notes += manuscript.write(change)
    return notes


def _model_of(state: State, manuscript: Manuscript) -> Model:
    loaded, definitions = state.base.editable, manuscript.definitions
    only_clauses = all(isinstance(each, Clause | syntax.Directive) for each in definitions)
    model = Model(problog_only=loaded.model.problog_only and only_clauses)
    model.queries = loaded.model.queries
    raise_all(add_all(model, definitions))
    return model


def _not_yet_in(base: Base, state: State) -> list[Entry]:
    """The typed entries, less any clause that has since been copied into the file."""

    def clauses(version: Base) -> Counter[object]:
        return Counter((clause.heads, clause.body) for clause in version.loaded.model.clauses)

    added, entries = clauses(base) - clauses(state.base), []
    for entry in state.entries():
        changes = []
        for change in entry:
            if isinstance(change, Clause) and added[change.heads, change.body]:
                added[change.heads, change.body] -= 1
            else:
                changes.append(change)
        entries += [tuple(changes)] * bool(changes)
    return entries
