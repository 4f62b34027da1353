"""The readers, on small files in each tool's dialect. Expected numbers are worked by hand."""

import gzip
from fractions import Fraction as F
from itertools import product

import pytest

from problog_lite.errors import KBError, LimitError
from problog_lite.formats import extensions
from problog_lite.network.variable import MissingCPD, Role

# One network, whose six rows all differ, so that any wrong order shows.
ROWS = tuple((F(n, 10), F(10 - n, 10)) for n in range(1, 7))
FLAT = "0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.6 0.4"
BIF_TOP = """network unknown { }
variable A { type discrete [ 2 ] { a0, a1 }; }
variable B { type discrete [ 3 ] { b0, b1, b2 }; }
variable C { type discrete [ 2 ] { c0, c1 }; }
probability ( A ) { table 0.25, 0.75; }
probability ( B ) { table 0.2, 0.3, 0.5; }
"""
BIF = f"""{BIF_TOP}probability ( C | A, B ) {{
  (a0, b0) 0.1, 0.9;
  (a1, b0) 0.4, 0.6;
  (a0, b1) 0.2, 0.8;
  (a1, b1) 0.5, 0.5;
  (a0, b2) 0.3, 0.7;
  (a1, b2) 0.6, 0.4;
}}
"""
JAVABAYES = """// A comment with a " in it
network "Two words" { property author = "x; y" ; }
probability ( "C" "A" "B" ) { // Tables may come first.
  table 1.0E-1 .2 0.3 /* ; */ 0.4 0.5 0.6
        0.9 0.8 0.7 0.6 0.5 0.4 ;
}
variable "A" { type discrete[2] { "a0" "a1" }; property url = http://example.org/a ;
}
VARIABLE "B" { property position = (1, 2)
  type discrete[3] { "b0" "b1" "b2" }; }
variable "C" { type discrete[2] { "c0" "c1" }; }
probability ( "A" ) { table 0.25 0.75 ; }
probability ( "B" | ) { default 0.2 0.3 0.5 ; }
"""
NET = """net { node_size = (80 40); HR_Desc = "100% \\"sure\\"; }"; }
node A { label = "instance a: b"; states = ("a0" "a1"); }
discrete node B { states = (b0 b1 b2 ); }
node C { states = ("c0" "c1"); }
potential (A |) { data = ( 0.25 0.75 ); }
potential (B) { data = ( 0.2 0.3 0.5 ); experience = ( 10 ); }
potential (C | A B)
{
  data
   = ((( 0.1 0.9 )  % A=a0 (B=b0);
       ( 0.2 0.8 ) ( 0.3 0.7 ))
      (( 0.4 0.6 ) ( 0.5 0.5 ) ( 0.6 0.4 )));
}
"""
XMLBIF = f"""<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3" xmlns="http://example.org/bif"><NETWORK><NAME>n</NAME>
<VARIABLE TYPE="nature"><NAME> A </NAME><OUTCOME>a0</OUTCOME><OUTCOME>a1</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>b0</OUTCOME><OUTCOME>b1</OUTCOME><OUTCOME>b2</OUTCOME></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>c0</OUTCOME><OUTCOME>c1</OUTCOME><PROPERTY/></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.25 <!-- a0 --> 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><TABLE>{FLAT}</TABLE></DEFINITION>
</NETWORK></BIF>
"""
XDSL_TOP = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="n"><nodes>
<cpt id="A"><state id="a0"/><state id="a1"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="B"><state id="b0"/><state id="b1"/><state id="b2"/>
<probabilities>0.2 0.3 0.5</probabilities></cpt>
"""
STATES = '<state id="c0"/><state id="c1"/><parents>A B</parents>'
UAI = f"BAYES\n3\n2 3 2\n3\n3 0 1 2\n1 0\n1 1\n\n12\n{FLAT}\n2 0.25 0.75\n3 0.2 0.3 0.5\n"
DAGITTY = """dag {
bb="0,0,1,1"
"a b" [exposure,pos="-0.1,0.2"]
u [latent]
"a b" -> m -> y <- u [pos="1,2"]; {p q} -> {y z}
z <-> m
}
"""


def xdsl(node):
    return f"{XDSL_TOP}{node}</nodes></smile>"


XDSL = xdsl(f'<cpt id="C">{STATES}<probabilities>{FLAT}</probabilities></cpt>')
NOISY = xdsl(
    '<noisymax id="C"><state id="hi"/><state id="mid"/><state id="no"/><parents>A B</parents>'
    "<strengths>1 0 2 0 1</strengths><parameters>0.5 0.3 0.2  0 0 1  0.6 0.1 0.3  0.1 0.2 0.7"
    "  0 0 1  0.01 0.04 0.95</parameters></noisymax>"
)
SAMPLES = {
    "rows.bif": BIF,
    "javabayes.bif": JAVABAYES,
    "a.net": NET,
    "class.net": NET.replace("net {", "class N { inputs = ();", 1).replace('}"; }', '}";') + "}",
    "a.oobn": NET.replace("net {", "class N { outputs = ();", 1).replace('}"; }', '}";') + "}",
    "a.xml": XMLBIF,
    "bare.xml": XMLBIF[XMLBIF.index("<NETWORK>") :].replace("</BIF>", ""),
    "a.xdsl": XDSL,
    "a.uai": UAI,
}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return extensions.read(tmp_path / name)

    return read


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("saved", ["plain", "windows", "utf-16", "zipped"])
def test_each_dialect_gives_the_same_tables(read, name, saved):
    content = SAMPLES[name].encode()
    if saved == "windows":
        name, content = name.upper(), b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")
    if saved == "utf-16":
        content = SAMPLES[name].encode(saved)
    if saved == "zipped":
        name, content = f"{name}.gz", gzip.compress(content)
    imported = read(name, content)
    a, b, c = imported.network
    assert a.cpd.rows == ((F(1, 4), F(3, 4)),)
    assert b.cpd.rows == ((F(1, 5), F(3, 10), F(1, 2)),)
    assert (c.parents, c.cpd.rows, imported.notes) == ((a.name, b.name), ROWS, ())


def test_a_variable_points_at_its_table(read):
    assert str(read("a.bif", BIF).network["C"].place) == "a.bif:7"
    assert str(read("a.xml", XMLBIF).network["C"].place) == "a.xml:9"


def test_equal_rows_are_one_object(read):
    rows = read("a.bif", BIF.replace("0.6, 0.4", "0.50 5e-1")).network["C"].cpd.rows
    assert rows[4] is rows[5]


def test_bif_default_fills_only_the_missing_rows(read):
    text = BIF_TOP + "probability (C | A, B) { default 0.5 0.5; (a1, b0) 1, 0; }"
    assert [row[0] * 2 for row in read("a.bif", text).network["C"].cpd.rows] == [1, 1, 1, 2, 1, 1]


@pytest.mark.parametrize("value", ["<5", "12+", "Asy/Patch", "very high", "(0_5]", "[1;2["])
def test_bif_values_as_people_write_them(read, value):
    written = f'"{value}"' if ";" in value else value
    network = read("a.bif", BIF.replace("b1", written)).network
    assert (network["B"].values, network["C"].cpd.rows) == (("b0", value, "b2"), ROWS)


def test_rounded_rows_are_rescaled_exactly(read):
    imported = read("a.bif", BIF.replace("0.2, 0.3, 0.5", "0.333, 0.333, 0.333"))
    assert imported.network["B"].cpd.rows == ((F(1, 3),) * 3,)
    assert imported.notes == ("Rescaled 1 row to sum to exactly 1; the furthest was off by 0.001.",)


def test_net_rows_may_be_weights(read):
    imported = read("a.net", NET.replace("0.2 0.3 0.5", "1 1 5"))
    assert imported.network["B"].cpd.rows == ((F(1, 7), F(1, 7), F(5, 7)),)
    assert "1 row as weights" in imported.notes[0]


@pytest.mark.parametrize(
    ("states", "values"),
    [
        ('("" "" "")', ("0", "1", "2")),
        ('("" "" ""); subtype = number; state_values = (5 10 20)', ("5", "10", "20")),
        ('("" "" ""); subtype = interval; state_values = (0 1 2 3)', ("0 - 1", "1 - 2", "2 - 3")),
        ("([0;1[ [1;2[ [2;3] )", ("[0;1[", "[1;2[", "[2;3]")),
    ],
)
def test_net_states(read, states, values):
    assert read("a.net", NET.replace("(b0 b1 b2 )", states)).network["B"].values == values


def test_xml_in_other_encodings(read):
    assert read("a.xdsl", XDSL.replace("b1", "é").encode("latin-1")).network["B"].values[1] == "é"
    wide = XMLBIF.replace('"1.0"', '"1.0" encoding="UTF-16"').replace("b1", "&apos;é&apos;")
    assert read("a.xml", wide.encode("utf-16")).network["B"].values[1] == "'é'"


def test_evidence_in_a_file_is_not_dropped_in_silence(read):
    text = XMLBIF.replace("<PROPERTY/>", "<PROPERTY>observed c0</PROPERTY>")
    assert "marks C as observed" in read("a.xml", text).notes[0]


def test_xdsl_deterministic(read):
    results = "<resultingstates>c0 c1 c1 c1 c0 c1</resultingstates>"
    network = read(
        "a.xdsl", xdsl(f'<deterministic id="C">{STATES}{results}</deterministic>')
    ).network
    assert [row[1] for row in network["C"].cpd.rows] == [0, 1, 1, 1, 0, 1]


def test_xdsl_noisy_max_is_the_strongest_of_independent_draws(read):
    of_a = [(0, 0, 100), (50, 30, 20)]
    of_b = [(10, 20, 70), (0, 0, 100), (60, 10, 30)]
    expected = []
    for a, b in product(of_a, of_b):
        row = [0, 0, 0]
        for i, j, k in product(range(3), repeat=3):
            row[min(i, j, k)] += F(a[i] * b[j] * (1, 4, 95)[k], 100**3)
        expected.append(tuple(row))
    assert list(read("a.xdsl", NOISY).network["C"].cpd.rows) == expected


def test_dagitty(read):
    imported = read("a.dag", DAGITTY)
    assert {v.name: set(v.parents) for v in imported.network if v.parents} == {
        "m": {"a b", "hidden[m, z]"},
        "y": {"m", "u", "p", "q"},
        "z": {"p", "q", "hidden[m, z]"},
    }
    assert imported.network["hidden[m, z]"].role is Role.CHOICE
    assert all(variable.cpd == MissingCPD() for variable in imported.network)
    assert imported.network.graph.latent == {"u"}
    assert imported.network.graph.parents["y"]["u"].line == 5


ROTATION = "0 1 0 0 0 1 1 0 0"  # Its rows and its columns all sum to 1.
REFUSALS = [
    ("a.bif", BIF.replace("0.4, 0.6", "0.4, 0.598"), 9, "P(C | A = a1, B = b0): The prob"),
    ("a.bif", BIF.replace("0.4, 0.6", "1.5, -0.5"), 9, "between 0 and 1"),
    ("a.bif", BIF.replace("0.4, 0.6", "40, 60"), 9, "between 0 and 1"),
    ("a.bif", BIF.replace("0.4, 0.6", "NaN, NaN"), 9, "'NaN' is not a number"),
    ("a.bif", BIF.replace("0.4, 0.6", "0,4 0,6"), 9, "decimal commas"),
    ("a.bif", BIF.replace("0.4, 0.6;", "0.4, 0.6"), 9, "semicolon"),
    ("a.bif", BIF.replace("(a1, b0)", "(a0, b0)"), 9, "given twice"),
    ("a.bif", BIF.replace("(a1, b0)", "(a1, b7)"), 9, "B has no value b7"),
    ("a.bif", BIF.replace("(a1, b0)", "(a1)"), 9, "2 parents"),
    ("a.bif", BIF.replace("(a1, b0) 0.4, 0.6;", ""), 7, "P(C | A = a1, B = b0) is missing"),
    ("a.bif", BIF.replace("(a1, b0)", "table"), 9, "given twice"),
    ("a.bif", BIF + "probability (A) { table 1 0; }", 15, "second table"),
    ("a.bif", BIF_TOP, 4, "C has no table"),
    ("a.bif", BIF.replace("[ 3 ]", "[ 4 ]"), 3, "declares 4 values"),
    ("a.bif", BIF.replace("b1, b2", "b1, b1"), 3, "b1 twice"),
    ("a.bif", BIF.replace("| A, B", "| A, D"), 7, "No variable named D"),
    ("a.bif", BIF.replace("discrete [ 2 ] { a0, a1 }", "continuous"), 2, "`continuous`"),
    ("a.bif", BIF.replace("(a1, b0)", "property function max; (a1, b0)"), 9, "`max`"),
    ("a.bif", BIF.replace("( A ) { table", "( A | C ) { default"), 5, "cycle"),
    ("a.bif", BIF[:-3], 13, "ends too soon"),
    ("a.bif", BIF + "/* open", 15, "never closed"),
    ("a.bif", "", 1, "no variables"),
    ("a.net", NET.replace("discrete node", "continuous node"), 3, "B is a node of the kind `cont"),
    ("a.net", NET.replace("discrete node", "decision"), 3, "`decision`"),
    ("a.net", NET + "utility U { }", 14, "U is a node of the kind `utility`"),
    ("a.net", NET + "instance I : Other (x = A) { }", 14, "I is a node of the kind `instance`"),
    ("a.net", NET.replace("data = ( 0.25", "model_data = ( 0.25"), 5, "model_data"),
    ("a.net", NET.replace("data = ( 0.25 0.75 );", ""), 5, "no data"),
    ("a.net", NET.replace("0.8 ) ( 0.3", "0.8 0.3 ) ("), 11, "needs 2 numbers"),
    ("a.net", NET.replace("(C | A B)", "(C A | B)"), 7, "exactly one node"),
    ("a.xml", XMLBIF.replace("nature", "decision"), 4, "A is a node of the kind `decision`"),
    ("a.xml", XMLBIF.replace("DEFINITION", "PROBABILITY"), 7, "older than XMLBIF 0.3"),
    ("a.xml", XMLBIF.replace("?xml version", "?XML VERSION"), 1, "older than XMLBIF 0.3"),
    ("a.xml", XMLBIF.replace("0.3 0.5", "0.8"), 8, "needs 3 numbers, but has 2"),
    ("a.xml", XMLBIF.replace("<!ELEMENT", '<!ENTITY a "b"> <!ELEMENT'), 2, "entities"),
    ("a.bif", XMLBIF, 1, "holds XML, not BIF"),
    ("a.net", XDSL, 1, "holds XML, not Hugin NET"),
    ("a.xml", XDSL, 2, ".xdsl"),
    *[
        ("a.xdsl", xdsl(f'<{kind} id="U"/>'), 6, f"U is a node of the kind `{kind}`")
        for kind in ("decision", "utility", "equation", "noisyadder")
    ],
    ("a.xdsl", XDSL.replace('id="C"', 'id="C" dynamic="plate"'), 6, "`dynamic`"),
    ("a.xdsl", NOISY.replace("1 0 2 0 1", "1 0 2 0 0"), 6, "strengths"),
    (
        "a.xdsl",
        XDSL.replace("</nodes>", '</nodes><extensions><genie app="aGrUM 3"/></extensions>'),
        6,
        "two readings",
    ),
    ("a.xdsl", NOISY.replace("0.01 0.04 0.95", "0 0 0"), 6, "only zeros"),
    ("a.uai", UAI.replace("3 0 1 2\n", "3 0 1 2   # C\n"), 5, "pyAgrum writes"),
    ("a.uai", UAI.replace("3 0 1 2\n", "3 0 1 2  # C\n"), 5, "v2 has two readings"),
    ("a.uai", UAI.replace("\n1 1\n", "\n1 1\t#B\n"), 7, "pyAgrum"),
    ("a.uai", "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n\n2\n.5 .5\n4\n.6 .3 .4 .7", 11, "pgmpy's order"),
    ("a.uai", f"BAYES\n2\n3 3\n2\n1 0\n2 0 1\n\n3\n1 0 0\n9\n{ROTATION}", 6, "pgmpy lays"),
    ("a.uai", UAI.replace("BAYES", "MARKOV"), 1, "MARKOV"),
    ("a.uai", UAI.replace("\n1 1\n", "\n1 0\n"), 7, "two tables"),
    ("a.uai", UAI.replace("\n1 1\n", "\n1 3\n"), 7, "from 0 to 2"),
    ("a.uai", UAI.replace("2 3 2", "2 999999999999 2"), 3, "can hold"),
    ("a.uai", UAI + "1", 13, "after the last table"),
    ("a.uai", UAI[:-4], 12, "ends before the table of v1"),
    ("a.dag", 'dag { "a b" "a\xa0b" -> c }', 1, "non-breaking space"),
    ("a.dag", "pdag { a -> b }", 1, "pdag"),
    ("a.dag", "dag {\n a -- b }", 2, "a -- b"),
    ("a.dag", "dag { a @-> b }", 1, "a @-> b"),
    ("a.dag", "dag { a -> b -> a }", 1, "cycle"),
    ("a.dag", "one two three\n", 1, "starts with `dag {`"),
]


@pytest.mark.parametrize(("name", "text", "line", "cause"), REFUSALS, ids=[r[3] for r in REFUSALS])
def test_refusals_name_the_cause_and_the_line(read, name, text, line, cause):
    with pytest.raises(KBError) as caught:
        read(name, text)
    assert cause in caught.value.message
    assert caught.value.place.line == line


def wide_bif(parents, children):
    names = [f"p{n}" for n in range(parents)]
    kids = [f"c{n}" for n in range(children)]
    lines = [f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names + kids]
    lines += [f"probability ({kid} | {', '.join(names)}) {{ default 1 0; }}" for kid in kids]
    return "\n".join(lines)


def wide_noisy_max(parents):
    states, names = '<state id="a"/><state id="b"/>', [f"p{n}" for n in range(parents)]
    nodes = [f'<cpt id="{n}">{states}<probabilities>1 0</probabilities></cpt>' for n in names]
    child = f'<noisymax id="C">{states}<parents>{" ".join(names)}</parents></noisymax>'
    return xdsl("".join(nodes) + child)


GROUP = "{" + " ".join(f"n{n}" for n in range(800)) + "}"
BOMBS = {
    "default.bif": wide_bif(60, 1),
    "exponent.bif": BIF.replace("0.25", "1e-999999999"),
    "60.xdsl": wide_noisy_max(60),
    "18.xdsl": wide_noisy_max(18),
    "deep.xml": "<BIF>" * 5000,
    "deep.dag": "dag " + "{" * 3000 + "}" * 3000,
    "wide.dag": f"dag {{ {GROUP} -> {GROUP.replace('n', 'm')} }}",
}


@pytest.mark.parametrize("name", BOMBS)
def test_small_files_cannot_ask_for_huge_networks(read, name):
    with pytest.raises(LimitError):
        read(name, BOMBS[name])


def test_many_tables_count_together(read, monkeypatch):
    monkeypatch.setattr("problog_lite.limits.IMPORTED_CELLS", 1000)
    with pytest.raises(LimitError, match="1,000 table entries"):
        read("a.bif", wide_bif(5, 20))


@pytest.mark.parametrize("name", ["rows.bif", "a.xml"])
def test_the_number_of_parts_is_limited(read, monkeypatch, name):
    monkeypatch.setattr("problog_lite.limits.IMPORTED_PARTS", 10)
    with pytest.raises(LimitError, match="10 names"):
        read(name, SAMPLES[name])
