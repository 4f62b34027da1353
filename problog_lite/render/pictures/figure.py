"""What a picture shows, whatever its format. Its strings are plain text, on one line each."""

from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError

State: TypeAlias = Literal["plain", "open", "blocked"]

INK: dict[State, str] = {"plain": "#444444", "open": "#0072B2", "blocked": "#D55E00"}
SHADE = "#D9D9D9"


class Node(Struct, frozen=True):
    name: str
    marks: tuple[str, ...] = ()  # Such as `blocks: rule 1 (diverging)`.
    state: State = "plain"
    given: bool = False
    asked: bool = False
    hidden: bool = False


class Arc(Struct, frozen=True):
    parent: int
    child: int
    state: State = "plain"


class Figure(Struct, frozen=True):
    nodes: tuple[Node, ...]
    arcs: tuple[Arc, ...]
    caption: tuple[str, ...] = ()

    def is_within(self, nodes: int, arcs: int) -> bool:
        return len(self.nodes) <= nodes and len(self.arcs) <= arcs

    def check_size(self) -> None:
        """Refuse a figure that would take long to lay out, and that nobody could read."""
        if not self.is_within(limits.DRAWN_NODES, limits.DRAWN_ARCS):
            raise LimitError(
                f"A picture may have at most {limits.DRAWN_NODES:,} nodes and "
                f"{limits.DRAWN_ARCS:,} arcs. A .dot file can hold any number."
            )
