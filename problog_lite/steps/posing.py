"""Any probability question as an exercise, whose targets and evidence are plain values."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.exact.numbers import Number, brief_text
from problog_lite.inference.posteriors import is_possible
from problog_lite.language.spelling import condition_text
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import Event, Is, conjuncts, indicator
from problog_lite.network.network import Network, unused_name
from problog_lite.network.partial import PartialTable
from problog_lite.network.tabulation import as_tables
from problog_lite.network.variable import TRUE, MissingCPD, Rules, Table, Variable, certain_row
from problog_lite.steps.equations import Remark, Step
from problog_lite.steps.exercise import Exercise
from problog_lite.steps.rule_tables import rule_tables

# In a larger model, what is pruned is not worth naming.
_NAMED_VARIABLES = 200


_Belief = tuple[tuple[str, ...], tuple[Number, ...]]  # Jeffrey's: about what, and how much.


class Posed(Struct, frozen=True):
    exercise: Exercise
    remarks: tuple[Step, ...]
    variables: tuple[str, ...]  # The model's own.
    belief: _Belief | None
    done: frozenset[str]  # What must be shown as `do(...)`.

    def with_belief_observed(self) -> Exercise:
        """The exercise with a belief's variables among its evidence, as they are in each case."""
        exercise = self.exercise
        known = dict.fromkeys(self.belief[0] if self.belief else (), 0) | dict(exercise.evidence)
        evidence = {name: value for name, value in known.items() if name not in exercise.targets}
        return replace(exercise, evidence=evidence)


def pose(
    conditioned: ConditionedNetwork,
    asked: Event | tuple[str, ...],
    also: Sequence[str],
    context: Context,
    one_target: bool,
) -> Posed:
    """`asked` is an event, or the variables of a distribution."""
    posing = _Posing(conditioned, context)
    belief = next((sensor for sensor in conditioned.sensors if sensor.kind == "belief"), None)
    if belief:
        del posing.evidence[belief.name]
    taken = {*posing.evidence, *(belief.parents if belief else ())}
    targets, wanted = posing.targets(asked, taken, one_target)
    network = posing.tables([*targets, *taken, *also], belief.name if belief else None)
    done, priorless = _certainties(conditioned, context)
    made_up = network.variables.keys() - conditioned.variables
    sentences = frozenset(name for name in made_up if name.startswith("("))
    exercise = Exercise(network, targets, wanted, posing.evidence, done | priorless, sentences)
    imported = context.model.imported
    for name in exercise.relevant():
        if isinstance(cpd := network[name].cpd, MissingCPD) and cpd.message:
            raise network[name].missing_numbers()
        if imported and name in imported and isinstance(imported[name].cpd, PartialTable):
            raise imported[name].missing_numbers()  # The working would print each of its rows.
    has_numbers = exercise.has_numbers(network.ancestors(posing.evidence))
    if has_numbers and not is_possible(conditioned.network, conditioned.evidence):
        raise conditioned.conflict()
    about = (belief.parents, belief.numbers) if belief else None
    remarks = [
        Remark(f"{name} is a variable here, true just when that holds.")
        for name in sorted(sentences)
    ]
    origins = rule_tables(exercise, posing.network)
    return Posed(
        exercise, (*posing.remarks, *remarks, *origins), conditioned.variables, about, done
    )


def _certainties(
    conditioned: ConditionedNetwork, context: Context
) -> tuple[frozenset[str], frozenset[str]]:
    """What is set from outside, and the observed roots that have no numbers.

    Both stay behind the bar throughout, as they have no probability of their own.
    """
    observed = [name for name in conditioned.observed if name in conditioned.variables]
    stated = context.model.network(observed)
    blank = [
        stated[name]
        for name in observed
        if stated[name].cpd == MissingCPD() != conditioned.network[name].cpd
    ]
    done = [each.variable for each in conditioned.interventions] + [
        v.name for v in blank if v.parents
    ]
    return frozenset(done), frozenset(v.name for v in blank)


class _Posing:
    def __init__(self, conditioned: ConditionedNetwork, context: Context) -> None:
        self.network, self.context = conditioned.network, context
        self.evidence = {
            name: value for name, value, _ in conditioned.interventions
        } | conditioned.observed
        self.remarks = [*map(Remark, _setting_remarks(conditioned))]
        for name, values in self.network.allowed_values(conditioned.evidence).items():
            if name not in self.evidence:
                allowed = Is(name, values, len(self.network[name].values))
                self.evidence[self._sentence(allowed)] = TRUE

    def targets(
        self, asked: Event | tuple[str, ...], taken: set[str], one_target: bool
    ) -> tuple[tuple[str, ...], tuple[int, ...] | None]:
        if isinstance(asked, tuple):
            if one_target and len(asked) > 1:
                raise KBError("Back-chaining is for one variable at a time. Try `by elimination`.")
            return tuple(self._copy(name) if name in taken else name for name in asked), None
        parts = list(conjuncts(asked))
        plain = {
            p.variable: min(p.values) for p in parts if isinstance(p, Is) and len(p.values) == 1
        }
        if (
            len(plain) == len(parts)
            and taken.isdisjoint(plain)
            and (len(plain) == 1 or not one_target)
        ):
            return tuple(plain), tuple(plain.values())
        return (self._sentence(asked),), (TRUE,)

    def tables(self, names: list[str], without: str | None) -> Network:
        """Other variables stay, as bare nodes, only so that the working can say they are pruned."""
        needed = as_tables(self.network.above(names))
        if len(self.network.variables) > _NAMED_VARIABLES or self.network.cycles:
            return needed
        graph = self.network.graph
        skipped = {*needed.variables, *graph.joints, without}
        others = [self.network[name] for name in graph.parents if name not in skipped]
        bare = [
            Variable(v.name, v.values, tuple(graph.parents[v.name]), MissingCPD())
            if isinstance(v.cpd, Rules)
            else v
            for v in others
        ]
        return needed.replacing(bare)

    def _sentence(self, event: Event) -> str:
        text = self.context.event_text(event)
        name = unused_name(
            text if re.fullmatch(r"\([^()]*\)", text) else f"({text})", self.network.__contains__
        )
        self.network = self.network.replacing(indicator(event, name))
        return name

    def _copy(self, name: str) -> str:
        """What is both asked about and given needs a second name."""
        values = self.network[name].values
        rows = tuple(certain_row(value, len(values)) for value in range(len(values)))
        copy = Variable(unused_name(name, self.network.__contains__), values, (name,), Table(rows))
        self.network = self.network.replacing([copy])
        self.remarks.append(Remark(f"{copy.name} is a copy of {name}, which is also given."))
        return copy.name


def _setting_remarks(conditioned: ConditionedNetwork) -> list[str]:
    network, remarks = conditioned.network, []
    for name, value, _ in conditioned.interventions:
        done = condition_text(name, network[name].values, value)
        remarks.append(f"do({done}) cuts the arcs into {name}, and drops its table.")
    for sensor in conditioned.sensors:
        if sensor.kind == "likelihood":
            weights = ", ".join(brief_text(row[TRUE]) for row in network[sensor.name].rows)
            remarks.append(
                f"The likelihoods act as an observed child, {sensor.name}, "
                f"with chances in the same ratio: {weights}."
            )
    return remarks
