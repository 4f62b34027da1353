"""Read the text of someone's answer. Its pieces go through the grammar of questions."""

import re
from collections.abc import Sequence

from problog_lite.errors import KBError
from problog_lite.language import syntax
from problog_lite.language.brackets import check_nesting, outside_brackets, without_quotes
from problog_lite.language.hints import DECIMAL_COMMA
from problog_lite.language.parser import parse, stretch
from problog_lite.language.spelling import unquoted
from problog_lite.language.syntax import Cell, Expression, Name, Sentence
from problog_lite.network.variable import spelled_truth

FRACTIONS = re.compile(r"\(?[0-9]+/[0-9]+(?:,[0-9]+/[0-9]+)+\)?")  # With no decimal commas.
_BRACKETS = "()[]{}<>⟨⟩"
_EMPTY = re.compile(r"(?i)[∅Ø]|(?:the )?empty(?: set)?|")
_NONE = re.compile(r"(?i)none(?: exists?)?|no(?: solutions?| sets?)?|nothing")
_WORDS = re.compile(r"[^(\[]*?[\w%]\s++[^\W\d]|[^(\[]*?[^\W\d]\s++\w")
_SEPARATED = re.compile(
    r"(?i)(not )?(?:conditionally )?(?:d-?)?(?:(separated|independent)|connected|dependent)"
)


def read_steps(cell: Cell) -> list[Expression]:
    """One expression, or each side of `7/10 = 0.7`."""
    if about := re.match(r"[≈~]\s*", cell.text):
        cell = part(cell, about.end(), len(cell.text))
    if words := _WORDS.match(cell.text):
        message = "Give a number or arithmetic alone, with no words, and with * between factors."
        raise KBError(message, part(cell, words.end() - 1, len(cell.text)).place)
    return [parse(side.text, side.place, "sum") for side in split(cell, "[=≈]")]


def is_list(cell: Cell) -> bool:
    """Whether this is several numbers, as `<0.3, 0.7>` and `0.3, 0.7` are, but `0,3` is not."""
    if cell.text[:1] in "[{<⟨" or FRACTIONS.fullmatch(cell.text):
        return True
    return len(split(unwrapped(cell), r"[;:]|(?<![0-9]),|,(?![0-9]+\b(?!\.))")) > 1


def read_items(cell: Cell) -> list[Cell]:
    """The items of a list, in any brackets or none."""
    inner = unwrapped(cell)
    # `<0,1>` is two numbers, but `<0,3, 0,7>` is not four.
    if comma := re.search(r"(?<![\w./])(?:0,(?:[2-9]|[0-9]{2})[0-9]*(?![0-9./]))", inner.text):
        raise KBError(DECIMAL_COMMA, part(inner, comma.start(), comma.end()).place)
    return split(inner, r"[,;]|\b(?i:and|or)\b|(?<=[0-9%])\s+(?=[0-9]*[./][0-9])")


def read_entries(cell: Cell) -> list[tuple[Cell | None, Cell]]:
    """Each number of `<0.3, 0.7>`, of rows of them, or of `{a: 0.3, b: 0.7}` with its name."""
    entries: list[tuple[Cell | None, Cell]] = []
    for item in read_items(cell):
        sides = split(item, "[:=]")
        if len(sides) > 1 and not re.match(r"[0-9.]+\s*[/*%]", item.text):
            end = sides[-2].place.offset - item.place.offset + len(sides[-2].text)
            entries.append((part(item, 0, end), sides[-1]))
        else:
            entries += [(None, each) for each in (read_items(item) if is_list(item) else [item])]
    return entries


def read_values(cell: Cell) -> list[Cell]:
    """The values in `a`, `T F`, `"a,true"` or `(a, T)`, as they are spelled."""
    values = split(unwrapped(cell), r"[,;]|(?<=\w) +(?=[-+~¬!]?\w)")
    return [Cell(bare(each.text), each.place) for each in values]


def read_truth(cell: Cell, is_independence: bool) -> bool:
    text = " ".join(cell.text.rstrip(".!").split())
    truth = {"y": True, "n": False}.get(text.lower(), spelled_truth(text))
    if truth is not None:
        return truth
    if is_independence and (words := _SEPARATED.fullmatch(text)):
        return bool(words[2]) != bool(words[1])
    raise KBError("The answer to this question is yes or no.", cell.place)


def says_none(cell: Cell) -> bool:
    return bool(_NONE.fullmatch(cell.text))


def is_empty(cell: Cell) -> bool:
    return bool(_EMPTY.fullmatch(unwrapped(cell).text))


def read_set(cell: Cell) -> list[Name]:
    if is_empty(cell):
        return []
    items = split(unwrapped(cell), r",\s*(?i:and)\b|[,;&]|\b(?i:and)\b")
    return [parse(item.text, item.place, "variables")[0] for item in items]


def read_sets(cell: Cell) -> list[list[Name]]:
    """`{A}, {B, C}`, which may stand in braces of its own. `A, B` is one set."""
    if says_none(cell):
        return []
    inner = unwrapped(cell)
    if not re.search("[{∅]", without_quotes(inner.text)):
        return [read_set(each) for each in split(inner, r"\b(?i:or)\b")]
    return [read_set(each) for each in split(inner, r",?\s*\b(?i:and|or)\b|[,;]|(?<=})\s*(?={)")]


def read_sentences(cell: Cell) -> Sequence[Sentence]:
    inner = unwrapped(cell)
    text = re.sub("[:;]", lambda sign: {":": "=", ";": ","}[sign[0]], inner.text)
    is_plain = without_quotes(inner.text) == inner.text
    return tuple(parse(text if is_plain else inner.text, inner.place, "sentences"))


def read_product(cell: Cell) -> list[syntax.Probability]:
    """The factors of `P(A) P(B | A)`, after any `P(A, B) =`."""
    *left, right = split(cell, "=")
    factors = split(right, r"(?<=[)\]])\s*(?:[*×·⋅.x]\s*)?(?=[Pp])")
    found = [parse(each.text, each.place, "sum") for each in (*left, *factors)]
    for index, each in enumerate(found):
        if not isinstance(each, syntax.Probability) or (index < len(left) and each.givens):
            raise KBError("A factorisation is a product, as in P(A) P(B | A).", each.place)
    return found[len(left) :]


def split(cell: Cell, separator: str) -> list[Cell]:
    """The pieces between the separators that stand outside all brackets and quotes."""
    if not re.search(separator, cell.text):
        return [cell]
    pieces, start = [], 0
    for mark in outside_brackets(separator, cell.text, _BRACKETS):
        pieces.append(part(cell, start, mark.start()))
        start = mark.end()
    return [*pieces, part(cell, start, len(cell.text))]


def unwrapped(cell: Cell) -> Cell:
    """The inside, if one pair of brackets holds the whole text."""
    if not cell.text or cell.text[0] not in _BRACKETS[::2] or cell.text[-1] not in _BRACKETS[1::2]:
        return cell
    check_nesting(cell.text, cell.place)
    inside = part(cell, 1, len(cell.text) - 1)
    is_closed_early = any(outside_brackets(r"(?=[)\]}>⟩])", inside.text, _BRACKETS))
    return cell if is_closed_early else inside


def part(cell: Cell, start: int, end: int) -> Cell:
    return Cell(*stretch(cell.text, cell.place, start, end))


def bare(text: str) -> str:
    """The text without any quotes around it."""
    return unquoted(text) if re.fullmatch("[\"'“‘].*[\"'”’]", text) else text
