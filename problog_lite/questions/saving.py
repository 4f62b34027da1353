"""Write a loaded model in any format."""

from problog_lite import files
from problog_lite.errors import KBError
from problog_lite.formats import catalogue
from problog_lite.language.asks import Query
from problog_lite.model.loading import Loaded
from problog_lite.questions.commands import closing_lines
from problog_lite.questions.context import Context


def save(loaded: Loaded, path: files.FilePath) -> tuple[str, ...]:
    model, extension = loaded.model, files.extension(path)
    if loaded.source and extension == (".pl" if model.problog_only else ".kb"):
        files.write_text(path, loaded.source.text)
        return ()
    if loaded.source and model.problog_only and extension == ".kb" and _reads_alike(loaded):
        files.write_text(path, loaded.source.text)
        return ()
    network = model.whole(model.relevant())
    if not network.variables:
        raise KBError("The model has no variables to write. A program needs a query(...).")
    questions = [ask.text for ask in loaded.asks if not isinstance(ask.question, Query)]
    if extension == ".pl":
        queried = [each for query in model.queries for each in model.clause_atoms().queried(query)]
        evidence = [instance.condition(network) for instance, _ in model.evidence]
        queries = [instance.condition(network) for instance in queried]
        notes = catalogue.write(
            network, path, closing=questions, evidence=evidence, queries=queries
        )
    else:
        notes = catalogue.write(network, path, closing=closing_lines(Context(model)) + questions)
    partial = "Only the atoms that the queries and the evidence need were written."
    return notes + (partial,) * (not model.is_finite)


def _reads_alike(loaded: Loaded) -> bool:
    """Whether a ProbLog program is already a `.kb` file of the same clauses."""
    from problog_lite.model.loading import read_text

    assert loaded.source
    try:
        again = read_text(loaded.source)
    except KBError:
        return False
    spans = [[each.span for each in version.model.definitions] for version in (loaded, again)]
    return spans[0] == spans[1] and "#" not in loaded.source.text
