"""A model of tables and rules as a ProbLog program: its rules as written, or else ground."""

from problog_lite import files
from problog_lite.errors import KBError
from problog_lite.formats import extensions, transcription
from problog_lite.formats.atom_spelling import signature
from problog_lite.formats.problog_clauses import NoProbLogFormError, Speller
from problog_lite.formats.problog_writer import ProbLogDialect, table_clauses
from problog_lite.formats.writing import FreshNames
from problog_lite.language.asks import Query
from problog_lite.language.goals import called_atoms
from problog_lite.model.interventions import causal_network
from problog_lite.model.loading import Loaded
from problog_lite.model.model import Model
from problog_lite.rules.builtins import LIBRARY_PREDICATES
from problog_lite.rules.unification import is_ground


def save_problog(loaded: Loaded, path: files.FilePath) -> tuple[str, ...]:
    model = loaded.model
    if not model.clauses:
        return _save_ground(loaded, path)
    try:
        text, notes = _as_written(loaded)
    except NoProbLogFormError as error:
        if _is_first_order(model):
            message = f"{error.message} Ground rules would lose the program's logic variables."
            raise KBError(f"{message} Keep it as a .kb file.", error.place) from None
        return _save_ground(loaded, path)
    files.write_text(path, text)
    return notes


def _as_written(loaded: Loaded) -> tuple[str, tuple[str, ...]]:
    model = loaded.model
    if model.params:
        raise KBError(f"ProbLog holds only numbers, not the symbols {', '.join(model.params)}.")
    network, headed = model.network(list(model.names.tabled)), model.clause_atoms().program.headed
    network.graph.refuse_joints()
    tables = [variable for variable in network if variable.name in model.tabled]
    dialect = ProbLogDialect(
        network, FreshNames([*network.variables, *(name for name, _ in headed)])
    )
    for variable in tables:
        if variable.true_value is None and (signature(variable.name)[0], 1) in headed:
            raise NoProbLogFormError(f"{variable.name} would be both a table and a predicate.")
    clauses = [*model.clauses, *model.evidence_clauses, *model.queries]
    speller = Speller(network, dialect, model.names.tabled, clauses)
    texts = {clause.span: speller.clause(clause) for clause in clauses}
    lines = [line for variable in tables for line in table_clauses(variable, network, dialect)]
    called = {(functor, len(terms)) for c in clauses for functor, terms in called_atoms(c)}
    if not (called - headed).isdisjoint(LIBRARY_PREDICATES):
        lines.insert(0, ":- use_module(library(lists)).")
    if loaded.source:
        spans = sorted(texts, key=lambda span: span.place.offset)
        rules = transcription.as_problog(loaded.source, spans, texts.__getitem__)
    else:
        rules = "".join(f"{text}\n" for text in texts.values())
    return "\n".join([*lines, "", rules]) if lines else rules, tuple(dialect.notes(tables))


def _is_first_order(model: Model) -> bool:
    headed = model.clause_atoms().program.headed
    return any(
        (functor, len(arguments)) in headed and not all(map(is_ground, arguments))
        for clause in model.clauses
        for functor, arguments in (
            *((h.functor, h.arguments) for h in clause.heads),
            *called_atoms(clause),
        )
    )


def _save_ground(loaded: Loaded, path: files.FilePath) -> tuple[str, ...]:
    model = loaded.model
    network, asked = causal_network(model), model.relevant()
    if not network.variables:
        raise KBError("The model has no variables to write.")
    if model.clauses and not set(asked) <= set(network.named):
        raise KBError("ProbLog has no form of a query or evidence here. Give its goal a rule.")
    queried = [each for query in model.queries for each in model.clause_atoms().queried(query)]
    return extensions.write(
        network,
        path,
        closing=[ask.text for ask in loaded.asks if not isinstance(ask.question, Query)],
        evidence=[instance.condition(network) for instance, _ in model.evidence],
        queries=[instance.condition(network) for instance in queried],
    )
