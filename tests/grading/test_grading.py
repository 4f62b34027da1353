"""`problog-lite grade`."""

import csv
import json
from pathlib import Path

import pytest

from problog_lite.shell.cli import main

SHEET = """
P(O) = 0.4
P(L | O) = 0.6
P(L | ~O) = 0.1
P(C | O) = 0.8
P(C | ~O) = 0.3
q1: P(C | L)
q2 [2.5 points]: I(L, C | O)
observe C
q3: P(O | L)
forget all
q4: dist L
"""
HEADER = "student,q1,q2,q3,q4\n"
CLASS = HEADER + 'Ada,0.7,yes,0.914,"<0.3, 0.7>"\nBob,0.21,no,,"<0.7, 0.3>"\n'
MARKED = [
    ["Ada", "5.5", "exact", "exact", "rounded", "exact"],
    ["Bob", "0", "wrong", "wrong", "blank", "wrong"],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sheet.kb").write_text(SHEET)


def graded(files, sheet=None):
    if sheet:
        Path("sheet.kb").write_text(sheet)
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert main(["grade", "sheet.kb", *files, "-o", "marks.csv"]) == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def verdicts(rows):
    return [
        [cell for key, cell in row.items() if key in ("student", "score") or "verdict" in key]
        for row in rows
    ]


def cell_verdict(question, cell, separator=","):
    model = SHEET[: SHEET.index("q1")]
    if question[0].isdigit():
        model, question = f"P(X) = {question}\n", "P(X)"
    table = f'student{separator}q1\nAda{separator}"{cell.replace(chr(34), chr(34) * 2)}"\n'
    return graded({"class.csv": table}, f"{model}q1: {question}")[0]["q1 verdict"]


@pytest.mark.parametrize(
    "table",
    [
        CLASS,
        "\ufeff" + CLASS.replace("\n", "\r\n"),
        "Week 3: q1 to q4,,\n\n" + CLASS + ",,,,\nTotal,0.91,,,\n",
        CLASS.replace("\n", ",\n"),
        "sep=;\nName;Q1;Q2;Q3;Q4\nAda;0,7;YES;91,4%;<0,3, 0,7>\nBob;0,21;FALSE;;\"0,7; 0,3\"\n",
        "q4\tq3\tq2\tq1\tstudent\n0.3, 0.7\t0.91\ty\t7/10\tAda\n0.7, 0.3\t\tn\t0.21\tBob\n",
        "Timestamp,Your name,Q1. Find P(C|L),Q1. Find P(C|L) [Score],Question 2,q3: again,Q 4\n"
        "1/2/2027,Ada,0.7,1 / 1,yes,0.914,0.3 0.7\n1/2/2027,Bob,0.21,0 / 1,no,,0.7 0.3\n",
    ],
    ids=range(7),
)  # fmt: skip
def test_tables_as_people_save_them(table):
    assert verdicts(graded({"class.csv": table})) == MARKED


@pytest.mark.parametrize(
    "text",
    [
        "q1 = 0.7\nq2 = yes\nq3 = 0.914\nq4 = <0.3, 0.7>\n",
        "\ufeffName: Ada\r\nQ1: 0,7  # easy\r\nQ2 [2.5 points]: Yes.\r\n"
        "q3 ≈ 9.14 x 10⁻¹\r\nq4 0.3, 0.7",
        "1. 7/10 = 0.7\n2) true\nQuestion 3:\n\n0.914\n- q4 = <0.3,\n  0.7>\nq2 = true\n",
    ],
    ids=range(3),
)  # fmt: skip
def test_text_files_as_people_type_them(text):
    [row] = graded({"Ada.txt": text})
    assert (verdicts([row]), row["notes"]) == (MARKED[:1], "")


@pytest.mark.parametrize(
    ("question", "cell", "separator", "expected"),
    [
        ("0.7012", "0.7", ",", "rounded"),
        ("0.7012", "0,7", ";", "rounded"),
        ("0.28417", "28.40%", ",", "rounded"),
        ("0.00001234", "1.20E-05", ",", "rounded"),
        ("0.28417", "0.280", ",", "wrong"),
        ("0.7", "'7/10", ",", "exact"),
        ("0.7", '="7/10"', ",", "exact"),
        *[("0.7", date, ",", "flagged") for date in ("7-Oct", "Jul-10", "7/10/2026", "46302")],
        *[("0.7", date, ";", "flagged") for date in ("07. Okt", "2026-10-07", "#NAME?", "#####")],
        ("1/50000", "1/50,000", ",", "flagged"),
        ("1/50", "1/50,000", ",", "flagged"),
        ("1/50000", "1/50.000", ";", "flagged"),
        ("1/1000000", "1/1,000,000", ",", "exact"),
        ("1", "1,000", ";", "exact"),
        ("dist O | O", "1,0", ",", "exact"),
        ("P(O)", "2/5,3/5", ",", "exact"),
        ("P(O)", "40%,60%", ",", "exact"),
        ("P(O)", "0,2/0,5", ",", "exact"),
        ("dist O", "0,4,0,6", ",", "unreadable"),
        ("P(O)", "0.1 within 1", ",", "unreadable"),
        ("P(O) within 0.05", "0.44", ",", "rounded"),
        ("P(O)", "P(O)", ",", "unreadable"),
        ("check P(O) = 0.9", "0.4", ",", "exact"),
    ],
)
def test_cells(question, cell, separator, expected):
    assert cell_verdict(question, cell, separator) == expected


def test_a_text_file_keeps_its_one_digit():
    assert graded({"Ada.txt": "q1 = 0.7"}, "P(X) = 0.7012\nq1: P(X)")[0]["q1 verdict"] == "close"


def test_hostile_answers_score_nothing_and_spoil_nothing_else():
    cells = ["9^9^9^9", "1e-999999999", "7" * 500_000, "(" * 900, "open('ran', 'w')", "1/0", "\0"]
    table = HEADER + "".join(f'S{i},"{cell}",yes,,\n' for i, cell in enumerate(cells))
    rows = graded({"class.csv": table})
    assert [(row["score"], row["q1 verdict"]) for row in rows] == [("2.5", "unreadable")] * 7
    assert all(30 < len(row["q1 feedback"] + row["q1 answer"]) < 500 for row in rows)
    assert not Path("ran").exists()


def test_a_broken_row_is_not_guessed_and_spoils_no_other():
    rows = graded({"class.csv": CLASS.replace("Ada", 'Cy,"0.7,yes\nDi,0,7,yes,0.914,\nAda')})
    assert verdicts(rows)[2:] == MARKED
    assert [row["score"] for row in rows[:2]] == ["0", "0"]
    assert "quote" in rows[0]["notes"]
    assert "more cells" in rows[1]["notes"]


def test_an_unreadable_file_scores_nothing():
    files = {"a/hw.xlsx": b"PK\3\4", "b/hw.txt": "q1 = 0.7", "big.txt": "q1 = 0.7\n" * 200_000}
    rows = graded(files)
    assert [row[:2] for row in verdicts(rows)] == [
        ["a/hw.xlsx", "0"],
        ["b/hw.txt", "1"],
        ["big", "0"],
    ]
    assert "workbook" in rows[0]["notes"]
    assert "limit" in rows[2]["notes"]


def test_doubts_are_surfaced(capsys):
    files = {
        "ada.txt": "q1 = 0.7\nq1 = 0.6\nq9 = 1\n",
        "class.csv": "student,q1,q2,q4\nAda,0.7,yes,",
    }
    rows = graded(files)
    assert rows[0]["q1 verdict"] == "flagged"
    printed = capsys.readouterr().out
    for words in ("2 different answers", "q9 = 1", "appears 2 times", "no column for: q3"):
        assert words in printed


def test_what_we_write_stays_text():
    names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "a;=A1", "\x1b[2J"]
    rows = graded({"class.csv": HEADER + "".join(f"{name},7/10,=A1,-1,\n" for name in names)})
    expected = ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "a;'=A1", "?[2J"]
    assert [row["student"] for row in rows] == expected
    assert [rows[0][f"q{n} answer"] for n in (1, 2, 3)] == ["'7/10", "'=A1", "'-1"]


def test_the_summary_counts_the_commonest_wrong_answers(capsys):
    answers = ["0.21", ".210", "0.3", "0.7", "21%"]
    rows = graded({"class.csv": HEADER + "".join(f"S{i},{a}\n" for i, a in enumerate(answers))})
    assert "3 wrote  0.21  not normalised" in capsys.readouterr().out
    assert "The answer is 7/10" in rows[0]["q1 feedback"]


def test_a_folder_stands_for_its_files_but_not_the_sheet(capsys):
    Path("ada.txt").write_text("q1 = 0.7")
    assert main(["--json", "grade", "sheet.kb", ".", "ada.txt"]) == 0
    students = json.loads(capsys.readouterr().out)["students"]
    assert [(each["student"], each["score"]) for each in students] == [("ada", "1")]


def test_gradescope():
    Path("ada.txt").write_text("q1 = 0.3\nq2 = yes\n")
    assert main(["grade", "sheet.kb", "ada.txt", "-o", "results.json"]) == 0
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 2.5
    scores = [(test["score"], test["max_score"]) for test in results["tests"]]
    assert scores == [(0, 1), (2.5, 2.5), (0, 1), (0, 1)]
    assert "complement" in results["tests"][0]["output"]


def test_a_question_that_cannot_be_marked_is_left_out_of_the_total(capsys):
    rows = graded({"class.csv": CLASS}, f"{SHEET}q5 [3 points]: draw\n")
    assert rows[0]["out of"] == "5.5"
    assert "q5 is left for you to mark" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "table", "message"),
    [
        ("sheet.kb class.csv -o ./class.csv", CLASS, "one of the files to be read"),
        ("sheet.kb class.csv -o sheet.kb", CLASS, "one of the files to be read"),
        ("sheet.kb class.csv -o marks.xlsx", CLASS, "-o takes"),
        ("sheet.kb class.csv -o results.json", CLASS, "one student"),
        ("sheet.kb nowhere.csv", CLASS, "no answers"),
        ("sonia class.csv", CLASS, "no labelled question"),
        ("sheet.kb class.csv", "Ada,0.7\n", "no row of headings"),
        ("sheet.kb class.csv", "q1,0.7\nq2,yes\n", "down a column"),
    ],
)
def test_bad_input(arguments, table, message, capsys):
    Path("class.csv").write_text(table)
    assert main(["grade", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert (Path("class.csv").read_text(), Path("sheet.kb").read_text()) == (table, SHEET)


@pytest.mark.parametrize(
    ("true", "cell", "expected"),
    [
        ("0.3", repr(0.1 + 0.2), "rounded"),
        ("0.079", "0.07900000000000001", "rounded"),
        ("0.079", "7.899999999999999%", "rounded"),
        ("2/3", "0.6666666666666666", "rounded"),
        ("2/3", "0.6666666666661234", "rounded"),
        ("1", "0.9999999999999999", "rounded"),
        ("1/30000000", "3.3333333333333327e-08", "rounded"),
        ("dist O", "<0.4000000000000001, 0.5999999999999999>", "rounded"),
        ("P(O)", "2/5 = 0.4000000000000001", "exact"),
        ("2/3", "0.6666666666612345", "wrong"),
        ("0.3", "0.3000000000100000", "wrong"),
        ("0", "1.000000000000001e-17", "wrong"),
    ],
)
def test_a_pasted_float_passes_if_it_is_right_to_twelve_digits(true, cell, expected):
    assert cell_verdict(true, cell) == expected


@pytest.mark.parametrize(
    ("true", "expected"), [("0.96", "close"), ("0.999", "close"), ("1", "exact")]
)
def test_a_cell_of_1_passes_only_for_1(true, expected):
    assert cell_verdict(true, "1") == expected


@pytest.mark.parametrize(
    ("true", "cell"), [("0.707", "0.7"), ("0.284", "0.3"), ("0.96", "1"), ("0.2851", "28.40%")]
)
def test_feedback_on_a_cell_is_that_on_the_same_text(true, cell):
    sheet = f"P(X) = {true}\nq1: P(X)"
    [typed] = graded({"ada.txt": f"q1 = {cell}"}, sheet)
    [row] = graded({"class.csv": f"student,q1\nAda,{cell}"})
    assert row["score"] == "0"
    assert row["q1 feedback"] == typed["q1 feedback"]
    assert "last" not in row["q1 feedback"]


def form(*headings, rows):
    return "\n".join(map(",".join, [("Name", *headings), *rows]))


TWO = "P(X) = 0.25\nq1: P(X)\nq2: P(~X)\n"
WORDED = [(name, "Find P(X)", given, "Find P(~X)", "0.75") for name, given in ("A1", "B0", "C1")]


def test_a_report_with_the_questions_beside_the_responses():
    rows = [
        ("Ada", "Find P(X)", "0.25", "And not?", "3/4"),
        ("Bob", "Find P(X)", "-", "And not?", "75%"),
    ]
    table = form("Question 1", "Response 1", "Question 2", "Response 2", rows=rows)
    assert [row["score"] for row in graded({"class.csv": table}, TWO)] == ["2", "1"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (form("q1", "q22", rows=[("A", "0.25", "0.75")]), "no column for q2"),
        (form("q1", "", rows=[("A", "0.25", "0.75")]), "column 3"),
        ("q1,The other one\n0.25,0.75", "no column for q2"),
        (form("q1", "q2", "q1", rows=[("A", "0.25", "0.75", "1")]), "several columns"),
        (form("Answer 1", "Response 1", "q2", rows=[("A", "0.25", "0.2", "1")]), "several"),
        ("Name,Question 1,Response 1,q2\nA,P(X)?,1,1\nB,P(~X)?,1,1", "several"),
        ("Name,Response 1,Response 2,Response 3\nA,7,0.25,0.75", "numbering"),
        (form("Response 1", rows=[("A", "0.75")]), "numbering"),
        (form("Q. 1 /1.00", "Q. 2 /1.00", rows=[("A", "1.00", "0.00")]), "no row of headings"),
        (form("q1", "Yours", "Text", "q2", rows=WORDED), "the same text"),
        (form("q1", "q2", rows=[("A", "", ""), ("B", "", "")]), "None of the 2"),
        (form("q1", "q2", rows=[(n, "7", "0.25", "0.75") for n in "AB"]), "more cells"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("others", [[], ["ada.csv"]])
def test_columns_in_doubt_stop_the_run(table, message, others, capsys):
    Path("sheet.kb").write_text(TWO)
    Path("class.csv").write_text(table)
    Path("ada.csv").write_text(table)
    assert main(["grade", "sheet.kb", "class.csv", *others, "-o", "marks.csv"]) == 2
    assert message.replace("the 2", f"the {2 + 2 * len(others)}") in capsys.readouterr().err
    assert not Path("marks.csv").exists()


def test_columns_that_cannot_disagree_are_marked():
    table = form(
        "q1", "q2", "q1", "Room", rows=[("A", "0.25", "", "", "7"), ("B", "", "", "1/4", "")]
    )
    rows = graded({"class.csv": table}, f"{TWO}q3: draw")
    assert [row["score"] for row in rows] == ["1", "1"]


def results_of(*arguments, status=0):
    assert main(["grade", *arguments, "-o", "results.json"]) == status
    return json.loads(Path("results.json").read_text())


@pytest.mark.parametrize("given", ["1/50,000", "0.5", "<0.5, 0.5>", "1" * 1020, "seven", ""])
def test_what_gradescope_shows_at_once_is_the_same_whatever_the_right_answer(given):
    Path("ada.txt").write_text(f"q1 = {given}")
    outputs = set()
    for true in ("1/50000", "1/50", "0.5", "0.123456789"):
        Path("sheet.kb").write_text(f"P(X) = {true}\nq1: P(X)")
        outputs.add(results_of("sheet.kb", "ada.txt")["output"])
    assert outputs == {"" if given else "q1: No answer was given."}


@pytest.mark.parametrize(
    "arguments",
    [
        "sheet.kb nowhere.txt",
        "sheet.kb empty",
        "sheet.kb class.csv",
        "sheet.kb ada.xlsx",
        "sheet.kb ada.txt bob.txt",
        "broken.kb ada.txt",
        "nowhere.kb ada.txt",
    ],
)
def test_gradescope_always_gets_results(arguments):
    Path("empty").mkdir()
    Path("broken.kb").write_text("P(X) = 0.625\nq1: check P(Y) = 0.625")
    for name in ("class.csv", "ada.xlsx", "ada.txt", "bob.txt"):
        Path(name).write_text("q1 = 0.7")
    Path("results.json").write_text('{"score": 5}')
    results = results_of(*arguments.split(), status=2)
    assert results["score"] == 0
    assert "could not be marked" in results["output"]
    assert "625" not in json.dumps(results)


def test_gradescope_finds_the_answers_among_a_students_files():
    Path("work").mkdir()
    Path("work/answers.txt").write_text("q1 = 0.7")
    Path("work/README").write_text("It took an hour.")
    assert results_of("sheet.kb", "work")["score"] == 1


@pytest.mark.parametrize(
    ("answers", "out"),
    [
        ("work", "work/a.csv"),
        ("work", "work/b.json"),
        ("work/a.csv", "link.csv"),
        ("work", "sheet.json"),
    ],
)
def test_no_input_is_overwritten(answers, out, capsys):
    Path("work").mkdir()
    for name in ("work/a.csv", "work/b.json"):
        Path(name).write_text(CLASS)
    Path("link.csv").hardlink_to("work/a.csv")
    Path("sheet.json").hardlink_to("sheet.kb")
    before = Path(out).read_text()
    assert main(["grade", "sheet.kb", answers, "-o", out]) == 2
    assert "one of the files to be read" in capsys.readouterr().err
    assert Path(out).read_text() == before


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_files_as_windows_saves_them(encoding):
    files = {
        "class.csv": CLASS.replace("Ada", "Zoë").encode(encoding),
        "cy.txt": "q1 = 7 × 0.1  # déjà vu\r\n".encode(encoding),
    }
    assert [row[:2] for row in verdicts(graded(files))] == [
        ["Zoë", "5.5"],
        ["Bob", "0"],
        ["cy", "1"],
    ]


@pytest.mark.parametrize(
    ("question", "passing", "failing"),
    [
        ("P(O) using 0.4, 0.1, 0.9, 0.8", ["1/2", "1/4"], "3/4"),
        ("P(O) using 0.39, 0.1, 0.9, 0.8", ["1/2"], "1/4"),
        ("P(O) using 0.4, 0.4, 1, 0", ["3/4", "1/4"], "1/2"),
        ("P(O) by gibbs using 1, 0.4, 0.2", ["1", "1/2"], "0"),
        ("P(G) using 0, 0.5, 0, 1", ["<0, 1/2, 1/2>", "<0, 0, 1>"], "<1, 0, 0>"),
    ],
)
def test_a_number_on_a_boundary_is_right_by_either_convention(question, passing, failing):
    model = "P(O) = 0.4\n" + (
        "var G {a, b, c}\nP(G) = <0.2, 0.3, 0.5>\n" if "G" in question else ""
    )
    table = form("q1", rows=[(f"S{i}", f'"{a}"') for i, a in enumerate([*passing, failing])])
    rows = graded({"class.csv": table}, f"{model}q1: sample {question}")
    assert [row["score"] for row in rows] == ["1"] * len(passing) + ["0"]


ONE = "P(A) = 0.23\nq1: P(A)"


def test_a_forgotten_output_name_spares_a_class(capsys):
    Path("sheet.kb").write_text(ONE)
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("student,q1\ns1,0.23\n")
    assert main(["grade", "sheet.kb", "-o", "a.csv", "b.csv"]) == 2
    assert Path("a.csv").read_text() == "student,q1\ns1,0.23\n"
    assert "--force" in capsys.readouterr().err


def test_earlier_marks_in_the_folder_are_replaced_and_not_marked():
    graded({"work/s1.txt": "q1 = 0.23"}, ONE)
    for _ in range(2):
        assert main(["grade", "sheet.kb", "work", "-o", "work/marks.csv"]) == 0
    assert len(Path("work/marks.csv").read_text().splitlines()) == 2


def test_a_raised_point_a_spilled_cell_and_an_empty_column_of_names():
    table = "Name,Your name,q1,\n,s1,0·23,\n,s2,0,23\n"
    rows = graded({"class.csv": table}, ONE)
    assert [(row["student"], row["score"]) for row in rows] == [("s1", "1"), ("s2", "0")]
    assert "more cells" in rows[1]["notes"]


def test_evidence_holds_only_for_the_questions_below_it(capsys):
    # P(O | L) = 0.24 / (0.24 + 0.06)
    sheet = SHEET[: SHEET.index("q1")] + "q1: P(O)\nobserve L\nq2: P(O)\n"
    rows = graded({"class.csv": "student,q1,q2\nAda,0.4,0.8\nBob,0.8,0.4\n"}, sheet)
    assert verdicts(rows) == [["Ada", "2", "exact", "exact"], ["Bob", "0", "wrong", "wrong"]]
    assert "Observed by the file" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        *((f"0.21\n  {sign} 0.3", "exact") for sign in "/÷"),
        ("0.8*0.8\n + 0.3*0.2", "exact"),
        ("1\n - 0.3", "exact"),
        ("1.4\n * (1/2)", "exact"),
        ("0.21/0.3\n = 0.7", "exact"),
        ("0.21/0.3\n ≈ 0.7", "exact"),
        ("0.7\n + 0.1", "wrong"),
        *((f"0.7\n{rest}", "exact") for rest in ("-----", "=====", "- I used Bayes", "so\n+ 1")),
    ],
)
def test_an_answer_runs_on_to_a_line_that_starts_with_an_operator(lines, verdict):
    assert graded({"ada.txt": f"q1 = {lines}\n"})[0]["q1 verdict"] == verdict
