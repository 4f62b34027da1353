import random
import re
import sys
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from graphs import CAR, HOSTILE, arcs_of, chain, graph_of, random_graph, written

from problog_lite.errors import KBError, LimitError
from problog_lite.questions.draw import Drawing, figure_of
from problog_lite.questions.independence import prove
from problog_lite.render.notebook import graph_bundle
from problog_lite.render.pictures.figure import Arc
from problog_lite.render.pictures.layout import Layout
from problog_lite.render.pictures.text_tracing import traced_arcs
from problog_lite.render.text import Terminal

OPEN = Drawing(CAR, prove(CAR, ["Gas"], ["Radio"], ["Starts"]))
BLOCKED = Drawing(CAR, prove(CAR, ["Gas"], ["Radio"], ["SparkPlugs"]))
SVG = "{http://www.w3.org/2000/svg}"

CROSSING = """\
┌───┐  ┌───┐
│ A │  │ B │
└┬┬─┘  └─┬┬┘
 │╰────╮ ││
 │ ╭───┼─╯│
 ▼ ▼   ▼  ▼
┌───┐ ┌────┐
│ C │ │ D  │
└───┘ └────┘"""
SHARED = """\
┌───┐  ┌───┐
│ A │  │ B │
└─┬─┘  └─┬─┘
  ├──────┤
  ▼      ▼
┌───┐  ┌───┐
│ C │  │ D │
└───┘  └───┘"""


def svg_of(drawing):
    pytest.importorskip("pygraphviz")
    return ElementTree.fromstring(drawing.picture(".svg"))


def texts_of(svg):
    return [text.text.replace("\xa0", " ") for text in svg.iter(f"{SVG}text")]


def test_tracing_reads_a_drawing_as_a_person_would():
    every = {(0, 2), (0, 3), (1, 2), (1, 3)}
    assert traced_arcs(CROSSING.splitlines(), "ABCD") == every
    assert traced_arcs(SHARED.splitlines(), "ABCD") == every
    assert traced_arcs(SHARED.replace("├──────┤", "├──────╮").splitlines(), "ABCD") is None
    assert traced_arcs(SHARED.replace("├──────┤", "│      │").splitlines(), "ABCD") == {
        (0, 2),
        (1, 3),
    }
    assert traced_arcs(SHARED.replace("├──────┤", "│  ──  │").splitlines(), "ABCD") is None


def test_a_drawing_with_false_arcs_is_never_shown(monkeypatch):
    boxes = SHARED.translate(str.maketrans("ABCD", "ĀāĂă"))
    monkeypatch.setattr("termaid.render", lambda *_, **__: boxes)
    assert str(Drawing(written("A B > C D"))) == SHARED
    assert str(Drawing(written("A B > C\nB > D"))).splitlines()[1:] == [
        "  A",
        "  B",
        "  A, B -> C",
        "  B -> D",
    ]


def test_small_graphs_are_drawn_with_just_their_arcs():
    rng, drawn = random.Random(1), 0
    for _ in range(60):
        graph = random_graph(rng, rng.randint(2, 6))
        text = str(Drawing(graph))
        if "┌" in text:
            drawn += 1
            found = traced_arcs(text.splitlines(), "012345"[: len(graph.parents)])
            assert {(f"N{a}", f"N{b}") for a, b in found} == arcs_of(graph)
    assert drawn >= 50


def test_large_and_dense_graphs_are_listed():
    assert "  N9998 -> N9999" in str(Drawing(chain(10_000)))
    assert "  A, B, C -> D" in str(Drawing(graph_of(combinations("ABCDEFGHIJ", 2))))
    for extension in (".svg", ".tex"):
        with pytest.raises(LimitError, match=r"\.dot"):
            Drawing(chain(10_000)).picture(extension)
    assert Drawing(chain(10_000)).picture(".dot").count("->") == 9_999


def test_the_terminal_marks_a_proof_with_or_without_unicode():
    text = BLOCKED.picture(".txt")
    assert "░░ SparkPlugs ░░" in text
    assert "│ blocks: rule 2 (linear) │" in text
    assert text.endswith(f"{BLOCKED.proof}\n")
    plain = BLOCKED.picture(".txt", Terminal(unicode=False))
    assert plain.isascii()
    assert "| blocks: rule 3 (converging) |" in plain


@pytest.mark.parametrize(
    ("extension", "shaded", "open_arc", "blocked_arc"),
    [
        (".dot", "#D9D9D9", "penwidth=2.6", "style=dashed"),
        (".mmd", "class n4 given", "==>", "-.->"),
        (".TikZ", "fill=black!15", "ultra thick", "->, dashed"),
    ],
)
def test_each_format_marks_a_proof(extension, shaded, open_arc, blocked_arc):
    opened, blocked = OPEN.picture(extension), BLOCKED.picture(extension)
    assert [opened.count(mark) for mark in (shaded, open_arc, blocked_arc)] == [1, 4, 0]
    assert [blocked.count(mark) for mark in (open_arc, blocked_arc, "blocks: rule")] == [0, 4, 2]
    assert "open: rule 3 (converging)" in opened


def test_the_picture_in_the_docs_is_todays():
    saved = ElementTree.parse(Path(__file__).parents[2] / "docs" / "proof.svg")
    assert texts_of(saved) == texts_of(svg_of(OPEN))


def test_hostile_names_stay_text_in_svg():
    svg = svg_of(Drawing(graph_of(pairwise(HOSTILE))))
    assert set(texts_of(svg)) == {re.sub("[\0-\x1f]", "?", name) for name in HOSTILE}
    tags = {element.tag.removeprefix(SVG) for element in svg.iter()}
    assert tags == {"svg", "g", "title", "text", "path", "polygon"}


def test_hostile_names_stay_text_in_mermaid_and_the_terminal():
    drawing = Drawing(graph_of(pairwise(HOSTILE)))
    statement = r'  (n\d\("([\w ,()]|#\d+;)+"\)|n\d --> n\d)'
    assert all(re.fullmatch(statement, line) for line in drawing.picture(".mmd").splitlines()[1:])
    text = str(drawing)
    assert text.count("▼") == len(HOSTILE) - 1
    assert all(name in text for name in HOSTILE if name.isprintable())
    assert "\x1b" not in text


def test_tikz_leads_an_arc_round_a_node():
    tikz = Drawing(written("A > B > C\nA > C")).picture(".tex")
    assert "(n0) -- (n1)" in tikz
    lanes = re.search(r"\(n0\) -- \((\S+), \S+\) -- \((\S+), \S+\) -- \(n2\)", tikz)
    assert all(abs(float(x)) > 0.4 for x in lanes.groups())


def test_no_tikz_arc_passes_through_another_node():
    rng = random.Random(2)
    for _ in range(30):
        figure = figure_of(Drawing(random_graph(rng, rng.randint(3, 12))))
        layout = Layout([(rng.uniform(0.5, 4), 0.65) for _ in figure.nodes], figure.arcs)
        for arc in figure.arcs:
            start, end = layout.boxes[arc.parent], layout.boxes[arc.child]
            others = set(layout.boxes.values()) - {start, end}
            assert start.y < end.y
            for (x, y), (next_x, next_y) in pairwise([start[:2], *layout.corners(arc), end[:2]]):
                for share in (step / 10 for step in range(10)):
                    a, b = x + share * (next_x - x), y + share * (next_y - y)
                    assert not any(
                        abs(a - box.x) < box.width / 2 and abs(b - box.y) < box.height / 2
                        for box in others
                    )


def test_json_holds_the_graph_and_the_proof():
    record = OPEN.json()
    assert {tuple(arc) for arc in record["arcs"]} == arcs_of(CAR)
    assert (record["kind"], record["proof"]["separated"]) == ("drawing", False)


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(KBError, match=r"\.png file.*\.dot, \.gv, \.mmd, \.svg, \.tex"):
        OPEN.picture(".png")


def test_a_notebook_gets_svg():
    pytest.importorskip("pygraphviz")
    assert set(graph_bundle(figure_of(Drawing(CAR)))) == {"image/svg+xml", "text/plain"}


def test_without_the_extra_only_svg_is_lost(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(KBError, match="pip install pygraphviz"):
        OPEN.picture(".svg")
    assert "tikzpicture" in OPEN.picture(".tex")
    assert set(graph_bundle(figure_of(Drawing(CAR)))) == {"text/vnd.mermaid", "text/plain"}
    assert "░░ Starts ░░" in OPEN._repr_markdown_()


def test_a_layer_is_reordered_only_to_uncross_arcs():
    def is_left_of(arcs):
        boxes = Layout([(1, 1)] * 4, [Arc(*arc) for arc in arcs]).boxes
        return boxes[0].x < boxes[1].x, boxes[2].x < boxes[3].x

    assert is_left_of([(0, 2), (1, 3)]) == (True, True)
    assert is_left_of([(0, 3), (1, 2)]) in [(True, False), (False, True)]
