"""What grounding keeps for each call: its answers, their derivations, and who waits for them."""

from typing import NamedTuple, TypeAlias

from problog_lite.exact.numbers import Number
from problog_lite.language.terms import Compound, variables_in
from problog_lite.network.variable import Condition
from problog_lite.rules.predicates import Predicate, Rule
from problog_lite.rules.unification import Arguments, Bindings, resolved

# What a ground body needs: an answer to hold, all of a call's answers to fail, or a table's value.
Premise: TypeAlias = "CallAnswer | Call | Condition"

# Certain atoms over larger terms than this, such as long lists, are left out of the network.
_SHOWN_SIZE = 60


class Derivation(NamedTuple):
    rule: Rule
    premises: tuple[Premise, ...]
    instance: Arguments = ()
    chances: tuple[Number, ...] = ()


class CallAnswer:
    """One answer to a call, with every way to derive it."""

    __slots__ = ("arguments", "call", "derivations", "is_certain", "is_ground", "vetoes")

    def __init__(self, call: "Call", arguments: Arguments, is_ground: bool) -> None:
        self.call, self.arguments, self.is_ground = call, arguments, is_ground
        self.derivations: list[Derivation] = []
        self.is_certain = False
        self.vetoes: Call | None = None

    @property
    def is_plumbing(self) -> bool:
        """Whether it is certain, and of no interest to a reader of the network."""
        return self.is_certain and (
            self.call.predicate.kind != "named"
            or not self.is_ground
            or any(type(a) is Compound and a.size > _SHOWN_SIZE for a in self.arguments)
        )


class Call:
    """A goal, up to the names of its variables, and what is known of it so far."""

    __slots__ = (
        *("arguments", "callees", "consumers", "is_complete", "is_general", "is_ground"),
        *("is_order_sensitive", "negations", "predicate", "solutions"),
    )

    def __init__(self, predicate: Predicate, arguments: Arguments, is_ground: bool) -> None:
        self.predicate, self.arguments, self.is_ground = predicate, arguments, is_ground
        self.solutions: dict[Arguments, CallAnswer] = {}
        self.consumers: list[tuple[Frame, Arguments]] = []
        self.callees: list[Call] = []
        self.negations: list[Negation] = []  # Its bodies that wait at a `\+`.
        self.is_complete = False
        # In these two cases an answer may not mean what the same atom means when called alone.
        self.is_general = False  # Some answer holds a variable.
        self.is_order_sensitive = False  # A test such as `X \= a` ran before X was bound.


# A body part-way through: the call that it serves, its next goal, and what it has gathered.
Frame: TypeAlias = tuple[Call, Rule, int, Bindings, tuple[Premise, ...]]


class Negation:
    __slots__ = ("frame", "is_entered", "negated")

    def __init__(self, frame: Frame, negated: Call) -> None:
        self.frame, self.negated, self.is_entered = frame, negated, False


def is_certain(premise: Premise) -> bool:
    return type(premise) is CallAnswer and premise.is_certain


def note_an_early_test(call: Call, tested: Arguments, bindings: Bindings) -> None:
    unbound = set(variables_in(*tested))
    if unbound and not unbound.isdisjoint(variables_in(*resolved(call.arguments, bindings))):
        mark_order_sensitive(call)


def mark_order_sensitive(first: Call) -> None:
    waiting = [first]
    while waiting:
        call = waiting.pop()
        if not call.is_ground and not call.is_order_sensitive:
            call.is_order_sensitive = True
            waiting += [frame[0] for frame, _ in call.consumers]
