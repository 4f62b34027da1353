"""A file or a text, read into a checked model and its own questions."""

import os.path
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import files, limits
from problog_lite.errors import (
    Diagnostic,
    IncompleteError,
    KBError,
    LimitError,
    Position,
    Source,
    in_order,
    raise_all,
    suggestion,
)
from problog_lite.formats import extensions
from problog_lite.language.asks import Ask, Query, Statement
from problog_lite.language.reading import read_statements
from problog_lite.model.model import Model
from problog_lite.model.tables.misreadings import warnings_about
from problog_lite.model.validation import add_all, errors_in


class Loaded(Struct, frozen=True):
    model: Model
    asks: tuple[Ask, ...] = ()
    source: Source | None = None  # None for another tool's format.
    notes: tuple[str, ...] = ()
    path: str | None = None


class Analysis(Struct, frozen=True):
    """All that could be read of a text, and all that is wrong or doubtful in it."""

    source: Source
    statements: tuple[Statement, ...]
    model: Model
    errors: tuple[KBError, ...]
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text. An error of the whole text points at its start."""
        errors = [error.at(Position(self.source, 0)).diagnostic() for error in self.errors]
        return sorted([*errors, *self.warnings], key=lambda each: each.span.place.offset)


def examples() -> dict[str, Path]:
    """The bundled lessons, by name."""
    folder = Path(str(import_module("problog_lite.kb").__file__)).parent
    return {path.stem: path for path in sorted(folder.glob("*.kb"))}


def find(name: files.FilePath, folder: str = "") -> str:
    """The path of a file, or else of the bundled lesson with this name."""
    path = os.path.join(folder, os.path.expanduser(name))
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    lessons = examples()
    word = os.fspath(name)
    if lesson := lessons.get(word):
        return str(lesson)
    if os.path.isfile(f"{path}.kb"):  # `save hw1` adds the extension.
        return f"{path}.kb"
    if os.path.isdir(path):
        return path
    stem = Path(word).stem
    hint = (
        f" The bundled example is called {stem}." if stem in lessons else suggestion(word, lessons)
    )
    raise KBError(f"There is no file or example called {word}.{hint}", hint=hint)


def read_file(name: files.FilePath, folder: str = "", lenient: bool = False) -> Loaded:
    path = find(name, folder)
    extensions.refuse_unread(path)
    if extensions.is_foreign(path):
        imported = extensions.read(path)
        return Loaded(Model(imported.network), notes=imported.notes, path=path)
    is_problog = files.extension(path) in (".pl", ".plp", ".problog")
    source = files.read_source(path)
    try:
        return replace(read_text(source, is_problog, lenient), path=path)
    except KBError as error:
        raise extensions.with_format_named(error, path) from None


def read_text(source: Source, problog_only: bool = False, lenient: bool = False) -> Loaded:
    """If `lenient`, as at the prompt, the model may be half written."""
    analysis = analyze(source, problog_only, lenient)
    raise_all(analysis.errors)
    asks = tuple(each for each in analysis.statements if isinstance(each, Ask))
    return Loaded(analysis.model, asks, source, tuple(map(str, analysis.warnings)))


def analyze(source: Source, problog_only: bool = False, lenient: bool = False) -> Analysis:
    """Read and check a text, as an editor needs it: a mistake is a diagnostic, and is not raised.

    >>> analysis = analyze(Source("rain.kb", "param wet\\nP(Rain) = wett\\nP(Sun) = 0.5"))
    >>> [(each.span.text, each.fix.replacement) for each in analysis.diagnostics]
    [('wett', 'wet')]
    """
    model = Model(problog_only=problog_only)
    if len(source.text) > limits.FILE_BYTES:
        message = f"This text is larger than the limit of {limits.FILE_BYTES:,} bytes."
        return Analysis(source, (), model, (LimitError(message),))
    statements, errors = read_statements(source, problog_only)
    asks = tuple(statement for statement in statements if isinstance(statement, Ask))
    model.queries = [ask.question.clause for ask in asks if isinstance(ask.question, Query)]
    errors += add_all(model, [each for each in statements if not isinstance(each, Ask)])
    # A statement that could not be read may be the very one that seems to be missing.
    may_wait = lenient or bool(errors)
    try:
        errors += [e for e in errors_in(model) if not (may_wait and isinstance(e, IncompleteError))]
    except KBError as error:
        errors.append(error)
    errors += _repeated_labels(asks)
    warnings = warnings_about(model.statements, model.clauses)
    return Analysis(source, tuple(statements), model, tuple(in_order(errors)), warnings)


def _repeated_labels(asks: tuple[Ask, ...]) -> list[KBError]:
    first: dict[str, Ask] = {}
    return [
        KBError(f"The label {ask.label} is already used at {earlier.place}.", ask.place)
        for ask in asks
        if ask.label and (earlier := first.setdefault(ask.label.casefold(), ask)) is not ask
    ]
