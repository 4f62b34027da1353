"""`sensitivity`: an answer as a function of one entry of a table.

This is one-way sensitivity analysis with proportional covariation, whose result is a quotient of
two linear functions (Castillo, Gutiérrez and Hadi, 1997; Coupé and van der Gaag, 2002).
"""

from fractions import Fraction
from itertools import chain, count
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import ImpossibleEvidenceError, KBError
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import ONE, ZERO, Number, exact_text
from problog_lite.inference import posteriors
from problog_lite.language import syntax
from problog_lite.language.spelling import condition_text, probability_text
from problog_lite.model.context import Context
from problog_lite.network.events import Is, conjuncts, event_variables
from problog_lite.network.variable import Rules, Table, Variable
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import ExpectedNumber
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.probabilities import probability_of
from problog_lite.render.document import Block, Identifier, Value, line, math
from problog_lite.render.values import value_keys

if TYPE_CHECKING:
    import sympy


class Sensitivity(Answer, frozen=True):
    number: Number  # The answer, in terms of `symbol`.
    symbol: str
    entry: str  # What the symbol stands for, such as `P(A | B, E)`.
    entry_now: Number
    now: Number | None  # None, like `slope`, if the evidence is impossible at present.
    slope: Number | None
    impossible_at: tuple[Number, ...]  # Values of the entry that rule the evidence out.

    @property
    def value(self) -> "sympy.Expr":
        return to_sympy(self.number)

    def blocks(self) -> list[Block]:
        symbol = Identifier(self.symbol)
        present = math(symbol, " = ", Value(self.entry_now, "decimal"))
        shown: list[Block] = [
            line(Value(self.number)),
            line("where ", math(symbol, f" = {self.entry}")),
        ]
        if self.now is None:
            shown.append(line("At present ", present, "."))
        else:
            shown.append(line("At present ", present, ", which gives ", Value(self.now), "."))
        if self.slope:
            shown.append(line("The slope there is ", Value(self.slope), "."))
        if isinstance(self.number, Fraction) or self.symbol not in self.number.symbols:
            shown.append(line("The answer does not depend on this entry."))
        return shown + [
            line("At ", math(symbol, " = ", Value(end)), " the evidence is impossible.")
            for end in self.impossible_at
        ]

    def json_keys(self) -> Json:
        numbers = {"entry_now": self.entry_now, "now": self.now, "slope": self.slope}
        return {
            "kind": "sensitivity",
            **value_keys(self.number),
            "symbol": self.symbol,
            "entry": self.entry,
            **{key: None if each is None else exact_text(each) for key, each in numbers.items()},
            "impossible_at": [*map(exact_text, self.impossible_at)],
        }

    def expected(self) -> ExpectedNumber:
        return ExpectedNumber(self.number, symbols=(self.symbol,))


class _Entry(Struct, frozen=True):
    variable: Variable  # Its CPD is a table.
    row: int
    value: int
    text: str


def answer_sensitivity(
    context: Context, probability: syntax.Probability, written: syntax.Probability
) -> Sensitivity:
    # `help` imports this module too, and needs no FLINT.
    from problog_lite.exact.algebra import derivative, substituted
    from problog_lite.exact.formula import symbol

    entry = _entry(written, context)
    names = chain("xt", (f"x{index}" for index in count(1)))
    name = next(each for each in names if each not in context.model.params)
    model = context.model.replacing(_varied(entry, symbol(name)))
    altered = replace(context, model=model, exact=True)
    event = context.event(probability.events)
    conditioned = altered.conditioned(event_variables(event), probability.givens)
    number = conditioned.probability(event)
    present = entry.variable.rows[entry.row][entry.value]
    now: Number | None
    try:
        now = probability_of(probability, replace(context, exact=True))
        slope = substituted(derivative(number, name), name, present)
    except ImpossibleEvidenceError:
        now = slope = None
    # P(evidence) is linear in the entry and never negative, so it can be 0 only at an end.
    evidence = posteriors.probability(conditioned.network, conditioned.evidence)
    impossible = tuple(end for end in (ZERO, ONE) if not substituted(evidence, name, end))
    return Sensitivity(number, name, entry.text, present, now, slope, impossible)


def _entry(written: syntax.Probability, context: Context) -> _Entry:
    subject = context.event(written.events)
    if not isinstance(subject, Is) or len(subject.values) != 1:
        raise KBError("An entry of a table is about one value of one variable.", written.place)
    network = context.model.network([subject.variable])
    variable, value = _with_table(network[subject.variable], written), min(subject.values)
    sentences = [given for given in written.givens if isinstance(given, syntax.Sentence)]
    parts = list(conjuncts(context.event(sentences)))
    chosen = {p.variable: min(p.values) for p in parts if isinstance(p, Is) and len(p.values) == 1}
    case = {parent: chosen.get(parent, 0) for parent in variable.parents}
    conditions = [condition_text(name, network[name].values, case[name]) for name in case]
    text = probability_text(condition_text(variable.name, variable.values, value), conditions)
    is_plain = len(sentences) == len(written.givens) and len(chosen) == len(parts)
    if not is_plain or chosen.keys() != set(variable.parents):
        raise KBError(
            f"This is not an entry of the table of {variable.name}. An entry gives one value to "
            f"each parent and to nothing else, as in {text}.",
            written.place,
        )
    return _Entry(variable, network.row_index(variable.parents, case), value, text)


def _with_table(variable: Variable, written: syntax.Probability) -> Variable:
    if variable.from_joint or (isinstance(variable.cpd, Rules) and variable.parents):
        source = "a `joint`" if variable.from_joint else "rules"
        raise KBError(
            f"{variable.name} is defined by {source}, so it has no table with such an entry. "
            "Write a `param` in place of the number that should vary, and ask P(...).",
            written.place,
        )
    if not isinstance(variable.cpd, Rules):
        return variable
    chance = variable.cpd.chance({})
    return replace(variable, cpd=Table(((chance, 1 - chance),)))


def _varied(entry: _Entry, symbol: Number) -> Variable:
    """The entry becomes the symbol, and the rest of its row keeps its proportions."""
    rows = list(entry.variable.rows)
    old = rows[entry.row]
    rest = 1 - old[entry.value]
    if len(old) != 2 and not rest:
        raise KBError(
            f"{entry.text} is 1, so the other entries of its row have no proportions to keep. "
            "Write the row with a `param`, and ask P(...)."
        )
    row = [(1 - symbol) * (each / rest if rest else ONE) for each in old]
    row[entry.value] = symbol
    rows[entry.row] = tuple(row)
    return replace(entry.variable, cpd=Table(tuple(rows)))


SENSITIVITY = QuestionKind(
    answer_sensitivity,
    {
        "sensitivity": Topic(
            "an answer as a function of one entry",
            "sensitivity P(Burglary | Alarm) to P(Earthquake)",
        )
    },
)
