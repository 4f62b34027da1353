"""A worked solution."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from problog_lite.exact.numbers import exact_text
from problog_lite.questions.probabilities import keys
from problog_lite.questions.working import Working
from problog_lite.render.document import BLANK, Block, Grid, Inline, Line, Math, Value, line, math
from problog_lite.render.equations import Writer
from problog_lite.render.parts import part_text
from problog_lite.render.values import value_keys
from problog_lite.steps.algebra import Equation, Independent, Remark, Step, Tabulated

_PATTERNS = {
    "causal": "Causal inference, from causes to effects",
    "diagnostic": "Diagnostic inference, from effects to causes",
    "intercausal": "Intercausal inference (explaining away), between causes of one effect",
    "mixed": "Mixed inference",
    "prior": "A prior probability, as no evidence bears on it",
    "joint": "From the joint distribution",
}
_WIDTH = 100
_FIRST_STEPS, _LAST_STEPS = 45, 15
_SHOWN_CELLS = 36


def describe(answer: Working) -> list[Block]:
    writer = Writer(answer.notation)
    blocks: list[Block] = [line(f"{_PATTERNS[answer.pattern]}, by {answer.method}.", tone="strong")]
    for step in _shown(answer.steps):
        blocks += _step_blocks(step, writer)
    if answer.numbers is None:
        return blocks
    if not answer.columns:
        return [*blocks, BLANK, line("Answer: ", Value(answer.numbers[0]), tone="strong")]
    rows = tuple(zip(keys(answer.columns), map(Value, answer.numbers), strict=True))
    return [*blocks, BLANK, line("Answer:", tone="strong"), Grid(rows, indent=1)]


def record(answer: Working) -> dict[str, Any]:
    writer = Writer(answer.notation)
    found: dict[str, Any] = {"value": None}
    if answer.numbers and answer.columns:
        found = {
            "values": dict(zip(keys(answer.columns), map(exact_text, answer.numbers), strict=True))
        }
    elif answer.numbers:
        found = dict(value_keys(answer.numbers[0]))
    factors = [
        {"eliminated": f.eliminated, "scope": [*f.scope], "size": f.size} for f in answer.factors
    ]
    return {
        "kind": "steps",
        **found,
        "method": answer.method,
        "pattern": answer.pattern,
        "steps": [_step_keys(step, writer) for step in _shown(answer.steps)],
        **({"factors": factors, "largest": max(f.size for f in answer.factors)} if factors else {}),
    }


def _shown(steps: Sequence[Step]) -> Sequence[Step]:
    left_out = len(steps) - _FIRST_STEPS - _LAST_STEPS
    if left_out <= _LAST_STEPS:
        return steps
    gap = Remark(f"Shortened: {left_out:,} steps are left out here.")
    return [*steps[:_FIRST_STEPS], gap, *steps[-_LAST_STEPS:]]


def _step_blocks(step: Step, writer: Writer) -> Iterable[Block]:
    match step:
        case Remark():
            return [line(step.text)]
        case Independent():
            return [line("since ", writer.independence(step), indent=2, remark="d-separation")]
        case Tabulated():
            return [_table(step, writer)]
    sides = list(map(writer.expression, step.sides))
    if step.case:
        return [line(math(*writer.facts(step.case), ": ", *_joined(sides[1:])), indent=2)]
    return _equation_lines(sides, step.cpd)


def _equation_lines(sides: list[Math], cpd: str) -> list[Line]:
    """As many sides on each line as fit beside the law's name."""
    rows: list[list[Math]] = [[sides[0]]]
    for side in sides[1:]:
        if len(part_text(math(*_joined([*rows[-1], side])))) + len(cpd) + 5 > _WIDTH:
            rows.append([math()])
        rows[-1].append(side)
    first, *others = [_joined(row) for row in rows]
    rest = [line(math("= ", *row[2:]), indent=3) for row in others]
    return [line(math(*first), indent=1, remark=cpd), *rest]


def _joined(sides: Sequence[Math]) -> list[Math | str]:
    parts: list[Math | str] = [sides[0]]
    for side in sides[1:]:
        parts += [" = ", side]
    return parts


def _table(step: Tabulated, writer: Writer) -> Block:
    if len(step.cells) > _SHOWN_CELLS:
        return line(f"Shortened: its table of {len(step.cells):,} cells is left out.", indent=2)
    if not step.variables:
        return line(
            math(writer.expression(step.heading), " = ", writer.number(step.cells[0])), indent=2
        )
    *above, last = step.variables
    columns = [math(*writer.facts([(last, value)])) for value in range(len(writer.domains[last]))]
    header: tuple[Inline, ...] = (*above, *columns)
    if sum(len(part_text(title)) + 2 for title in header) > _WIDTH:
        above, columns = [*above, last], [writer.expression(step.heading)]
        header = (*above, *columns)
    cells = zip(*[map(writer.number, step.cells)] * len(columns), strict=True)
    cases = product(*(writer.domains[name] for name in above))
    return Grid(tuple((*case, *row) for case, row in zip(cases, cells, strict=True)), header, 2)


def _step_keys(step: Step, writer: Writer) -> dict[str, Any]:
    match step:
        case Equation():
            sides = [part_text(writer.expression(side)) for side in step.sides]
            return {"text": " = ".join(sides), "law": step.cpd or "the numbers put in"}
        case Independent():
            return {"text": part_text(writer.independence(step)), "law": "d-separation"}
        case Tabulated():
            table = {"variables": [*step.variables], "cells": list(map(exact_text, step.cells))}
            return {"text": part_text(writer.expression(step.heading)), "law": "", **table}
    return {"text": step.text, "law": ""}
