"""Positive cycles, unfolded into acyclic rules with the same least model.

A cycle is a system of monotone equations. In the least solution of `x = f(x, y)`, x is `f(false,
y)`, so atoms can be eliminated one at a time as in Gauss's method. That stays small while each
rule has one atom of the cycle in its body. Any atoms left over are iterated from false instead.
"""

from collections.abc import Container, Iterable, Mapping
from heapq import heapify, heappop, heappush

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import ONE
from problog_lite.graph.dag import cycles
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    TRUE,
    Condition,
    GroundRule,
    Role,
    Rules,
    Variable,
    rule_head,
)

# For each set of the cycle's atoms that a body needs: the variable that must be true besides.
_Disjunction = dict[frozenset[str], str]


class Unfolded(Struct, frozen=True):
    network: Network
    origins: Mapping[str, tuple[str, ...]]  # For each new variable with chances: its rule's atoms.


def unfolded(network: Network, rank: Mapping[str, int] | None = None) -> Unfolded:
    """Atoms of higher `rank` are eliminated first; by default, those with the fewest links."""
    made: list[Variable] = []
    origins: dict[str, tuple[str, ...]] = {}
    for cycle in network.cycles:
        _Cycle(network, cycle, made, origins).unfold(rank)
    return Unfolded(network.replacing(made), origins)


def with_equivalents_merged(network: Network) -> Network:
    """Atoms that certainly imply each other are one: the first takes all their other rules."""
    rules = {v.name: v.cpd.causes for v in network if isinstance(v.cpd, Rules)}
    implied = {
        name: [c.body[0].variable for c in rules[name] if _is_copy(c, rules)] for name in rules
    }
    merged = []
    for first, *others in cycles(implied):
        group = {first, *others}
        causes = [cause for name in (first, *others) for cause in rules[name]]
        merged.append(rule_head(first, [c for c in causes if not _is_copy(c, group)]))
        merged += [rule_head(name, [_all([first])]) for name in others]
    return network.replacing(merged) if merged else network


def _is_copy(cause: GroundRule, among: Container[str]) -> bool:
    is_one_atom = len(cause.body) == 1 and cause.body[0][1:] == (TRUE, True)
    return is_one_atom and cause.body[0].variable in among and cause.chance == 1


class _Cycle:
    def __init__(
        self,
        network: Network,
        atoms: list[str],
        made: list[Variable],
        origins: dict[str, tuple[str, ...]],
    ) -> None:
        self.made, self.origins, self.place = made, origins, network[atoms[0]].place
        self.title = f"the cycle of {atoms[0]} "
        self.number = {atom: number for number, atom in enumerate(atoms)}
        self.users: dict[str, dict[str, None]] = {atom: {} for atom in atoms}
        self.equations = {atom: self._equation(network[atom]) for atom in atoms}

    def unfold(self, rank: Mapping[str, int] | None) -> None:
        def score(atom: str) -> int:
            return -rank[atom] if rank else len(self.users[atom]) * len(self.equations[atom])

        heap = [(score(atom), number, atom) for atom, number in self.number.items()]
        heapify(heap)
        while heap:
            value, _, atom = heappop(heap)
            if atom in self.equations and value == score(atom) and self._stays_small(atom):
                for other in self._eliminate(atom):
                    heappush(heap, (score(other), self.number[other], other))
        self._iterate()

    def _equation(self, head: Variable) -> _Disjunction:
        assert isinstance(head.cpd, Rules)
        groups: dict[frozenset[str], list[GroundRule]] = {}
        for cause in head.cpd.causes:
            inner = frozenset([c.variable for c in cause.body if c.variable in self.number])
            outer = tuple([c for c in cause.body if c.variable not in inner])
            if head.name not in inner:
                groups.setdefault(inner, []).append(GroundRule(cause.chance, outer))
        equation = {inner: self._gate(causes) for inner, causes in groups.items()}
        for inner, gate in equation.items():
            self.origins[gate] = (head.name, *inner)
            for atom in inner:
                self.users[atom][head.name] = None
        return equation

    def _stays_small(self, atom: str) -> bool:
        own = self.equations[atom]
        uses = [
            inner for user in self.users[atom] for inner in self.equations[user] if atom in inner
        ]
        is_linear = all(len(inner) <= 1 for inner in (*own, *uses))
        return is_linear or len(own) * len(uses) <= len(own) + len(uses)

    def _eliminate(self, atom: str) -> list[str]:
        """Put the atom's equation into the others, and return those whose links have changed."""
        own, users = self.equations.pop(atom), self.users.pop(atom)
        self.made.append(rule_head(atom, [_all([g, *self._sorted(i)]) for i, g in own.items()]))
        needed = self._sorted({each for inner in own for each in inner})
        for each in needed:
            del self.users[each][atom]
        for user in users:
            self._substitute(atom, own, user)
        return [*needed, *users]

    def _substitute(self, atom: str, own: _Disjunction, user: str) -> None:
        equation = self.equations[user]
        bodies = [inner for inner in equation if atom in inner]
        for inner in bodies:
            gate = equation.pop(inner)
            for own_inner, own_gate in own.items():
                if user not in (joined := inner - {atom} | own_inner):
                    before = [_all([equation[joined]])] if joined in equation else []
                    equation[joined] = self._gate([*before, _all([gate, own_gate])])
                    for each in joined:
                        self.users[each][user] = None
        for each in {each for inner in bodies for each in inner} - {atom}:
            if not any(each in inner for inner in equation):
                del self.users[each][user]

    def _iterate(self) -> None:
        """Each round makes at least one more atom true, until none can be."""
        self._check_size(len(self.equations) * sum(map(len, self.equations.values())))
        latest: dict[str, str] = {}
        for _ in self.equations:
            for atom, equation in self.equations.items():
                bodies = [
                    (gate, inner) for inner, gate in equation.items() if inner <= latest.keys()
                ]
                causes = [_all([g, *(latest[a] for a in self._sorted(i))]) for g, i in bodies]
                if causes:
                    latest[atom] = self._gate(causes)
        for atom in self.equations:
            self.made.append(rule_head(atom, [_all([latest[atom]])] if atom in latest else []))

    def _gate(self, causes: list[GroundRule]) -> str:
        self._check_size(1)
        self.made.append(rule_head(f"{self.title}#{len(self.made)}", causes, role=Role.HELPER))
        return self.made[-1].name

    def _check_size(self, more: int) -> None:
        if len(self.made) + more > limits.GROUND_ATOMS:
            raise LimitError(
                f"Unfolding this cycle passes the limit of {limits.GROUND_ATOMS:,} rules. It stays "
                "smallest with one recursive goal in each body: edge(X,Z), path(Z,Y).",
                self.place,
            )

    def _sorted(self, atoms: Iterable[str]) -> list[str]:
        return sorted(atoms, key=self.number.__getitem__)


def _all(names: Iterable[str]) -> GroundRule:
    return GroundRule(ONE, tuple([Condition(name, TRUE) for name in names]))
