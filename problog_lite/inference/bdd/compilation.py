"""Exact inference by binary decision diagrams, for programs whose factors would be too wide.

Each independent chance is a coin, and each atom is a Boolean function of the coins.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, islice
from itertools import product as combinations
from operator import and_, or_
from time import process_time
from typing import Any

from oxidd.bcdd import BCDDManager
from oxidd.util import DDMemoryError

from problog_lite import limits
from problog_lite.exact.numbers import ONE, Number
from problog_lite.graph.dag import topological_order
from problog_lite.inference.bdd.model_counting import Diagram, model_weights
from problog_lite.inference.bdd.variable_order import arrangements
from problog_lite.inference.cycle_breaking import Unfolded, unfolded
from problog_lite.inference.elimination.potentials import Potentials
from problog_lite.inference.lowering import Lowered
from problog_lite.inference.posteriors import Evidence
from problog_lite.inference.progress import WATCHER
from problog_lite.inference.weights import Weight
from problog_lite.network.variable import Condition, Rules, Table, Variable

Coin = tuple[str, int, int]  # A variable, and its rule, or its row and the value to take or pass.

_NODES_A_SECOND = 2_000_000
_SECONDS_A_VARIABLE = 1e-3
_BUDGETS = (1 << 19, 1 << 22)


class _OverBudgetError(Exception):
    """Work need not show as nodes, since the manager frees the ones that are no longer used."""


def count_models(
    program: Lowered, groups: Sequence[Sequence[str]], evidence: Evidence, seconds: float
) -> tuple[list[list[Weight]], Weight] | None:
    """For each group of variables, the weight of each combination of their values with the
    evidence; and the scale of all those weights.

    None if no diagram was found in about this long, or within the limits.
    """
    wanted = [*chain.from_iterable(groups), *[condition.variable for condition in evidence]]
    most = int(min(seconds * _NODES_A_SECOND, limits.DIAGRAM_NODES))
    for compiler, nodes in _attempts(program, wanted, most):
        try:
            roots = compiler.compile(groups, evidence, nodes)
        except (DDMemoryError, _OverBudgetError):
            compiler.release()
            continue
        weigher = program.network.derived(Potentials).weigher
        coins = [weigher.ratio(chance) for chance in compiler.chances]
        weights, scale = model_weights(list(chain.from_iterable(roots)), coins)
        found = iter(weights)
        return [list(islice(found, len(group))) for group in roots], scale
    return None


def _attempts(program: Lowered, wanted: list[str], most: int) -> Iterator[tuple["_Compiler", int]]:
    """Each arrangement on a growing budget of nodes, and last the one that got furthest."""
    compilers = []
    for order in arrangements(program.cyclic, wanted):
        rank = {name: position for position, name in enumerate(order)}
        compilers.append(_Compiler(unfolded(program.cyclic, rank), wanted, rank))
        yield compilers[-1], min(most, _BUDGETS[0])
    for tried, nodes in zip(_BUDGETS, [*_BUDGETS[1:], most], strict=True):
        compilers.sort(key=lambda compiler: -compiler.progress)
        if tried < most:
            chosen = compilers[: 1 if tried == _BUDGETS[-1] else 2]
            yield from ((compiler, min(most, nodes)) for compiler in chosen)


class _Compiler:
    def __init__(self, program: Unfolded, wanted: list[str], rank: Mapping[str, int]) -> None:
        network = self.network = program.network
        self.order = [
            network[name] for name in topological_order(wanted, lambda n: network[n].parents)
        ]
        self.progress = 0.0
        coins = [
            (
                max([rank[atom] for atom in (*program.origins.get(v.name, [v.name]), *near)]),
                coin,
                chance,
            )
            for v in self.order
            for near, coin, chance in _coins(v)
        ]
        coins.sort(key=lambda coin: coin[0])
        self.levels = {key: level for level, (_, key, _) in enumerate(coins)}
        self.chances = [chance for *_, chance in coins]
        self.release()

    def release(self) -> None:
        self._manager: Any = None
        self._values: dict[str, list[Diagram]] = {}  # For each variable, where it has each value.

    def compile(
        self, groups: Sequence[Sequence[str]], evidence: Evidence, nodes: int
    ) -> list[list[Diagram]]:
        self._manager = BCDDManager(max(nodes, 1 << 12), max(nodes >> 2, 1 << 12), 1)
        self._manager.add_vars(len(self.levels))
        seconds = limits.DIAGRAM_SECONDS * nodes / limits.DIAGRAM_NODES
        deadline = process_time() + seconds + _SECONDS_A_VARIABLE * len(self.order)
        with WATCHER.get()(seconds) as advance:
            for done, variable in enumerate(self.order):
                self.progress = done / len(self.order)
                self._values[variable.name] = self._variable(variable)
                advance(seconds / len(self.order))
                if process_time() > deadline:
                    raise _OverBudgetError
        seen = self._joined(and_, [self._condition(c) for c in evidence], self._manager.true())
        cases = [combinations(*[self._values[name] for name in group]) for group in groups]
        roots = [[reduce(and_, case, seen) for case in group] for group in cases]
        # Counting takes about ten times the memory, node for node, that the manager does.
        if any(root.node_count() > limits.DIAGRAM_NODES // 8 for group in roots for root in group):
            raise _OverBudgetError
        return roots

    def _variable(self, variable: Variable) -> list[Diagram]:
        if isinstance(variable.cpd, Table):
            return self._table(variable, variable.cpd)
        assert isinstance(variable.cpd, Rules)
        fired = []
        for number, cause in enumerate(variable.cpd.causes):
            needs = [self._condition(condition) for condition in cause.body]
            if (level := self.levels.get((variable.name, number, 0))) is not None:
                needs.append(self._manager.var(level))
            fired.append(self._joined(and_, needs, self._manager.true()))
        true = self._joined(or_, fired, self._manager.false())
        return [true, ~true]

    def _table(self, variable: Variable, table: Table) -> list[Diagram]:
        values = [self._manager.false()] * len(variable.values)
        rows = zip(self.network.combinations(variable.parents), table.rows, strict=True)
        for number, (combination, row) in enumerate(rows):
            needs = [self._values[p][v] for p, v in zip(variable.parents, combination, strict=True)]
            undecided = self._joined(and_, needs, self._manager.true())
            for value, chance in _in_turn(row):
                level = self.levels.get((variable.name, number, value))
                taken = self._manager.true() if chance == 1 else self._manager.var(level)
                values[value] |= undecided & taken
                undecided &= ~taken
        return values

    def _condition(self, condition: Condition) -> Diagram:
        name, value, holds = condition
        values = self._values[name]
        met = values[value] if value < len(values) else self._manager.false()
        return met if holds else ~met

    def _joined(self, join: Any, parts: list[Diagram], neutral: Diagram) -> Diagram:
        """Deepest first, so that each join adds to the top of the last and copies none of it."""
        if len(parts) > 2:
            parts.sort(key=lambda part: -(part.node_level() or 0))
        return reduce(join, parts) if parts else neutral


def _coins(variable: Variable) -> Iterator[tuple[Sequence[str], Coin, Number]]:
    """Each of its coins, with the other variables that it should lie near, and its chance."""
    if isinstance(variable.cpd, Rules):
        for number, cause in enumerate(variable.cpd.causes):
            if cause.chance is not ONE and cause.chance != 1:
                yield [c.variable for c in cause.body], (variable.name, number, 0), cause.chance
    elif isinstance(variable.cpd, Table):
        for number, row in enumerate(variable.cpd.rows):
            for value, chance in _in_turn(row):
                if chance != 1:
                    yield variable.parents, (variable.name, number, value), chance


def _in_turn(row: Sequence[Number]) -> Iterator[tuple[int, Number]]:
    """Each possible value, with its chance given that no earlier one was taken."""
    rest: Number = ONE
    for value, chance in enumerate(row):
        if chance and rest:
            yield value, chance / rest
            rest = rest - chance
