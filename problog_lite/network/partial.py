"""A table of another tool's file in which some rows hold only zeros."""

from collections.abc import Mapping
from fractions import Fraction

from problog_lite.network.variable import MissingCPD, Table


class PartialTable(MissingCPD, frozen=True):
    """All that needs its numbers is refused, until they are shown to be enough."""

    rows: tuple[tuple[Fraction, ...], ...] = ()
    blank: Mapping[int, str] = {}  # The message for each row of zeros, by its index.

    def filled(self) -> Table:
        """With every value possible in the blank rows, so that no case is wrongly ruled out."""
        size = len(self.rows[0])
        uniform = (Fraction(1, size),) * size
        return Table(tuple(row if any(row) else uniform for row in self.rows))
