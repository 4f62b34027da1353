"""Logical sentences over a network's variables, and the conditions that stand for them."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import ONE
from problog_lite.network.variable import TRUE, Condition, GroundRule, Role, Variable, rule_head


class Is(Struct, frozen=True):
    """That a variable, of `size` values, has one of those with these indices."""

    variable: str
    values: frozenset[int]
    size: int

    def conditions(self) -> list[Condition]:
        if len(self.values) == 1:
            return [Condition(self.variable, min(self.values))]
        others = [value for value in range(self.size) if value not in self.values]
        # A sentence that says nothing, such as `A or ~A`, still names its variable.
        return [Condition(self.variable, value, False) for value in others or [self.size]]


class AllOf(Struct, frozen=True):
    events: tuple["Event", ...]


class AnyOf(Struct, frozen=True):
    events: tuple["Event", ...]


Event: TypeAlias = Is | AllOf | AnyOf


def negation(event: Event) -> Event:
    if isinstance(event, Is):
        return Is(event.variable, frozenset(range(event.size)) - event.values, event.size)
    opposite = AnyOf if isinstance(event, AllOf) else AllOf
    return opposite(tuple(map(negation, event.events)))


def conjuncts(event: Event) -> Iterator[Is | AnyOf]:
    if isinstance(event, AllOf):
        for part in event.events:
            yield from conjuncts(part)
    else:
        yield event


def event_variables(event: Event) -> list[str]:
    if isinstance(event, Is):
        return [event.variable]
    return list(dict.fromkeys(name for part in event.events for name in event_variables(part)))


def holds(event: Event, values: Mapping[str, int]) -> bool:
    if isinstance(event, Is):
        return values[event.variable] in event.values
    return (all if isinstance(event, AllOf) else any)(holds(part, values) for part in event.events)


def indicator(event: Event, name: str, role: Role = Role.NAMED) -> list[Variable]:
    """A variable that is true just when the event holds, after any helpers that it needs."""
    helpers: list[Variable] = []
    causes = []
    for option in event.events if isinstance(event, AnyOf) else [event]:
        body: list[Condition] = []
        for part in conjuncts(option):
            if isinstance(part, Is):
                body += part.conditions()
            else:
                helpers += indicator(part, f"{name}/{len(helpers)}", Role.HELPER)
                body.append(Condition(helpers[-1].name, TRUE))
        causes.append(GroundRule(ONE, tuple(body)))
    return [*helpers, rule_head(name, causes, role=role)]
