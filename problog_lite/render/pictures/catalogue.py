"""The picture formats, by file extension."""

from problog_lite.errors import KBError
from problog_lite.questions.drawing import Drawing
from problog_lite.render.pictures.dot import dot_text, svg_text
from problog_lite.render.pictures.marking import figure_of
from problog_lite.render.pictures.mermaid import mermaid_text
from problog_lite.render.pictures.tikz import tikz_text
from problog_lite.render.text import PLAIN, Terminal, answer_text

_WRITERS = {
    ".dot": dot_text,
    ".gv": dot_text,
    ".mmd": mermaid_text,
    ".svg": svg_text,
    ".tex": tikz_text,
    ".tikz": tikz_text,
}
EXTENSIONS = (*_WRITERS, ".txt")


def picture(drawing: Drawing, extension: str, terminal: Terminal = PLAIN) -> str:
    """The content of a picture file. `terminal` matters only to `.txt`."""
    extension = extension.lower()
    if extension not in EXTENSIONS:
        kind = f"a {extension} file" if extension else "a file without an extension"
        raise KBError(f"Cannot draw to {kind}. The formats are {', '.join(EXTENSIONS)}.")
    if extension == ".txt":
        return answer_text(drawing, terminal) + "\n"
    return _WRITERS[extension](figure_of(drawing))
