"""Read a text drawing back into arcs, following its lines as a reader's eye would."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

GridPoint = tuple[int, int]  # A row and a column, or a step between two cells.

_UP, _DOWN, _LEFT, _RIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)
_ARROWS = {"▲": _UP, "▼": _DOWN, "◄": _LEFT, "►": _RIGHT}
_ARMS = {_UP: "│╰╯└┘├┤┴┼", _DOWN: "│╭╮┌┐├┤┬┼", _LEFT: "─╮╯┐┘┤┬┴┼", _RIGHT: "─╭╰┌└├┬┴┼"}


def traced_arcs(rows: Sequence[str], letters: Sequence[str]) -> set[tuple[int, int]] | None:
    """The arcs between the boxes that hold these letters, or None if a line leads nowhere."""
    signs = {
        (r, c): sign for r, row in enumerate(rows) for c, sign in enumerate(row) if sign != " "
    }
    places = {sign: cell for cell, sign in signs.items()}
    boxes = [_box_around(places[letter], signs) for letter in letters if letter in places]
    owners = {cell: index for index, box in enumerate(boxes) for cell in box}
    arcs: set[tuple[int, int]] = set()
    unexplained = signs.keys() - owners.keys()
    for cell, parent in owners.items():
        for step, arms in _ARMS.items():
            if signs.get(cell, " ") in arms and owners.get(_moved(cell, step)) != parent:
                ends, passed = _follow(_moved(cell, step), step, signs, owners)
                if ends is None:
                    return None
                arcs.update((parent, child) for child in ends)
                unexplained -= passed
    return arcs if len(boxes) == len(letters) and not unexplained else None


def _follow(
    start: GridPoint,
    first_step: GridPoint,
    signs: Mapping[GridPoint, str],
    owners: Mapping[GridPoint, int],
) -> tuple[set[int] | None, set[GridPoint]]:
    """The boxes that this line points at, and its cells. It forks at a T, and crosses at a +."""
    ends: set[int] = set()
    waiting = [(start, first_step)]
    seen = set(waiting)
    for cell, step in waiting:
        sign, back = signs.get(cell, " "), (-step[0], -step[1])
        if sign in _ARROWS and _ARROWS[sign] != back and _moved(cell, _ARROWS[sign]) in owners:
            ends.add(owners[_moved(cell, _ARROWS[sign])])
        elif sign not in _ARMS[back]:
            return None, set()
        elif cell not in owners:
            ways = [step] if sign == "┼" else [w for w in _ARMS if sign in _ARMS[w] and w != back]
            fresh = {(_moved(cell, way), way) for way in ways} - seen
            seen |= fresh
            waiting += fresh
    return ends, {cell for cell, _ in seen}


def _box_around(cell: GridPoint, signs: Mapping[GridPoint, str]) -> Iterable[GridPoint]:
    def border(step: GridPoint) -> GridPoint:
        near = ((cell[0] + step[0] * far, cell[1] + step[1] * far) for far in range(len(signs)))
        return next((each for each in near if signs.get(each, " ") in "│─├┤┬┴"), cell)

    rows = range(border(_UP)[0], border(_DOWN)[0] + 1)
    return product(rows, range(border(_LEFT)[1], border(_RIGHT)[1] + 1))


def _moved(cell: GridPoint, step: GridPoint) -> GridPoint:
    return cell[0] + step[0], cell[1] + step[1]
