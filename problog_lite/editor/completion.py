"""Complete a half-typed line: commands, keywords, names, values and files."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from problog_lite.editor.line_buffer import COMMANDS
from problog_lite.editor.session import Session
from problog_lite.language.grammar import keywords
from problog_lite.language.spelling import name_text, value_text
from problog_lite.model.loading import examples

_OFFERED = 200
_FILE_COMMAND = re.compile(r"\s*(load|save!?)\s+(.*)")
_LAST_WORD = re.compile(r'(?:(?<![^\s(,=|~])"[^"]*|(?<!\w)\w*)$')
_BEFORE_VALUE = re.compile(r'(?<!\w)(?:(\w+)|"([^"]*)")\s*!?=\s*$')
_OWN_WORDS = {
    "show": ("ground",),
    "forget": ("all",),
    "best": ("observation", "for"),
    "sample": ("samples", "seed", "using"),
    "check": ("within",),
}
_METHODS = {
    "steps": ("enumeration", "elimination", "polytree", "clustering"),
    "sample": ("prior", "rejection", "weighting", "gibbs"),
}


class Candidate(Struct, frozen=True):
    text: str
    replaces: int  # How many characters before the cursor.


def candidates(session: Session, line: str) -> list[Candidate]:
    """What may complete this line, which ends at the cursor.

    >>> candidates(Session(), "blan")
    [Candidate(text='blanket', replaces=4)]
    """
    if file := _FILE_COMMAND.fullmatch(line):
        return _paths(file[2]) + _starting(file[2], examples() if file[1] == "load" else ())
    before = _LAST_WORD.sub("", line, count=1)
    return _starting(line[len(before) :], _words(session, before))


def _words(session: Session, before: str) -> Iterable[str]:
    words, model = before.split(), session.workspace.model
    if session.is_in_quiz:
        return ("yes", "no", "steps", "skip", "quit")
    if words == ["help"]:
        from problog_lite.editor.help import topics

        return topics()
    if words[:1] == ["set"]:
        return ("nilsson", "russell-norvig") if words[1:] else ("rules",)
    if words[-1:] == ["by"]:
        return _METHODS.get(words[0], ())
    tabled = model.names.tabled
    if tested := _BEFORE_VALUE.search(before):
        wanted = (tested[1] or tested[2]).casefold()
        return [value_text(v) for n in tabled if n.casefold() == wanted for v in tabled[n]]
    heads = [head.functor for clause in model.clauses for head in clause.heads]
    names = [*map(name_text, [*tabled, *heads]), *model.params]
    if not words:
        return [*COMMANDS, *keywords(), *names]
    if before.count("(") > before.count(")"):
        return [*names, "otherwise"] if before.rstrip().endswith("|") else names
    names += _OWN_WORDS.get(words[0], ())
    return [*names, "where"] if model.params else names


def _paths(typed: str) -> list[Candidate]:
    folder, start = os.path.split(typed)
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder) or ".") as entries:
        found = [e.name + os.sep if e.is_dir() else e.name for e in entries]
        return [Candidate(name, len(start)) for name in sorted(found) if name.startswith(start)]
    return []


def _starting(typed: str, words: Iterable[str]) -> list[Candidate]:
    fitting = (w for w in dict.fromkeys(words) if w.casefold().startswith(typed.casefold()))
    return [Candidate(word, len(typed)) for word in islice(fitting, _OFFERED)]
