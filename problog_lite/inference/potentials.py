"""Each variable's table or rules, as whole-number factors that know where their zeros are."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product as combinations
from math import prod

from problog_lite.inference.factors import Factor, Picker, Scope, picker
from problog_lite.inference.weights import Weigher, Weight
from problog_lite.network.network import Network
from problog_lite.network.variable import Cause, Rules, Table, Variable

Domain = int  # A bit for each value that a variable can still take.
Domains = tuple[Domain, ...]

# A head with more rows than this gets one small factor for each rule, and not a table.
_PLAIN_ROWS = 8
_PLAIN_CAUSES = 16


class Potential:
    """A factor of the network. Its true value is `cells / scale`."""

    def __init__(
        self, scope: Scope, shape: tuple[int, ...], cells: list[Weight], scale: Weight = 1
    ) -> None:
        self.scope, self.shape, self.cells, self.scale = scope, shape, cells, scale
        self.has_zeros = not all(cells)
        self.whole = tuple([(1 << size) - 1 for size in shape])
        self.bits = scale.bit_length() if type(scale) is int else 1

    def supported(self, domains: Domains) -> Domains:
        """The values, within these domains, that have some cell other than zero."""
        live = -1
        for masks, domain, whole in zip(self._masks, domains, self.whole, strict=True):
            if domain != whole:
                live &= sum([masks[value] for value in members(domain)])
        return tuple(
            [
                sum([1 << value for value in members(domain) if masks[value] & live])
                for masks, domain in zip(self._masks, domains, strict=True)
            ]
        )

    def within(self, domains: Domains) -> Factor:
        """The factor over these domains. A variable with one value left drops out."""
        if domains == self.whole and 1 not in domains:
            return Factor(self.scope, self.cells)
        scope = tuple([v for v, d in zip(self.scope, domains, strict=True) if d & (d - 1)])
        return Factor(scope, _slicer(self.shape, domains)(self.cells))

    @cached_property
    def _masks(self) -> list[list[int]]:
        """For each axis and value, a bit for each of its cells that is not zero."""
        nonzero = int("".join(["1" if cell else "0" for cell in reversed(self.cells)]), 2)
        return [[mask & nonzero for mask in axis] for axis in _axis_masks(self.shape)]


class Potentials:
    """The factors of an acyclic network, each made when a question first needs it."""

    def __init__(self, network: Network) -> None:
        self.variables = network.variables
        self.weigher = Weigher(network)
        self.number = {name: number for number, name in enumerate(network.variables)}
        self.sizes = [len(variable.values) for variable in network]
        self.subtracts = False  # Whether some weight is negative.
        self._made: dict[str, list[Potential]] = {}

    def of(self, name: str) -> list[Potential]:
        if (made := self._made.get(name)) is None:
            made = self._made[name] = self._make(self.variables[name])
        return made

    def _make(self, variable: Variable) -> list[Potential]:
        scope = tuple([self.number[name] for name in (*variable.parents, variable.name)])
        if isinstance(variable.law, Table):
            return [self._potential(scope, *self.weigher.scaled(variable.law.rows))]
        if not isinstance(variable.law, Rules):
            raise variable.missing_numbers()
        causes = variable.law.causes
        is_small = len(scope) <= 4 and prod([self.sizes[v] for v in scope[:-1]]) <= _PLAIN_ROWS
        if is_small and len(causes) <= _PLAIN_CAUSES:
            silent, scale = self._silence(causes, variable.parents)
            cells = [cell for weight in silent for cell in (scale - weight, weight)]
            return [self._potential(scope, cells, scale)]
        return list(self._noisy_or(scope[-1], causes))

    def _noisy_or(self, head: int, causes: Sequence[Cause]) -> Iterator[Potential]:
        """P(true) = 1 − Π P(a cause stays silent): a hidden switch sums the two terms.

        This is Díez and Galán's factorisation. Exact weights make its subtraction harmless.
        """
        switch = self._switch()
        yield self._potential((head, switch), [1, -1, 0, 1])
        for cause in causes:
            parents = tuple(dict.fromkeys([condition.variable for condition in cause.body]))
            scope = tuple([self.number[name] for name in parents])
            if len(scope) <= 1 or prod([self.sizes[v] for v in scope]) <= _PLAIN_ROWS:
                silent, scale = self._silence([cause], parents)
                yield self._potential((switch, *scope), [scale] * len(silent) + silent, scale)
            else:
                yield from self._long_body(switch, cause)

    def _long_body(self, switch: int, cause: Cause) -> Iterator[Potential]:
        """1 − chance × Π [a condition holds], by a second switch."""
        inner = self._switch()
        top, scale = self.weigher.ratio(cause.chance)
        yield self._potential((switch, inner), [scale, 0, scale, -top], scale)
        for name, value, holds in cause.body:
            number = self.number[name]
            met = [int((each == value) == holds) for each in range(self.sizes[number])]
            yield self._potential((inner, number), [1] * len(met) + met)

    def _silence(
        self, causes: Sequence[Cause], parents: tuple[str, ...]
    ) -> tuple[list[Weight], Weight]:
        """For each row, the weight that none of these causes fires."""
        shape = tuple([self.sizes[self.number[name]] for name in parents])
        silent, scale = [1] * prod(shape), 1
        for cause in causes:
            top, bottom = self.weigher.ratio(cause.chance)
            body = tuple([(parents.index(name), value, holds) for name, value, holds in cause.body])
            met = zip(silent, _rows_meeting(shape, body), strict=True)
            silent = [weight * (bottom - top if is_met else bottom) for weight, is_met in met]
            scale *= bottom
        return silent, scale

    def _switch(self) -> int:
        self.subtracts = True
        self.sizes.append(2)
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


@lru_cache(maxsize=1024)
def _slicer(shape: tuple[int, ...], domains: Domains) -> Picker:
    strides = [prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return picker([[v * s for v in members(d)] for s, d in zip(strides, domains, strict=True)])


@lru_cache(maxsize=256)
def _axis_masks(shape: tuple[int, ...]) -> list[list[int]]:
    masks = []
    for axis, size in enumerate(shape):
        run = prod(shape[axis + 1 :])
        first = int(("0" * (run * (size - 1)) + "1" * run) * prod(shape[:axis]), 2)
        masks.append([first << (run * value) for value in range(size)])
    return masks
