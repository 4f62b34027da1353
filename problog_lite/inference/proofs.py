"""The minimal proofs of an atom, most probable first, by a best-first search.

A proof assumes that some rules fire, and that some conditions hold which no rule proves: a
negation, a choice or a table's value. It is minimal if no part of those assumptions would do.
"""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import limits
from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.inference.lowering import without_vetoes
from problog_lite.inference.posteriors import probability
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    TRUE,
    Condition,
    GroundRule,
    Role,
    Rules,
    Table,
    Variable,
    rule_head,
)

# What working out one proof's probability counts for, against the limit on steps of search.
_STEPS_A_VARIABLE = 2


class ProofStep(Struct, frozen=True, eq=False):
    """A ground rule, with the atoms that it needs proved and what it assumes besides."""

    head: str
    cause: GroundRule
    goals: tuple[str, ...]
    conditions: tuple[Condition, ...]
    assumed: dict[int, Fraction]  # Each assumption's bit, and the most that its chance can be.


class Proof(Struct, frozen=True):
    uses: tuple[ProofStep, ...]
    probability: Number


# Linked lists, which share their tails, so that a step of the search copies nothing.
_Goals: TypeAlias = "tuple[str, int, _Goals] | None"  # An atom, and the bits of those above it.
_Uses: TypeAlias = "tuple[ProofStep, _Uses] | None"


class _PartialProof(NamedTuple):
    goals: _Goals
    uses: _Uses
    assumed: int
    proved: int
    chance: Fraction


class ProofSearch:
    """`is_exhausted` tells, once `proofs` has ended, whether it gave up before it had them all."""

    def __init__(self, network: Network, atom: str) -> None:
        self.atom, self.is_exhausted, self.has_symbols = atom, False, False
        self.network = Network(v for head in network.above([atom]) for v in without_vetoes(head))
        self._bits: dict[object, int] = {}
        heads = {v.name: v.cpd.causes for v in self.network.in_order() if isinstance(v.cpd, Rules)}
        self._atom_bits = {head: 1 << number for number, head in enumerate(heads)}
        self._uses = {head: [self._use(head, cause) for cause in heads[head]] for head in heads}
        self._bounds: dict[str, tuple[Fraction, int]] = {}
        on_cycles = {name for cycle in self.network.cycles for name in cycle}
        for name, uses in self._uses.items():
            self._bounds[name] = (ONE, -1) if name in on_cycles else self._bound_of(uses)
        self._steps = 0

    def proofs(self) -> Iterator[Proof]:
        start = _PartialProof((self.atom, 0, None), None, 0, 0, ONE)
        newest = count(0, -1)
        heap: list[tuple[Fraction, int, _PartialProof | Proof]] = [(-ONE, 0, start)]
        seen = set()
        while heap and self._steps < limits.PROOF_STEPS:
            rank, _, state = heappop(heap)
            if isinstance(state, Proof):
                yield state
            elif state.goals:
                for successor in reversed(list(self._successors(state))):
                    if bound := self._bound(successor):
                        heappush(heap, (-bound, next(newest), successor))
            elif state.assumed not in seen:
                seen.add(state.assumed)
                if self._is_minimal(state.assumed) and (proof := self._proof(state)).probability:
                    exact = self._ranked(proof.probability)
                    heappush(heap, (rank if self.has_symbols else -exact, next(newest), proof))
        self.is_exhausted = bool(heap)

    def _use(self, head: str, cause: GroundRule) -> ProofStep:
        goals = [c.variable for c in cause.body if self._is_goal(c)]
        conditions = [c for c in cause.body if not self._is_goal(c)]
        assumed = {self._bit(condition): self._most(condition) for condition in conditions}
        if cause.chance != 1:
            assumed[self._bit(object())] = self._ranked(cause.chance)
        return ProofStep(head, cause, tuple(goals), tuple(conditions), assumed)

    def _is_goal(self, condition: Condition) -> bool:
        return (
            condition.variable in self._atom_bits and (condition.value == TRUE) == condition.holds
        )

    def _bit(self, assumption: object) -> int:
        return self._bits.setdefault(assumption, 1 << len(self._bits))

    def _most(self, condition: Condition) -> Fraction:
        variable = self.network[condition.variable]
        if variable.role is Role.CHOICE and isinstance(variable.cpd, Table):
            return self._ranked(variable.cpd.rows[0][condition.value])
        return ONE

    def _ranked(self, chance: Number) -> Fraction:
        """Symbols have no order, so each counts as a half, which puts short proofs first."""
        self.has_symbols |= not isinstance(chance, Fraction)
        return chance if isinstance(chance, Fraction) else ONE / 2

    def _bound_of(self, uses: list[ProofStep]) -> tuple[Fraction, int]:
        """The most that a proof of an atom can have, and the bits of all that it might assume."""
        best, support = ZERO, 0
        for use in uses:
            chance, taken = _assuming(use, 0, ONE)
            chance, taken = self._with_goals(iter(use.goals), chance, taken)
            best, support = max(best, chance), support | taken
        return best, support

    def _with_goals(
        self, goals: Iterator[str], chance: Fraction, taken: int
    ) -> tuple[Fraction, int]:
        """A goal's bound counts only if it can share no assumption with what is counted already."""
        for goal in goals:
            most, support = self._bounds.get(goal, (ONE, -1))
            if not most or not support & taken:
                chance *= most
            taken |= support
        return chance, taken

    def _bound(self, state: _PartialProof) -> Fraction:
        return self._with_goals(_atoms(state.goals), state.chance, state.assumed)[0]

    def _successors(self, state: _PartialProof) -> Iterator[_PartialProof]:
        assert state.goals
        atom, above, later = state.goals
        bit = self._atom_bits[atom]
        self._steps += 1
        if state.proved & bit:
            if not above & bit:
                yield state._replace(goals=later)
            return
        for use in self._uses[atom]:
            self._steps += 1
            goals = later
            for goal in reversed(use.goals):
                goals = (goal, above | bit, goals)
            chance, assumed = _assuming(use, state.assumed, state.chance)
            yield _PartialProof(goals, (use, state.uses), assumed, state.proved | bit, chance)

    def _is_minimal(self, assumed: int) -> bool:
        able = [u for us in self._uses.values() for u in us if all(b & assumed for b in u.assumed)]
        self._steps += len(self._uses) // 4
        fired = _fired(able)
        if len({use.head for use in fired}) == len(fired):
            return True  # No atom has a second way to be proved, so all of this one is needed.
        for bit in {bit for use in fired for bit in use.assumed}:
            self._steps += len(fired) // 4
            if any(u.head == self.atom for u in _fired([u for u in fired if bit not in u.assumed])):
                return False
        return True

    def _proof(self, state: _PartialProof) -> Proof:
        uses, earlier = [], state.uses
        while earlier:
            use, earlier = earlier
            uses.append(use)
        uses.reverse()
        chance: Number = ONE
        for use in uses:
            chance = chance * use.cause.chance
        if conditions := [condition for use in uses for condition in use.conditions]:
            # A negation may depend on the very rules that this proof takes to have fired.
            network = self.network.replacing(map(self._firing, uses))
            self._steps += _STEPS_A_VARIABLE * len(network.variables)
            chance = chance * probability(network, conditions)
        return Proof(tuple(uses), chance)

    def _firing(self, use: ProofStep) -> Variable:
        others = [other.cause for other in self._uses[use.head] if other is not use]
        return rule_head(use.head, [replace(use.cause, chance=ONE), *others])


def _assuming(use: ProofStep, assumed: int, chance: Fraction) -> tuple[Fraction, int]:
    for bit, most in use.assumed.items():
        if not bit & assumed:
            chance, assumed = chance * most, assumed | bit
    return chance, assumed


def _fired(uses: list[ProofStep]) -> list[ProofStep]:
    """Those of the rules whose goals can all be proved with these rules alone."""
    lacking = {use: set(use.goals) for use in uses}
    users: dict[str, list[ProofStep]] = {}
    for use, goals in lacking.items():
        for goal in goals:
            users.setdefault(goal, []).append(use)
    fired = [use for use in uses if not use.goals]
    for use in fired:
        for user in users.pop(use.head, ()):
            lacking[user].remove(use.head)
            if not lacking[user]:
                fired.append(user)
    return fired


def _atoms(goals: _Goals) -> Iterator[str]:
    while goals:
        atom, _, goals = goals
        yield atom
