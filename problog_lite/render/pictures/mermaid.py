"""Figures as Mermaid flowcharts."""

import re

from problog_lite.render.pictures.figure import INK, SHADE, Figure, Node, State

_ARROWS: dict[State, str] = {"plain": "-->", "open": "==>", "blocked": "-.->"}
_CLASSES = {
    "given": f"fill:{SHADE},color:#000000",
    "asked": "stroke-width:3px,font-weight:bold",
    "latent": "stroke-dasharray:4 3",
    "open": f"stroke:{INK['open']}",
    "blocked": f"stroke:{INK['blocked']}",
}


def mermaid_text(figure: Figure) -> str:
    lines = [f'n{index}("{_label(node)}")' for index, node in enumerate(figure.nodes)]
    lines += [f"n{arc.parent} {_ARROWS[arc.state]} n{arc.child}" for arc in figure.arcs]
    for name, style in _CLASSES.items():
        if members := [f"n{i}" for i, node in enumerate(figure.nodes) if name in _classes(node)]:
            lines += [f"classDef {name} {style}", f"class {','.join(members)} {name}"]
    for state in ("open", "blocked"):
        if links := [str(index) for index, arc in enumerate(figure.arcs) if arc.state == state]:
            lines.append(f"linkStyle {','.join(links)} {_CLASSES[state]},fill:none")
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _label(node: Node) -> str:
    """Any sign of a name could be HTML, Markdown or Mermaid's own, so each is written as a code."""
    name = re.sub(
        r"[^\w ,()]|(?<![^\W_])_|_(?![^\W_])", lambda sign: f"#{ord(sign[0])};", node.name
    )
    return "<br>".join([name or " ", *node.marks])


def _classes(node: Node) -> list[str]:
    flags = {"given": node.given, "asked": node.asked, "latent": node.hidden}
    return [node.state, *(name for name, holds in flags.items() if holds)]
