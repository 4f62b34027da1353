"""A variable, and its conditional probability distribution (CPD): a table, rules or none yet."""

from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from problog_lite.errors import IncompleteError, KBError, Position
from problog_lite.exact.numbers import ONE, ZERO, Number

TRUE_FALSE = ("true", "false")
TRUE, FALSE = 0, 1
_TRUTH = dict.fromkeys(("true", "t", "1", "yes"), True) | dict.fromkeys(
    ("false", "f", "0", "no"), False
)


def spelled_truth(value: str) -> bool | None:
    """True for `T` or `yes`, False for `0` or `FALSE`, and None for any other value."""
    return _TRUTH.get(value.lower())


class Role(Enum):
    NAMED = "named"  # The model's own variable.
    CHOICE = "choice"  # The hidden choice of an annotated disjunction. Proofs show it.
    HELPER = "helper"  # A certain function of its parents, such as `(a ; b)`. Proofs skip it.


class Mark(Enum):
    """What a causal diagram says of a variable. Only the last two change an answer."""

    EXPOSURE = "exposure"
    OUTCOME = "outcome"
    ADJUSTED = "adjusted"
    LATENT = "latent"  # It can never be given.
    SELECTED = "selected"  # It is always given.


class Table(Struct, frozen=True):
    """One row for each combination of the parents' values, last parent fastest."""

    rows: tuple[tuple[Number, ...], ...]

    def entries(self) -> Iterable[Number]:
        return chain.from_iterable(self.rows)


class Condition(NamedTuple):
    """That a variable has the value with this index or, if not `holds`, any other."""

    variable: str
    value: int
    holds: bool = True


class GroundRule(Struct, frozen=True):
    """A ground rule: when the whole body holds, it fires with its own independent chance."""

    chance: Number
    body: tuple[Condition, ...]
    place: Position | None = None

    def is_active(self, values: Mapping[str, int]) -> bool:
        """Whether the body holds, given the values of its variables."""
        return all((values[name] == value) == holds for name, value, holds in self.body)


class Rules(Struct, frozen=True):
    """True when some cause fires and no veto (a rule with a negated head) does."""

    causes: tuple[GroundRule, ...]
    vetoes: tuple[GroundRule, ...] = ()

    def entries(self) -> Iterable[Number]:
        return (rule.chance for rule in self.causes + self.vetoes)

    def chance(self, values: Mapping[str, int]) -> Number:
        """P(the head is true), given the values of its parents. The causes make a noisy-OR."""
        return (1 - _none_fires(self.causes, values)) * _none_fires(self.vetoes, values)


class MissingCPD(Struct, frozen=True):
    """No numbers, or not all of them yet. A question that needs them gets this message."""

    message: str = ""
    place: Position | None = None

    def entries(self) -> Iterable[Number]:
        return ()


class Variable(Struct, frozen=True):
    name: str
    values: tuple[str, ...]
    parents: tuple[str, ...]
    cpd: Table | Rules | MissingCPD
    place: Position | None = None
    arcs: tuple[Position | None, ...] = ()  # Where each parent's arc was made; `place` if empty.
    role: Role = Role.NAMED
    from_joint: bool = False  # Its arcs come from the chain rule, and mean nothing causal.
    marks: frozenset[Mark] = frozenset()

    @property
    def true_value(self) -> int | None:
        """The index of the true value, if this acts as a true/false variable."""
        return true_index(self.values)

    @property
    def rows(self) -> tuple[tuple[Number, ...], ...]:
        """The rows of its table, or the error that it has none. `as_tables` gives rules one."""
        if not isinstance(self.cpd, Table):
            raise self.missing_numbers()
        return self.cpd.rows

    def arc_place(self, position: int) -> Position | None:
        return self.arcs[position] if self.arcs else self.place

    def set_to(self, value: int) -> "Variable":
        """This variable cut off from its parents, and certain to have this value."""
        table = Table((certain_row(value, len(self.values)),))
        return Variable(self.name, self.values, (), table, self.place)

    def missing_numbers(self) -> KBError:
        """The error for a question that needs numbers which this variable lacks."""
        if isinstance(self.cpd, MissingCPD) and self.cpd.message:
            return IncompleteError(self.cpd.message, self.cpd.place)
        given = f" | {', '.join(self.parents)}" if self.parents else ""
        return IncompleteError(f"This needs P({self.name}{given}), but {self.name} has no numbers.")


def certain_row(value: int, size: int) -> tuple[Number, ...]:
    return tuple(ONE if index == value else ZERO for index in range(size))


def true_index(values: tuple[str, ...]) -> int | None:
    if values is TRUE_FALSE:
        return TRUE
    truths = [spelled_truth(value) for value in values[:3]]
    return truths.index(True) if truths in ([True, False], [False, True]) else None


def rule_head(
    name: str,
    causes: Iterable[GroundRule],
    vetoes: Iterable[GroundRule] = (),
    role: Role = Role.NAMED,
) -> Variable:
    """A true/false variable whose parents are its rules' body atoms."""
    cpd = Rules(tuple(causes), tuple(vetoes))
    rules = cpd.causes + cpd.vetoes
    arcs: dict[str, Position | None] = {}
    for rule in rules:
        for condition in rule.body:
            arcs.setdefault(condition.variable, rule.place)
    place = rules[0].place if rules else None
    return Variable(name, TRUE_FALSE, tuple(arcs), cpd, place, tuple(arcs.values()), role)


def _none_fires(rules: Iterable[GroundRule], values: Mapping[str, int]) -> Number:
    chance: Number = ONE
    for rule in rules:
        if rule.is_active(values):
            chance = chance * (1 - rule.chance)
    return chance
