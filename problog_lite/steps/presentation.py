"""The steps of a worked solution, as blocks and as JSON."""

from collections.abc import Iterable, Sequence
from itertools import product

from problog_lite.exact.numbers import exact_text
from problog_lite.render.document import Block, Grid, Inline, Line, Math, joined, line, math
from problog_lite.render.parts import part_text
from problog_lite.steps.equations import Equation, Independent, Remark, Step, Tabulated
from problog_lite.steps.notation import StepNotation

_WIDTH = 100
_FIRST_STEPS, _LAST_STEPS = 45, 15
_SHOWN_CELLS = 36


def step_blocks(steps: Sequence[Step], notation: StepNotation) -> list[Block]:
    return [block for step in _shown(steps) for block in _blocks(step, notation)]


def step_records(steps: Sequence[Step], notation: StepNotation) -> list[dict[str, object]]:
    return [_record(step, notation) for step in _shown(steps)]


def _shown(steps: Sequence[Step]) -> Sequence[Step]:
    left_out = len(steps) - _FIRST_STEPS - _LAST_STEPS
    if left_out <= _LAST_STEPS:
        return steps
    gap = Remark(f"Shortened: {left_out:,} steps are left out here.")
    return [*steps[:_FIRST_STEPS], gap, *steps[-_LAST_STEPS:]]


def _blocks(step: Step, notation: StepNotation) -> Iterable[Block]:
    match step:
        case Remark():
            return [line(step.text)]
        case Independent():
            return [line("since ", notation.independence(step), indent=2, remark="d-separation")]
        case Tabulated():
            return [_table(step, notation)]
    sides = list(map(notation.expression, step.sides))
    if step.case:
        return [line(math(notation.facts(step.case), ": ", joined(" = ", sides[1:])), indent=2)]
    return _equation_lines(sides, step.law)


def _equation_lines(sides: list[Math], law: str) -> list[Line]:
    """As many sides on each line as fit beside the law's name."""
    rows: list[list[Math]] = [[sides[0]]]
    for side in sides[1:]:
        if len(part_text(joined(" = ", [*rows[-1], side]))) + len(law) + 5 > _WIDTH:
            rows.append([math()])
        rows[-1].append(side)
    rest = [line(math("= ", joined(" = ", row[1:])), indent=3) for row in rows[1:]]
    return [line(joined(" = ", rows[0]), indent=1, remark=law), *rest]


def _table(step: Tabulated, notation: StepNotation) -> Block:
    if len(step.cells) > _SHOWN_CELLS:
        return line(f"Shortened: its table of {len(step.cells):,} cells is left out.", indent=2)
    if not step.variables:
        return line(
            math(notation.expression(step.heading), " = ", notation.number(step.cells[0])), indent=2
        )
    *above, last = step.variables
    columns = [notation.facts([(last, value)]) for value in range(len(notation.domains[last]))]
    header: tuple[Inline, ...] = (*above, *columns)
    if sum(len(part_text(title)) + 2 for title in header) > _WIDTH:
        above, columns = [*above, last], [notation.expression(step.heading)]
        header = (*above, *columns)
    cells = zip(*[map(notation.number, step.cells)] * len(columns), strict=True)
    cases = product(*(notation.domains[name] for name in above))
    return Grid(tuple((*case, *row) for case, row in zip(cases, cells, strict=True)), header, 2)


def _record(step: Step, notation: StepNotation) -> dict[str, object]:
    match step:
        case Equation():
            sides = [part_text(notation.expression(side)) for side in step.sides]
            return {"text": " = ".join(sides), "law": step.law or "the numbers put in"}
        case Independent():
            return {"text": part_text(notation.independence(step)), "law": "d-separation"}
        case Tabulated():
            table = {"variables": [*step.variables], "cells": list(map(exact_text, step.cells))}
            return {"text": part_text(notation.expression(step.heading)), "law": "", **table}
    return {"text": step.text, "law": ""}
