"""`solve`: the values of a symbol that make an equation true, in a model that stays valid."""

from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec.structs import replace

from problog_lite.errors import KBError, LimitError
from problog_lite.exact.conditions import conditions_of
from problog_lite.exact.equations import Branch, Root, free_cases, roots_of
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.formula import Formula, symbols_of
from problog_lite.exact.numbers import Number
from problog_lite.exact.roots import Irrational
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer
from problog_lite.questions.probabilities import probability_of
from problog_lite.questions.registry import bound
from problog_lite.questions.requirements import requirements
from problog_lite.questions.sensitivity import answer_sensitivity

if TYPE_CHECKING:
    import sympy

__all__ = ["Solutions", "answer_sensitivity", "answer_solve"]


class Solutions(Answer, frozen=True):
    """`values` is empty both where there is no solution and where `every` value is one."""

    view = "solutions"

    symbol: str
    roots: tuple[Root, ...] = ()
    rejected: tuple[Root, ...] = ()
    every: bool = False
    conditions: tuple[str, ...] = ()  # With `every`: the values for which the model is valid.
    every_if: tuple[str, ...] = ()  # Equations in other symbols that each make any value do.

    @property
    def values(self) -> "tuple[sympy.Expr, ...]":
        return tuple(self._expression(root.value) for root in self.roots)

    def _expression(self, value: Number | Irrational | Branch) -> "sympy.Expr":
        if isinstance(value, Irrational):
            return value.to_sympy(self.symbol)
        return value.to_sympy() if isinstance(value, Branch) else to_sympy(value)


def answer_solve(question: asks.Solve, context: Context) -> Solutions:
    name, context = question.symbol.name, replace(context, exact=True)
    context.model.check_symbol(question.symbol)
    if name in context.model.bindings:
        raise KBError(f"{name} is the unknown, so `where` cannot set it.", question.symbol.place)
    difference = _difference(question, context)
    needed = requirements([question.left, question.right], context)
    if not difference:
        own = [each for each in needed if name in symbols_of([each.number])]
        if conditions_of(needed) is None:
            return Solutions(name, notes=("No values of the symbols make the model valid.",))
        return Solutions(name, every=True, conditions=conditions_of(own) or ())
    if not isinstance(difference, Formula):
        return Solutions(name)
    roots = [_confirmed(root, question, context) for root in roots_of(difference, name, needed)]
    kept = tuple(root for root in roots if not root.failure)
    rejected = tuple(root for root in roots if root.failure)
    return Solutions(name, kept, rejected, every_if=tuple(free_cases(difference, name, needed)))


def _difference(question: asks.Solve, context: Context) -> Number:
    left, right = (
        evaluate(side, context.model.symbols, lambda p: probability_of(p, context))
        for side in (question.left, question.right)
    )
    return left - right


def _confirmed(root: Root, question: asks.Solve, context: Context) -> Root:
    """A fraction is also put into the model as `where` would, before anything cancels."""
    if root.failure or not isinstance(root.value, Fraction):
        return root
    place = question.symbol.place
    binding = (question.symbol, syntax.Numeral(root.value, "", place))
    try:
        _difference(question, bound(asks.Ask(question, "", place, (binding,)), context))
    except LimitError:
        raise
    except KBError:
        return replace(root, failure="the model or the question would be invalid")
    return root
