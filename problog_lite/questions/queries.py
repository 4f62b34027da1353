"""ProbLog's `query(...)`, and `P(path(1, X))`: a probability for each instance of a goal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.language import asks, syntax
from problog_lite.language.terms import variables_in
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json, Numeric
from problog_lite.questions.expected import Expected, ExpectedNumber, Unmarkable
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, Grid, line
from problog_lite.rules.atoms import Instance

if TYPE_CHECKING:
    import sympy


class Instances(Numeric, frozen=True):
    rows: tuple[tuple[str, Number], ...]

    @property
    def values(self) -> "dict[str, sympy.Expr]":
        return {atom: to_sympy(number) for atom, number in self.rows}

    def blocks(self) -> list[Block]:
        grid = Grid(tuple((atom, self.shown(number)) for atom, number in self.rows))
        shown = grid if self.rows else line("No instance of this query can hold.")
        return [shown, *self.footnote_lines()]

    def json_keys(self) -> Json:
        found = [{"atom": atom, **self.number_keys(number)} for atom, number in self.rows]
        return self.keys_of("probability", instances=found)

    def json_lines(self) -> list[Json]:
        shared = self.json()
        return [shared | instance for instance in cast(list[Json], shared.pop("instances"))]

    def expected(self) -> Expected:
        if len(self.rows) != 1:
            return Unmarkable(f"A query with {len(self.rows)} instances", "Check one atom.")
        return ExpectedNumber(self.rows[0][1])


def answer_query(context: Context, question: asks.Query) -> Answer:
    return answer_queries([question], context)[0]


def answer_queries(questions: Sequence[asks.Query], context: Context) -> list[Instances]:
    """Together, since one propagation answers them all."""
    atoms = context.model.clause_atoms()
    return _answers([atoms.queried(question.clause) for question in questions], (), context)


def answer_pattern(probability: syntax.Probability, context: Context) -> Answer:
    pattern, *others = probability.events
    assert isinstance(pattern, syntax.Name)
    assert pattern.term
    if others:
        message = f"{pattern.name} holds a logic variable, so it must stand alone before the bar."
        raise KBError(message, pattern.place)
    model = context.model
    atoms = model.clause_atoms()
    if forced := context.forced_atoms(probability.givens):
        atoms = atoms.forcing(forced)
    span = syntax.Span(pattern.place, pattern.place.offset + len(pattern.name))
    instances = atoms.instances(pattern.term, syntax.Clause((), None, span))
    if model.clauses and (stray := model.names.stray_constant(pattern.term)):
        raise KBError(stray, pattern.place)
    answer = _answers([instances], probability.givens, context)[0]
    meant = [
        v.name for v in variables_in(pattern.term) if v.name.lower() in atoms.program.constants
    ]
    notes = [
        f"{name} is a logic variable. The constant is {name.lower()}." for name in meant if name[1:]
    ]
    return replace(answer, caveats=(*answer.caveats, *notes))


def _answers(
    groups: Sequence[Sequence[Instance]], givens: Sequence[syntax.Given], context: Context
) -> list[Instances]:
    names = list(dict.fromkeys(instance.name for group in groups for instance in group))
    conditioned = context.conditioned(names, givens)
    found = (
        conditioned.marginals(names)
        if len(names) > 1
        else {n: conditioned.posterior([n]) for n in names}
    )

    def chance(instance: Instance) -> Number:
        name, value, holds = instance.condition(conditioned.network)
        return found[name][value if holds else 1 - value]

    answers = []
    for group in groups:
        rows = tuple((instance.text, chance(instance)) for instance in group)
        notes = _strays(
            [i for i, row in zip(group, rows, strict=True) if row[1] == (not i.holds)], context
        )
        answers.append(Instances(rows, exact=context.exact, caveats=notes))
    return answers


def _strays(impossible: Sequence[Instance], context: Context) -> tuple[str, ...]:
    if not context.model.clauses:
        return ()
    notes = [context.model.names.stray_constant(instance.term) for instance in impossible[:10]]
    return tuple(dict.fromkeys(filter(None, notes)))


QUERY = QuestionKind(
    answer_query,
    {"query": Topic("ask as in ProbLog", "0.5::heads(1).\n0.6::heads(2).\nquery(heads(X)).", "")},
)
