"""`observe`, `forget`, `set rules` and `show`."""

from typing import ClassVar

from msgspec.structs import replace

from problog_lite.errors import KBError, suggestion
from problog_lite.language import asks, syntax
from problog_lite.model.context import Context, Numbering
from problog_lite.questions.answer import Answer

_NUMBERINGS: dict[str, Numbering] = {"nilsson": "nilsson", "russell-norvig": "russell-norvig"}
_NAMED_OBSERVATIONS = 12
_RELEVANT = "# The part of the ground program that its queries and evidence need.\n"


class Done(Answer, frozen=True):
    """What a command that changes the context says about it."""

    view: ClassVar[str] = "commands"

    message: str


class Listing(Answer, frozen=True):
    """A model, or part of one, as `.kb` text."""

    view: ClassVar[str] = "commands"

    text: str


def carry_out(
    command: asks.Observe | asks.Forget | asks.SetRules, context: Context
) -> tuple[Context, Done]:
    if isinstance(command, asks.SetRules):
        word = command.numbering
        if word.text not in _NUMBERINGS:
            hint = suggestion(word.text, _NUMBERINGS)
            raise KBError(f"The numberings are nilsson and russell-norvig.{hint}", word.place)
        return replace(context, numbering=_NUMBERINGS[word.text]), Done(f"Rules as in {word.text}.")
    change = _observed if isinstance(command, asks.Observe) else _forgotten
    context = replace(context, standing=change(command, context))  # type: ignore[arg-type]
    count = len(context.standing)
    texts = ", ".join(map(context.given_text, context.standing[-_NAMED_OBSERVATIONS:]))
    more = f"{count - _NAMED_OBSERVATIONS:,} earlier, and " * (count > _NAMED_OBSERVATIONS)
    message = f"Observed: {more}{texts}" if count else "Nothing is observed."
    if context.model.evidence_clauses and isinstance(command, asks.Forget):
        message = (
            f"{message.rstrip('.')}, besides the evidence(...) clauses, which are the model's."
        )
    return context, Done(message)


def answer_show(question: asks.Show, context: Context) -> Answer:
    from problog_lite.formats.kb_writer import kb_text

    model = context.model
    words = [mention.name for mention in question.variables]
    if words == ["ground"]:
        return Listing(ground_text(context))
    names = context.names(question.variables)
    if model.imported:
        network = model.imported.above(names) if names else model.imported
        if network.graph.hidden or network.graph.selected:  # Only dagitty's syntax can say so.
            from problog_lite.formats import dagitty

            return Listing(dagitty.export(network).text)
        return Listing(kb_text(network))
    shown = [each for each in model.definitions if not names or _concerns(each, names, context)]
    return Listing("".join(f"{definition.span.text}\n" for definition in shown))


def ground_text(context: Context) -> str:
    """The part of the ground program that the file's queries need, or else all of it."""
    from problog_lite.formats.kb_writer import export
    from problog_lite.model.interventions import causal_network

    model, asked = context.model, context.model.relevant()
    is_whole = not model.queries
    if is_whole and not (model.is_finite or asked):
        raise KBError("This program's atoms cannot all be listed. Add a query(...) to ground.")
    network = causal_network(model, is_whole)
    heading = "" if is_whole and model.is_finite else _RELEVANT
    return heading + export(network).text + "".join(f"{line}\n" for line in closing_lines(context))


def closing_lines(context: Context) -> list[str]:
    """The model's evidence and queries, as ground clauses."""
    model = context.model
    asked = [each.text for query in model.queries for each in model.clause_atoms().queried(query)]
    seen = [f"{instance.text}." for instance, _ in model.evidence]
    return seen + [f"query({text})." for text in dict.fromkeys(asked)]


def _concerns(definition: syntax.Definition, names: tuple[str, ...], context: Context) -> bool:
    if isinstance(definition, syntax.Clause):
        return any(
            head.functor == name.partition("(")[0] for head in definition.heads for name in names
        )
    from problog_lite.model.tables.statements import TableStatements

    return not set(TableStatements().add(definition)).isdisjoint(names)


def _observed(command: asks.Observe, context: Context) -> tuple[syntax.Given, ...]:
    """Observing a variable again replaces what was known of it."""
    new = [part for given in command.givens for part in _parts(given)]
    again = {_subject(given, context) for given in new}
    return (*[given for given in context.standing if _subject(given, context) not in again], *new)


def _forgotten(command: asks.Forget, context: Context) -> tuple[syntax.Given, ...]:
    mentions = [mention for sentence in command.sentences for mention in syntax.mentions(sentence)]
    if [mention.name.lower() for mention in mentions] == ["all"]:
        return ()
    about = [set(context.given_variables(given)) for given in context.standing]
    names = context.names(mentions)
    for mention, name in zip(mentions, names, strict=True):
        if not any(name in variables for variables in about):
            raise KBError(f"{name} has not been observed with `observe`.", mention.place)
    pairs = zip(context.standing, about, strict=True)
    return tuple(given for given, variables in pairs if variables.isdisjoint(names))


def _parts(given: syntax.Given) -> list[syntax.Given]:
    if isinstance(given, syntax.And):
        return [part for operand in given.operands for part in _parts(operand)]
    return [given]


def _subject(given: syntax.Given, context: Context) -> tuple[bool, frozenset[str]]:
    """Kept, since each of thousands of `observe` lines looks at all the earlier ones."""
    known = context.model.names.subjects
    if id(given) not in known:
        variables = frozenset(context.given_variables(given))
        known[id(given)] = given, (isinstance(given, syntax.Intervention), variables)
    return known[id(given)][1]
