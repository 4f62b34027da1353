"""Old names, until their callers are renamed."""

from collections.abc import Iterable

from problog_lite.exact.numbers import Number
from problog_lite.network.network import Network
from problog_lite.network.variable import Variable


def entries(variable: Variable) -> Iterable[Number]:
    return variable.cpd.entries()


def symbols_in(network: Network) -> tuple[str, ...]:
    return network.symbols
