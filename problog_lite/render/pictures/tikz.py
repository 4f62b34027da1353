"""Figures as TikZ pictures, which need no TikZ library."""

from problog_lite.render.pictures.figure import Figure, Node, State
from problog_lite.render.pictures.layout import GAP, Layout, Point
from problog_lite.render.tex_letters import escaped, printed_width

# In centimetres: the text block of a plain article, and about the size of its letters.
_PAGE_WIDTH, _PAGE_HEIGHT = 12.0, 17.0
_LETTER, _SMALL_LETTER, _LINE = 0.19, 0.135, 0.4
_INK: dict[State, str] = {"plain": "black", "open": "blue!70!black", "blocked": "red!75!black"}
_STROKES: dict[State, str] = {"plain": "semithick", "open": "ultra thick", "blocked": "dashed"}


def tikz_text(figure: Figure) -> str:
    figure.check_size()
    layout = Layout(list(map(_size, figure.nodes)), figure.arcs)
    scale = min(1, _PAGE_WIDTH / layout.width, _PAGE_HEIGHT / max(layout.height, GAP))
    # Shrinking the units keeps a very long network inside the largest length that TeX has.
    lines = [
        f"\\begin{{tikzpicture}}[x={scale:.4f}cm, y={-scale:.4f}cm, >=stealth,",
        f"    rounded corners={4 * scale:.2f}pt,",
        f"    every node/.style={{scale={scale:.4f}, align=center}}]",
    ]
    for index, node in enumerate(figure.nodes):
        place = _point(layout.boxes[index][:2])
        lines.append(f"  \\node[{_style(node)}] (n{index}) at {place} {{{_label(node)}}};")
    for arc in figure.arcs:
        way = " -- ".join(
            [f"(n{arc.parent})", *map(_point, layout.corners(arc)), f"(n{arc.child})"]
        )
        lines.append(f"  \\draw[->, {_STROKES[arc.state]}, {_INK[arc.state]}] {way};")
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


def _point(point: Point) -> str:
    return f"({point[0]:.2f}, {point[1]:.2f})"


def _size(node: Node) -> Point:
    widths = [printed_width(node.name) * _LETTER, *(len(m) * _SMALL_LETTER for m in node.marks)]
    return max(widths) + 0.3, len(widths) * _LINE + 0.25


def _style(node: Node) -> str:
    extras = {"fill=black!15": node.given, "very thick": node.asked, "dashed": node.hidden}
    return ", ".join([f"draw={_INK[node.state]}", *(key for key, on in extras.items() if on)])


def _label(node: Node) -> str:
    marks = [f"{{\\scriptsize\\color{{{_INK[node.state]}}}{mark}}}" for mark in node.marks]
    return "\\\\".join([f"\\strut\\mbox{{{escaped(node.name)}}}", *marks])
