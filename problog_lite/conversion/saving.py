"""Write a loaded model in any format, with the same meaning, or refuse."""

from problog_lite import files
from problog_lite.errors import KBError, Source, raise_all
from problog_lite.formats import extensions, transcription
from problog_lite.language.asks import Query
from problog_lite.model.context import Context
from problog_lite.model.interventions import causal_network
from problog_lite.model.loading import Loaded, read_text
from problog_lite.model.model import Model
from problog_lite.network.network import Network
from problog_lite.network.partial import PartialTable
from problog_lite.questions.file_commands import after_commands
from problog_lite.questions.show import closing_lines

_PARTIAL = "Only the atoms that the queries and the evidence need were written."


def save(loaded: Loaded, path: files.FilePath) -> tuple[str, ...]:
    model, extension = loaded.model, files.extension(path)
    if model.problog_only and extension in (".pl", ".kb"):
        files.write_text(path, _text(loaded) if extension == ".pl" else _kb_of_problog(loaded))
        return ()
    if extension == ".kb" and not model.imported:
        files.write_text(path, _text(loaded))
        return ()
    if extension == ".pl":
        from problog_lite.conversion.to_problog import save_problog

        _refuse_observations(loaded)
        _refuse_observed_queries(loaded)
        return save_problog(loaded, path)
    questions = [ask.text for ask in loaded.asks if not isinstance(ask.question, Query)]
    closing = closing_lines(Context(model)) + questions
    notes = extensions.write(bare_network(loaded), path, closing=closing)
    return notes if model.is_finite else (*notes, _PARTIAL)


def bare_network(loaded: Loaded) -> Network:
    """The model for a format or a package that holds neither evidence nor logic variables."""
    model = loaded.model
    if model.evidence:
        raise KBError(
            "Only .kb and .pl files hold evidence, and without it the answers would change. "
            "Take the evidence(...) clauses out first, and give the evidence in each question.",
            model.evidence[0][1].span.place,
        )
    _refuse_observations(loaded)
    network = causal_network(model)
    if not network.variables:
        raise KBError("The model has no variables to write. A program needs a query(...).")
    for variable in network:
        if isinstance(variable.cpd, PartialTable):
            raise variable.missing_numbers()
    return network


def _refuse_observations(loaded: Loaded) -> None:
    context, errors = after_commands(loaded.asks, Context(loaded.model))
    raise_all(errors)
    if context.standing:
        raise KBError(
            "Only a .kb file holds `observe`, and without it the answers would change. To convert "
            "the model alone, end the file with `forget all`.",
            context.standing[-1].place,
        )


def _refuse_observed_queries(loaded: Loaded) -> None:
    context = Context(loaded.model)
    for ask in loaded.asks:
        context = after_commands([ask], context)[0]
        if context.standing and isinstance(ask.question, Query):
            message = "This query is asked under `observe`, which a .pl file cannot say."
            raise KBError(f"{message} Use evidence(...), or ask it with P(...).", ask.place)


def _text(loaded: Loaded) -> str:
    if loaded.source:
        return loaded.source.text
    return "".join(
        f"{each.span.text}\n" for each in (*loaded.model.definitions, *loaded.model.queries)
    )


def _kb_of_problog(loaded: Loaded) -> str:
    model = loaded.model
    text = transcription.as_kb(
        _text(loaded), [*model.clauses, *model.evidence_clauses, *model.queries]
    )
    refusal = "As a .kb file this program would not mean the same."
    try:
        again = read_text(Source(loaded.path or "<text>", text))
    except KBError as error:
        raise KBError(f"{refusal} {error.message}", error.place) from None
    if _counts(again.model) != _counts(model):
        raise KBError(f"{refusal} One of its clauses would be read as a row or a question.")
    return text


def _counts(model: Model) -> tuple[int, int, int]:
    return len(model.clauses), len(model.evidence_clauses), len(model.queries)
