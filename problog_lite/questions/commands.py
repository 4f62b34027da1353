"""`observe`, `forget` and `set rules`, which change the context of the questions after them."""

from collections.abc import Sequence
from itertools import compress
from typing import TypeAlias

from msgspec.structs import replace

from problog_lite.errors import KBError, suggestion
from problog_lite.graph.active_paths import Numbering
from problog_lite.language import syntax
from problog_lite.language.syntax import Cell, Given, Sentence
from problog_lite.model.context import Context
from problog_lite.model.model import Model
from problog_lite.questions.kind import CommandKind, Done, Topic

_NUMBERINGS: dict[str, Numbering] = {"nilsson": "nilsson", "russell-norvig": "russell-norvig"}
_NAMED_OBSERVATIONS = 12
_Subject: TypeAlias = tuple[bool, frozenset[str]]  # Whether it is a `do`, and its variables.


class _Observations(tuple[Given, ...]):
    """Standing evidence that comes with the subject of each piece in a model, since each of
    thousands of `observe` lines looks at all the earlier ones."""

    model: Model
    subjects: list[_Subject]


def observe(context: Context, givens: Sequence[Given]) -> tuple[Context, Done]:
    """Observing a variable again replaces what was known of it."""
    new = [part for given in givens for part in _conjuncts(given)]
    again, earlier = _subjects(new, context), _subjects(context.standing, context)
    replaced = set(again)
    kept = [subject not in replaced for subject in earlier]
    standing = _Observations([*compress(context.standing, kept), *new])
    standing.model, standing.subjects = context.model, [*compress(earlier, kept), *again]
    context = replace(context, standing=standing)
    return context, Done(_standing_text(context))


def forget(context: Context, sentences: Sequence[Sentence]) -> tuple[Context, Done]:
    context = replace(context, standing=_remaining(sentences, context))
    message = _standing_text(context)
    if context.model.evidence_clauses:
        message = (
            f"{message.rstrip('.')}, besides the evidence(...) clauses, which are the model's."
        )
    return context, Done(message)


def set_rules(context: Context, word: Cell) -> tuple[Context, Done]:
    if word.text not in _NUMBERINGS:
        hint = suggestion(word.text, _NUMBERINGS)
        raise KBError(f"The numberings are nilsson and russell-norvig.{hint}", word.place, hint)
    return replace(context, numbering=_NUMBERINGS[word.text]), Done(f"Rules as in {word.text}.")


def _remaining(forgotten: Sequence[Sentence], context: Context) -> tuple[Given, ...]:
    mentions = [mention for sentence in forgotten for mention in syntax.mentions(sentence)]
    if [mention.name.lower() for mention in mentions] == ["all"]:
        return ()
    about = [variables for _, variables in _subjects(context.standing, context)]
    names = context.names(mentions)
    for mention, name in zip(mentions, names, strict=True):
        if not any(name in variables for variables in about):
            raise KBError(f"{name} has not been observed with `observe`.", mention.place)
    return tuple(compress(context.standing, (variables.isdisjoint(names) for variables in about)))


def _standing_text(context: Context) -> str:
    if not context.standing:
        return "Nothing is observed."
    texts = ", ".join(map(context.given_text, context.standing[-_NAMED_OBSERVATIONS:]))
    earlier = len(context.standing) - _NAMED_OBSERVATIONS
    return f"Observed: {earlier:,} earlier, and {texts}" if earlier > 0 else f"Observed: {texts}"


def _conjuncts(given: Given) -> list[Given]:
    if isinstance(given, syntax.And):
        return [part for operand in given.operands for part in _conjuncts(operand)]
    return [given]


def _subjects(givens: Sequence[Given], context: Context) -> list[_Subject]:
    if isinstance(givens, _Observations) and givens.model is context.model:
        return givens.subjects
    return [
        (isinstance(given, syntax.Intervention), frozenset(context.given_variables(given)))
        for given in givens
    ]


OBSERVE = CommandKind(
    observe,
    {"observe": Topic("keep evidence for later questions", "observe JohnCalls\nP(Burglary)")},
)
FORGET = CommandKind(
    forget,
    {
        "forget": Topic(
            "drop such evidence",
            "observe JohnCalls, Alarm\nforget Alarm\nforget all",
            choices=("all",),
        )
    },
)
SET_RULES = CommandKind(
    set_rules,
    {
        "set": Topic(
            "number the rules of d-separation otherwise",
            "set rules russell-norvig",
            choices=tuple(_NUMBERINGS),
        )
    },
)
