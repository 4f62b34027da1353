"""A line of arcs, in which a comma may join a group or start the next chain."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.graph.dag import cycles
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Chain, Name


class ArcGroup(Struct, frozen=True):
    members: tuple[Name, ...]
    has_braces: bool = False


def read_chain(groups: Sequence[ArcGroup]) -> list[Chain]:
    """`A -> B, C -> D` is a diamond or two arcs, so it is refused unless only one reading works."""
    whole = tuple(group.members for group in groups)
    inner = range(1, len(groups) - 1)
    unclear = [at for at in inner if len(whole[at]) > 1 and not groups[at].has_braces]
    if not unclear:
        return [whole]
    apart = _cut(whole, unclear)
    is_only_cut = all(len(whole[at]) == 2 for at in unclear)
    if _parents([whole]) == _parents(apart) or (is_only_cut and cycles(_parents([whole]))):
        return apart
    raise KBError(
        "A comma between two arrows can be read in two ways.\n"
        f"For separate arcs, write: {'; '.join(map(_text, apart))}\n"
        f"For arcs to and from each member of a group, write: {_text(whole)}",
        whole[unclear[0]][-1].place,
    )


def _cut(chain: Chain, positions: Sequence[int]) -> list[Chain]:
    """The chains that start at the last member of each of these groups."""
    chains: list[Chain] = [()]
    for at, group in enumerate(chain):
        if at in positions:
            chains[-1] += (group[:-1],)
            chains.append((group[-1:],))
        else:
            chains[-1] += (group,)
    return chains


def _parents(chains: Sequence[Chain]) -> dict[str, set[str]]:
    parents: dict[str, set[str]] = {
        each.name: set() for chain in chains for group in chain for each in group
    }
    for tails, heads in (pair for chain in chains for pair in pairwise(chain)):
        for head in heads:
            parents[head.name].update(tail.name for tail in tails)
    return parents


def _text(chain: Chain) -> str:
    lists = [(", ".join(name_text(each.name) for each in group), len(group)) for group in chain]
    return " -> ".join(f"{{{text}}}" if size > 1 else text for text, size in lists)
