import re
import shutil
import subprocess
from fractions import Fraction
from itertools import pairwise

import pytest
from graphs import BURGLARY, CAR, HOSTILE, chain, graph_of, written
from msgspec.structs import replace

from problog_lite.exact.formula import symbol
from problog_lite.questions.draw import Drawing
from problog_lite.questions.factorize import factorize
from problog_lite.questions.independence import prove
from problog_lite.questions.independencies import independencies
from problog_lite.questions.parameters import parameters
from problog_lite.render.document import (
    Bar,
    Grid,
    Identifier,
    Ratio,
    SumOver,
    Value,
    Verbatim,
    line,
    math,
)
from problog_lite.render.latex import blocks_latex
from problog_lite.render.notebook import blocks_markdown
from problog_lite.render.tex_letters import SIGNS

PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,tikz}\n\\begin{document}\n"
EPS, P1, RATE = symbol("eps"), symbol("p1"), symbol("hit_rate")
THIRD = Fraction(1, 3)
ALL_LETTERS = "".join(map(chr, range(0x180))) + "".join(SIGNS) + "άώΐ"


def everywhere(text):
    """The text in every place where a view can put one."""
    formula = math(
        text, Identifier(text), SumOver((text,)), Ratio(math(text), math(Identifier(text)))
    )
    return [line(text, formula, remark=text), Grid(((text, formula),), (text,)), Verbatim(text)]


def long_blocks():
    product = math(*(f"P(Alarm{i} | Burglary, ~Earthquake) " for i in range(12)))
    numbers = [THIRD**40, THIRD**115, (2 * THIRD) ** 130, (2 * THIRD) ** 30_000, -THIRD]
    formulas = [1 / (2 - EPS), P1**2 * (1 - RATE) / 3, (EPS + P1 + RATE) ** 5 / (1 + EPS) + 1]
    return [
        line(math("P(B | J) = α ", SumOver(("A", "E")), product), remark="the chain rule"),
        line(math("= ", Ratio(product, math("P(J)"))), indent=1, remark="Bayes' rule"),
        line(math("= ", Ratio(math("P(J | B) P(B)"), math("P(J)"))), indent=1, remark="again"),
        *(line(Value(number)) for number in [*numbers, *formulas, (1 + EPS + P1) ** 40 + 1]),
        line("W" * 300, math(Identifier("W" * 300))),
        Grid(tuple((f"v{i}", Value(Fraction(i, 49)), Bar(Fraction(i, 49))) for i in range(50))),
        Grid(((*map(Value, numbers),),), tuple("abcde")),
        Grid((tuple(f"column {i}" for i in range(30)),)),
        Grid(()),
        Verbatim("table P(A | B)\n  T  0.5\n\nend\n" + "x" * 300),
    ]


def answers():
    odd = graph_of(pairwise(HOSTILE))
    proof = prove(CAR, ["Gas"], ["Radio"], ["Moves", "SparkPlugs"])
    return [
        replace(Drawing(CAR, proof), question="draw I(Gas, Radio | Moves, SparkPlugs)", label="q1"),
        Drawing(written("A > B > C > D\nA > C D\nE > B D")),
        Drawing(odd, prove(odd, HOSTILE[:1], HOSTILE[-1:])),
        Drawing(chain(60)),
        Drawing(graph_of([])),
        prove(chain(100), ["N0"], ["N99"]),
        factorize(CAR),
        independencies(CAR),
        parameters(BURGLARY, dict.fromkeys("BEAJM", 2)),
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_everything_compiles_and_stays_on_the_page(tmp_path):
    body = [answer.latex() for answer in answers()] + [blocks_latex(long_blocks(), "Long")]
    body += [blocks_latex(everywhere(text), text) for text in [*HOSTILE, ALL_LETTERS, "", "x^2^3"]]
    (tmp_path / "all.tex").write_text(PREAMBLE + "\n".join(body) + "\\end{document}\n", "ascii")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "all.log").read_text("latin-1")
    assert re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE) == []
    assert run.returncode == 0


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (Value(THIRD), r"\dfrac{1}{3}\approx0.333333"),
        (Value(Fraction(1, 4), "decimal"), "0.25"),
        (Value(-THIRD, "fraction"), r"-\frac{1}{3}"),
        (Value(THIRD / 10**9, "approximate"), r"3.33333\times10^{-10}"),
        (Value(1 / (2 - EPS)), r"\dfrac{1}{2-\varepsilon}"),
        (Value(3 * P1**2), r"3\,p_{1}^{2}"),
        (math("m <= 2**(2/3)"), r"\text{m}\leq2{}^{2/3}"),
        (math("P(A | ~B) × α"), r"P(\text{A}\mid\lnot\text{B})\times\alpha"),
        (
            math(Identifier("a_1"), " <- ", Identifier("x->y")),
            r"\text{a\_1}\leftarrow\text{x-\textgreater{}y}",
        ),
        (math('Age = "<5"'), r"\text{Age}=\text{\texttt{\char34}\textless{}5\texttt{\char34}}"),
        (math(SumOver(("A", "E"))), r"\sum_{\text{A,E}}"),
    ],
)
def test_mathematics(part, expected):
    assert f"\\({expected}\\)" in re.sub(r"\s|\\allowbreak", "", blocks_latex([line(part)]))


def test_a_name_never_becomes_a_command():
    latex = blocks_latex(everywhere("\\input{secret}"), "\\input{secret}")
    assert "\\input" not in latex
    assert "\\textbackslash{}input\\{secret\\}" in latex


def test_letters_that_the_fonts_lack_stay_distinct():
    assert "\\'{e} \\ensuremath{\\beta} {[}U+96E8{]}" in blocks_latex([line("é β 雨")])


def test_the_question_is_the_heading():
    answer = replace(prove(CAR, ["Gas"], ["Radio"]), question="I(Gas, Radio)", label="q1")
    assert "\\textbf{q1: I(Gas, Radio)}" in answer.latex()
    assert answer._repr_markdown_().startswith("<b>q1: I(Gas, Radio)</b>\n\n")


def test_markdown_shows_mathematics_and_tables():
    shown = blocks_markdown([Grid((("a|b", Value(THIRD, "fraction")),), ("value", "P"))])
    assert shown.splitlines() == [
        "| value | P |",
        "| :-- | :-- |",
        "| a&#124;b | <span>$\\frac{1}{3}$</span> |",
    ]


@pytest.mark.parametrize("text", [*HOSTILE, "![x](y) www.example.org", "```\n<img>"])
def test_users_text_is_never_markup(text):
    markdown_it = pytest.importorskip("markdown_it")
    html = markdown_it.MarkdownIt().enable("table").render(blocks_markdown(everywhere(text), text))
    ours = {
        "p",
        "b",
        "i",
        "span",
        "small",
        "pre",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    # A notebook takes the formulas out first, so underscores and stars in them are not Markdown.
    assert set(re.findall(r"<(\w+)", html)) - {"em"} <= ours
    assert "<em>" not in markdown_it.MarkdownIt().render(blocks_markdown([line(text)]))
    assert blocks_markdown([line(text, math(text, Identifier(text)))]).count("$") == 2
