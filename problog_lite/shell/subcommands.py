"""What each command of the command line does."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from msgspec.structs import replace

from problog_lite import files
from problog_lite.api import KnowledgeBase
from problog_lite.errors import KBError, Source, raise_all, suggestion
from problog_lite.language import asks, syntax
from problog_lite.language.reading import read_question
from problog_lite.model import loading
from problog_lite.model.context import Context
from problog_lite.render.document import Grid
from problog_lite.render.text import blocks_text
from problog_lite.shell import paths
from problog_lite.shell.output import Output


def repl(options: Namespace, output: Output) -> None:
    file = options.file and paths.one_file(options.file)
    if sys.stdin is not None and sys.stdin.isatty():
        from problog_lite.shell.terminal import run_interactive

        run_interactive(file, output, approximate=options.float)
    else:
        from problog_lite.shell.pipe import run_piped

        run_piped(file, output, approximate=options.float)


def run(options: Namespace, output: Output) -> None:
    kb = _load(options.file, output, is_run=True)
    questions = list(map(_with_steps, kb.loaded.asks)) if options.steps else kb.loaded.asks
    if not questions:
        output.note(f"{options.file} has no questions. Add some, or use `problog-lite ask`.")
    _answer(kb, questions, options, output, fresh=True)


def ask(options: Namespace, output: Output) -> None:
    kb = _load(options.file, output)
    questions, errors = [], []
    for number, text in enumerate(options.questions, 1):
        try:
            questions.append(read_question(Source("<question>", text, number)))
        except KBError as error:
            errors.append(error)
    raise_all(errors)
    _answer(kb, questions, options, output)


def grade(options: Namespace, output: Output) -> None:
    from problog_lite.shell.grade_command import run_grade

    answers = [path for name in options.answers for path in paths.expanded(name)]
    run_grade(paths.one_file(options.sheet), answers, options.output, output, options.force)


def convert(options: Namespace, output: Output) -> None:
    kb = _load(options.file, output)
    paths.refuse_overwriting(options.output, kb.loaded.path or options.file, options.force)
    for note in kb.save(options.output):
        output.note(note)


def draw(options: Namespace, output: Output) -> None:
    from problog_lite.questions.draw import Drawing

    kb = _load(options.file, output)
    drawing = kb.ask(f"draw {options.claim or ''}")
    assert isinstance(drawing, Drawing)
    if options.output:
        text = drawing.picture(files.extension(options.output))
        source = kb.loaded.path or options.file
        paths.refuse_overwriting(options.output, source, options.force, is_picture=True)
        files.write_text(options.output, text)
        for note in drawing.notes:
            output.note(note)
    else:
        output.answer(drawing, titled=False)


def examples(options: Namespace, output: Output) -> None:
    lessons = {name: files.read_source(path).text for name, path in loading.examples().items()}
    if options.name is None:
        rows = tuple((name, text.partition("\n")[0].lstrip("# ")) for name, text in lessons.items())
        print(blocks_text([Grid(rows)], output.terminal))
    elif (name := options.name.removesuffix(".kb")) in lessons:
        print(lessons[name], end="")
    else:
        raise KBError(f"There is no example called {name}.{suggestion(name, lessons)}")


def _load(name: str, output: Output, is_run: bool = False) -> KnowledgeBase:
    """A run carries out the file's `observe` lines in their places, and not beforehand."""
    loaded = loading.read_file(paths.one_file(name))
    kb = KnowledgeBase(loaded, Context(loaded.model) if is_run else None)
    for note in kb.notes:
        output.note(note)
    return kb


def _answer(
    kb: KnowledgeBase,
    questions: Sequence[asks.Ask],
    options: Namespace,
    output: Output,
    fresh: bool = False,
) -> None:
    for outcome in kb.outcomes(questions, approximate=options.float, fresh=fresh):
        if isinstance(outcome, KBError):
            output.error(outcome)
        else:
            output.answer(outcome)


def _with_steps(ask: asks.Ask) -> asks.Ask:
    match ask.question:
        case asks.Evaluate(syntax.Probability() as probability):
            return replace(ask, question=asks.Steps(probability, is_optional=True))
    return ask
