"""`help`: every command, question and kind of definition, each with an example."""

from problog_lite.errors import KBError, suggestion
from problog_lite.grading import check
from problog_lite.questions import registry
from problog_lite.questions.kind import Topic

_DEFINING = {
    "row": Topic(
        "give or retype a row of a table",
        "P(Rain) = 0.3\nP(Wet | Rain) = 0.9\nP(Wet | otherwise) = 1/10",
        "",
        "Typing a row again replaces it. A model may be half written until a question needs it.",
    ),
    "table": Topic("give a whole table", "table P(Wet | Rain)\n  T  0.9\n  F  0.1\nend", ""),
    "joint": Topic("give a joint distribution", "joint A, B\n  T T  0.3\n  F F  0.7\nend", ""),
    "var": Topic("name a variable's values", "var Grade {a, b, c}\nP(Grade) = <0.3, 0.4, 0.3>", ""),
    "param": Topic("declare symbols", "param eps\nP(Fault) = eps\nP(~Fault)", ""),
    "arc": Topic("give structure without numbers", "Battery -> Radio, Starts", ""),
    "rule": Topic(
        "write ProbLog clauses",
        "0.3::rain.\n0.9::wet :- rain.\nP(rain | wet)",
        "",
        "A clause ends with a full stop. Each is one more independent cause, even if it repeats.",
    ),
    "evidence": Topic("observe, as part of the model", "evidence(Alarm, true).\nP(Burglary)"),
}
# What wraps or qualifies other questions, under the topic that it follows in the list.
_AROUND_QUESTIONS = {
    "I": {"check": check.TOPIC},
    "forget": {
        "do": Topic("intervene", "P(Burglary | do(Alarm))"),
        "likelihood": Topic("uncertain evidence", "P(Burglary | likelihood(JohnCalls, 4, 1))"),
        "where": Topic("put in values for symbols", "param p\nP(A) = p\nP(~A) where p = 1/4", ""),
    },
}
_COMMANDS = {
    "new": Topic(
        "start an empty model, for the next problem",
        "new\nP(Burglary) = 0.5",
        details="No file changes, and `undo` brings the earlier model back.",
    ),
    "load": Topic(
        "start from a file or a bundled example",
        "load sprinkler",
        "",
        "`problog-lite examples` lists the bundled ones.",
    ),
    "reload": Topic(
        "read the file again, keeping what was typed",
        "reload",
        details="This also happens by itself when the file changes on disk. The newer edit wins.",
    ),
    "save": Topic(
        "write the model, in the format of the extension",
        "P(Burglary) = 0.01\nsave mine.kb",
        details="Alone, it writes the loaded file. `save! FILE` overwrites any other.",
    ),
    "undo": Topic("take back the last change", "P(Burglary) = 0.5\nundo"),
    "delete": Topic(
        "take out a variable's rows or clauses",
        "delete MaryCalls",
        details="For a variable that has none, it takes out the `var` and the lines of arcs.",
    ),
    "quiz": Topic(
        "practise on the model",
        "quiz 3 seed 1",
        details="In place of an answer, type steps, skip or quit.",
    ),
    "help": Topic("this list, or one entry with an example", "help steps", ""),
    "quit": Topic("leave, as do `exit` and Ctrl-D", "quit", ""),
}
_OTHER_NAMES = {
    **{"exit": "quit", "save!": "save", "factorise": "factorize", "otherwise": "row"},
    **{"end": "table", "clause": "rule", "pr": "p"},
}


def topics() -> dict[str, Topic]:
    """By the word that follows `help`. This imports every family of questions."""
    return _DEFINING | _questions() | _COMMANDS


def help_text(word: str) -> str:
    if not word:
        return _overview()
    known = topics()
    names = {name.lower(): name for name in known}
    key = word.lower().split()[0].partition("(")[0]
    name = names.get(_OTHER_NAMES.get(key, key)) or names.get(key.removesuffix("s"))
    if name is None:
        raise KBError(f"There is no help on {word}.{suggestion(word, known)} `help` lists all.")
    topic = known[name]
    opening = f"Example, after `load {topic.model}`:" if topic.model else "Example:"
    example = [f"  {line}" for line in topic.example.split("\n")]
    return "\n".join(filter(None, [f"{name}: {topic.summary}.", topic.details, opening, *example]))


def _questions() -> dict[str, Topic]:
    found: dict[str, Topic] = {}
    for word, topic in registry.help_topics().items():
        found |= {word: topic, **_AROUND_QUESTIONS.get(word, {})}
    return found


def _overview() -> str:
    lines = []
    for title, group in (("Define", _DEFINING), ("Ask", _questions()), ("Commands", _COMMANDS)):
        lines += [title, *(f"  {name:<15}{topic.summary}" for name, topic in group.items())]
    return "\n".join([*lines, "Type `help steps`, say, for an example."])
