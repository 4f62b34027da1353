"""The grammar, the registry and the families agree, and a new question takes three edits."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import problog_lite
from problog_lite.editor.help import topics
from problog_lite.language import asks
from problog_lite.language.lark_tables import grammar_path
from problog_lite.model.loading import examples
from problog_lite.questions import registry
from problog_lite.questions.kind import CommandKind, QuestionKind
from problog_lite.render.document import Line
from problog_lite.render.parts import part_text

GRAMMAR_LINE = '         | "parents"i variable                            -> parents\n'
REGISTRY_LINE = '    "parents": "parents.PARENTS",\n'
MODULE = '''"""`parents X`: the parents of a variable."""

from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedSet
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line


class Parents(Answer, frozen=True):
    members: tuple[str, ...]

    def blocks(self) -> list[Block]:
        return [line(", ".join(self.members) or "It has no parents.")]

    def json_keys(self) -> Json:
        return {"kind": "set", "members": list(self.members)}

    def expected(self) -> Expected:
        return ExpectedSet(self.members)


def answer_parents(context: Context, variable: Name) -> Parents:
    [name] = context.names([variable])
    return Parents(context.model.network([name])[name].parents)


PARENTS = QuestionKind(
    answer_parents,
    {"parents": Topic("a variable's parents", "parents Alarm")},
    uses_evidence=False,
)
'''


def python(code, **options):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("keyword", registry.QUESTIONS)
def test_each_entry_resolves_and_has_help(keyword):
    kind = registry.kind_of(keyword)
    assert isinstance(kind, CommandKind if keyword in registry.COMMANDS else QuestionKind)
    assert kind.help
    assert kind.help.items() <= topics().items()


def test_the_registry_has_the_questions_of_the_grammar():
    rule = re.search(r"(?ms)^\?question:.*?\n\n", grammar_path("kb").read_text("utf-8"))[0]
    aliases = set(re.findall(r"-> (\w+)", rule))
    assert aliases | {asks.Independence.keyword, asks.Query.keyword} == set(registry.QUESTIONS)


def test_a_question_imports_no_other_family_and_help_nothing_heavy():
    after_one, after_help = python(
        "import json, sys, problog_lite\n"
        "problog_lite.load('burglary').ask('P(Alarm)')\n"
        "first = list(sys.modules)\n"
        "from problog_lite.editor.help import help_text\n"
        "help_text('')\n"
        "print(json.dumps([first, list(sys.modules)]))"
    )
    modules = [entry.rsplit(".", 1)[0] for entry in registry.QUESTIONS.values()]
    families = {f"problog_lite.questions.{module}" for module in modules}
    assert families.intersection(after_one) == {"problog_lite.questions.probabilities"}
    assert families <= set(after_help)
    assert {"sympy", "flint", "numpy"}.isdisjoint(after_help)


HIDDEN = "0.5::a; 0.3::b. 0.4::e. c :- a. c :- e. d :- b, c."
DENSE = "\n".join(f"N{i} -> N{j}" for i in range(9) for j in range(i + 1, 9))


@pytest.mark.parametrize(
    ("model", "question"),
    [
        *[(HIDDEN, question) for question in (
            "I(a, b)", "draw", "draw I(a, b)", "polytree", "factorize", "parameters", "why c",
            "best observation for d", "sample P(d) by rejection using 0.1, 0.2, 0.3, 0.4",
            "P(d)", "dist d", "cpt d | a", "marginals", "query(d).",
        )],
        (DENSE, "I(N0, N8)"),
        ("\n".join(f"N{i} -> N{i + 1}" for i in range(1_100)), "independencies"),
        ("param p\nP(A) = p", "check solve P(A) * P(A) = 1/4 for p = 0.3"),
    ],
    ids=lambda text: text[:24],
)  # fmt: skip
def test_the_footnotes_are_the_faint_lines_of_the_blocks(model, question):
    answer = problog_lite.parse(model).ask(question, approximate=True)
    lines = [b for b in answer.blocks() if isinstance(b, Line) and b.tone == "faint"]
    faint = ["".join(map(part_text, each.parts)) for each in lines if not each.indent]
    assert faint
    assert faint == list(answer.footnotes())
    assert set(faint) <= set(answer.json()["notes"])


def test_a_new_question_is_a_grammar_line_a_module_and_a_registry_line(tmp_path):
    package = tmp_path / "problog_lite"
    shutil.copytree(Path(problog_lite.__file__).parent, package)
    shutil.copytree(grammar_path("kb").parent, package / "grammar", dirs_exist_ok=True)
    shutil.copytree(examples()["burglary"].parent, package / "kb", dirs_exist_ok=True)

    def insert(path, before, text):
        source = path.read_text("utf-8")
        path.write_text(source.replace(before, text + before, 1), "utf-8")

    insert(package / "grammar/kb.lark", '         | "blanket"i', GRAMMAR_LINE)
    (package / "questions/parents.py").write_text(MODULE, "utf-8")
    insert(package / "questions/registry.py", '    "blanket":', REGISTRY_LINE)

    text, record, verdicts, help_, keywords = python(
        "import json, problog_lite\n"
        "from problog_lite.editor.help import help_text\n"
        "from problog_lite.language.grammar import keywords\n"
        "kb = problog_lite.load('burglary')\n"
        "answer = kb.ask('parents Alarm')\n"
        "sets = ['{Earthquake, Burglary}', '{Burglary}']\n"
        "verdicts = [kb.ask(f'check parents Alarm = {each}').verdict for each in sets]\n"
        "shown = [str(answer), answer.json(), verdicts, help_text('parents'), keywords()]\n"
        "print(json.dumps(shown))",
        cwd=tmp_path,
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
    )
    assert text == "Burglary, Earthquake"
    members = ["Burglary", "Earthquake"]
    assert record == {"kind": "set", "question": "parents Alarm", "members": members}
    assert verdicts == ["exact", "wrong"]
    assert help_.startswith("parents: a variable's parents.")
    assert "parents" in keywords
