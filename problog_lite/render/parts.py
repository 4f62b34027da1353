"""The parts of a line, as plain text."""

import re
from fractions import Fraction

from problog_lite.render.document import Bar, Identifier, Math, Ratio, SumOver, Value
from problog_lite.render.values import value_text

Part = str | Identifier | Value | Ratio | SumOver | Math | Bar

_BAR_WIDTH = 20


def part_text(part: Part) -> str:
    match part:
        case str():
            return part
        case Identifier():
            return part.text
        case Value():
            return value_text(part)
        case Ratio():
            return f"{_operand_text(part.top)} / {_operand_text(part.bottom)}"
        case SumOver():
            return f"Σ[{', '.join(part.names)}] "
        case Bar():
            return (
                "█" * round(part.number * _BAR_WIDTH) if isinstance(part.number, Fraction) else ""
            )
    return "".join(map(part_text, part.parts))


def _operand_text(operand: Math) -> str:
    text = outside = part_text(operand)
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]", "", outside)) != outside:
        outside = shorter
    return f"({text})" if re.search(r"[ /*]", outside.strip()) else text
