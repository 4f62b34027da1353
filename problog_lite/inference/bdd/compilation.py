"""Compile a program to binary decision diagrams, where its factors would be too wide.

Each independent chance is a BDD variable, and each atom is a Boolean function of those, as in
ProbLog (De Raedt, Kimmig and Toivonen, 2007).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from itertools import product as combinations
from operator import and_, itemgetter, or_
from time import process_time

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import DDMemoryError

from problog_lite import limits
from problog_lite.exact.numbers import ONE, Number
from problog_lite.inference.bdd.model_counting import weighted_model_counts
from problog_lite.inference.bdd.variable_order import atom_orders
from problog_lite.inference.cycle_breaking import unfolded
from problog_lite.inference.lowering import Lowered
from problog_lite.inference.progress import WATCHER
from problog_lite.inference.weights import Weight, WeightRing
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Rules, Table, Variable

# Whether a rule of a variable fires, or whether a row of its table takes a value or passes it.
BDDVariable = tuple[str, int, int]

_NODES_A_SECOND = 2_000_000
_SECONDS_A_VARIABLE = 1e-3
_BUDGETS = (1 << 19, 1 << 22)


class _OverBudgetError(Exception):
    """Work need not show as nodes, since the manager frees the ones that are no longer used."""


def count_models(
    program: Lowered,
    groups: Sequence[Sequence[str]],
    evidence: Sequence[Condition],
    seconds: float,
    ring: WeightRing,
) -> tuple[list[list[Weight]], Weight] | None:
    """For each group of variables, the weight of each combination of their values with the
    evidence; and the scale of all those weights.

    None if no diagram was found in about this long, or within the limits.
    """
    wanted = [*chain.from_iterable(groups), *[condition.variable for condition in evidence]]
    most = int(min(seconds * _NODES_A_SECOND, limits.DIAGRAM_NODES))
    for encoding, nodes in _attempts(program.cyclic, wanted, most):
        try:
            roots = _Compiler(encoding, nodes).compile(groups, evidence)
        except (DDMemoryError, _OverBudgetError):
            continue
        chances = list(map(ring.ratio, encoding.chances))
        weights, scale = weighted_model_counts(list(chain.from_iterable(roots)), chances)
        found = iter(weights)
        return [list(islice(found, len(group))) for group in roots], scale
    return None


class _Encoding:
    """A program with its cycles unfolded, and its BDD variables in levels, for one atom order."""

    def __init__(self, cyclic: Network, wanted: list[str], atoms: list[str]) -> None:
        rank = {name: position for position, name in enumerate(atoms)}
        program = unfolded(cyclic, rank)
        self.network = program.network
        self.order = self.network.in_order(wanted)
        self.progress = 0.0  # The share of the variables that the last attempt compiled.
        ranked = [
            (max([rank[a] for a in (*program.origins.get(v.name, [v.name]), *near)]), key, chance)
            for v in self.order
            for near, key, chance in _bdd_variables(v)
        ]
        ranked.sort(key=itemgetter(0))
        self.levels = {key: level for level, (_, key, _) in enumerate(ranked)}
        self.chances = [chance for *_, chance in ranked]


def _attempts(cyclic: Network, wanted: list[str], most: int) -> Iterator[tuple[_Encoding, int]]:
    """Each order on a growing budget of nodes, and last the one that got furthest."""
    encodings = []
    for atoms in atom_orders(cyclic, wanted):
        encodings.append(_Encoding(cyclic, wanted, atoms))
        yield encodings[-1], min(most, _BUDGETS[0])
    for tried, nodes in zip(_BUDGETS, [*_BUDGETS[1:], most], strict=True):
        encodings.sort(key=lambda encoding: -encoding.progress)
        if tried < most:
            chosen = encodings[: 1 if tried == _BUDGETS[-1] else 2]
            yield from ((encoding, min(most, nodes)) for encoding in chosen)


class _Compiler:
    """One attempt, with room for so many nodes."""

    def __init__(self, encoding: _Encoding, nodes: int) -> None:
        self.encoding, self.levels = encoding, encoding.levels
        self._seconds = limits.DIAGRAM_SECONDS * nodes / limits.DIAGRAM_NODES
        self._manager = BCDDManager(max(nodes, 1 << 12), max(nodes >> 2, 1 << 12), 1)
        self._manager.add_vars(len(self.levels))
        self._true, self._false = self._manager.true(), self._manager.false()
        self._values: dict[str, list[BCDDFunction]] = {}  # Where each variable has each value.

    def compile(
        self, groups: Sequence[Sequence[str]], evidence: Sequence[Condition]
    ) -> list[list[BCDDFunction]]:
        order = self.encoding.order
        deadline = process_time() + self._seconds + _SECONDS_A_VARIABLE * len(order)
        with WATCHER.get()(self._seconds) as advance:
            for done, variable in enumerate(order):
                self.encoding.progress = done / len(order)
                self._values[variable.name] = self._variable(variable)
                advance(self._seconds / len(order))
                if process_time() > deadline:
                    raise _OverBudgetError
        seen = _joined(and_, [self._condition(c) for c in evidence], self._true)
        cases = [combinations(*[self._values[name] for name in group]) for group in groups]
        roots = [[reduce(and_, case, seen) for case in group] for group in cases]
        # Counting takes about ten times the memory, node for node, that the manager does.
        if any(root.node_count() > limits.DIAGRAM_NODES // 8 for group in roots for root in group):
            raise _OverBudgetError
        return roots

    def _variable(self, variable: Variable) -> list[BCDDFunction]:
        if isinstance(variable.cpd, Table):
            return self._table(variable, variable.cpd)
        assert isinstance(variable.cpd, Rules)
        fired = []
        for number, cause in enumerate(variable.cpd.causes):
            needs = [self._condition(condition) for condition in cause.body]
            if (level := self.levels.get((variable.name, number, 0))) is not None:
                needs.append(self._manager.var(level))
            fired.append(_joined(and_, needs, self._true))
        true = _joined(or_, fired, self._false)
        return [true, ~true]

    def _table(self, variable: Variable, table: Table) -> list[BCDDFunction]:
        values = [self._false] * len(variable.values)
        rows = zip(self.encoding.network.combinations(variable.parents), table.rows, strict=True)
        for number, (combination, row) in enumerate(rows):
            needs = [self._values[p][v] for p, v in zip(variable.parents, combination, strict=True)]
            undecided = _joined(and_, needs, self._true)
            for value, _ in _conditional_chances(row):
                level = self.levels.get((variable.name, number, value))
                taken = self._true if level is None else self._manager.var(level)
                values[value] |= undecided & taken
                undecided &= ~taken
        return values

    def _condition(self, condition: Condition) -> BCDDFunction:
        name, value, holds = condition
        values = self._values[name]
        met = values[value] if value < len(values) else self._false
        return met if holds else ~met


def _joined(
    join: Callable[[BCDDFunction, BCDDFunction], BCDDFunction],
    parts: list[BCDDFunction],
    neutral: BCDDFunction,
) -> BCDDFunction:
    """Deepest first, so that each join adds to the top of the last and copies none of it."""
    if len(parts) > 2:
        parts.sort(key=lambda part: -(part.node_level() or 0))
    return reduce(join, parts) if parts else neutral


def _bdd_variables(variable: Variable) -> Iterator[tuple[Sequence[str], BDDVariable, Number]]:
    """Each one that it needs, after the atoms that it should lie near, and with its chance."""
    if isinstance(variable.cpd, Rules):
        for number, cause in enumerate(variable.cpd.causes):
            if cause.chance is not ONE and cause.chance != 1:
                yield [c.variable for c in cause.body], (variable.name, number, 0), cause.chance
    elif isinstance(variable.cpd, Table):
        for number, row in enumerate(variable.cpd.rows):
            for value, chance in _conditional_chances(row):
                if chance != 1:
                    yield variable.parents, (variable.name, number, value), chance


def _conditional_chances(row: Sequence[Number]) -> Iterator[tuple[int, Number]]:
    """Each possible value, with its chance given that no earlier one was taken."""
    rest: Number = ONE
    for value, chance in enumerate(row):
        if chance and rest:
            yield value, chance / rest
            rest = rest - chance
