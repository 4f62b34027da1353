"""The grammar that a reader sees is the one that runs, and a new question needs only its line."""

import random
import re

import pytest
from lark import Lark
from pygments.token import Comment, Keyword, Number

from problog_lite.errors import KBError, Position, Source
from problog_lite.language import asks, grammar, parser, syntax
from problog_lite.language.cells import cells_of
from problog_lite.language.lark_tables import grammar_path
from problog_lite.language.reading import read_question, read_statements
from problog_lite.language.scanner import Piece
from problog_lite.render.lexer import KBLexer

GRAMMAR = grammar_path("kb").read_text(encoding="utf-8")


@pytest.fixture
def use_grammar(monkeypatch, tmp_path):
    """Read with another text in the place of kb.lark."""

    def use(text):
        (path := tmp_path / "kb.lark").write_text(text, encoding="utf-8")
        monkeypatch.setattr(grammar, "grammar_path", lambda _: path)
        monkeypatch.setattr(
            parser, "build_parser", lambda _, **options: Lark(text, parser="lalr", **options)
        )
        forget()

    def forget():
        for cached in (
            parser._lark,
            parser._lexer_in,
            parser._lexer_of,
            grammar.keywords,
            grammar._definitions,
        ):
            cached.cache_clear()

    yield use
    forget()


def test_a_new_question_needs_only_its_line(use_grammar):
    line = '| "adjust"i variable "for"i NAME ["by"i METHOD] given -> back_door'
    use_grammar(GRAMMAR.replace('| "why"i', f'{line}\n         | "why"i'))
    text = "q1 [2 points]: adjust X for p | Z where p = 1\ncheck adjust X for p by Door = yes"
    (ask, check), errors = read_statements(Source("", text))
    assert not errors
    assert (ask.label, ask.points, ask.text) == ("q1", 2, "adjust X for p | Z where p = 1")
    assert (type(ask.question), ask.question.keyword) == (asks.Question, "back_door")
    variable, symbol, method, (given,) = ask.question.arguments
    assert (variable.name, symbol.name, method, given.name) == ("X", "p", None, "Z")
    [claim] = check.question.readings
    assert (claim.ask.question.arguments[2].text, claim.answer.text) == ("door", "yes")
    assert "adjust" in grammar.keywords()
    assert grammar.words_after("adjust") == ("for", "by")


def test_the_rules_for_labels_and_blocks_are_the_ones_that_run(use_grammar):
    use_grammar(GRAMMAR.replace('| "joint"i variables', '| "joint"i "of"i variables'))
    [block], _ = read_statements(Source("", "joint of A, B\nT T 1\nend"))
    assert isinstance(block, syntax.JointBlock)
    assert read_statements(Source("", "joint A, B\nT T 1\nend"))[1]
    use_grammar(GRAMMAR.replace("_labelled: [LABEL]", "_labelled: LABEL"))
    assert not read_statements(Source("", "q1: P(A)"))[1]
    assert read_statements(Source("", "P(A)"))[1]


def test_the_keywords_are_the_words_that_the_parser_takes_first():
    lark = parser._lark()
    first = lark.parse_interactive("", "file").accepts()
    patterns = [terminal.pattern for terminal in lark.terminals if terminal.name in first]
    words = {each.value for each in patterns if each.type == "str" and each.value.isalpha()}
    assert set(grammar.keywords()) == words | {"check"}


def test_rows_are_cut_as_the_grammar_cuts_them():
    generator = random.Random(0)
    scraps = [*"ab1.%=|:][* ", " ", " = ", "not ", '"x y"', "“u,v”", "(1 - p)", "P[a]", "((a, b))"]
    for _ in range(2000):
        text = "".join(generator.choices(scraps, k=generator.randint(1, 9))).strip()
        if not re.search(r"\|\s+\|", text):
            place = Position(Source("", text), 0)
            by_grammar = parser.Parser("cells").read(text, place)
            assert cells_of(Piece("line", place, text, len(text))) == by_grammar


@pytest.mark.parametrize(
    "text", ["P(A) = 0.3", "q1: var A", "table P(A)", "A -> B", "? P(A) = 0.3", "P(A) = 0.3?"]
)
def test_a_part_of_a_model_is_no_question(text):
    with pytest.raises(KBError, match="part of a model"):
        read_question(Source("", text))


def test_highlighting_knows_every_keyword():
    def kinds(text):
        return {part.strip(): kind for kind, part in KBLexer().get_tokens(text)}

    for word in grammar.keywords():
        assert kinds(f"{word} A")[word] is Keyword
        assert kinds(f"{word} -> A")[word] is not Keyword
    line = kinds("sample P(A) seed 3 within 1e-3. % note")
    assert [line[part] for part in ("seed", "within", "1e-3")] == [Keyword, Keyword, Number]
    assert line["% note"] is Comment.Single
