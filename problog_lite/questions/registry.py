"""Send each question to its engine. Engines are imported only when they are needed."""

from importlib import import_module
from typing import TypeVar

from msgspec.structs import astuple, replace

from problog_lite.errors import KBError, raise_all
from problog_lite.exact.numbers import brief_text
from problog_lite.language import asks
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.checking import errors_in
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer
from problog_lite.questions.kind import QuestionKind

_Answer = TypeVar("_Answer", bound=Answer)

# The module and function for each kind of question, and whether evidence plays a part in it.
_ENGINES: dict[type, tuple[str, str, bool]] = {
    asks.Evaluate: ("probabilities", "answer_expression", True),
    asks.Listing: ("probabilities", "answer_listing", True),
    asks.Query: ("queries", "answer_query", True),
    asks.Independence: ("graph_questions", "answer_independence", False),
    asks.Draw: ("graph_questions", "answer_draw", False),
    asks.Blanket: ("graph_questions", "answer_blanket", False),
    asks.Separators: ("graph_questions", "answer_separators", False),
    asks.Shape: ("graph_questions", "answer_shape", False),
    asks.Equivalent: ("graph_questions", "answer_equivalent", False),
    asks.Numerically: ("numerically", "answer_numerically", False),
    asks.Rebuild: ("rebuilding", "answer_rebuild", False),
    asks.Steps: ("working", "answer_steps", True),
    asks.Sample: ("estimates", "answer_sample", True),
    asks.BestObservation: ("best_observation", "answer_best_observation", True),
    asks.Show: ("commands", "answer_show", False),
    asks.Check: ("check", "answer_check", False),
}
# The module of each keyword, and the name there of its `QuestionKind`.
QUESTIONS = {
    "why": "why.WHY",
    "solve": "solving.SOLVE",
    "sensitivity": "sensitivity.SENSITIVITY",
}
_NAMED_CLAUSES = 5
COMMANDS = (asks.Observe, asks.Forget, asks.SetRules)


def kind_of(keyword: str) -> QuestionKind:
    module, name = QUESTIONS[keyword].rsplit(".", 1)
    kind: QuestionKind = getattr(import_module(f"problog_lite.questions.{module}"), name)
    return kind


def is_command(ask: asks.Ask) -> bool:
    """Whether it changes the context of the questions after it, and has no answer of its own."""
    return isinstance(ask.question, COMMANDS)


def noted(found: _Answer) -> _Answer:
    """With its footnotes among its `notes`, so that programs get them too."""
    return replace(found, notes=tuple(dict.fromkeys((*found.notes, *found.footnotes()))))


def respond(ask: asks.Ask, context: Context) -> tuple[Context, Answer]:
    """The answer, and the context that the next question is asked in."""
    if not isinstance(ask.question, COMMANDS):
        return context, answer(ask, context)
    from problog_lite.questions.commands import carry_out

    try:
        context, done = carry_out(ask.question, context)
    except KBError as error:
        raise error.at(ask.place) from None
    return context, replace(done, question=ask.text)


def answer(ask: asks.Ask, context: Context) -> Answer:
    return noted(computed(ask, context))


def computed(ask: asks.Ask, context: Context) -> Answer:
    """For marking, where the answer's own view, and so its footnotes, may never be shown."""
    if isinstance(ask.question, COMMANDS):
        raise KBError("This is a command, so it has no answer.", ask.place)
    if (keyword := type(ask.question).__name__.lower()) in QUESTIONS:
        kind = kind_of(keyword)
        try:
            result = kind.answer(bound(ask, context), *astuple(ask.question))
        except KBError as error:
            raise error.at(ask.place) from None
        return _titled(result, ask, context if kind.uses_evidence else None)
    module, function, uses_evidence = _ENGINES[type(ask.question)]
    package = "grading" if module == "check" else "questions"
    engine = getattr(import_module(f"problog_lite.{package}.{module}"), function)
    try:
        found: Answer = engine(ask.question, bound(ask, context))
    except KBError as error:
        raise error.at(ask.place) from None
    return _titled(found, ask, context if uses_evidence else None)


def titled(found: Answer, ask: asks.Ask, context: Context) -> Answer:
    """`answer`, for what an engine has found already."""
    return noted(_titled(found, ask, context))


def _titled(found: Answer, ask: asks.Ask, context: Context | None) -> Answer:
    """The answer under its question, with the evidence of the context that it took into account."""
    observed = found.observed
    if context:
        evidence = context.model.evidence
        clauses = [instance.text for instance, _ in evidence[:_NAMED_CLAUSES]]
        if len(evidence) > _NAMED_CLAUSES:
            clauses = [f"{len(evidence):,} atoms of evidence(...)"]
        observed = (*clauses, *map(context.given_text, context.standing))
    return replace(found, question=ask.text, label=ask.label, observed=observed)


def bound(ask: asks.Ask, context: Context) -> Context:
    """The context with the values of the question's `where` put in, and checked."""
    if not ask.bindings:
        return context
    values = {}
    for symbol, expression in ask.bindings:
        context.model.check_symbol(symbol)
        if symbol.name in values:
            raise KBError(f"{symbol.name} is given a value twice.", symbol.place)
        values[symbol.name] = evaluate(expression, context.model.symbols)
    for symbol, _ in ask.bindings:
        # In `where p = q, q = 1/2` the order must not matter, so it is refused.
        if again := set(getattr(values[symbol.name], "symbols", ())) & values.keys() - {
            symbol.name
        }:
            raise KBError(f"{min(again)} has a value here too, so write that value.", symbol.place)
    model = context.model.where(values)
    before = {(error.place, error.message) for error in errors_in(context.model)}
    if errors := [e for e in errors_in(model) if (e.place, e.message) not in before]:
        given = ", ".join(f"{name} = {brief_text(value)}" for name, value in values.items())
        raise_all(KBError(f"With {given}: {error.message}", error.place) for error in errors)
    return replace(context, model=model)
