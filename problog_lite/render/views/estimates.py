"""Estimates from random samples, always marked as such."""

from itertools import product
from math import floor, log10
from typing import Any

from problog_lite.exact.numbers import exact_text
from problog_lite.questions.estimates import Estimate
from problog_lite.questions.probabilities import keys
from problog_lite.render.document import Block, Grid, Inline, Value, line, math

METHOD_NAMES = {
    "prior": "prior sampling",
    "rejection": "rejection sampling",
    "weighting": "likelihood weighting",
    "gibbs": "Gibbs sampling",
}


def describe(answer: Estimate) -> list[Block]:
    tally = answer.tally
    figures = [_figures(*pair) for pair in zip(tally.shares, tally.errors, strict=True)]
    if answer.columns:
        cells: list[tuple[Inline, ...]] = [(math(f"≈ {p}"), error) for p, error in figures]
        shown = [outcome_grid(answer, cells, ("estimate", "standard error"))]
    else:
        estimate, error = figures[0]
        shown = [line("Estimate ", math(f"≈ {estimate}"), f", with standard error {error}.")]
        shown += exact_line(answer)
    return [*shown, line(_origin(answer))]


def record(answer: Estimate) -> dict[str, Any]:
    tally, exact = answer.tally, [*map(exact_text, answer.exact or ())]
    if answer.columns:
        names = keys(answer.columns)
        figures: dict[str, Any] = {
            "variables": [column.name for column in answer.columns],
            "decimals": dict(zip(names, tally.shares, strict=True)),
            "standard_errors": dict(zip(names, tally.errors, strict=False)) or None,
            "exact": dict(zip(names, exact, strict=False)) or None,
        }
    else:
        figures = {"decimal": answer.decimal, "standard_error": answer.standard_error}
        figures["exact"] = exact[0] if exact else None
    how = {"method": answer.method, "samples": answer.samples, "accepted": tally.kept}
    worth = {"effective_samples": tally.effective if tally.errors else None, "seed": answer.seed}
    return {"kind": "estimate", **figures, **how, **worth}


def outcome_grid(
    answer: Estimate, cells: list[tuple[Inline, ...]], header: tuple[str, ...]
) -> Block:
    """A row for each outcome of a distribution, with these cells and then any exact value."""
    exact = [[Value(number)] for number in answer.exact or ()] or [[]] * len(cells)
    outcomes = product(*(column.values for column in answer.columns))
    rows = [(*a, *b, *c) for a, b, c in zip(outcomes, cells, exact, strict=True)]
    names = [column.name for column in answer.columns]
    return Grid(tuple(rows), (*names, *header, *["exact"] * bool(answer.exact)))


def exact_line(answer: Estimate) -> list[Block]:
    return [line("Exact: ", Value(answer.exact[0]))] if answer.exact else []


def _figures(share: float, error: float) -> tuple[str, str]:
    """Both, to the second significant digit of the error."""
    places = 1 - floor(log10(error))
    return f"{share:.{places}f}", f"{error:.{places}f}"


def _origin(answer: Estimate) -> str:
    tally, detail = answer.tally, ""
    if answer.chains:
        detail = f" in {answer.chains:,} chains"
    elif answer.method != "weighting" and tally.kept < answer.samples:
        detail = f", of which {tally.kept:,} agree with the evidence"
    if answer.method in ("weighting", "gibbs") and round(tally.effective) < answer.samples:
        detail += f", worth about {round(tally.effective):,} independent ones"
    count = f"{answer.samples:,} sample{'s' * (answer.samples != 1)}"
    return f"By {METHOD_NAMES[answer.method]} with seed {answer.seed}: {count}{detail}."
