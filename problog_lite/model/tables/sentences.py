"""What a written sentence says about the values of variables."""

import operator
from collections.abc import Callable

from problog_lite.errors import KBError
from problog_lite.exact.numbers import ZERO
from problog_lite.language import syntax
from problog_lite.language.spelling import condition_text, name_text, value_text
from problog_lite.language.value_lookup import Values, as_number, true_value, value_index
from problog_lite.network.events import AllOf, AnyOf, Event, Is, negation

# The name that a mention stands for, and that variable's values.
Lookup = Callable[[syntax.Name], tuple[str, Values]]

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def event_of(sentence: syntax.Sentence, lookup: Lookup) -> Event:
    match sentence:
        case syntax.Name():
            name, values = lookup(sentence)
            return Is(name, frozenset([true_value(name, values, sentence.place)]), len(values))
        case syntax.Test():
            name, values = lookup(sentence.variable)
            return Is(name, frozenset(_tested_values(sentence, name, values)), len(values))
        case syntax.Not():
            return negation(event_of(sentence.operand, lookup))
    events = tuple(event_of(operand, lookup) for operand in sentence.operands)
    if len(events) == 1:
        return events[0]
    if isinstance(sentence, syntax.And):
        return AllOf(events)
    first, simple = events[0], [event for event in events if isinstance(event, Is)]
    if isinstance(first, Is) and [e.variable for e in simple] == [first.variable] * len(events):
        return Is(first.variable, frozenset().union(*(e.values for e in simple)), first.size)
    return AnyOf(events)


def event_text(event: Event, values_of: Callable[[str], Values]) -> str:
    """The event as a user would write it."""
    if not isinstance(event, Is):
        parts = [(event_text(part, values_of), part) for part in event.events]
        texts = [text if isinstance(part, Is) else f"({text})" for text, part in parts]
        return (" and " if isinstance(event, AllOf) else " or ").join(texts)
    values = values_of(event.variable)
    options = [condition_text(event.variable, values, index) for index in sorted(event.values)]
    if len(options) == 1:
        return options[0]
    name = name_text(event.variable)
    others = [f"{name} != {value_text(v)}" for i, v in enumerate(values) if i not in event.values]
    if len(others) == 1:
        return others[0]
    return f"({' or '.join(options)})" if options else f"({' and '.join(others)})"


def _tested_values(test: syntax.Test, name: str, values: Values) -> list[int]:
    if test.relation in ("=", "!="):
        index = value_index(name, values, test.value, test.place)
        return [index] if test.relation == "=" else [i for i in range(len(values)) if i != index]
    bound, *numbers = [n for n in map(as_number, (test.value, *values)) if n is not None] or [ZERO]
    if len(numbers) < len(values):
        message = f"`{test.relation}` compares numbers, so it cannot be used on {name} here."
        raise KBError(message, test.place)
    return [i for i, number in enumerate(numbers) if _ORDERINGS[test.relation](number, bound)]
