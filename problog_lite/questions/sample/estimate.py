"""An estimate from random samples, with its standard error and, where it is cheap, the truth."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor, log10
from typing import cast

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.exact.numbers import Number, exact_text
from problog_lite.inference.posteriors import estimated_seconds, sample, sampling_network
from problog_lite.inference.sampling.tallies import Method, Tally
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.model.targets import with_indicator
from problog_lite.network.events import Event, event_variables
from problog_lite.network.network import Network
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Column
from problog_lite.questions.probabilities import column_names, outcome_names, outcomes
from problog_lite.render.document import Block, Grid, Inline, Value, line, math
from problog_lite.wording import counted

Target = Event | tuple[str, ...]  # An event, or the variables whose distribution is wanted.

METHOD_NAMES = {
    "prior": "prior sampling",
    "rejection": "rejection sampling",
    "weighting": "likelihood weighting",
    "gibbs": "Gibbs sampling",
}
_CHEAP_SECONDS = 0.2
_FEW_SAMPLES = 50
_FAR = 5  # Standard errors.
_SLOW_CHAIN = 2  # The independent samples that each chain should be worth, at least.
_MISSED = (
    "The estimate is far from the exact value: the samples missed a rare case. Their spread "
    "cannot show that, so the error given is the distance from the exact value."
)


class Estimate(Answer, frozen=True):
    """Of an event's probability or, if there are `columns`, of their distribution."""

    method: Method
    columns: tuple[Column, ...]
    tally: Tally
    samples: int
    exact: tuple[Number, ...] | None  # None where it would not be cheap.
    seed: int | None = None

    @property
    def decimal(self) -> float:
        """For a distribution, that of its first value. `tally` has them all."""
        return self.tally.shares[0]

    @property
    def standard_error(self) -> float | None:
        return self.tally.errors[0] if self.tally.errors else None

    def blocks(self) -> list[Block]:
        figures = list(map(_figures, self.tally.shares, self.tally.errors))
        origin = line(self._origin())
        if self.columns:
            cells: list[tuple[Inline, ...]] = [(math(f"≈ {p}"), error) for p, error in figures]
            return [self.outcome_grid(cells, ("estimate", "standard error")), origin]
        estimate, error = figures[0]
        first = line("Estimate ", math(f"≈ {estimate}"), f", with standard error {error}.")
        return [first, *self.exact_line(), origin]

    def json_keys(self) -> Json:
        tally, exact = self.tally, [*map(exact_text, self.exact or ())]
        if self.columns:
            names = outcome_names(self.columns)
            figures: Json = {
                "variables": column_names(self.columns),
                "decimals": dict(zip(names, tally.shares, strict=True)),
                "standard_errors": dict(zip(names, tally.errors, strict=False)) or None,
                "exact": dict(zip(names, exact, strict=False)) or None,
            }
        else:
            figures = {"decimal": self.decimal, "standard_error": self.standard_error}
            figures["exact"] = exact[0] if exact else None
        how = {"method": self.method, "samples": self.samples, "accepted": tally.kept}
        worth = {"effective_samples": tally.effective if tally.errors else None, "seed": self.seed}
        return {"kind": "estimate", **figures, **how, **worth}

    def outcome_grid(self, cells: list[tuple[Inline, ...]], header: tuple[str, ...]) -> Grid:
        """A row for each outcome of a distribution, with these cells and then any exact value."""
        rows = [(*values, *own) for values, own in zip(outcomes(self.columns), cells, strict=True)]
        if self.exact:
            rows = [(*row, Value(number)) for row, number in zip(rows, self.exact, strict=True)]
            header = (*header, "exact")
        return Grid(tuple(rows), (*column_names(self.columns), *header))

    def exact_line(self) -> list[Block]:
        return [line("Exact: ", Value(self.exact[0]))] if self.exact else []

    def _origin(self) -> str:
        tally, detail = self.tally, counted(self.samples, "sample")
        if tally.chains:
            detail += f" in {tally.chains:,} chains"
        elif self.method != "weighting" and tally.kept < self.samples:
            detail += f", of which {tally.kept:,} agree with the evidence"
        if self.method in ("weighting", "gibbs") and round(tally.effective) < self.samples:
            detail += f", worth about {round(tally.effective):,} independent ones"
        return f"By {METHOD_NAMES[self.method]} with seed {self.seed}: {detail}."


def estimated(
    method: Method,
    samples: int,
    seed: int,
    columns: tuple[Column, ...],
    target: Target,
    conditioned: ConditionedNetwork,
) -> Estimate:
    evidence = conditioned.evidence
    network = sampling_network(conditioned.network, target_variables(target), evidence)
    require_numbers(network)
    exact = cheap_answer(conditioned, target)
    tally = conditioned.explaining(sample, network, target, evidence, method, samples, seed)
    if tally is None:
        raise _nothing_kept(method, samples, is_possible=exact is not None)
    checked = with_true_errors(tally, exact)
    notes = _warnings(tally, exact is not None) if checked == tally else (_MISSED,)
    return Estimate(method, columns, checked, samples, exact, seed, caveats=notes)


def target_variables(target: Target) -> tuple[str, ...]:
    return target if isinstance(target, tuple) else tuple(event_variables(target))


def with_true_errors(tally: Tally, exact: Sequence[Number] | None) -> Tally:
    """A standard error that the exact value refutes gives way to the distance from that value."""
    if exact is None:
        return tally
    gaps = [abs(float(cast(Fraction, e)) - p) for e, p in zip(exact, tally.shares, strict=True)]
    pairs = zip(gaps, tally.errors, strict=True)
    return replace(tally, errors=tuple(gap if gap > _FAR * se else se for gap, se in pairs))


def require_numbers(network: Network) -> None:
    if symbols := network.symbols:
        values = ", ".join(f"{symbol} = 1/10" for symbol in symbols[:3])
        raise KBError(f"Sampling needs numbers, not symbols. Give values, as in: where {values}.")


def cheap_answer(conditioned: ConditionedNetwork, target: Target) -> tuple[Number, ...] | None:
    """The exact distribution of the outcomes, if the plan for it is a quick one."""
    if not isinstance(target, tuple):
        conditioned, name = with_indicator(conditioned, target)
        target = (name,)
    seconds = conditioned.explaining(
        estimated_seconds, conditioned.network, target, conditioned.evidence, _CHEAP_SECONDS
    )
    return tuple(conditioned.posterior(target)) if seconds <= _CHEAP_SECONDS else None


def _warnings(tally: Tally, has_exact: bool) -> tuple[str, ...]:
    if tally.effective < _FEW_SAMPLES:
        cause = "So few samples count that"
    elif tally.effective < _SLOW_CHAIN * tally.chains:
        cause = "The chains seldom changed their answer, so"
    elif not has_exact and not all(tally.shares):
        cause = "An outcome was never drawn. If it is a rare explanation of unlikely evidence,"
    else:
        return ()
    return (f"{cause} the estimate may be further off than its standard error says.",)


def _nothing_kept(method: Method, samples: int, is_possible: bool) -> KBError:
    failure, advice = f"All {samples:,} samples were rejected", "`by weighting` or more samples"
    if method == "gibbs":
        failure = "Gibbs sampling found no state to start from"
        advice = "weighting with many samples"
    elif method == "weighting":
        failure, advice = f"All {samples:,} samples have weight 0", "more samples"
    cause = "impossible, or too unlikely"
    if is_possible:
        cause, advice = "too unlikely", f"{advice}, or ask P(...) itself"
    return KBError(
        f"{failure}, so there are no accepted samples to estimate from: the evidence is {cause}. "
        f"Try {advice}."
    )


def _figures(share: float, error: float) -> tuple[str, str]:
    """Both, to the second significant digit of the error."""
    places = 1 - floor(log10(error))
    return f"{share:.{places}f}", f"{error:.{places}f}"
