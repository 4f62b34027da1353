"""What a file's own `observe`, `forget` and `set rules` lines leave in force at its end."""

from collections.abc import Sequence

from msgspec.structs import replace

from problog_lite.errors import KBError, lines_note
from problog_lite.language.asks import Ask
from problog_lite.model.context import Context
from problog_lite.questions import registry


def after_commands(asks: Sequence[Ask], context: Context) -> tuple[Context, list[KBError]]:
    """The context at the end of a file. A half-written one still opens, so errors are returned."""
    errors = []
    for ask in asks:
        if registry.is_command(ask):
            try:
                context = registry.respond(ask, context)[0]
            except KBError as error:
                errors.append(error)
    return context, errors


def observed(context: Context) -> list[str]:
    return [context.given_text(given) for given in context.standing]


def observed_notes(context: Context) -> list[str]:
    if not context.standing:
        return []
    return [lines_note("Observed by the file (`forget all` drops it)", observed(context))]


def merged(current: Context, before: Context, after: Context) -> tuple[Context, list[str]]:
    """The current context, with what an edit of the file changed from `before` to `after`."""
    edited = _evidence(before) ^ _evidence(after)
    names = {name for _, variables in edited for name in variables}
    kept = [g for g in current.standing if names.isdisjoint(current.given_variables(g))]
    added = [g for g in after.standing if not names.isdisjoint(after.given_variables(g))]
    numbering = current.numbering if before.numbering == after.numbering else after.numbering
    context = replace(current, standing=(*kept, *added), numbering=numbering)
    notes = observed_notes(replace(after, standing=tuple(added)))
    still = set(observed(context))
    if dropped := [text for text in observed(current) if text not in still]:
        notes.append(lines_note("No longer observed", dropped))
    return context, notes


def _evidence(context: Context) -> set[tuple[str, tuple[str, ...]]]:
    return {(context.given_text(g), tuple(context.given_variables(g))) for g in context.standing}
