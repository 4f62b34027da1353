"""Files as other tools and editors save them: encodings, printed doubles and unknown formats."""

from fractions import Fraction as F
from random import Random

import pytest

import problog_lite
from problog_lite import files
from problog_lite.errors import KBError


@pytest.fixture
def load(tmp_path):
    def load(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return problog_lite.load(tmp_path / name)

    return load


def bif(*numbers):
    values = ", ".join(f"x{index}" for index in range(len(numbers)))
    table = ", ".join(numbers)
    return f"variable A {{ type discrete {{ {values} }}; }} probability (A) {{ table {table}; }}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_short_texts_are_decoded_right(tmp_path, encoding):
    words = ["Fièvre", "Größe", "ñ", "€", "“a”", "’", "×", "¬", "ÀÉ", "–", "œ", "x", "P(A) = 1"]
    words += [] if encoding == "cp1252" else ["雨", "⊥", "→∧", "Ã©", "дождь"]
    random, mark = Random(0), "\ufeff" if encoding.startswith("utf-16") else ""
    for _ in range(300):
        text = " ".join(random.sample(words, random.randint(1, 3))) + random.choice(["", "\n"])
        (tmp_path / "a").write_bytes((mark + text).encode(encoding))
        assert files.read_source(tmp_path / "a").text == text


def test_models_in_other_encodings_load(load):
    assert load("a.kb", "P(Été) = 0.4\r\n", "utf-16").prob("Été") == F(2, 5)
    net = 'node A { label = "Grêle"; states = ("été" "non"); } potential (A) { data = (1 3); }'
    assert load("a.net", net, "cp1252").prob("A = été") == F(1, 4)


@pytest.mark.parametrize(
    ("numbers", "meant"),
    [
        (["0.9", "0.09999999999999998"], [F(9, 10), F(1, 10)]),
        (["0.30000000000000004", "0.69999999999999996"], [F(3, 10), F(7, 10)]),
        (["0.333333333333334", "0.333333333333334", "0.333333333333333"], [F(1, 3)] * 3),
        (["0.80952380952381", "0.19047619047619"], [F(17, 21), F(4, 21)]),
        (["0.999999", "1.0000000000287557e-06"], [1 - F(1, 10**6), F(1, 10**6)]),
        (["0.9999999999999999", "1e-16"], [1 - F(1, 10**16), F(1, 10**16)]),
        (["0.9999999999999999", "0"], [1, 0]),
        (["0.333333333333", "0.666666666667"], [F("0.333333333333"), F("0.666666666667")]),
    ],
)
def test_printed_doubles(load, numbers, meant):
    table = load("a.bif", bif(*numbers))
    assert (list(table.distribution("A").values()), table.notes) == (meant, ())
    program = load("a.pl", "; ".join(f"{n}::x{index}" for index, n in enumerate(numbers)) + ".")
    program.save(program.loaded.path + ".kb")
    for model in (program, problog_lite.load(program.loaded.path + ".kb")):
        assert [model.prob(f"x{index}") for index in range(len(meant))] == meant


def test_any_short_decimal_or_small_fraction_comes_back_from_a_double(load):
    random = Random(0)
    for _ in range(200):
        bottom = random.choice([random.randint(2, 999), 10 ** random.randint(1, 7)])
        chance = F(random.randint(1, bottom - 1), bottom)
        style = random.choice(["{!r}", "{:.15g}", "{:.16g}", "{:.17g}", "{:.18e}"])
        model = load("a.bif", bif(style.format(float(chance)), style.format(1 - float(chance))))
        assert (model.prob("A = x0"), model.notes) == (chance, ())


@pytest.mark.parametrize("tiny", ["5.551115123125783e-17", "1e-300", "0.00000000000000000001"])
def test_a_tiny_entry_never_becomes_zero(load, tiny):
    assert load("a.bif", bif("1", tiny)).prob("A = x1") == F(tiny) / (1 + F(tiny))
    assert load("a.pl", f"1::a; {tiny}::b.").prob("b") == F(tiny) / (1 + F(tiny))


def test_genies_noise_does_not_fail_a_right_answer(load):
    states = '<state id="y"/><state id="n"/>'
    text = f"""<smile><nodes><cpt id="A">{states}<probabilities>0.2 0.8</probabilities></cpt>
    <cpt id="B">{states}<parents>A</parents><probabilities>0.8 0.2 0.09999999999999998 0.9
    </probabilities></cpt></nodes></smile>"""
    assert load("a.xdsl", text).prob("A = y | B = y") == F(2, 3)


def test_kb_tables_stay_exact_and_a_real_excess_is_refused(load):
    assert load("a.kb", "P(A) = 0.09999999999999998").prob("A") == F("0.09999999999999998")
    with pytest.raises(KBError, match="more than 1"):
        load("a.pl", "0.500000000001::a; 0.5::b.")


def test_uai_comments_that_change_nothing_and_an_evidence_file(load, tmp_path):
    text = "BAYES\n2\n2 2\n2\n1 0   # a\n2 0 1   # b\n\n2\n.25 .75\n4\n.6 .4 .2 .8\n"
    assert (load("a.uai", text).prob("v1 = 0"), load("a.uai", text).notes) == (F(3, 10), ())
    (tmp_path / "a.uai.evid").write_text("1 1 0\n")
    assert "a.uai.evid is not applied" in load("a.uai", text).notes[0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.dne", "Netica"), ("a.DSC", "MSBNx"), ("a.xyz", "format .xyz is unknown")],
)
def test_other_formats_are_refused_by_name(load, name, cause):
    with pytest.raises(KBError, match=cause):
        load(name, "bnet a {\nnode A { states = (y, n); };\n};\n")


@pytest.mark.parametrize("name", ["a.txt", "a", "sheet.2"])
def test_kb_text_loads_under_other_names(load, name):
    assert load(name, "P(A) = 0.3").prob("A") == F(3, 10)
