"""Which of a variable's values a spelling stands for."""

import re
from contextlib import suppress
from fractions import Fraction

from problog_lite.errors import IncompleteError, KBError, Position, suggestion
from problog_lite.exact.numbers import read_decimal
from problog_lite.language.spelling import condition_text, name_text, value_text
from problog_lite.network.variable import TRUE_FALSE, spelled_truth, true_index

Values = tuple[str, ...]

# A vector lists true first, where a book that writes 0 and 1 lists 0 first. These two equal
# TRUE_FALSE, and tell by their identity which of the habits a variable's lines have used.
IN_A_VECTOR: Values = tuple([*TRUE_FALSE])  # noqa: C409
AS_DIGITS: Values = tuple([*TRUE_FALSE])  # noqa: C409


def true_value(name: str, values: Values, place: Position | None) -> int:
    index = true_index(values)
    if index is None:
        example = condition_text(name, values, 0)
        raise KBError(f"{name} is not true/false, so it needs a value, as in {example}.", place)
    return index


def value_index(name: str, values: Values, value: str, place: Position | None = None) -> int:
    """The value that is spelled so: exactly, or else by truth, by letter case or as a number."""
    if value in values:
        return values.index(value)
    if values is IN_A_VECTOR and value in ("0", "1"):
        raise unclear_order(name, place)
    truth = _truth(name, value)
    if truth is not None and (index := true_index(values)) is not None:
        return index if truth else 1 - index
    number = as_number(value)
    alike = [
        index
        for index, known in enumerate(values)
        if known.casefold() == value.casefold()
        or (number is not None and number == as_number(known))
    ]
    if len(alike) == 1:
        return alike[0]
    if values == TRUE_FALSE:
        fix = f"To give it other values, add: var {name_text(name)} {{{value_text(value)}, ...}}"
        raise IncompleteError(f"{name} is true/false, so it has no value {value}. {fix}", place)
    shown = ", ".join([*values[:12], "..."] if len(values) > 12 else values)
    hint = suggestion(value, values)
    raise KBError(f"{name} has no value {value}.{hint} Its values are {shown}.", place, hint)


def unclear_order(
    name: str, place: Position | None, cause: str = "Values are written here as 0 and 1"
) -> KBError:
    declaration = f"var {name_text(name)}"
    return IncompleteError(
        f"{cause}, so it is unclear which value a list of numbers for {name} starts with. "
        f"For false first, add {declaration} {{0, 1}}. For true first, add {declaration} {{1, 0}}.",
        place,
    )


def _truth(name: str, value: str) -> bool | None:
    """Besides `T` and `no`, a column may hold its own variable's name: `+b` or `~B`."""
    value = re.sub(r"^(?:\\\+|not\s+)", "~", value)
    bare = value.lstrip("+-~¬!")
    if bare.casefold() in (name.casefold(), "") and value[:1] != bare[:1]:
        return value[0] == "+" if len(value) == len(bare) + 1 else None
    truth = spelled_truth(value)
    return True if truth is None and value.casefold() == name.casefold() else truth


def as_number(text: str) -> Fraction | None:
    with suppress(KBError):
        return read_decimal(text)
    return None
