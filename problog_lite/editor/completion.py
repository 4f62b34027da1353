"""Complete a half-typed line: commands, keywords, names, values and files."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from problog_lite.editor.session import Session
from problog_lite.language.grammar import PROMPT_COMMANDS, keywords, words_after
from problog_lite.language.spelling import name_text, value_text
from problog_lite.model.loading import examples
from problog_lite.questions.kind import Topic

_OFFERED = 200
_FILE_COMMAND = re.compile(r"\s*(load|save!?)\s+(.*)")
_LAST_WORD = re.compile(r'(?:(?<![^\s(,=|~])"[^"]*|(?<!\w)\w*)$')
_BEFORE_VALUE = re.compile(r'(?<!\w)(?:(\w+)|"([^"]*)")\s*!?=\s*$')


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
        return _topics()
    if words == ["set"]:
        return words_after("set")
    if words[:1] == ["set"] or words[-1:] == ["by"]:
        return _choices(words[0])
    tabled = model.names.tabled
    if tested := _BEFORE_VALUE.search(before):
        wanted = (tested[1] or tested[2]).casefold()
        return [value_text(v) for n in tabled if n.casefold() == wanted for v in tabled[n]]
    heads = [head.functor for clause in model.clauses for head in clause.heads]
    names = [*map(name_text, [*tabled, *heads]), *model.params]
    if not words:
        return [*PROMPT_COMMANDS, *keywords(), *names]
    if before.count("(") > before.count(")"):
        return [*names, "otherwise"] if before.rstrip().endswith("|") else names
    # In the grammar, `within` may follow any question. It matters only to one that is marked.
    own = ("within",) if words[0] == "check" else words_after(words[0]) or _choices(words[0])
    return [*names, *own, "where"] if model.params else [*names, *own]


def _choices(keyword: str) -> tuple[str, ...]:
    """Words that are a question's own and not the grammar's, such as its methods."""
    topic = _topics().get(keyword) if keyword in keywords() else None
    return topic.choices if topic else ()


def _topics() -> dict[str, Topic]:
    from problog_lite.editor.help import topics  # It imports every question.

    return topics()


def _paths(typed: str) -> list[Candidate]:
    folder, start = os.path.split(typed)
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder) or ".") as entries:
        found = [e.name + os.sep if e.is_dir() else e.name for e in entries]
        return [Candidate(name, len(start)) for name in sorted(found) if name.startswith(start)]
    return []


def _starting(typed: str, words: Iterable[str]) -> list[Candidate]:
    fitting = (w for w in dict.fromkeys(words) if w.casefold().startswith(typed.casefold()))
    return [Candidate(word, len(typed)) for word in islice(fitting, _OFFERED)]
