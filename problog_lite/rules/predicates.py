"""Clauses in the form that grounding runs, and their index."""

import re
from typing import Literal

from msgspec import Struct

from problog_lite.errors import Position
from problog_lite.exact.numbers import Number
from problog_lite.language.syntax import Clause, Span
from problog_lite.language.terms import Term
from problog_lite.network.variable import Condition
from problog_lite.rules.builtins import Builtin
from problog_lite.rules.unification import Arguments, is_ground


class Goal(Struct, frozen=True):
    """One step of a body: a call of a predicate or a built-in, or a test of a table's variable."""

    functor: str
    arguments: Arguments
    target: "Predicate | Builtin | Condition"
    negated: bool = False


class Rule(Struct, frozen=True, eq=False):
    """One head of a clause, with the clause's body."""

    arguments: Arguments
    body: tuple[Goal, ...]
    clause: Clause | None = None
    head: int = 0
    chances: tuple[Number, ...] | None = ()  # Empty if certain. None if the body binds them.
    variables: Arguments = ()  # Each ground instance of these makes one independent choice.
    stands_for: Condition | None = None  # Set where a table, not a clause, gives the atom.


PredicateKind = Literal["named", "helper", "library"]


class Predicate:
    def __init__(self, functor: str, arity: int, kind: PredicateKind = "named") -> None:
        self.functor, self.arity, self.kind = functor, arity, kind
        self.rules: list[Rule] = []
        self.vetoes: Predicate | None = None  # The rules whose head is this one's negation.
        self._indexes: dict[tuple[int, ...], _Index] = {}

    def __str__(self) -> str:
        return f"{self.functor}/{self.arity}"

    def candidates(self, arguments: Arguments) -> list[Rule]:
        """The rules whose heads may match, in the order written."""
        if len(self.rules) < 4:
            return self.rules
        bound = tuple([at for at, argument in enumerate(arguments) if is_ground(argument)])
        if bound not in self._indexes:
            self._indexes[bound] = _index(self.rules, bound)
        numbers = [
            number
            for positions, by_key in self._indexes[bound].items()
            for number in by_key.get(tuple([arguments[at] for at in positions]), ())
        ]
        return [self.rules[number] for number in sorted(numbers)]


# For each set of positions at which some heads are ground: those rules, by their arguments there.
_Index = dict[tuple[int, ...], dict[tuple[Term, ...], list[int]]]


def _index(rules: list[Rule], bound: tuple[int, ...]) -> _Index:
    index: _Index = {}
    for number, rule in enumerate(rules):
        positions = tuple([at for at in bound if is_ground(rule.arguments[at])])
        key = tuple([rule.arguments[at] for at in positions])
        index.setdefault(positions, {}).setdefault(key, []).append(number)
    return index


def place_of(word: str, span: Span) -> Position:
    """Where a word stands in a clause: in its body, if it is there."""
    text, sign = span.text, re.escape(word)
    pattern = re.compile(rf"(?<!\w){sign}(?!\w)" if word[:1].isalnum() else sign)
    neck = re.search(":-|<-", text)
    found = pattern.search(text, neck.end() if neck else 0) or pattern.search(text)
    return Position(span.place.source, span.place.offset + (found.start() if found else 0))
