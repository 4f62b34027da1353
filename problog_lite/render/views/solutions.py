"""The solutions of an equation."""

from fractions import Fraction
from typing import Any

from problog_lite.exact.equations import Branch, Root
from problog_lite.exact.numbers import exact_text
from problog_lite.exact.roots import Irrational, nearby, real_text
from problog_lite.questions.solving import Solutions
from problog_lite.render.document import Block, Identifier, Inline, Math, Value, line, math
from problog_lite.render.values import value_keys


def describe(answer: Solutions) -> list[Block]:
    name = answer.symbol
    if answer.every:
        return [line(f"Every value of {name} is a solution", *_provided(answer.conditions), ".")]
    shown: list[Block] = [line(_equation(r, name), *_provided(r.conditions)) for r in answer.roots]
    shown = shown or [line("No solution in general." if answer.every_if else "No solution.")]
    for case in answer.every_if:
        shown.append(line("If ", math(case), f", every valid value of {name} is a solution."))
    return shown + [
        line("Left out: ", _equation(root, name), f", since {root.failure}.", tone="faint")
        for root in answer.rejected
    ]


def record(answer: Solutions) -> dict[str, Any]:
    name = answer.symbol
    return {
        "kind": "solutions",
        "values": [_text(root, name) for root in answer.roots],
        "decimals": [_decimal(root) for root in answer.roots],
        "conditions": [[*root.conditions] for root in answer.roots],
        "symbol": name,
        "every": answer.every,
        **({"valid": [*answer.conditions]} if answer.every else {}),
        "every_if": [*answer.every_if],
        "rejected": [{"value": _text(r, name), "reason": r.failure} for r in answer.rejected],
    }


def _equation(root: Root, name: str) -> Math:
    value = root.value
    if isinstance(value, Branch):
        return math(Identifier(name), f" = {_text(root, name)}")
    if not isinstance(value, Irrational):
        return math(Identifier(name), " = ", Value(value))
    decimal = Value(nearby(value), "approximate")
    if value.radical() is not None:
        return math(Identifier(name), f" = {_text(root, name)} ≈ ", decimal)
    which = Identifier(f"real root {value.index + 1} of ")
    return math(Identifier(name), " = ", which, "(", Value(value.polynomial(name)), ") ≈ ", decimal)


def _provided(conditions: tuple[str, ...]) -> list[Inline]:
    texts = [f"({each})" if " or " in each and conditions[1:] else each for each in conditions]
    return [", provided that ", math(" and ".join(texts))] if conditions else []


def _text(root: Root, name: str) -> str:
    value = root.value
    if isinstance(value, Irrational):
        return real_text(value, name)
    if not isinstance(value, Branch):
        return exact_text(value)
    radical = f"sqrt({exact_text(value.square)})"
    if not value.centre:
        return "-" * (value.sign < 0) + radical
    return f"{exact_text(value.centre)} {'-' if value.sign < 0 else '+'} {radical}"


def _decimal(root: Root) -> object:
    is_real = isinstance(root.value, Fraction | Irrational)
    return value_keys(nearby(root.value))["decimal"] if is_real else None  # type: ignore[arg-type]
