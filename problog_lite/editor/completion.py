"""What Tab offers: commands, names, values and files."""

import os.path
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from problog_lite.language.spelling import name_text, value_text
from problog_lite.language.splitting import KEYWORDS
from problog_lite.model.loading import examples
from problog_lite.shell.entries import COMMANDS
from problog_lite.shell.help import TOPICS
from problog_lite.shell.session import Session

_OFFERED = 200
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


class KBCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line = document.current_line_before_cursor
        if file := re.fullmatch(r"\s*(load|save!?)\s+(.*)", line):
            paths = PathCompleter(expanduser=True)
            for path in paths.get_completions(Document(file[2]), complete_event):
                is_folder = os.path.isdir(os.path.expanduser(file[2] + path.text))
                yield Completion(path.text + os.sep * is_folder, display=path.display)
            yield from _starting(file[2], examples() if file[1] == "load" else ())
        else:
            before = re.sub(r'(?:(?<![^\s(,=|~])"[^"]*|(?<!\w)\w*)$', "", line, count=1)
            yield from _starting(line[len(before) :], self._words(before))

    def _words(self, before: str) -> Iterable[str]:
        words, model = before.split(), self.session.workspace.model
        if self.session.quizzing:
            return ("yes", "no", "steps", "skip", "quit")
        if words == ["help"]:
            return TOPICS
        if words[:1] == ["set"]:
            return ("nilsson", "russell-norvig") if words[1:] else ("rules",)
        if words[-1:] == ["by"]:
            return _METHODS.get(words[0], ())
        tabled = model.names.tabled
        if tested := re.search(r'(?<!\w)(?:(\w+)|"([^"]*)")\s*!?=\s*$', before):
            wanted = (tested[1] or tested[2]).casefold()
            return [value_text(v) for n in tabled if n.casefold() == wanted for v in tabled[n]]
        heads = [head.functor for clause in model.clauses for head in clause.heads]
        names = [*map(name_text, [*tabled, *heads]), *model.params]
        if not words:
            return [*COMMANDS, *KEYWORDS, *names]
        if before.count("(") > before.count(")"):
            return [*names, *["otherwise"] * before.rstrip().endswith("|")]
        return [*names, *_OWN_WORDS.get(words[0], ()), *["where"] * bool(model.params)]


def _starting(typed: str, words: Iterable[str]) -> Iterator[Completion]:
    fitting = (w for w in dict.fromkeys(words) if w.casefold().startswith(typed.casefold()))
    return (Completion(word, -len(typed)) for word in islice(fitting, _OFFERED))
