"""The factors that one question needs, reduced to the values that the evidence leaves.

Barren variables, which are no ancestors of a target or of the evidence, sum to 1 and are left
out. Values that zeros rule out are dropped, by arc consistency.
"""

from collections.abc import Iterable, Sequence
from itertools import product as combinations

from problog_lite.inference.elimination.factors import Factor, Scope
from problog_lite.inference.elimination.potentials import Domains, Potential, Potentials, members
from problog_lite.inference.weights import Weight, require_possible
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition


class FactorGraph:
    """`kept` are the targets that have more than one value left, and `scopes` hold only such."""

    def __init__(
        self,
        network: Network,
        targets: Sequence[str],
        evidence: Sequence[Condition],
        rule_out_zeros: bool = True,
    ) -> None:
        self.network = network
        source = self.source = network.derived(Potentials)
        self.potentials = source.above([*targets, *[each.variable for each in evidence]])
        self.has_symbols = bool(source.ring.symbols) and any(
            not isinstance(potential.scale, int) for potential in self.potentials
        )
        self.targets = tuple([source.number[name] for name in targets])
        self.domains, self.sizes = source.whole.copy(), source.sizes.copy()
        self._narrowed = set(source.constants)
        for name, value, holds in evidence:
            variable = source.number[name]
            self._narrow(
                variable, self.domains[variable] & (1 << value if holds else ~(1 << value))
            )
        if rule_out_zeros:
            self._rule_out_zeros()
        self.kept = tuple([variable for variable in self.targets if self.sizes[variable] > 1])
        is_whole, sizes = self._narrowed.isdisjoint, self.sizes
        self.scopes = [
            each.scope if is_whole(each.scope) else tuple([v for v in each.scope if sizes[v] > 1])
            for each in self.potentials
        ]

    @property
    def subtracts(self) -> bool:
        """Whether some weight is negative."""
        return not self.source.subtracting.isdisjoint(self.potentials)

    def factors(self) -> list[Factor]:
        """The potentials, over the values that are left."""
        return [
            each.factor if scope is each.scope else each.reduce(self.domains_of(each))
            for each, scope in zip(self.potentials, self.scopes, strict=True)
        ]

    def domains_of(self, potential: Potential) -> Domains:
        return tuple(map(self.domains.__getitem__, potential.scope))

    def drop_unconnected(self) -> None:
        """Leave out the parts that can only scale the answer, and cannot make it 0/0."""
        holders: dict[int, list[int]] = {}
        waiting, needed = list(self.kept), set()
        for index, scope in enumerate(self.scopes):
            for variable in scope:
                holders.setdefault(variable, []).append(index)
            if self.potentials[index].has_zeros:
                waiting += scope
        while waiting:
            for index in holders.pop(waiting.pop(), ()):
                if index not in needed:
                    needed.add(index)
                    waiting += self.scopes[index]
        self.scopes = [self.scopes[index] for index in sorted(needed)]
        self.potentials = [self.potentials[index] for index in sorted(needed)]

    def over_all_values(self, factor: Factor, targets: Scope) -> list[Weight]:
        """The factor's weights, with a zero for each value of the targets that was ruled out."""
        kept = tuple([variable for variable in targets if self.sizes[variable] > 1])
        weights = factor.broadcast(kept, tuple([self.sizes[variable] for variable in kept]))
        shape = [self.source.sizes[variable] for variable in targets]
        if shape == [self.sizes[variable] for variable in targets]:
            return list(weights)
        live = combinations(*[members(self.domains[variable]) for variable in targets])
        found = dict(zip(live, weights, strict=True))
        return [found.get(values, 0) for values in combinations(*map(range, shape))]

    def _narrow(self, variable: int, domain: int) -> None:
        require_possible(domain)
        self.domains[variable], self.sizes[variable] = domain, domain.bit_count()
        self._narrowed.add(variable)

    def _rule_out_zeros(self) -> None:
        """Drop each value that some factor gives only zeros, until no more can be dropped."""
        sparse = [potential for potential in self.potentials if potential.has_zeros]
        waiting, holders = dict.fromkeys(sparse), None
        while waiting:
            potential, _ = waiting.popitem()
            before = self.domains_of(potential)
            if (after := potential.supported(before)) == before:
                continue
            holders = holders or _holders(sparse)
            for variable, old, new in zip(potential.scope, before, after, strict=True):
                if new != old:
                    self._narrow(variable, new)
                    waiting.update(holders[variable])
            del waiting[potential]


def _holders(potentials: Iterable[Potential]) -> dict[int, dict[Potential, None]]:
    holders: dict[int, dict[Potential, None]] = {}
    for potential in potentials:
        for variable in potential.scope:
            holders.setdefault(variable, {})[potential] = None
    return holders
