"""The line of column titles that a book prints at the top of a table."""

import re
from collections.abc import Sequence

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.language.brackets import QUOTED
from problog_lite.language.grammar import pattern
from problog_lite.language.spelling import name_text, normal_name, unquoted
from problog_lite.language.statement_builder import BlockHeading
from problog_lite.language.syntax import Cell, Name
from problog_lite.network.variable import spelled_truth

_PROBABILITY = pattern("PROBABILITY_TITLE")
_WORD_FOR_PROBABILITY = pattern("GENERAL_TITLE")
_QUOTED = re.compile(QUOTED)
VALUE_WORD = pattern("VALUE_TITLE")


class ColumnLayout(Struct, frozen=True):
    """The variables whose values start each line, and the subject's value for each number after.

    With no `titles`, the numbers are the chance of true, or the whole row in declared order.
    """

    columns: tuple[Name, ...]
    titles: tuple[Cell, ...] = ()


def layout_of(
    cells: Sequence[Cell], heading: BlockHeading, may_be_omitted: bool
) -> ColumnLayout | None:
    """What a block's first line says about its columns, or None if it is a row like the rest.

    Where a row `may_be_omitted`, one that was mistaken for titles would go unnoticed.
    """
    subject = (heading.subject,) if heading.subject else ()
    for variables in (heading.columns + subject, heading.columns):
        columns, titles = _named(cells, variables), cells[len(variables) :]
        if columns is None:
            continue
        if not titles and variables == heading.columns:
            return ColumnLayout(columns)
        if len(titles) == 1 and _is_general(titles[0], may_be_omitted):
            return ColumnLayout(columns)
        if heading.subject and variables == heading.columns and _are_values(titles):
            values = tuple(map(_value_in, titles))
            is_plain = len(values) == 1 and _named(values, subject)
            return ColumnLayout(
                columns, () if is_plain else _beside_negation(values, heading.subject)
            )
        if len(titles) == 1 and re.fullmatch(_PROBABILITY, titles[0].text):
            return ColumnLayout(columns)
    return None


def cell_text(cell: Cell) -> str:
    is_quoted = _QUOTED.fullmatch(cell.text)
    return unquoted(cell.text) if is_quoted else normal_name(cell.text.replace("−", "-"))


def _named(cells: Sequence[Cell], variables: tuple[Name, ...]) -> tuple[Name, ...] | None:
    """The variables in the order of the cells, if the first cells name them all."""
    texts = [cell_text(cell) for cell in cells[: len(variables)]]
    for spelled in (str, lambda name: name.casefold().replace(" ", "")):
        by_name = {spelled(variable.name): variable for variable in variables}
        if len(by_name) == len(variables) and sorted(map(spelled, texts)) == sorted(by_name):
            # `T F` names the variables T and F, and `F T` is more likely a row of their values.
            is_row = all(spelled_truth(text) is not None for text in texts) and len(texts) > 1
            named = tuple(by_name[spelled(text)] for text in texts)
            return None if is_row and named != variables else named
    return None


def _is_general(title: Cell, may_be_omitted: bool) -> bool:
    return bool(re.fullmatch(_WORD_FOR_PROBABILITY, title.text)) and not may_be_omitted


def _are_values(titles: Sequence[Cell]) -> bool:
    """Several bare symbols never sum to 1, so they cannot be the numbers of a row."""
    if all(re.fullmatch(_PROBABILITY, title.text) for title in titles):
        return True
    words = [cell_text(title) for title in titles]
    if len(titles) == 1:
        return "=" in words[0]
    return all(re.fullmatch(VALUE_WORD, word) for word in words)


def _value_in(title: Cell) -> Cell:
    """`~B` for the title `P(~B | A)`."""
    if not (parts := re.fullmatch(_PROBABILITY, title.text)):
        return title
    if re.search(r"[=~¬!+−]|(?<!\w)(?:-|not\b)", parts["given"] or ""):
        message = "Each value of a parent needs a line of its own, not a column."
        raise KBError(message, title.place)
    return Cell(parts["event"].strip(), title.place)


def _beside_negation(values: tuple[Cell, ...], subject: Name) -> tuple[Cell, ...]:
    """Beside `~F`, the title `F` means that the variable F is true."""
    if not any(re.match(r"[-−~¬!\\]|not\s", value.text) for value in values):
        return values
    return tuple(Cell("+", v.place) if _named([v], (subject,)) else v for v in values)


def needs(layout: ColumnLayout) -> str:
    """What a line must hold, for a message."""
    names = ", ".join(name_text(column.name) for column in layout.columns)
    count = len(layout.titles)
    numbers = f"{count} probabilities" if count > 1 else "a probability"
    return f"It needs values for {names}, then {numbers}." if names else f"It needs {numbers}."
