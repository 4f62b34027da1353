"""A text cut into segments, each of which can be rewritten while the rest stays as it was."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from problog_lite.errors import Position, Source, lines_note, raise_all
from problog_lite.language import syntax
from problog_lite.language.asks import Ask
from problog_lite.language.reading import read_statements
from problog_lite.language.spelling import name_text, value_text
from problog_lite.language.syntax import Definition

_SHOWN_LETTERS = 100
_ENDING = re.compile(r"(?:[^\S\n]*+\.(?![0-9]))?(?:[^\S\n]*+\n)?")


class TextEdit(Struct, frozen=True):
    """New text for a stretch of a source. With no text, a line that is left empty goes too."""

    start: int
    end: int
    text: str = ""


class Segment(Struct, frozen=True):
    """Some definitions, or the comments and questions between them."""

    text: str
    place: Position
    definitions: tuple[Definition, ...] = ()

    def edited(self, edits: Iterable[TextEdit]) -> "Segment":
        text = self.text
        for edit in sorted(set(edits), key=lambda edit: edit.start, reverse=True):
            start, end = edit.start - self.place.offset, edit.end - self.place.offset
            if not edit.text:
                end = _past_ending(text, end)
                line_start = text.rfind("\n", 0, start) + 1
                if text.endswith("\n", start, end):
                    is_alone = not text[line_start:start].strip()
                    start, end = (line_start, end) if is_alone else (start, end - 1)
            text = text[:start] + edit.text + text[end:]
        source = Source(self.place.source.name, text, self.place.line)
        statements, errors = read_statements(source)
        raise_all(errors)
        definitions = tuple(each for each in statements if not isinstance(each, Ask))
        return Segment(text, Position(source, 0), definitions)

    def rows(self) -> Iterator[tuple[syntax.Row, syntax.TableBlock | None]]:
        """Each row, with the table that holds it."""
        for definition in self.definitions:
            if isinstance(definition, syntax.Row):
                yield definition, None
            elif isinstance(definition, syntax.TableBlock):
                yield from ((row, definition) for row in definition.rows)


def segments_of(source: Source, definitions: Sequence[Definition]) -> Iterator[Segment]:
    text, offset = source.text, 0
    for span, together in groupby(definitions, lambda definition: definition.span):
        place = span.place
        if offset < place.offset:
            yield Segment(text[offset : place.offset], Position(source, offset))
        offset = _past_ending(text, span.end)
        yield Segment(text[place.offset : offset], place, tuple(together))
    if offset < len(text):
        yield Segment(text[offset:], Position(source, offset))


def replacing(span: syntax.Span, lines: Sequence[str] = ()) -> TextEdit:
    return TextEdit(span.place.offset, span.end, "\n".join(lines))


def following(block: syntax.TableBlock, lines: Sequence[str]) -> TextEdit:
    stop = "." if block.span.text.endswith(".") else ""  # A `%` comment after it needs one.
    return TextEdit(block.span.end, block.span.end, "".join(f"\n{line}" for line in lines) + stop)


def removing(definition: Definition, name: str) -> TextEdit:
    """Take out this definition of the name. The other variables of a `var` line stay."""
    lines = []
    declared = definition.variables if isinstance(definition, syntax.Declarations) else ()
    for variable, cells in declared:
        if variable.name != name:
            line = f"var {name_text(variable.name)}"
            values = ", ".join(value_text(cell.text) for cell in cells)
            lines.append(f"{line} {{{values}}}" if cells else line)
    return replacing(definition.span, lines)


def spans_note(verb: str, spans: Iterable[syntax.Span]) -> str:
    return lines_note(verb, [f"{brief(span)}  ({span.place})" for span in dict.fromkeys(spans)])


def brief(span: syntax.Span) -> str:
    first, is_cut, _ = span.text.partition("\n")
    return f"{first[:_SHOWN_LETTERS]} ..." if is_cut or len(first) > _SHOWN_LETTERS else first


def _past_ending(text: str, offset: int) -> int:
    ending = _ENDING.match(text, offset)
    assert ending
    return ending.end()
