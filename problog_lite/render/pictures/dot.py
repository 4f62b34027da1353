"""Figures in Graphviz's language, and as the SVG that Graphviz makes of it."""

from html import escape

from problog_lite.errors import KBError
from problog_lite.render.pictures.figure import INK, SHADE, Figure, Node, State

_ARC_STYLES: dict[State, str] = {
    "plain": "",
    "open": f' [color="{INK["open"]}", penwidth=2.6]',
    "blocked": f' [color="{INK["blocked"]}", penwidth=1.4, style=dashed]',
}
_CURVED_ARCS = 200  # Past this, Graphviz's best effort takes many seconds.


def dot_text(figure: Figure) -> str:
    lines = [
        'graph [fontname="Helvetica", fontsize=11, pad=0.15, ranksep=0.45];',
        f'node [fontname="Helvetica", shape=box, color="{INK["plain"]}", margin="0.15,0.07"];',
        f'edge [color="{INK["plain"]}", arrowsize=0.8];',
    ]
    if len(figure.arcs) > _CURVED_ARCS:
        lines.append("graph [splines=line, nslimit=2, mclimit=0.2];")
    if figure.caption:
        lines.append(f"label=< <br/>{'<br/>'.join(map(_escaped, figure.caption))}>;")
    lines += [f"n{index} [{_attributes(node)}];" for index, node in enumerate(figure.nodes)]
    lines += [f"n{arc.parent} -> n{arc.child}{_ARC_STYLES[arc.state]};" for arc in figure.arcs]
    return "digraph network {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def svg_text(figure: Figure) -> str:
    figure.check_size()
    try:
        from pygraphviz import AGraph
    except ImportError:
        raise KBError(
            "SVG needs one more package: pip install pygraphviz. "
            "The formats .dot, .mmd, .tex and .txt work without it."
        ) from None
    return str(AGraph(string=dot_text(figure)).draw(format="svg", prog="dot").decode())


def _attributes(node: Node) -> str:
    name = _escaped(node.name) or " "
    ink = INK[node.state]
    marks = [f'<br/><font point-size="10" color="{ink}">{mark}</font>' for mark in node.marks]
    attributes = [
        f"label=<{f'<b>{name}</b>' if node.asked else name}{''.join(marks)}>",
        'style="rounded,filled,dashed"' if node.hidden else 'style="rounded,filled"',
        f'fillcolor="{SHADE if node.given else "white"}"',
    ]
    if node.asked or node.marks:
        attributes += [f'color="{ink}"', f"penwidth={2.2 if node.asked else 1.4}"]
    return ", ".join(attributes)


def _escaped(text: str) -> str:
    """Graphviz would put the node's identifier in place of `\\N`, even in an HTML label."""
    return escape(text, quote=False).replace("\\", "\\\\")
