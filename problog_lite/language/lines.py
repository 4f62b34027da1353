"""Read one line with `grammar/kb.lark`."""

import re
from functools import cache
from typing import Any

from lark import Lark, UnexpectedInput
from msgspec.structs import replace

from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import read_decimal
from problog_lite.language.asks import Ask, Check, Claim
from problog_lite.language.parsers import build_parser
from problog_lite.language.sentence_rules import READING
from problog_lite.language.splitting import LABEL, without_quotes
from problog_lite.language.statement_rules import Header, StatementRules, question_text
from problog_lite.language.syntax import Cell, Definition, Row
from problog_lite.language.syntax_errors import check_nesting, line_error

_STARTS = ["line", "arcs", "infix", "suffix", "amount", "sum", "givens", "sentences", "variables"]
_READINGS = 40


def parse(text: str, place: Position, start: str) -> Any:
    """What the grammar's rule `start` builds from a text that stands at `place`."""
    check_nesting(text, place)
    outer = READING.set((text, place))
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        raise line_error(error, _parser(), text, place) from None
    except KBError as error:
        raise error.at(place) from None
    finally:
        READING.reset(outer)


def read_line(text: str, place: Position) -> Definition | Header | Ask:
    if label := LABEL.match(text):
        ask = read_ask(*_after(label, text, place))
        points = read_decimal(label[2]) if label[2] else ask.points
        return replace(ask, label=label[1], points=points)
    if mark := re.match(r"\?-?", text):
        return read_ask(*_after(mark, text, place))
    code = without_quotes(text)
    if re.search("->|→", code):
        start = "arcs"
    elif word := re.match(r"(?i:check)\b(?!\s*[,_⊥⫫⟂])", text):
        return _read_check(text, place, word.end())
    elif text.endswith("?"):  # A book asks `P(A | B) = ?`.
        return read_ask(text.rstrip("? ").removesuffix("=").rstrip(), place)
    else:
        start = "infix" if re.search(r"_\|\|?_|[⊥⫫⟂]", code) else "line"
    statement: Definition | Header | Ask = parse(text, place, start)
    return statement


def read_ask(text: str, place: Position) -> Ask:
    if re.match(r"query\s*\(", text):
        from problog_lite.language.queries import read_query

        return read_query(text, place)
    if LABEL.match(text) or re.match(r"\?-?\s*\?", text):
        raise KBError("A question has at most one label and one question mark.", place)
    statement = read_line(text, place)
    if isinstance(statement, Ask):
        return statement
    hint = " To test an answer, start with `check`." if isinstance(statement, Row) else ""
    raise KBError(f"This is part of a model, not a question.{hint}", place)


@cache
def _parser() -> Lark:
    starts = [*_STARTS, "intervention", "likelihood"]
    return build_parser("kb", start=starts, transformer=StatementRules(parse))


def _after(mark: re.Match[str], text: str, place: Position) -> tuple[str, Position]:
    return _stretch(text, place, mark.end(), len(text))


def _stretch(text: str, place: Position, start: int, end: int) -> tuple[str, Position]:
    part = text[start:end].lstrip()
    return part.rstrip(), Position(place.source, place.offset + end - len(part))


def _read_check(text: str, place: Position, start: int) -> Ask:
    if re.match(r"\s*(?:\?|(?i:check)\b)", text[start:]):
        raise KBError("`check` is followed by a question, then = and an answer.", place)
    readings, errors = [], []
    for sign in _outer_equals(without_quotes(text))[:_READINGS]:
        try:
            readings.append(_claim(text, place, start, sign))
        except KBError as error:
            errors.append(error)
    if not readings:
        usage = KBError("A check needs an answer, as in: check P(A | B) = 0.25", place)
        raise errors[-1] if errors else usage
    return Ask(Check(tuple(readings)), question_text(text), place)


def _claim(text: str, place: Position, start: int, sign: int) -> Claim:
    ask = read_ask(*_stretch(text, place, start, sign))
    suffix = re.compile(r"\s(?i:where|within)\s|±").search(without_quotes(text), sign)
    end = suffix.start() if suffix else len(text)
    answer = Cell(*_stretch(text, place, sign + 1, end))
    if not answer.text:
        raise KBError("The answer is missing.", answer.place)
    if suffix:
        bindings, within = parse(*_stretch(text, place, end, len(text)), "suffix")
        ask = replace(ask, bindings=ask.bindings + bindings, within=within or ask.within)
    return Claim(ask, answer)


def _outer_equals(code: str) -> list[int]:
    signs, depth = [], 0
    for mark in re.finditer(r"[(\[{]|[)\]}]|(?<![!<>\\])[=≈]", code):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth == 0 and mark[0] in "=≈":
            signs.append(mark.start())
    return signs
