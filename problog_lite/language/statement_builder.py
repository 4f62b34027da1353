"""What the rules for the file and its statements in `grammar/kb.lark` build."""

from itertools import pairwise
from typing import Any

from lark import Token, Tree
from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import read_decimal
from problog_lite.language import asks, syntax
from problog_lite.language.arcs import ArcGroup, read_chain
from problog_lite.language.hints import RUN_ON
from problog_lite.language.scanner import Piece, ScannedToken
from problog_lite.language.sentence_builder import READING, SentenceBuilder, place_of, plain
from problog_lite.language.spelling import normal_name
from problog_lite.language.syntax import Cell, Name, Span


class BlockHeading(Struct, frozen=True):
    """The first line of a `table`, which has a subject, or of a `joint`, which has none."""

    subject: Name | None
    columns: tuple[Name, ...]


class RawBlock(Struct, frozen=True):
    """A block whose rows are still text, so that an error in one does not hide the others."""

    heading: BlockHeading
    rows: tuple[Piece, ...]
    span: Span


class StatementBuilder(SentenceBuilder):
    def file(self, items: list[Any]) -> list[object]:
        return [item.value if isinstance(item, ScannedToken) else item for item in items]

    def block(self, items: list[Any]) -> RawBlock:
        heading, *rows, end = items
        return RawBlock(heading, tuple(row.value for row in rows), end.value)

    def cells(self, items: list[Cell]) -> list[Cell]:
        return items

    def cell(self, items: list[Token]) -> Cell:
        return Cell(READING.get()[0][items[0].start_pos : items[-1].end_pos], place_of(items[0]))

    def row(self, items: list[Any]) -> syntax.Row:
        (subject, *others), givens = items[0].events, items[0].givens
        if others or isinstance(subject, syntax.Or) or len(syntax.mentions(subject)) > 1:
            raise KBError(
                "A row gives the probability of one variable. Write a joint distribution as a "
                "`joint` block, or start the line with `check` to test this answer.",
                (others or [subject])[0].place,
            )
        for given in givens:
            if isinstance(given, syntax.Belief):
                raise KBError("A belief belongs in a question, not in a row.", given.place)
            if isinstance(given, syntax.Intervention) and not _is_ground(given.atom):
                raise KBError("`do` belongs in a question, not in a row.", given.place)
            if isinstance(given, syntax.Otherwise) and len(givens) > 1:
                raise KBError("`otherwise` stands alone behind the bar.", given.place)
        is_otherwise = givens and isinstance(givens[0], syntax.Otherwise)
        conditions = None if is_otherwise else tuple(map(plain, givens))
        return syntax.Row(subject, conditions, items[1], _span())

    def declarations(self, items: list[Any]) -> syntax.Declarations:
        for (variable, values), (_, next_values) in pairwise(items):
            if next_values and not values:
                message = f"It is unclear whether {variable.name} shares the values that follow."
                raise KBError(f"{message} Give it its own `var` line.", variable.place)
        return syntax.Declarations(tuple(items), _span())

    def declared(self, items: list[Any]) -> tuple[Name, tuple[Cell, ...]]:
        return plain(items[0]), tuple(filter(None, items[1:]))

    def params(self, items: list[Token]) -> syntax.Params:
        return syntax.Params(tuple(self.symbol([name]) for name in items), _span())

    def arcs(self, items: list[Any]) -> syntax.Arcs:
        for separator in items[1::2]:
            if separator != ";":
                raise KBError("Set off separate arcs with a semicolon.", place_of(separator))
        return syntax.Arcs(tuple(chain for chains in items[::2] for chain in chains), _span())

    def chain(self, items: list[ArcGroup]) -> list[syntax.Chain]:
        return read_chain(items)

    def linked(self, items: list[Any]) -> ArcGroup:
        return ArcGroup(items[0])

    def braced(self, items: list[Any]) -> ArcGroup:
        return ArcGroup(items[0], has_braces=True)

    def table_heading(self, items: list[syntax.Probability]) -> BlockHeading:
        subject, *others = _bare(items[0].events)
        if others:
            raise KBError("A table is for one variable. For several, use `joint`.", others[0].place)
        return BlockHeading(subject, _bare(items[0].givens))

    def joint_heading(self, items: list[Any]) -> BlockHeading:
        if not isinstance(items[0], syntax.Probability):
            return BlockHeading(None, items[0])
        if items[0].givens:
            raise KBError("A joint distribution has no conditions.", items[0].givens[0].place)
        return BlockHeading(None, _bare(items[0].events))

    def lone_ask(self, items: list[Any]) -> asks.Ask:
        label, _, ask = items
        assert isinstance(ask, asks.Ask)
        if label is None:
            return ask
        points = read_decimal(label.value["points"] or "1")
        return replace(ask, label=label.value["label"], points=points)

    def ask(self, items: list[Any]) -> asks.Ask:
        ask = self.lone_ask(items)
        first = items[0] or items[1]
        _refuse_stray_arithmetic(ask, first.place if first else ask.place)
        return ask

    def inquiry(self, items: list[Any]) -> asks.Ask:
        question, suffix, unknown = items
        text, place = READING.get()
        written = question_text(text[: unknown.start_pos] if unknown else text)
        return asks.Ask(_generic(question), written, place, *suffix)

    def query(self, items: list[Any]) -> asks.Ask:
        # Many files need no parser of clauses, which takes milliseconds to load.
        from problog_lite.language.query_clauses import read_query

        return read_query(*READING.get())

    def claim(self, items: list[Any]) -> asks.Claim:
        ask, answer, (bindings, within) = items
        if answer is None:
            raise KBError("The answer is missing.")
        ask = replace(ask, bindings=ask.bindings + bindings, within=within or ask.within)
        return asks.Claim(ask, Cell(answer.rstrip(), place_of(answer)))

    def suffix(self, items: list[Any]) -> tuple[Any, Any]:
        return items[0] or (), items[1]

    def bindings(self, items: list[Any]) -> tuple[Any, ...]:
        return tuple(items)

    def binding(self, items: list[Any]) -> tuple[syntax.Symbol, syntax.Expression]:
        return self.symbol(items[:1]), items[1]

    def evaluate(self, items: list[syntax.Expression]) -> asks.Evaluate:
        return asks.Evaluate(items[0])

    def steps(self, items: list[Any]) -> asks.Steps:
        return asks.Steps(items[0], items[1] and _word(items[1]), items[2] or ())

    def sample(self, items: list[Any]) -> asks.Sample:
        options: dict[str, Any] = {}
        for word, numbers in items[2:]:
            if word.text in options:
                raise KBError(f"`{word.text}` is given twice.", word.place)
            if word.text != "using" and len(numbers) > 1:
                raise KBError(f"`{word.text}` takes one number, with no commas.", numbers[1].place)
            options[word.text] = numbers if word.text == "using" else numbers[0]
        return asks.Sample(items[0], items[1] and _word(items[1]), **options)

    def option(self, items: list[Any]) -> tuple[Cell, tuple[syntax.Expression, ...]]:
        return _word(items[0]), tuple(items[1:])

    def independence(self, items: list[Any]) -> asks.Independence:
        first, second = items[0]
        return asks.Independence(first, second, items[1] or ())

    def perpendicular(self, items: list[Any]) -> asks.Independence:
        return self.independence([items[:2], items[2]])

    def infix(self, items: list[Any]) -> Any:
        mode, claim = items
        return asks.Question(mode.lower(), (claim,)) if mode else claim

    def sides(self, items: list[Any]) -> list[tuple[Name, ...]]:
        sides = [item for item in items if item is not None]
        for index, item in enumerate(sides):
            if isinstance(item, Token):
                if item != ";":
                    raise KBError("Set off the two sets with a comma.", place_of(item))
                return [sum(sides[:index], ()), sum(sides[index + 1 :], ())]
        if len(sides) != 2:
            message = "This takes two sets. Put several variables in braces, as in {A, B}, C."
            raise KBError(message, sides[-1][0].place)
        return sides

    def side(self, items: list[Any]) -> tuple[Name, ...]:
        return items[0] if isinstance(items[0], tuple) else (plain(items[0]),)

    def known(self, items: list[Any]) -> Any:
        return items[0] if items else ()


def _generic(item: Any) -> Any:
    """Lark leaves a tree for a rule with no method, so a new question needs only its line."""
    if isinstance(item, Tree):
        return asks.Question(str(item.data), tuple(map(_generic, item.children)))
    if isinstance(item, Token):
        is_name = item.type == "NAME"
        return syntax.Symbol(normal_name(item), place_of(item)) if is_name else _word(item)
    return plain(item)


def question_text(text: str) -> str:
    return " ".join(text.split()) if "\n" in text else text.strip()


def _refuse_stray_arithmetic(ask: asks.Ask, start: Position) -> None:
    """What is left of a mistyped statement may read as a sum, and the model would go without it."""
    if not isinstance(ask.question, asks.Evaluate):
        return
    if start == ask.place and ask.text[0] in "+-−–":
        raise KBError(f"This line starts with a sign. {RUN_ON}", start)
    expression = ask.question.expression
    if _holds_probability(expression) or (
        isinstance(expression, syntax.Operation) and not ask.label
    ):
        return
    if ask.label:
        fix = "A clause is written 0.3::a. or a :- b. and a command has no colon."
        raise KBError(f"{ask.label}: reads as a label, but no question follows. {fix}", start)
    fix = "Ask for a probability as P(A), and write a label as 1: P(A)."
    raise KBError(f"{ask.text[:40]} alone is not a question. {fix}", ask.place)


def _holds_probability(expression: syntax.Expression) -> bool:
    if isinstance(expression, syntax.Operation):
        return any(map(_holds_probability, expression.operands))
    return isinstance(expression, syntax.Probability)


def _span() -> Span:
    text, place = READING.get()
    return Span(place, place.offset + len(text))


def _is_ground(atom: Name | None) -> bool:
    return atom is not None and (atom.term is None or atom.term.is_ground)


def _word(token: Token) -> Cell:
    return Cell(token.lower(), place_of(token))


def _bare(givens: tuple[Any, ...]) -> tuple[Name, ...]:
    for given in givens:
        if not isinstance(plain(given), Name):
            place: Position = given.place
            raise KBError("A heading names its variables alone, without values.", place)
    return tuple(map(plain, givens))
