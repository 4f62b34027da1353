"""The factors that one question needs, cut down to the values that the evidence leaves."""

from collections.abc import Iterable, Sequence
from itertools import product as combinations

from problog_lite.errors import ImpossibleEvidenceError
from problog_lite.inference.factors import Factor, Scope, spread
from problog_lite.inference.potentials import Potential, Potentials, members
from problog_lite.inference.weights import Weight
from problog_lite.network.graph import parents_first
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition


class Problem:
    """Variables that are no ancestors of a target or of the evidence sum to 1, and are left out."""

    def __init__(
        self, network: Network, targets: Sequence[str], evidence: Sequence[Condition]
    ) -> None:
        source = self.source = network.derived(Potentials)
        variables = network.variables
        named = [*targets, *[condition.variable for condition in evidence]]
        relevant = parents_first(named, lambda name: variables[name].parents)
        self.potentials = [potential for name in relevant for potential in source.of(name)]
        self.targets = tuple([source.number[name] for name in targets])
        self.domains: dict[int, int] = {}
        for potential in self.potentials:
            self.domains.update(zip(potential.scope, potential.whole, strict=True))
        for name, value, holds in evidence:
            self.domains[source.number[name]] &= 1 << value if holds else ~(1 << value)
        self._rule_out_zeros()
        self.sizes = {variable: domain.bit_count() for variable, domain in self.domains.items()}
        self.kept = tuple([variable for variable in self.targets if self.sizes[variable] > 1])
        domain_of = self.domains.__getitem__
        self.factors = [p.within(tuple(map(domain_of, p.scope))) for p in self.potentials]

    def drop_the_unconnected(self) -> None:
        """Leave out the parts that can only scale the answer, and cannot make it 0/0."""
        holders: dict[int, list[int]] = {variable: [] for variable in self.sizes}
        for index, factor in enumerate(self.factors):
            for variable in factor.scope:
                holders[variable].append(index)
        waiting, needed = list(self.kept), set()
        for potential, factor in zip(self.potentials, self.factors, strict=True):
            if potential.has_zeros:
                waiting += factor.scope
        while waiting:
            for index in holders.pop(waiting.pop(), ()):
                if index not in needed:
                    needed.add(index)
                    waiting += self.factors[index].scope
        self.factors = [self.factors[index] for index in sorted(needed)]
        self.potentials = [self.potentials[index] for index in sorted(needed)]

    def over_all_values(self, factor: Factor, targets: Scope) -> list[Weight]:
        """The factor's weights, with a zero for each value of the targets that was ruled out."""
        kept = tuple([variable for variable in targets if self.sizes[variable] > 1])
        weights = spread(factor, kept, tuple([self.sizes[variable] for variable in kept]))
        shape = [self.source.sizes[variable] for variable in targets]
        if shape == [self.sizes[variable] for variable in targets]:
            return list(weights)
        live = combinations(*[members(self.domains[variable]) for variable in targets])
        found = dict(zip(live, weights, strict=True))
        return [found.get(values, 0) for values in combinations(*map(range, shape))]

    def _rule_out_zeros(self) -> None:
        """Drop each value that some factor gives only zeros, until no more can be dropped."""
        domains = self.domains
        if not all(domains.values()):
            raise ImpossibleEvidenceError("The evidence is impossible.")
        waiting = dict.fromkeys([p for p in reversed(self.potentials) if p.has_zeros])
        holders = _holders(waiting)
        while waiting:
            potential, _ = waiting.popitem()
            before = tuple(map(domains.__getitem__, potential.scope))
            if (after := potential.supported(before)) == before:
                continue
            if not all(after):
                raise ImpossibleEvidenceError("The evidence is impossible.")
            for variable, old, new in zip(potential.scope, before, after, strict=True):
                if new != old:
                    domains[variable] = new
                    waiting.update(holders[variable])
            del waiting[potential]


def _holders(potentials: Iterable[Potential]) -> dict[int, dict[Potential, None]]:
    holders: dict[int, dict[Potential, None]] = {}
    for potential in potentials:
        for variable in potential.scope:
            holders.setdefault(variable, {})[potential] = None
    return holders
