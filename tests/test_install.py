"""A wheel holds all that the command needs, away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = {
    "problog_lite": "problog_lite",
    "grammar": "problog_lite/grammar",
    "kb": "problog_lite/kb",
}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    pytest.importorskip("setuptools", minversion="77")
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return site


def test_the_wheel_holds_every_module_grammar_and_lesson(unpacked):
    wanted = [
        Path(installed, path.relative_to(ROOT / folder))
        for folder, installed in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".lark", ".kb", ".typed")
    ]
    assert [path for path in wanted if not (unpacked / path).exists()] == []


def test_the_wheel_answers_the_burglary_question(unpacked, tmp_path):
    job = "import problog_lite as p; print(p.load('burglary'), p.load('burglary').prob(input()))"
    done = subprocess.run(
        [sys.executable, "-c", job],
        input="Burglary | JohnCalls, MaryCalls",
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(unpacked)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert str(unpacked) in done.stdout
    assert done.stdout.endswith(" 592242590/2084100239\n")
