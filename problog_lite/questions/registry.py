"""Send each question to its family's module, which is imported only when it is needed."""

from importlib import import_module
from typing import TypeVar

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.language import asks
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer
from problog_lite.questions.kind import CommandKind, QuestionKind, Topic
from problog_lite.questions.where import bound

# For each alias of the grammar's `question` rule, the module and name of its kind, in the order
# of `help`. `query` is a clause, and `check` is dispatched above, by `api.respond`.
QUESTIONS = {
    "evaluate": "probabilities.PROBABILITY",
    "independence": "independence.INDEPENDENCE",
    "steps": "worked_solution.STEPS",
    "dist": "probabilities.DIST",
    "cpt": "cpt.CPT",
    "marginals": "all_marginals.MARGINALS",
    "mpe": "most_probable.MPE",
    "map": "most_probable.MAP",
    "observe": "commands.OBSERVE",
    "forget": "commands.FORGET",
    "solve": "solving.SOLVE",
    "sensitivity": "sensitivity.SENSITIVITY",
    "best_observation": "best_observation.BEST_OBSERVATION",
    "sample": "sample.question.SAMPLE",
    "query": "queries.QUERY",
    "why": "why.WHY",
    "numerically": "numerically.NUMERICALLY",
    "blanket": "blanket.BLANKET",
    "separators": "separators.SEPARATORS",
    "independencies": "independencies.INDEPENDENCIES",
    "parameters": "parameters.PARAMETERS",
    "factorize": "factorize.FACTORIZE",
    "polytree": "polytree.POLYTREE",
    "equivalent": "equivalent.EQUIVALENT",
    "rebuild": "rebuild.REBUILD",
    "draw": "draw.DRAW",
    "show": "show.SHOW",
    "set_rules": "commands.SET_RULES",
}
COMMANDS = frozenset({"observe", "forget", "set_rules"})  # Known without importing anything.
_NAMED_CLAUSES = 5
_Answer = TypeVar("_Answer", bound=Answer)


def kind_of(keyword: str) -> QuestionKind | CommandKind:
    module, name = QUESTIONS[keyword].rsplit(".", 1)
    family = import_module(f"problog_lite.questions.{module}")
    kind: QuestionKind | CommandKind = getattr(family, name)
    return kind


def help_topics() -> dict[str, Topic]:
    """This imports every family."""
    return {word: topic for keyword in QUESTIONS for word, topic in kind_of(keyword).help.items()}


def is_command(ask: asks.Ask) -> bool:
    """Whether it changes the context of the questions after it, and has no answer of its own."""
    return ask.question.keyword in COMMANDS


def respond(ask: asks.Ask, context: Context) -> tuple[Context, Answer]:
    """The answer, and the context that the next question is asked in."""
    kind = kind_of(ask.question.keyword)
    if isinstance(kind, QuestionKind):
        return context, answer(ask, context)
    try:
        context, done = kind.carry_out(context, *_arguments(ask.question))
    except KBError as error:
        raise error.at(ask.place) from None
    return context, replace(done, question=ask.text)


def answer(ask: asks.Ask, context: Context) -> Answer:
    kind = kind_of(ask.question.keyword)
    if isinstance(kind, CommandKind):
        raise KBError("This is a command, so it has no answer.", ask.place)
    try:
        found = kind.answer(bound(ask.bindings, context), *_arguments(ask.question))
    except KBError as error:
        raise error.at(ask.place) from None
    return titled(found, ask, evidence_texts(context) if kind.uses_evidence else ())


def titled(found: _Answer, ask: asks.Ask, observed: tuple[str, ...]) -> _Answer:
    return replace(found, question=ask.text, label=ask.label, observed=observed)


def evidence_texts(context: Context) -> tuple[str, ...]:
    """The model's `evidence(...)`, and what `observe` was told."""
    evidence = context.model.evidence
    clauses = [instance.text for instance, _ in evidence[:_NAMED_CLAUSES]]
    if len(evidence) > _NAMED_CLAUSES:
        clauses = [f"{len(evidence):,} atoms of evidence(...)"]
    return (*clauses, *map(context.given_text, context.standing))


def _arguments(question: asks.AnyQuestion) -> tuple[object, ...]:
    return question.arguments if isinstance(question, asks.Question) else (question,)
