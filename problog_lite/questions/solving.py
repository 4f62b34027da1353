"""`solve`: the values of a symbol that make an equation true, in a model that stays valid.

`help` imports this module too, so whatever needs SymPy is imported where it is used.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec.structs import replace

from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import Number
from problog_lite.language import syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import ExpectedSolutions
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import probability_of
from problog_lite.questions.where import bound
from problog_lite.render.document import Block, Identifier, Inline, Math, Value, line, math
from problog_lite.render.parts import part_text
from problog_lite.render.values import Radical, value_keys

if TYPE_CHECKING:
    import sympy

    from problog_lite.exact.solutions import Solution

_Sides = tuple[syntax.Expression, syntax.Expression]


class Solutions(Answer, frozen=True):
    """`values` is empty both where there is no solution and where `every` value is one."""

    symbol: str
    roots: "tuple[Solution, ...]" = ()
    rejected: "tuple[Solution, ...]" = ()
    every: bool = False
    conditions: tuple[str, ...] = ()  # With `every`: the values for which the model is valid.
    every_if: tuple[str, ...] = ()  # Equations in other symbols that each make any value do.

    @property
    def values(self) -> "tuple[sympy.Expr, ...]":
        return tuple(root.to_sympy(self.symbol) for root in self.roots)

    def blocks(self) -> list[Block]:
        name = self.symbol
        if self.every:
            return [line(f"Every value of {name} is a solution", *_provided(self.conditions), ".")]
        shown: list[Block] = [
            line(_equation(root, name), *_provided(root.conditions)) for root in self.roots
        ]
        shown = shown or [line("No solution in general." if self.every_if else "No solution.")]
        for case in self.every_if:
            shown.append(line("If ", math(case), f", every valid value of {name} is a solution."))
        return shown + [line(*self._left_out(root), tone="faint") for root in self.rejected]

    def footnotes(self) -> tuple[str, ...]:
        return tuple("".join(map(part_text, self._left_out(root))) for root in self.rejected)

    def json_keys(self) -> Json:
        name, nearby = self.symbol, [root.approximation() for root in self.roots]
        return {
            "kind": "solutions",
            "values": [root.text(name) for root in self.roots],
            "decimals": [None if each is None else value_keys(each)["decimal"] for each in nearby],
            "conditions": [[*root.conditions] for root in self.roots],
            "symbol": name,
            "every": self.every,
            **({"valid": [*self.conditions]} if self.every else {}),
            "every_if": [*self.every_if],
            "rejected": [{"value": r.text(name), "reason": r.failure} for r in self.rejected],
        }

    def expected(self) -> ExpectedSolutions:
        return ExpectedSolutions(self.symbol, self.roots, self.every)

    def _left_out(self, root: "Solution") -> list[Inline]:
        return ["Left out: ", _equation(root, self.symbol), f", since {root.failure}."]


def answer_solve(
    context: Context, left: syntax.Expression, right: syntax.Expression, symbol: syntax.Symbol
) -> Solutions:
    from problog_lite.exact.formula import symbols_of
    from problog_lite.exact.inequalities import conditions_of
    from problog_lite.exact.solutions import free_cases, solutions_of
    from problog_lite.questions.requirements import requirements

    name, sides, context = symbol.name, (left, right), replace(context, exact=True)
    context.model.check_symbol(symbol)
    if name in context.model.bindings:
        raise KBError(f"{name} is the unknown, so `where` cannot set it.", symbol.place)
    difference = _difference(sides, context)
    needed = requirements(sides, context)
    if not difference:
        own = [each for each in needed if name in symbols_of([each.number])]
        if conditions_of(needed) is None:
            return Solutions(name, caveats=("No values of the symbols make the model valid.",))
        return Solutions(name, every=True, conditions=conditions_of(own) or ())
    if isinstance(difference, Fraction):
        return Solutions(name)
    roots = [_confirmed(r, symbol, sides, context) for r in solutions_of(difference, name, needed)]
    kept = tuple(root for root in roots if not root.failure)
    rejected = tuple(root for root in roots if root.failure)
    return Solutions(name, kept, rejected, every_if=tuple(free_cases(difference, name, needed)))


def _difference(sides: _Sides, context: Context) -> Number:
    left, right = (
        evaluate(side, context.model.symbols, lambda p: probability_of(p, context))
        for side in sides
    )
    return left - right


def _confirmed(
    root: "Solution", symbol: syntax.Symbol, sides: _Sides, context: Context
) -> "Solution":
    """A fraction is also put into the model as `where` would, before anything cancels."""
    if root.failure or not isinstance(root.value, Fraction):
        return root
    binding = (symbol, syntax.Numeral(root.value, "", symbol.place))
    try:
        _difference(sides, bound([binding], context))
    except LimitError:
        raise
    except KBError:
        return replace(root, failure="the model or the question would be invalid")
    return root


def _equation(root: "Solution", name: str) -> Math:
    from problog_lite.exact.roots import Irrational
    from problog_lite.exact.solutions import QuadraticRoot

    value, start = root.value, math(Identifier(name), " = ")
    if isinstance(value, QuadraticRoot):
        return math(start, Radical((root.text(name),), value.expression))
    if not isinstance(value, Irrational):
        return math(start, Value(value))
    decimal = math(" ≈ ", Value(value.approximation(), "approximate"))
    if (radical := value.radical()) is not None:
        return math(start, Radical((root.text(name),), radical), decimal)
    which = Identifier(f"real root {value.index + 1} of ")
    return math(start, which, "(", Value(value.polynomial(name)), ")", decimal)


def _provided(conditions: tuple[str, ...]) -> list[Inline]:
    texts = [f"({each})" if " or " in each and conditions[1:] else each for each in conditions]
    return [", provided that ", math(" and ".join(texts))] if conditions else []


SOLVE = QuestionKind(
    answer_solve,
    {"solve": Topic("solve for a symbol", "param p\nP(A) = p\nsolve P(~A) = 1/4 for p", model="")},
)
