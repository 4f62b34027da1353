"""`KnowledgeBase`: the Python interface."""

import os.path
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import groupby
from threading import RLock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from problog_lite.errors import (
    ImpossibleEvidenceError,
    IncompleteError,
    KBError,
    Position,
    Source,
    raise_all,
)
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.files import FilePath
from problog_lite.inference.posteriors import posterior, prepare
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.brackets import without_quotes
from problog_lite.language.reading import read_question
from problog_lite.model.context import Context
from problog_lite.model.loading import Loaded, read_file, read_text
from problog_lite.model.model import Model
from problog_lite.network.variable import Condition
from problog_lite.questions import file_commands, registry
from problog_lite.questions.answer import Answer
from problog_lite.questions.probabilities import probability_of, require_every_atom
from problog_lite.questions.where import bound

if TYPE_CHECKING:
    import sympy

    from problog_lite.questions.independence import Independence

GivenValues = Mapping[str, bool | int | str]
Variables = str | Iterable[str]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _one_at_a_time(
    method: Callable[Concatenate["KnowledgeBase", _Arguments], _Result],
) -> Callable[Concatenate["KnowledgeBase", _Arguments], _Result]:
    """Questions share the model's grounding and messages, so threads take turns."""

    @wraps(method)
    def locked(
        kb: "KnowledgeBase", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        with kb._lock:
            return method(kb, *args, **kwargs)

    return locked


class KnowledgeBase:
    """A model to ask questions of, from any number of threads.

    A question is answered as if it stood at the end of the file: `observe` and `set rules` hold
    for the questions after them.
    """

    def __init__(self, loaded: Loaded, context: Context | None = None) -> None:
        self.loaded = loaded
        self._lock = RLock()
        self.notes = loaded.notes  # What a reader had to say, such as that rows were rescaled.
        if context is None:
            context, errors = file_commands.after_commands(loaded.asks, self._first_context())
            raise_all(errors)
            self.notes += tuple(file_commands.observed_notes(context))
        self.context = context

    @property
    @_one_at_a_time
    def variables(self) -> dict[str, tuple[str, ...]]:
        """Each variable's values."""
        require_every_atom("variables", "Ask about atoms by name.", self.context)
        network = self.context.model.whole()
        return {name: network[name].values for name in network.named}

    def ask(self, question: str, *, approximate: bool = False) -> Answer:
        """Any question. With `approximate`, probabilities are computed in floating point."""
        return self.answer(read_question(Source("<question>", question)), approximate=approximate)

    @_one_at_a_time
    def answer(self, ask: asks.Ask, *, approximate: bool = False) -> Answer:
        """`ask`, for a question that has been read already."""
        context, answer = respond(ask, replace(self.context, exact=not approximate))
        self.context = replace(context, exact=True)
        return answer

    def run(self, *, approximate: bool = False) -> Iterator[Answer]:
        """The answers to the file's own questions, in order."""
        for outcome in self.outcomes(self.loaded.asks, approximate=approximate, fresh=True):
            if isinstance(outcome, KBError):
                raise outcome
            yield outcome

    def outcomes(
        self, questions: Sequence[asks.Ask], *, approximate: bool = False, fresh: bool = False
    ) -> Iterator[Answer | KBError]:
        """Each answer, or the error in its place. They end at a command that fails, since the
        answers after it would rest on the wrong evidence."""
        context = replace(self._first_context() if fresh else self.context, exact=not approximate)
        reported = None
        for is_query, group in groupby(questions, lambda a: isinstance(a.question, asks.Query)):
            waiting = list(group)
            with self._lock:
                together = _answered_together(waiting, context) if is_query and waiting[1:] else []
            if together:
                yield from together
                continue
            for ask in waiting:
                try:
                    with self._lock:
                        context, answer = respond(ask, context)
                    yield answer
                except KBError as error:
                    # Impossible evidence would otherwise be reported again for every query.
                    if reported != (reported := (error.place, error.message)):
                        yield error
                    if registry.is_command(ask):
                        return

    @_one_at_a_time
    def prob(self, question: str, given: GivenValues | None = None) -> "sympy.Expr":
        """`prob("A | B")` or `prob("P(A | B)")`: a `Rational`, or an `Expr` if symbols remain."""
        ask = _probability_question(question)
        if not isinstance(ask.question, asks.Evaluate):
            raise KBError("`prob` takes a probability. Use `ask` for other questions.", ask.place)
        standing = (*self.context.standing, *self._tests(given or {}))
        context = bound(ask.bindings, replace(self.context, standing=standing))
        try:
            expression = ask.question.expression
            number = evaluate(
                expression, context.model.symbols, lambda p: probability_of(p, context)
            )
        except KBError as error:
            raise error.at(ask.place) from None
        return to_sympy(number)

    @_one_at_a_time
    def distribution(
        self, variable: str, given: GivenValues | None = None
    ) -> "dict[str, sympy.Expr]":
        """The probability of each of the variable's values."""
        name = self._name(variable)
        numbers = self._plain_posterior(name, given or {})
        if numbers is None:
            numbers = self.context.conditioned([name], self._tests(given or {})).posterior([name])
        return dict(zip(self.context.model.values(name), map(to_sympy, numbers), strict=True))

    @_one_at_a_time
    def dsep(self, first: Variables, second: Variables, given: Variables = ()) -> "Independence":
        """The proof that two sets are d-separated by a third, or that they are not."""
        from problog_lite.questions.independence import proof_between

        sets = [[each] if isinstance(each, str) else each for each in (first, second, given)]
        groups = [list(map(self._name, names)) for names in sets]
        return proof_between(groups, self.context)

    @_one_at_a_time
    def save(self, path: FilePath) -> tuple[str, ...]:
        """Write the model in the format of the extension. Returns notes on what had to change."""
        from problog_lite.conversion.saving import save

        return save(self.loaded, path)

    @_one_at_a_time
    def to_pgmpy(self) -> Any:
        from problog_lite.conversion.saving import bare_network
        from problog_lite.formats.peers import to_pgmpy

        return to_pgmpy(bare_network(self.loaded))

    @_one_at_a_time
    def to_networkx(self) -> Any:
        from problog_lite.formats.peers import to_networkx

        require_every_atom("to_networkx", "`draw` shows those that are needed.", self.context)
        return to_networkx(self.context.model.whole())

    def __repr__(self) -> str:
        return f"<KnowledgeBase {self.loaded.path or 'from text'}>"

    @_one_at_a_time
    def _repr_mimebundle_(self, /, **_: object) -> dict[str, str]:
        from problog_lite.questions.draw import answer_draw, figure_of
        from problog_lite.render.notebook import graph_bundle

        try:
            return graph_bundle(figure_of(answer_draw(self.context, None)))
        except KBError as error:
            return {"text/plain": f"{self!r}\n{error.message}"}

    def _first_context(self) -> Context:
        return Context(self.loaded.model, folder=os.path.dirname(self.loaded.path or ""))

    def _name(self, text: str) -> str:
        model = self.context.model
        return text if text in model.names.tabled else model.lookup(self._mention(text))[0]

    def _mention(self, text: str) -> syntax.Name:
        from problog_lite.language.parser import parse

        if not isinstance(text, str):
            raise KBError(f"A variable is named by a string, not by {text!r}.")
        place = Position(Source("<name>", text), 0)
        if text in self.context.model.names.tabled or not text.endswith(")"):
            return syntax.Name(text, place)
        mention: syntax.Name = parse(text, place, "variables")[0]
        return mention

    def _tests(self, given: GivenValues) -> list[syntax.Given]:
        mentions = [self._mention(name) for name in given]
        pairs = zip(mentions, map(_value_text, given.values()), strict=True)
        return [syntax.Test(mention, "=", value, mention.place) for mention, value in pairs]

    def _plain_posterior(self, name: str, given: GivenValues) -> list[Number] | None:
        """For tables and exact spellings, where resolving would take longer than the answer."""
        model = self.context.model
        if self.context.standing or model.clauses or model.evidence_clauses:
            return None
        values = model.names.tabled
        try:
            evidence = [Condition(n, values[n].index(_value_text(v))) for n, v in given.items()]
            return posterior(model.network(()), [name], evidence)
        except (KeyError, ValueError, ImpossibleEvidenceError, IncompleteError):
            return None  # The long way round accepts more, and explains what it does not.


def respond(ask: asks.Ask, context: Context) -> tuple[Context, Answer]:
    """The answer to any question, `check` included, and the context of the next one."""
    if not isinstance(ask.question, asks.Check):
        return registry.respond(ask, context)
    from problog_lite.grading.check import answer_check

    return context, answer_check(ask, ask.question, context)


def load(path: FilePath) -> KnowledgeBase:
    """A file in any supported format, or a bundled example by its name."""
    return _prepared(read_file(path))


def parse(text: str) -> KnowledgeBase:
    """The text of a `.kb` file."""
    return _prepared(read_text(Source("<text>", text)))


def from_pgmpy(model: Any) -> KnowledgeBase:
    from problog_lite.formats import peers

    imported = peers.from_pgmpy(model)
    return _prepared(Loaded(Model(imported.network), notes=imported.notes))


def _prepared(loaded: Loaded) -> KnowledgeBase:
    """A program keeps a knowledge base for many questions, unlike one run of the command."""
    if not loaded.model.clauses:
        prepare(loaded.model.whole())
    return KnowledgeBase(loaded)


def _value_text(value: bool | int | str) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _probability_question(text: str) -> asks.Ask:
    """The text as it is if it holds a whole `P(...)`, and otherwise as the inside of one."""
    code = without_quotes(text)
    if re.match(r"[\s(?0-9.+*/-]*(?:Pr?\s*[(\[]|p\[|p\([^()]*\|)", code):
        return read_question(Source("<question>", text))
    where = re.search(r"\swhere\s+\w+\s*=", code)
    end = where.start() if where else len(text)
    return read_question(Source("<question>", f"P({text[:end]}){text[end:]}"))


def _answered_together(queries: list[asks.Ask], context: Context) -> list[Answer]:
    """The answers to a run of queries, or none if they must be asked one by one for an error."""
    from problog_lite.questions.queries import answer_queries

    try:
        found = answer_queries(
            [a.question for a in queries if isinstance(a.question, asks.Query)], context
        )
    except KBError:
        return []
    observed = registry.evidence_texts(context)
    pairs = zip(found, queries, strict=True)
    return [registry.titled(answer, ask, observed) for answer, ask in pairs]
