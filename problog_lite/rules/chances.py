"""The probabilities of a clause's heads."""

from collections.abc import Sequence
from fractions import Fraction

from problog_lite.errors import KBError
from problog_lite.exact.doubles import NOISE, intended
from problog_lite.exact.numbers import ZERO, Number, brief_text, probability
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import Compound, Real, Term
from problog_lite.rules.prolog_arithmetic import evaluate_chance
from problog_lite.rules.unification import Bindings


def chances_of(clause: Clause, bindings: Bindings, symbols: Symbols) -> tuple[Number, ...]:
    terms = [head.chance for head in clause.heads if head.chance is not None]
    values = [_value(term, bindings, symbols) for term in terms]
    chances = tuple(map(probability, _without_noise(values) if len(values) > 1 else values))
    if len(chances) > 1 and isinstance(total := sum(chances, ZERO), Fraction) and total > 1:
        is_near = total < Fraction(21, 20)
        hint = " Numbers are exact as written: write a sixth as 1/6." if is_near else ""
        raise KBError(
            f"The probabilities of this disjunction sum to {brief_text(total)}, which is more "
            f"than 1.{hint}"
        )
    return chances


def _without_noise(chances: list[Number]) -> Sequence[Number]:
    """A disjunction that a program printed may pass 1 by a double's last digit."""
    fractions = [chance for chance in chances if isinstance(chance, Fraction)]
    if len(fractions) < len(chances):
        return chances
    meant = intended(fractions)
    total = sum(meant, ZERO)
    return [chance / total for chance in meant] if 1 < total <= 1 + NOISE * len(meant) else meant


def _value(term: Term, bindings: Bindings, symbols: Symbols) -> Number:
    if type(term) is Real:
        return term.value
    if term == "?":
        raise KBError("Decisions (`?::`) are not supported.")
    if type(term) is Compound and term.functor == "t":
        raise KBError("Probabilities to learn (`t(...)::`) are not supported. Give a number.")
    return evaluate_chance(term, bindings, symbols)
