"""No way out of the program shows a joint's arcs, or drops a mark that changes answers."""

import pytest
from questions.test_joints import FAIR, ask

import problog_lite
from problog_lite import KBError


@pytest.mark.parametrize("columns", ["X, Y", "Y, X"])
@pytest.mark.parametrize("arc", ["X -> Y", "Y -> X"])
def test_an_arc_beside_a_joint_changes_nothing(columns, arc):
    assert ask(FAIR.replace("X, Y", columns) + arc, "I(X, Y)")


@pytest.mark.parametrize("question", ["mpe", "marginals"])
def test_listings_do_not_follow_the_columns(question):
    assert str(ask(FAIR, question)) == str(ask(FAIR.replace("X, Y", "Y, X"), question))


def test_a_joint_is_not_replayed_drawn_or_handed_over_as_a_graph():
    kb = problog_lite.parse(FAIR)
    with pytest.raises(KBError, match="rebuild"):
        kb.ask("sample P(X) by prior using 0.1, 0.7")
    with pytest.raises(KBError, match="rebuild"):
        kb.to_networkx()
    [text] = kb._repr_mimebundle_().values()
    assert "rebuild" in text


@pytest.mark.parametrize(
    ("body", "kept"),
    [("U [u] U -> {X Y}", "U [latent]"), ("S [s] {X Y} -> S", "S [selected]"), ("X <-> Y", "<->")],
)
def test_a_mark_that_changes_answers_is_never_dropped(tmp_path, body, kept):
    (tmp_path / "a.dag").write_text(f"dag {{ {body} }}")
    kb = problog_lite.load(tmp_path / "a.dag")
    assert kept in str(kb.ask("show"))
    for name in ("b.kb", "b.pl", "b.bif"):
        with pytest.raises(KBError):
            kb.save(tmp_path / name)
        assert not (tmp_path / name).exists()


def test_other_marks_are_dropped_with_a_note(tmp_path):
    (tmp_path / "a.dag").write_text("dag { X [e] X -> Y }")
    assert "X (exposure)" in problog_lite.load(tmp_path / "a.dag").save(tmp_path / "b.kb")[0]
