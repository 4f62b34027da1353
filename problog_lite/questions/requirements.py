"""What the symbols must meet for a model to be valid, and a question about it to have an answer."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from problog_lite.exact.algebra import denominator
from problog_lite.exact.formula import Formula
from problog_lite.exact.inequalities import Requirement
from problog_lite.exact.numbers import Number
from problog_lite.inference import posteriors
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.model.model import Model
from problog_lite.network.events import event_variables
from problog_lite.network.variable import Role
from problog_lite.questions.probabilities import probability_of

_DIVIDES = "it would divide by zero"


def requirements(sides: Sequence[syntax.Expression], context: Context) -> list[Requirement]:
    """Each one once, and none that is free of symbols."""
    # Where the atoms cannot all be listed, those of the question must still be valid.
    asked = [
        name
        for side in sides
        for part in _parts(side)
        if isinstance(part, syntax.Probability)
        for given in (*part.events, *part.givens)
        for name in context.given_variables(given)
    ]
    found = list(_of_model(context.model, asked))
    found += (each for side in sides for each in _of_side(side, context))
    distinct: dict[tuple[Number, str], Requirement] = {}
    for each in found:
        if not isinstance(each.number, Fraction):
            distinct.setdefault((each.number, each.relation), each)
    return list(distinct.values())


def _of_model(model: Model, asked: list[str]) -> Iterator[Requirement]:
    def value(expression: syntax.Expression) -> Number:
        return evaluate(expression, model.symbols)

    for definition in model.definitions:
        for amount in _amounts(definition):
            yield from _of_divisors(amount, value)
            # A joint's own numbers count, not the quotients that the chain rule makes of them.
            if isinstance(definition, syntax.JointBlock):
                yield from _of_chance(value(amount), "a row of the joint")
    for variable in model.whole(asked):
        subject = "a disjunction" if variable.role is Role.CHOICE else variable.name
        if not variable.from_joint:
            for number in dict.fromkeys(
                e for e in variable.cpd.entries() if isinstance(e, Formula)
            ):
                yield from _of_chance(number, f"a probability of {subject}")


def _amounts(definition: syntax.Definition) -> Iterator[syntax.Expression]:
    match definition:
        case syntax.Row(amount=syntax.Vector(cells)):
            yield from cells
        case syntax.Row(amount=amount) if not isinstance(amount, syntax.Vector):
            yield amount
        case syntax.TableBlock():
            yield from (amount for row in definition.rows for amount in _amounts(row))
        case syntax.JointBlock():
            yield from (amount for _, amount in definition.rows)


def _of_side(side: syntax.Expression, context: Context) -> Iterator[Requirement]:
    def value(expression: syntax.Expression) -> Number:
        return evaluate(expression, context.model.symbols, lambda p: probability_of(p, context))

    yield from _of_divisors(side, value)
    for part in _parts(side):
        if isinstance(part, syntax.Probability):
            conditioned = context.conditioned(
                event_variables(context.event(part.events)), part.givens
            )
            chance = posteriors.probability(conditioned.network, conditioned.evidence)
            yield Requirement(chance, "!=", "the evidence would be impossible")
            for sensor in conditioned.sensors:
                for number in sensor.numbers:
                    yield Requirement(number, ">=", f"the {sensor.kind} would be negative")
                for number in conditioned.network[sensor.name].cpd.entries():
                    yield from _of_denominator(number, f"the {sensor.kind} would be impossible")


def _of_chance(number: Number, subject: str) -> Iterator[Requirement]:
    yield from _of_denominator(number, _DIVIDES)
    for side in (number, 1 - number):
        yield Requirement(side, ">=", f"{subject} would lie outside 0..1")


def _of_denominator(number: Number, failure: str) -> Iterator[Requirement]:
    if isinstance(number, Formula):
        yield Requirement(denominator(number), "!=", failure)


def _of_divisors(
    expression: syntax.Expression, value: Callable[[syntax.Expression], Number]
) -> Iterator[Requirement]:
    """As they were written, since a formula in lowest terms has lost some of them."""
    for part in _parts(expression):
        if isinstance(part, syntax.Operation):
            for sign, left, right in zip(
                part.signs, part.operands, part.operands[1:], strict=False
            ):
                if sign == "/":
                    yield Requirement(value(right), "!=", _DIVIDES)
                elif sign == "^" and isinstance(power := value(right), Fraction) and power < 0:
                    yield Requirement(value(left), "!=", _DIVIDES)


def _parts(expression: syntax.Expression) -> Iterator[syntax.Expression]:
    yield expression
    if isinstance(expression, syntax.Operation):
        for operand in expression.operands:
            yield from _parts(operand)
