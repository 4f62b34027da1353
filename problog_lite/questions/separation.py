"""`I(X, Y | Z)`: the d-separation verdict, with its proof."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations, islice

from problog_lite import limits
from problog_lite.errors import KBError, suggestion
from problog_lite.graph.active_paths import Numbering, Path, paths
from problog_lite.graph.d_separation import separated
from problog_lite.graph.dag import Graph
from problog_lite.language.spelling import name_text
from problog_lite.questions.answer import Answer

_SET_NAMES = ("the first set", "the second set", "the given set")


class Independence(Answer, frozen=True, dict=True):
    """True when the sets are d-separated. The paths are found when they are first asked for."""

    view = "separation"

    graph: Graph
    xs: tuple[str, ...]
    ys: tuple[str, ...]
    given: tuple[str, ...]
    separated: bool
    numbering: Numbering = "nilsson"
    is_whole: bool = True  # If not, the graph has every open path, but may lack blocked ones.

    def __bool__(self) -> bool:
        return self.separated

    @property
    def paths(self) -> tuple[Path, ...]:
        """Open paths before blocked ones, and shorter before longer."""
        return self._found[: limits.LISTED_PATHS]

    @property
    def complete(self) -> bool:
        """Whether `paths` holds every path."""
        return self.is_whole and not self.is_cut

    @property
    def is_cut(self) -> bool:
        return len(self._found) > limits.LISTED_PATHS

    @cached_property
    def _found(self) -> tuple[Path, ...]:
        every = paths(self.graph, self.xs, self.ys, self.given, self.numbering)
        return tuple(islice(every, limits.LISTED_PATHS + 1))


def prove(
    graph: Graph,
    xs: Iterable[str],
    ys: Iterable[str],
    given: Iterable[str] = (),
    numbering: Numbering = "nilsson",
) -> Independence:
    xs, ys, given = disjoint_sets(graph, xs, ys, (n for n in given if n not in graph.selected))
    given = graph.with_selected(given)
    return Independence(graph, xs, ys, given, separated(graph, xs, ys, given), numbering)


def selection_notes(graph: Graph, effect: str = "so it is always given") -> tuple[str, ...]:
    return tuple(f"{name_text(name)} is selected, {effect}." for name in graph.selected)


def disjoint_sets(graph: Graph, *groups: Iterable[str]) -> list[tuple[str, ...]]:
    """Two sets of variables and perhaps a given one, each without repeats, once they are valid."""
    sets = [dict.fromkeys(observable(graph, name) for name in group) for group in groups]
    if not (sets[0] and sets[1]):
        raise KBError("An independence question needs at least one variable in each of two sets.")
    for (one, first), (other, second) in combinations(zip(sets, _SET_NAMES, strict=False), 2):
        for name in one:
            if name in other:
                raise KBError(f"{name} is in both {first} and {second}, but they must be disjoint.")
    return [tuple(names) for names in sets]


def observable(graph: Graph, name: str) -> str:
    if name not in graph.parents:
        raise KBError(f"There is no variable {name}.{suggestion(name, graph.named)}")
    if name in graph.selected:
        raise KBError(f"{name} is selected, so it is always given and cannot be asked about.")
    if name in graph.latent:
        raise KBError(f"{name} is latent, so a question cannot name it.")
    if name in graph.hidden:
        raise KBError(f"{name} is a hidden node, so a question cannot name it.")
    return name
