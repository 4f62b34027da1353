"""The answer to `sample ... using`: each draw, rejection, weight and Gibbs conditional."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from problog_lite.exact.numbers import ZERO, exact_text
from problog_lite.inference.sampling.replay import Fractions, Instantiation, Particle, VariableDraw
from problog_lite.inference.sampling.tallies import Allowed
from problog_lite.language.spelling import condition_text, name_text, probability_text
from problog_lite.model.tables.sentences import event_text
from problog_lite.network.events import Is
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, TRUE_FALSE, Role
from problog_lite.questions.answer import Json
from problog_lite.questions.expected import Expected, ExpectedEstimate
from problog_lite.questions.probabilities import outcome_names
from problog_lite.questions.sample.estimate import METHOD_NAMES, Estimate
from problog_lite.render.document import BLANK, Block, Inline, Math, Value, joined, line, math

_INTERVALS = "A number u picks the first value whose cumulative probability is at least u"
_CONVENTIONS = {
    "prior": "Each sample is drawn in full, and then dropped if it disagrees with the evidence.",
    "rejection": "A sample stops at the first value that disagrees with the evidence.",
    "weighting": "Evidence takes no number, and multiplies the weight.",
    "gibbs": "The first numbers draw the start, with the evidence fixed.\n"
    "Each later number resamples the next unobserved variable.\n"
    "Each state after the start is one sample.",
}


class Replayed(Estimate, frozen=True, kw_only=True):
    network: Network
    variables: tuple[str, ...]  # The model's own, in the order of drawing.
    added: Mapping[str, str]  # The variables that stand for a sensor or a sentence, in words.
    allowed: Allowed
    drawn: tuple[Particle, ...]
    start: Particle | None  # Of a Gibbs chain. It is not counted.
    weights: Fractions  # The total for each outcome: true then false, for an event.
    unused: int  # How many of the numbers were left over.
    strict_numbers: Fractions | None  # The estimate where u < p gives true, if that is another.

    @property
    def numbers(self) -> Fractions:
        """The estimate of each outcome, as an exact fraction."""
        return normalized(self.weights)

    def blocks(self) -> list[Block]:
        shown = [*self.footnote_lines(), BLANK]
        if self.start:
            shown.append(line("Start: ", math(_state(self.start.values, self)), tone="strong"))
            shown += [b for d in self.start.draws if d.number is not None for b in _draw(d, self)]
        for index, sample in enumerate(self.drawn, 1):
            shown.append(_heading(index, sample, self))
            shown += [block for draw in sample.draws for block in _draw(draw, self)]
        shown += [BLANK, *_result(self)]
        if self.unused:
            last = "number was" if self.unused == 1 else f"{self.unused:,} numbers were"
            shown.append(line(f"The last {last} left over."))
        return shown

    def footnotes(self) -> tuple[str, ...]:
        order = f"By {METHOD_NAMES[self.method]}, in the order {', '.join(self.variables)}."
        return (order, f"{_INTERVALS}: u ≤ p gives true.", *_CONVENTIONS[self.method].splitlines())

    def json_keys(self) -> Json:
        numbers = [*map(exact_text, self.numbers)]
        fractions = dict(zip(outcome_names(self.columns), numbers, strict=False))
        return super().json_keys() | {
            "fraction": fractions if self.columns else numbers[0],
            "start": self.start and _sample_keys(self.start, self),
            "drawn": [_sample_keys(sample, self) for sample in self.drawn],
            "unused": self.unused,
        }

    def expected(self) -> Expected:
        others = (self.strict_numbers,) if self.strict_numbers else ()
        return ExpectedEstimate(self.columns, (self.numbers, *others))


def normalized(weights: Fractions) -> Fractions:
    total = sum(weights, ZERO)
    return tuple(weight / total for weight in weights)


def _heading(index: int, sample: Particle, answer: Replayed) -> Block:
    parts: list[Inline] = [math(_state(sample.values, answer))]
    if answer.method == "weighting":
        factors = [draw.weight for draw in sample.draws if draw.weight is not None]
        working = (_product(factors), " = ") if len(factors) > 1 else ()
        parts += [", with weight ", math(*working, _decimal(sample.weight))]
    elif sample.rejected_at:
        parts.append(f", rejected at {answer.added.get(sample.rejected_at, sample.rejected_at)}")
    return line(f"{'Step' if answer.start else 'Sample'} {index}: ", *parts, tone="strong")


def _draw(draw: VariableDraw, answer: Replayed) -> Iterator[Block]:
    variable = answer.network[draw.name]
    values, given = variable.values, _conditions(draw.given, answer)
    result = math(condition_text(draw.name, values, draw.value))
    if draw.name in answer.added:
        yield from _added_evidence(draw, answer.added[draw.name])
        return
    if draw.weight is not None:
        evidence = Is(draw.name, answer.allowed[draw.name], len(values))
        seen = event_text(evidence, lambda _: values)
        chance = math(f"{probability_text(seen, given)} = ", _decimal(draw.weight))
        yield line(chance, " is evidence, so it multiplies the weight", indent=1)
        given = [*given, seen]
    if draw.number is None:
        if draw.weight is None and given and variable.role is not Role.HELPER:
            yield line(result, " follows for certain", indent=1)
        return
    is_plain, number = values == TRUE_FALSE, _decimal(draw.number)
    subject = f"{probability_text(name_text(draw.name), given)} = "
    row = _decimal(draw.row[0]) if is_plain else _vector(map(_decimal, draw.row))
    low = sum(draw.row[: draw.value], ZERO)
    high = low + draw.row[draw.value]
    if is_plain and draw.value:
        test = math("u = ", number, " > ", _decimal(low)) if low else math("u = ", number)
    else:
        above = (_decimal(low), " < ") if low else ()
        test = math(*above, "u = ", number, " ≤ ", _decimal(high))
    if draw.terms:
        yield line(_conditional(draw, given), indent=1)
        yield line(test, ", so ", result, indent=1)
    else:
        yield line(math(subject, row), " and ", test, ", so ", result, indent=1)


def _added_evidence(draw: VariableDraw, text: str) -> Iterator[Block]:
    """A sentence holds or fails for certain, and a sensor reports with some chance."""
    if draw.weight is not None:
        yield line(f"For {text}, the weight is multiplied by ", _decimal(draw.weight), indent=1)
    elif draw.number is not None:
        sign, fate = (" ≤ ", "passes") if draw.value == TRUE else (" > ", "fails")
        test = math("u = ", _decimal(draw.number), sign, _decimal(draw.row[TRUE]))
        yield line(f"For {text}, ", test, f", so the sample {fate}", indent=1)


def _conditional(draw: VariableDraw, given: list[str]) -> Math:
    subject = f"{probability_text(name_text(draw.name), given)} = α "
    return math(
        subject, _vector(map(_product, draw.terms)), " = ", _vector(map(_decimal, draw.row))
    )


def _result(answer: Replayed) -> list[Block]:
    total = _decimal(sum(answer.weights, ZERO))
    unit = "weight" if answer.method == "weighting" else "count"
    pairs = list(zip(answer.weights, answer.numbers, strict=True))
    if answer.columns:
        cells: list[tuple[Inline, ...]] = [(_decimal(w), Value(share)) for w, share in pairs]
        return [answer.outcome_grid(cells, (unit, "estimate"))]
    weight, share = pairs[0]
    source = (f", from a {unit} of ", _decimal(weight), " out of ", total, ".")
    return [line("Estimate: ", Value(share), *source), *answer.exact_line()]


def _sample_keys(sample: Particle, answer: Replayed) -> Json:
    network = answer.network
    draws = [
        {
            "variable": draw.name,
            "number": exact_text(draw.number),
            "distribution": dict(
                zip(network[draw.name].values, map(exact_text, draw.row), strict=True)
            ),
            "value": network[draw.name].values[draw.value],
        }
        for draw in sample.draws
        if draw.number is not None
    ]
    return {
        "values": {n: network[n].values[v] for n, v in _visible(sample.values, answer).items()},
        "weight": exact_text(sample.weight),
        "rejected_at": sample.rejected_at,
        "draws": draws,
    }


def _visible(values: Instantiation, answer: Replayed) -> Instantiation:
    return {name: values[name] for name in answer.variables if name in values}


def _conditions(values: Instantiation, answer: Replayed) -> list[str]:
    network, added = answer.network, answer.added
    return [added.get(n) or condition_text(n, network[n].values, v) for n, v in values.items()]


def _state(values: Instantiation, answer: Replayed) -> str:
    return ", ".join(_conditions(_visible(values, answer), answer))


def _decimal(number: Fraction) -> Value:
    return Value(number, "decimal")


def _product(factors: Iterable[Fraction]) -> Math:
    return joined(" × ", map(_decimal, factors))


def _vector(cells: Iterable[Value | Math]) -> Math:
    return math("<", joined(", ", cells), ">")
