"""`show`: the model's text, that of some variables, or the ground program."""

from collections.abc import Sequence

from problog_lite.errors import KBError
from problog_lite.language import syntax
from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, Verbatim

_RELEVANT = "# The part of the ground program that its queries and evidence need.\n"


class Listing(Answer, frozen=True):
    """A model, or part of one, as `.kb` text."""

    is_model_text = True

    text: str

    def blocks(self) -> list[Block]:
        return [Verbatim(self.text or "# The model is empty.")]

    def json_keys(self) -> Json:
        return {"kind": "model", "text": self.text}


def answer_show(context: Context, variables: Sequence[Name] | None) -> Answer:
    from problog_lite.formats.kb_writer import kb_text

    model, mentions = context.model, variables or ()
    if [mention.name for mention in mentions] == ["ground"]:
        return Listing(_ground_text(context))
    names = context.names(mentions)
    if model.imported:
        network = model.imported.above(names) if names else model.imported
        if network.graph.hidden or network.graph.selected:  # Only dagitty's syntax can say so.
            from problog_lite.formats import dagitty

            return Listing(dagitty.export(network).text)
        return Listing(kb_text(network))
    shown = [each for each in model.definitions if not names or _concerns(each, names, context)]
    return Listing("".join(f"{definition.span.text}\n" for definition in shown))


def _ground_text(context: Context) -> str:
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


SHOW = QuestionKind(
    answer_show,
    {"show": Topic("the model's text, or one variable's", "show\nshow Alarm", choices=("ground",))},
    uses_evidence=False,
    unmarkable="",
)
