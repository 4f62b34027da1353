"""Run every example of README.md and docs/, each page in a folder of its own.

| Block     | What is done with it                                                                 |
| kb        | It must load. A first line such as `# name.kb` saves it under that name.             |
| any       | `title="name.csv"` after the language saves it under that name.                      |
| repl      | Lines after `> ` are typed at a prompt that has loaded the page's latest `kb` block. |
| console   | Lines after `$ ` are `problog-lite` or `cat` commands.                               |
| pycon     | It is a doctest.                                                                     |

In a transcript, the other lines must match the output, and a line `...` matches any lines.
"""

import doctest
import io
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import problog_lite
from problog_lite.shell.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Typist(io.StringIO):
    """Standard input that shows each line as it is read, as a terminal would."""

    def readline(self, *_):
        line = super().readline()
        print(f"> {line}" if line else "", end="")
        return line


class Page:
    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.model = []  # The latest `kb` block's file, once there is one.
        self.python_names = {}

    def fault_in(self, language, text):
        """What is wrong with a block, if anything."""
        if language == "kb":
            named = re.match(r"[#%] *(\S+\.(?:kb|pl))\b", text)
            self.model = [named[1] if named else "model.kb"]
            Path(self.model[0]).write_text(text, encoding="utf-8")
            problog_lite.load(self.model[0])
        elif language in ("repl", "console"):
            shown = printed_by(getattr(self, language), text)
            return None if matches(text, shown) else f"It prints:\n{shown}"
        elif language == "pycon":
            return printed_by(self.pycon, text)
        return None

    def repl(self, text):
        typed = "".join(f"{line}\n" for line in re.findall(r"(?m)^> (.*)", text))
        self.monkeypatch.setattr(sys, "stdin", Typist(typed))
        main(["repl", *self.model])

    def console(self, text):
        for command in re.findall(r"(?m)^\$ (.*)", text):
            print(f"$ {command}")
            program, *arguments = shlex.split(command, comments=True)
            if program == "cat":
                print(Path(*arguments).read_text(encoding="utf-8-sig"), end="")
            else:
                assert program == "problog-lite"
                main(arguments)

    def pycon(self, text):
        test = doctest.DocTestParser().get_doctest(text, self.python_names, "example", None, 0)
        doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
            test, clear_globs=False
        )
        self.python_names = test.globs


def printed_by(job, text):
    with io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n") as screen:
        with redirect_stdout(screen), redirect_stderr(screen):
            job(text)
        screen.seek(0)
        return screen.read()


def matches(expected, shown):
    """Blank lines and spaces at a line's end do not count."""
    wanted, found = ([x.rstrip() for x in s.splitlines() if x.strip()] for s in (expected, shown))
    pattern = "".join(r"(?:.*\n)*?" if x.strip() == "..." else f"{re.escape(x)}\n" for x in wanted)
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in found)))


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


@each_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader, faults = Page(monkeypatch), []
    for block in (token for token in tokens_of(page) if token.type == "fence"):
        if title := re.search(r'title="([^"]+)"', block.info):
            Path(title[1]).parent.mkdir(exist_ok=True)
            Path(title[1]).write_text(block.content, encoding="utf-8")
        if fault := reader.fault_in(block.info.partition(" ")[0], block.content):
            faults.append(f"{page.name}:{block.map[0] + 1}: {fault}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@each_page
def test_links_lead_somewhere(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    targets = (child.attrs.get("href") or child.attrs.get("src") or "" for child in inline)
    paths = {target.partition("#")[0] for target in targets if ":" not in target}
    assert [path for path in paths if not (page.parent / path).exists()] == []


@pytest.mark.parametrize(
    ("expected", "is_match"),
    [("a\nb\nc", True), ("a\n...\nc", True), ("...", True), ("a\nc", False), ("...\nb", False)],
)
def test_matching(expected, is_match):
    assert matches(expected, "a\n\nb \nc\n") == is_match
