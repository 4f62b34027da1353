"""The numbers that a network holds."""

from collections.abc import Iterator
from fractions import Fraction

from problog_lite.exact.numbers import Number
from problog_lite.network.network import Network
from problog_lite.network.variable import Rules, Table, Variable


def entries(variable: Variable) -> Iterator[Number]:
    """The cells of its table, or the chances of its rules."""
    if isinstance(variable.cpd, Table):
        for row in variable.cpd.rows:
            yield from row
    elif isinstance(variable.cpd, Rules):
        yield from (cause.chance for cause in variable.cpd.causes + variable.cpd.vetoes)


def symbols_in(network: Network) -> tuple[str, ...]:
    formulas = [n for v in network for n in entries(v) if not isinstance(n, Fraction)]
    return tuple(sorted({symbol for formula in formulas for symbol in formula.symbols}))
