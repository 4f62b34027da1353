"""`help`: every command, question and kind of definition, each with an example."""

from msgspec import Struct

from problog_lite.errors import KBError, suggestion


class Topic(Struct, frozen=True):
    summary: str
    example: str  # Lines to type at a fresh prompt, after loading the `model` if there is one.
    model: str = "burglary"
    details: str = ""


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
_ASKING = {
    "P": Topic(
        "an exact probability, or a distribution",
        "P(Burglary | JohnCalls, ~MaryCalls)\nP(Burglary or Earthquake | Alarm)",
    ),
    "I": Topic("a d-separation proof", "I(Burglary, Earthquake | Alarm)"),
    "check": Topic("mark your own answer", "check P(Burglary | JohnCalls, MaryCalls) = 0.284"),
    "steps": Topic(
        "a worked solution",
        "steps P(Burglary | JohnCalls)",
        details="Add: by enumeration, by elimination, by polytree or by clustering.",
    ),
    "dist": Topic("a joint distribution", "dist Burglary, Earthquake | Alarm"),
    "cpt": Topic("a conditional table", "cpt Burglary | JohnCalls, MaryCalls"),
    "marginals": Topic("every variable's posterior", "marginals | JohnCalls"),
    "mpe": Topic("the most probable values of all the rest", "mpe | JohnCalls"),
    "map": Topic("the most probable values of some variables", "map Burglary, Alarm | JohnCalls"),
    "observe": Topic("keep evidence for later questions", "observe JohnCalls\nP(Burglary)"),
    "forget": Topic("drop such evidence", "observe JohnCalls, Alarm\nforget Alarm\nforget all"),
    "do": Topic("intervene", "P(Burglary | do(Alarm))"),
    "likelihood": Topic("uncertain evidence", "P(Burglary | likelihood(JohnCalls, 4, 1))"),
    "where": Topic("put in values for symbols", "param p\nP(A) = p\nP(~A) where p = 1/4", ""),
    "solve": Topic("solve for a symbol", "param p\nP(A) = p\nsolve P(~A) = 1/4 for p", ""),
    "sensitivity": Topic(
        "an answer as a function of one entry",
        "sensitivity P(Burglary | Alarm) to P(Earthquake)",
    ),
    "best": Topic("what to observe next", "best observation for Burglary | JohnCalls"),
    "sample": Topic(
        "an estimate by sampling",
        "sample P(JohnCalls | Burglary) by weighting samples 1000 seed 1",
        details="The methods are prior, rejection, weighting and gibbs.",
    ),
    "query": Topic("ask as in ProbLog", "0.5::heads(1).\n0.6::heads(2).\nquery(heads(X)).", ""),
    "why": Topic("the proofs of an atom", "0.3::rain.\nwet :- rain.\nwhy wet", ""),
    "numerically": Topic("independence in the numbers", "numerically I(JohnCalls, MaryCalls)"),
    "blanket": Topic("a Markov blanket", "blanket Burglary"),
    "separators": Topic("the sets that d-separate", "separators Burglary, JohnCalls"),
    "independencies": Topic("what the graph asserts", "independencies"),
    "parameters": Topic("how many numbers the model needs", "parameters"),
    "factorize": Topic("the joint as a product", "factorize"),
    "polytree": Topic("whether the graph is a polytree", "polytree"),
    "equivalent": Topic("compare with another graph", 'equivalent "burglary"'),
    "rebuild": Topic(
        "the network for another order",
        "rebuild MaryCalls, JohnCalls, Alarm, Burglary, Earthquake",
    ),
    "draw": Topic("a picture of the network or a proof", "draw\ndraw I(Burglary, Earthquake)"),
    "show": Topic("the model's text, or one variable's", "show\nshow Alarm"),
    "set": Topic("number the rules of d-separation otherwise", "set rules russell-norvig"),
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
TOPICS = _DEFINING | _ASKING | _COMMANDS
_OTHER_NAMES = {
    **{"exit": "quit", "save!": "save", "factorise": "factorize", "otherwise": "row"},
    **{"end": "table", "clause": "rule", "pr": "p"},
}


def help_text(word: str) -> str:
    if not word:
        return _overview()
    names = {name.lower(): name for name in TOPICS}
    key = word.lower().split()[0].partition("(")[0]
    name = names.get(_OTHER_NAMES.get(key, key)) or names.get(key.removesuffix("s"))
    if name is None:
        raise KBError(f"There is no help on {word}.{suggestion(word, TOPICS)} `help` lists all.")
    topic = TOPICS[name]
    opening = f"Example, after `load {topic.model}`:" if topic.model else "Example:"
    example = [f"  {line}" for line in topic.example.split("\n")]
    return "\n".join(filter(None, [f"{name}: {topic.summary}.", topic.details, opening, *example]))


def _overview() -> str:
    lines = []
    for title, topics in (("Define", _DEFINING), ("Ask", _ASKING), ("Commands", _COMMANDS)):
        lines += [title, *(f"  {name:<15}{topic.summary}" for name, topic in topics.items())]
    return "\n".join([*lines, "Type `help steps`, say, for an example."])
