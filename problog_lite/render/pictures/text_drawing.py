"""Figures as text: boxes and lines where those come out true, and otherwise a list of arcs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count

from problog_lite.render.pictures.figure import Arc, Figure, Node
from problog_lite.render.pictures.text_tracing import traced_arcs

_MOST_NODES, _MOST_ARCS = 30, 36
_WIDEST = 120
_LAYOUTS = (("TD", 2), ("TD", 4), ("LR", 4), ("TD", 6), ("LR", 6))  # A direction, and a gap.
_FIRST_STAND_IN = 0x100
_STAND_INS = re.compile("([\u0100-\u024f])\\1*")
_EMOJI_MODIFIED = re.compile(".[\ufe0f\U0001f3fb-\U0001f3ff]")  # One glyph, of two columns.
# A crossing becomes an unbroken upright, so that `+` always means that lines join or turn.
_ASCII = str.maketrans("┌┐└┘╭╮╰╯├┤┬┴┼│─▲▼◄►", "++++++++++++||-^v<>")


def terminal_text(figure: Figure, unicode: bool = True) -> str:
    if not figure.nodes:
        return "The network has no variables."
    return _drawn(figure, unicode) or arc_list(figure)


def arc_list(figure: Figure) -> str:
    """One line for each node, with its parents."""
    parents: list[list[str]] = [[] for _ in figure.nodes]
    for arc in figure.arcs:
        parents[arc.child].append(figure.nodes[arc.parent].name)
    lines = ["This network is too large or dense to draw clearly here, so these are its arcs:"]
    for node, above in zip(figure.nodes, parents, strict=True):
        arrow = f"{', '.join(above)} -> " if above else ""
        notes = f"   [{'; '.join(_notes(node))}]" if _notes(node) else ""
        lines.append(f"  {arrow}{node.name}{notes}")
    return "\n".join(lines)


def _flowchart(labels: Sequence[Sequence[str]], arcs: Sequence[Arc], direction: str) -> str:
    """What termaid reads. The labels must need no escaping."""
    lines = [f'n{index}["{"<br>".join(label)}"]' for index, label in enumerate(labels)]
    lines += [f"n{arc.parent} --> n{arc.child}" for arc in arcs]
    return "\n".join([f"flowchart {direction}", *lines])


def _drawn(figure: Figure, unicode: bool) -> str | None:
    """Termaid may run two arcs together, so each attempt is read back before it is shown.

    It draws a run of one letter for each line of a label. Names go in last, so none of them is
    ever read as Mermaid or as a line.
    """
    if not figure.is_within(_MOST_NODES, _MOST_ARCS):
        return None
    from termaid import render

    letters = map(chr, count(_FIRST_STAND_IN))
    labels = [{next(letters): text for text in _label(node, unicode)} for node in figure.nodes]
    texts = {letter: text for label in labels for letter, text in label.items()}
    runs = [[letter * _width(text) for letter, text in label.items()] for label in labels]
    for direction, gap in _LAYOUTS:
        source = _flowchart(runs, figure.arcs, direction)
        drawn = str(render(source, padding_x=2, gap=gap, max_label_width=_WIDEST))
        rows = drawn.splitlines()
        if max(map(len, rows), default=0) > _WIDEST:
            continue
        shown = traced_arcs(rows, [next(iter(label)) for label in labels])
        if shown == {(arc.parent, arc.child) for arc in figure.arcs}:
            lines = drawn if unicode else drawn.translate(_ASCII)
            return _STAND_INS.sub(lambda run: texts[run[1]], lines)
    return None


def _label(node: Node, unicode: bool) -> list[str]:
    shade = "░░" if unicode else "##"
    return [f"{shade} {node.name} {shade}" if node.given else node.name, *_notes(node)]


def _notes(node: Node) -> list[str]:
    flags = {"given": node.given, "hidden": node.hidden}
    return [*(word for word, holds in flags.items() if holds), *node.marks]


def _width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    letters = _EMOJI_MODIFIED.sub("..", unicodedata.normalize("NFC", text))
    spacing = [each for each in letters if unicodedata.category(each) not in ("Mn", "Me")]
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)
