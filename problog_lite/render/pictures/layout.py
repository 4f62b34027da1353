"""Places for a figure's nodes and arcs, in centimetres, in layers from top to bottom.

Each layer is ordered by the barycentre heuristic (Sugiyama, Tagawa and Toda, 1981).
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from problog_lite.graph.dag import topological_generations
from problog_lite.render.pictures.figure import Arc

GAP = 0.9
_LANES = (0, 0.14, -0.14, 0.28, -0.28, 0.07, -0.07, 0.21, -0.21)  # Side by side in one gap.

Point = tuple[float, float]  # Across, and down.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    layer: int


class Layout:
    def __init__(self, sizes: Sequence[Point], arcs: Sequence[Arc]) -> None:
        self.boxes: dict[int, Box] = {}
        self.layers: list[list[Box]] = []
        self.height = 0.0
        self._traffic: Counter[tuple[int, float]] = Counter()
        for nodes in _layers(len(sizes), arcs):
            tallest = max(sizes[node][1] for node in nodes)
            left = -sum(sizes[node][0] + GAP for node in nodes) / 2
            for node in nodes:
                x, y = left + (sizes[node][0] + GAP) / 2, self.height + tallest / 2
                self.boxes[node] = Box(x, y, *sizes[node], len(self.layers))
                left += sizes[node][0] + GAP
            self.layers.append([self.boxes[node] for node in nodes])
            self.height += tallest + GAP
        self.width = max((2 * (b.x + GAP) + b.width for b in self.boxes.values()), default=GAP)

    def corners(self, arc: Arc) -> list[Point]:
        """Where the arc must turn to stay clear of other nodes: it passes layers in their gaps."""
        start, end = self.boxes[arc.parent], self.boxes[arc.child]
        corners: list[Point] = []
        for layer in self.layers[start.layer + 1 : end.layer]:
            y, reach = layer[0].y, max(box.height for box in layer) / 2
            straight = start.x + (end.x - start.x) * (y - start.y) / (end.y - start.y)
            x = self._lane(layer, straight)
            corners += [(x, y - reach), (x, y + reach)]
        first, last = (corners[0], corners[-1]) if corners else (end[:2], start[:2])
        return [*self._clearing(start, first), *corners, *self._clearing(end, last)]

    def _lane(self, layer: Sequence[Box], wanted: float) -> float:
        gaps = [round(b.x + side * (b.width + GAP) / 2, 3) for b in layer for side in (1, -1)]
        gap = min(gaps, key=lambda x: abs(x - wanted) + self._traffic[layer[0].layer, x] / 4)
        lane = _LANES[self._traffic[layer[0].layer, gap] % len(_LANES)]
        self._traffic[layer[0].layer, gap] += 1
        return gap + lane

    def _clearing(self, box: Box, towards: Point) -> list[Point]:
        """A corner just outside the box's layer, if a straight line would graze a neighbour."""
        layer = self.layers[box.layer]
        across, down = towards[0] - box.x, towards[1] - box.y
        reach = max(each.height for each in layer) / 2 + 0.05
        has_neighbour = any((each.x - box.x) * across > 0 for each in layer)
        if not has_neighbour or abs(across * reach / down) < box.width / 2 + GAP * 0.7:
            return []
        side, way = across / abs(across), down / abs(down)
        return [(box.x + side * (box.width + GAP) / 2, box.y + way * (reach + 0.15))]


def _layers(count: int, arcs: Sequence[Arc]) -> list[list[int]]:
    """Sweep down and up, sorting each layer by the mean position of its nodes' neighbours."""
    parents: dict[int, list[int]] = {node: [] for node in range(count)}
    children: dict[int, list[int]] = {node: [] for node in range(count)}
    for arc in arcs:
        parents[arc.child].append(arc.parent)
        children[arc.parent].append(arc.child)
    layers = topological_generations(parents)
    across = {node: x for layer in layers for node, x in _centred(layer)}
    orders = [[list(layer) for layer in layers]]  # On a tie, the order as written wins.
    for neighbours, sweep in [(parents, layers), (children, layers[::-1]), (parents, layers)]:
        for layer in sweep:
            layer.sort(key=lambda node: fmean(across[n] for n in neighbours[node] or [node]))
            across.update(_centred(layer))
        orders.append([list(layer) for layer in layers])
    return min(orders, key=lambda order: _crossings(order, children))


def _crossings(layers: Sequence[Sequence[int]], children: Mapping[int, Sequence[int]]) -> int:
    """Those of the arcs between each layer and the next."""
    count = 0
    for upper, lower in pairwise(layers):
        place = {node: index for index, node in enumerate(lower)}
        ends = [x for n in upper for x in sorted(place[c] for c in children[n] if c in place)]
        count += sum(first > second for first, second in combinations(ends, 2))
    return count


def _centred(layer: Sequence[int]) -> list[tuple[int, float]]:
    return [(node, index - (len(layer) - 1) / 2) for index, node in enumerate(layer)]
