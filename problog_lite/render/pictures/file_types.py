"""The picture formats, by file extension."""

from problog_lite.errors import KBError
from problog_lite.render.pictures.dot import dot_text, svg_text
from problog_lite.render.pictures.figure import Figure
from problog_lite.render.pictures.mermaid import mermaid_text
from problog_lite.render.pictures.tikz import tikz_text

_WRITERS = {
    ".dot": dot_text,
    ".gv": dot_text,
    ".mmd": mermaid_text,
    ".svg": svg_text,
    ".tex": tikz_text,
    ".tikz": tikz_text,
}


def picture_text(figure: Figure, extension: str) -> str:
    extension = extension.lower()
    if extension not in _WRITERS:
        kind = f"a {extension} file" if extension else "a file without an extension"
        raise KBError(f"Cannot draw to {kind}. The formats are {', '.join(_WRITERS)}, .txt.")
    return _WRITERS[extension](figure)
