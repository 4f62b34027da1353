"""What readers and writers give back, and the wording that their notes share."""

from collections.abc import Sequence

from msgspec import Struct

from problog_lite.network.network import Network

_LISTED = 5


class Imported(Struct, frozen=True):
    network: Network
    notes: tuple[str, ...] = ()


class Exported(Struct, frozen=True):
    text: str
    notes: tuple[str, ...] = ()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    rest = len(items) - _LISTED
    return ", ".join(items[:_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
