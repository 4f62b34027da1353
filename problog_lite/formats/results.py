"""What readers and writers give back, and the wording that their notes share."""

from collections.abc import Sequence

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.network.network import Network

_LISTED = 5


class Imported(Struct, frozen=True):
    network: Network
    notes: tuple[str, ...] = ()


class Exported(Struct, frozen=True):
    text: str
    notes: tuple[str, ...] = ()


def refuse_joints(network: Network) -> None:
    """Anywhere but in a `.kb` file, the arcs of the chain rule would be taken for causes."""
    if members := [variable for variable in network if variable.from_joint and variable.parents]:
        names = list(dict.fromkeys(name for v in members for name in (*v.parents, v.name)))
        raise KBError(
            f"A `joint` does not say what causes what among {listed(names)}, and only a .kb file "
            "can leave that open. Choose the arcs yourself, with causes first, as in "
            f"`rebuild {', '.join(network.named[:20])}`, and convert the tables that it prints.",
            members[0].place,
        )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    rest = len(items) - _LISTED
    return ", ".join(items[:_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
