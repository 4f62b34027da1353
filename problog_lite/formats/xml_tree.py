"""XML as elements that know their place. A DOCTYPE is accepted, and no entity is expanded."""

from collections.abc import Mapping
from typing import Any
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from problog_lite import files, limits
from problog_lite.errors import KBError, LimitError, Position, Source
from problog_lite.formats.network_builder import NumberRun, too_many_parts


class Element:
    """Tags and attribute names are in lower case, without their namespace."""

    __slots__ = ("attributes", "children", "pieces", "place", "tag")

    def __init__(self, tag: str, attributes: Mapping[str, str], place: Position) -> None:
        self.tag, self.place = _local(tag), place
        self.attributes = {_local(key): value for key, value in attributes.items()}
        self.children: list[Element] = []
        self.pieces: list[str] = []

    @property
    def text(self) -> str:
        if self.children:
            raise KBError(f"Expected only text inside <{self.tag}>.", self.children[0].place)
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "Element":
        found = self.all(tag)
        if len(found) > 1:
            raise KBError(f"This <{self.tag}> has a second <{tag}>.", found[1].place)
        if not found:
            raise KBError(f"This <{self.tag}> has no <{tag}>.", self.place)
        return found[0]

    def words(self, tag: str) -> list[str]:
        """The words of a child that may be absent."""
        return self.one(tag).text.split() if self.all(tag) else []

    def numbers(self, tag: str) -> NumberRun:
        child = self.one(tag)
        return NumberRun(child.text, child.place, is_verbatim=False)


def read_root(path: files.FilePath, title: str, *tags: str) -> Element:
    builder = _Builder(files.read_source(path))
    try:
        builder.parser.feed(builder.source.text)
        builder.parser.close()
    except ParseError as error:
        raise _malformed(error, builder) from None
    except DefusedXmlException:
        raise KBError("XML entities are not expanded. Write them out.", builder.place()) from None
    (root,) = builder.open[0].children
    if root.tag not in tags:
        message = f"This is not {title}: it starts with <{root.tag}>, not <{tags[0]}>."
        hint = " A GeNIe file's name must end in .xdsl." if root.tag == "smile" else ""
        raise KBError(message + hint, root.place)
    return root


def escaped(text: str) -> str:
    for sign, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;")):
        text = text.replace(sign, entity)
    return text


def xml_name(name: str) -> str:
    """The name without what XML text cannot keep: control characters, and space at its ends."""
    return "".join(c if c.isprintable() or c in "\n\t\xa0" else " " for c in name).strip() or "_"


class _Builder:
    """The parser's target."""

    def __init__(self, source: Source) -> None:
        self.source, self._elements = source, 0
        self.open = [Element("", {}, Position(self.source, 0))]
        self.parser = DefusedXMLParser(target=self)
        self._expat: Any = self.parser.parser
        self._expat.specified_attributes = True  # A long default would be copied to every element.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, self.place())
        if len(self.open) > limits.NESTING:
            message = f"This is nested more than {limits.NESTING} deep, which is the limit."
            raise LimitError(message, element.place)
        self._elements += 1
        if self._elements > limits.IMPORTED_PARTS:
            raise too_many_parts(element.place)
        self.open[-1].children.append(element)
        self.open.append(element)

    def data(self, text: str) -> None:
        self.open[-1].pieces.append(text)

    def end(self, _tag: str) -> None:
        self.open.pop()

    def place(self) -> Position:
        starts = self.source.line_starts
        start = starts[min(self._expat.CurrentLineNumber, len(starts)) - 1]
        offset = min(start + self._expat.CurrentColumnNumber, len(self.source.text))
        return Position(self.source, offset)


def _malformed(error: ParseError, builder: _Builder) -> KBError:
    place = builder.place()
    reason = ErrorString(error.code).replace("not well-formed (invalid token)", "invalid text")
    message = f"This is not well-formed XML: {reason}."
    if builder.source.text.startswith("<?XML"):
        message += (
            " It is in the dialect of early JavaBayes, older than XMLBIF 0.3."
            " Save it again as XMLBIF 0.3 or as BIF."
        )
    return KBError(message, place)


def _local(tag: str) -> str:
    return tag.rpartition("}")[2].lower()
