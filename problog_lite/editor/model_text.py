"""A model's text, indexed by name, so that an edit takes time only for the lines it concerns."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from types import UnionType

from msgspec.structs import replace

from problog_lite.editor.defined_names import defined_names, subject_name, without_probabilities
from problog_lite.editor.row_overlaps import ResolvedRow, RowIndex, resolve_row
from problog_lite.editor.text_edits import Segment, TextEdit, segments_of
from problog_lite.language import syntax
from problog_lite.language.syntax import Clause, Definition, Name
from problog_lite.language.value_lookup import Values
from problog_lite.model.loading import Loaded
from problog_lite.network.variable import TRUE_FALSE


class ModelText:
    """A list of segments. Each keeps its number, even when an edit leaves it empty."""

    def __init__(self, loaded: Loaded) -> None:
        assert loaded.source
        self.segments: list[Segment] = []
        self.spellings: dict[str, list[str]] = {}  # The names, by their lower case.
        self.clause_counts: Counter[Hashable] = Counter()  # Whatever their probabilities.
        self._defining: dict[str, dict[int, None]] = {}  # The segments that ever defined a name.
        self._values: dict[str, Values] = {}
        self._row_indexes: dict[str, RowIndex] = {}  # Built on demand.
        self._assumed: dict[str, str] = {}  # The spellings on which those indexes rest.
        for segment in segments_of(loaded.source, loaded.model.definitions):
            self._append(segment)
        self.first_typed = len(self.segments)  # The earlier ones came from the file.

    def __str__(self) -> str:
        return "".join(segment.text for segment in self.segments)

    @property
    def definitions(self) -> list[Definition]:
        return [each for segment in self.segments for each in segment.definitions]

    def definitions_of(
        self, name: str, kinds: type | UnionType = object
    ) -> Iterator[tuple[int, Definition]]:
        """The definitions of this name and of these kinds, each after its segment's number."""
        for number in self._defining.get(name, ()):
            for definition in self.segments[number].definitions:
                if isinstance(definition, kinds) and name in defined_names(definition):
                    yield number, definition

    def lookup(self, mention: Name) -> tuple[str, Values]:
        """As the model's own, but a name that nothing defines yet keeps its first spelling."""
        name, folded = mention.name, mention.name.casefold()
        alike = self.spellings.get(folded, [])
        assumed = self._assumed.setdefault(folded, alike[0] if alike else name)
        if name not in alike:
            name = alike[0] if alike else assumed
        return name, self.values(name)

    def values(self, name: str) -> Values:
        return self._values.get(name, TRUE_FALSE)

    def resolved(self, row: syntax.Row, block: syntax.TableBlock | None = None) -> ResolvedRow:
        """A row as it would be read at the end of this text."""
        return resolve_row(row, block, len(self.segments), self.lookup)

    def row_index(self, name: str) -> RowIndex:
        self._register(name)
        if name not in self._row_indexes:
            self._row_indexes[name] = RowIndex()
            for number in self._defining[name]:
                self._index_rows(number)
        return self._row_indexes[name]

    def add(self, new: Definition) -> None:
        last = self.segments[-1] if self.segments else None
        if last and last.definitions and last.definitions[-1].span == new.span:
            # One line may say several things, and is still written once.
            self._replace(
                len(self.segments) - 1, replace(last, definitions=(*last.definitions, new))
            )
            return
        ending = next((each.text for each in reversed(self.segments) if each.text), "\n")
        if not ending.endswith("\n"):
            self._append(Segment("\n", new.span.place))
        self._append(Segment(f"{new.span.text}\n", new.span.place, (new,)))

    def apply(self, edits: Iterable[tuple[int, TextEdit]]) -> None:
        by_segment: defaultdict[int, list[TextEdit]] = defaultdict(list)
        for number, edit in edits:
            by_segment[number].append(edit)
        for number, own in by_segment.items():
            self._replace(number, self.segments[number].edited(own))

    def declare(self, name: str, cells: tuple[syntax.Cell, ...]) -> None:
        self._values[name] = tuple(cell.text for cell in cells) or TRUE_FALSE
        if name.casefold() in self._assumed:
            self._row_indexes.clear()

    def _append(self, segment: Segment) -> None:
        self.segments.append(segment)
        self._index(len(self.segments) - 1)

    def _replace(self, number: int, segment: Segment) -> None:
        for definition in self.segments[number].definitions:
            if isinstance(definition, Clause):
                self.clause_counts[without_probabilities(definition)] -= 1
            for name in defined_names(definition):
                if isinstance(definition, syntax.Declarations):
                    self.declare(name, ())
                elif name in self._row_indexes:
                    self._row_indexes[name].remove(number)
        self.segments[number] = segment
        self._index(number)

    def _index(self, number: int) -> None:
        for definition in self.segments[number].definitions:
            for name in defined_names(definition):
                self._register(name)
                self._defining[name][number] = None
            if isinstance(definition, Clause):
                self.clause_counts[without_probabilities(definition)] += 1
            elif isinstance(definition, syntax.Declarations):
                for variable, cells in definition.variables:
                    self.declare(variable.name, cells)
        if self._row_indexes:
            self._index_rows(number)

    def _index_rows(self, number: int) -> None:
        for row, block in self.segments[number].rows():
            if index := self._row_indexes.get(subject_name(row)):
                index.add(resolve_row(row, block, number, self.lookup))

    def _register(self, name: str) -> None:
        if name not in self._defining:
            self._defining[name] = {}
            self.spellings.setdefault(name.casefold(), []).append(name)
            if self._assumed.get(name.casefold(), name) != name:
                self._row_indexes.clear()
