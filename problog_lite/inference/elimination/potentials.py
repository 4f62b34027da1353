"""Each variable's CPD as potentials: whole-number factors that know where their zeros are."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import compress
from itertools import product as combinations
from math import prod
from operator import or_
from typing import TypeVar

from problog_lite.inference.elimination.factors import Factor, Scope, cell_count
from problog_lite.inference.weights import Weight, WeightRing
from problog_lite.network.network import Network
from problog_lite.network.variable import GroundRule, Rules, Variable

Domain = int  # A bit for each value that a variable can still take.
Domains = tuple[Domain, ...]

# A head with more rows than this gets one small factor for each rule, and not a table.
_PLAIN_ROWS = 8
_PLAIN_CAUSES = 16
_REMEMBERED = 32
_BINARY_DIGITS = bytes.maketrans(b"\0\1", b"01")
_Known = TypeVar("_Known")


class Potential:
    """A factor of the network. Its true value is `cells / scale`."""

    def __init__(
        self, scope: Scope, shape: tuple[int, ...], cells: list[Weight], scale: Weight = 1
    ) -> None:
        self.scope, self.shape, self.cells, self.scale = scope, shape, cells, scale
        self.factor = Factor(scope, cells)
        self.has_zeros = not all(cells)
        self.whole = tuple([(1 << size) - 1 for size in shape])
        self.bits = scale.bit_length() if isinstance(scale, int) else 1
        self._masks: list[list[int]] = []
        self._supports: dict[Domains, Domains] = {}
        self._slices: dict[Domains, Factor] = {}

    def reduce(self, domains: Domains) -> Factor:
        """The factor over these domains. A variable with one value left drops out."""
        if (factor := self._slices.get(domains)) is None:
            scope = tuple([v for v, d in zip(self.scope, domains, strict=True) if d & (d - 1)])
            factor = Factor(scope, _sliced(self.cells, self.shape, domains))
            _remember(self._slices, domains, factor)
        return factor

    def supported(self, domains: Domains) -> Domains:
        """The values, within these domains, that have some cell other than zero."""
        if (support := self._supports.get(domains)) is None:
            _remember(self._supports, domains, support := self._support(domains))
        return support

    def _support(self, domains: Domains) -> Domains:
        self._masks = self._masks or _cell_masks(self.shape, self.cells)
        live = -1
        for masks, domain, whole in zip(self._masks, domains, self.whole, strict=True):
            if domain != whole:
                live &= reduce(or_, map(masks.__getitem__, members(domain)))
        pairs = zip(self._masks, domains, strict=True)
        return tuple([sum([1 << v for v in members(d) if masks[v] & live]) for masks, d in pairs])


class Potentials:
    """The factors of an acyclic network, each made when a question first needs it."""

    def __init__(self, network: Network) -> None:
        self.variables = network.variables
        self.ring = WeightRing(network)
        self.number = {name: number for number, name in enumerate(network.variables)}
        self.sizes = [len(variable.values) for variable in network]
        self.whole = [(1 << size) - 1 for size in self.sizes]
        self.constants = [number for number, size in enumerate(self.sizes) if size == 1]
        self.subtracting: set[Potential] = set()  # Each noisy-OR has one, with a negative weight.
        self._made: dict[str, list[Potential]] = {}

    def above(self, names: Iterable[str]) -> list[Potential]:
        """The factors of these variables and of their ancestors."""
        potentials: list[Potential] = []
        seen = dict.fromkeys(names)
        waiting = list(seen)
        for name in waiting:
            variable = self.variables[name]
            if name not in self._made:
                self._made[name] = self._make(variable)
            potentials += self._made[name]
            for parent in variable.parents:
                if parent not in seen:
                    seen[parent] = None
                    waiting.append(parent)
        return potentials

    def _make(self, variable: Variable) -> list[Potential]:
        scope = tuple([self.number[name] for name in (*variable.parents, variable.name)])
        if not isinstance(variable.cpd, Rules):
            return [self._potential(scope, *self.ring.clear_denominators(variable.rows))]
        causes = variable.cpd.causes
        is_small = len(scope) <= 4 and cell_count(scope[:-1], self.sizes) <= _PLAIN_ROWS
        if is_small and len(causes) <= _PLAIN_CAUSES:
            failure, scale = self._all_fail(causes, variable.parents)
            cells = [cell for weight in failure for cell in (scale - weight, weight)]
            return [self._potential(scope, cells, scale)]
        return list(self._noisy_or(scope[-1], causes))

    def _noisy_or(self, head: int, causes: Sequence[GroundRule]) -> Iterator[Potential]:
        """P(true) = 1 − Π P(a cause fails): an auxiliary variable sums the two terms.

        This is Díez and Galán's factorisation. Exact weights make its subtraction harmless.
        """
        auxiliary = self._auxiliary_variable()
        self.subtracting.add(difference := self._potential((head, auxiliary), [1, -1, 0, 1]))
        yield difference
        for cause in causes:
            parents = tuple(dict.fromkeys([condition.variable for condition in cause.body]))
            scope = tuple([self.number[name] for name in parents])
            if len(scope) <= 1 or cell_count(scope, self.sizes) <= _PLAIN_ROWS:
                failure, scale = self._all_fail([cause], parents)
                yield self._potential((auxiliary, *scope), [scale] * len(failure) + failure, scale)
            else:
                yield from self._long_body(auxiliary, cause)

    def _long_body(self, auxiliary: int, cause: GroundRule) -> Iterator[Potential]:
        """1 − chance × Π [a condition holds], by a second auxiliary variable."""
        inner = self._auxiliary_variable()
        top, scale = self.ring.ratio(cause.chance)
        yield self._potential((auxiliary, inner), [scale, 0, scale, -top], scale)
        for name, value, holds in cause.body:
            number = self.number[name]
            met = [int((each == value) == holds) for each in range(self.sizes[number])]
            yield self._potential((inner, number), [1] * len(met) + met)

    def _all_fail(
        self, causes: Sequence[GroundRule], parents: tuple[str, ...]
    ) -> tuple[list[Weight], Weight]:
        """For each row, the weight that none of these causes fires."""
        shape = tuple([self.sizes[self.number[name]] for name in parents])
        failure, scale = [1] * prod(shape), 1
        for cause in causes:
            top, bottom = self.ring.ratio(cause.chance)
            body = tuple([(parents.index(name), value, holds) for name, value, holds in cause.body])
            met = zip(failure, _rows_meeting(shape, body), strict=True)
            failure = [weight * (bottom - top if is_met else bottom) for weight, is_met in met]
            scale *= bottom
        return failure, scale

    def _auxiliary_variable(self) -> int:
        self.sizes.append(2)
        self.whole.append(0b11)
        return len(self.sizes) - 1

    def _potential(self, scope: Scope, cells: list[Weight], scale: Weight = 1) -> Potential:
        return Potential(scope, tuple([self.sizes[variable] for variable in scope]), cells, scale)


@lru_cache(maxsize=4096)
def members(domain: Domain) -> tuple[int, ...]:
    return tuple([value for value, bit in enumerate(reversed(bin(domain))) if bit == "1"])


@lru_cache(maxsize=1024)
def _rows_meeting(shape: tuple[int, ...], body: tuple[tuple[int, int, bool], ...]) -> list[bool]:
    rows = combinations(*map(range, shape))
    return [all((row[axis] == value) == holds for axis, value, holds in body) for row in rows]


def _sliced(cells: list[Weight], shape: tuple[int, ...], domains: Domains) -> list[Weight]:
    """One axis at a time, last first."""
    run = 1
    for size, domain in zip(shape[::-1], domains[::-1], strict=True):
        values = members(domain)
        if len(values) == 1 and run == 1:
            cells = cells[values[0] :: size]
        elif len(values) < size:
            is_kept = b"".join([bytes([domain >> value & 1]) * run for value in range(size)])
            cells = list(compress(cells, is_kept * (len(cells) // len(is_kept))))
        run *= len(values)
    return cells


def _remember(known: dict[Domains, _Known], domains: Domains, found: _Known) -> None:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[domains] = found


def _cell_masks(shape: tuple[int, ...], cells: Sequence[Weight]) -> list[list[int]]:
    """For each axis and value, a bit for each of its cells that is not zero."""
    nonzero = int(bytes(map(bool, cells)).translate(_BINARY_DIGITS)[::-1], 2)
    return [[mask & nonzero for mask in axis] for axis in _axis_masks(shape)]


@lru_cache(maxsize=256)
def _axis_masks(shape: tuple[int, ...]) -> list[list[int]]:
    masks = []
    for axis, size in enumerate(shape):
        run = prod(shape[axis + 1 :])
        first = int(("0" * (run * (size - 1)) + "1" * run) * prod(shape[:axis]), 2)
        masks.append([first << (run * value) for value in range(size)])
    return masks
