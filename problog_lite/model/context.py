"""What a question is asked in: the model, the standing evidence and the options."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.graph.active_paths import Numbering
from problog_lite.language import syntax
from problog_lite.language.syntax import Given, Name, Sentence
from problog_lite.model.blank_rows import without_unreachable_rows
from problog_lite.model.counterfactuals import refuse_a_counterfactual
from problog_lite.model.evidence import ConditionedNetwork, Observation, with_event
from problog_lite.model.model import Model
from problog_lite.model.tables.sentences import event_of, event_text
from problog_lite.network.events import AllOf, Event, Is, conjuncts, event_variables
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, MissingCPD


class Context(Struct, frozen=True):
    model: Model
    standing: tuple[Given, ...] = ()  # What `observe` has been told.
    numbering: Numbering = "nilsson"
    exact: bool = True
    folder: str = ""  # Where the names of other files are looked up.

    def event(self, sentences: Sequence[Sentence]) -> Event:
        events = tuple(event_of(sentence, self.model.lookup) for sentence in sentences)
        return events[0] if len(events) == 1 else AllOf(events)

    def event_text(self, event: Event) -> str:
        return event_text(event, self.model.values)

    def names(self, mentions: Iterable[Name]) -> tuple[str, ...]:
        """The variables that these mentions stand for. None may be named twice."""
        names: dict[str, None] = {}
        for mention in mentions:
            if (name := self.model.lookup(mention)[0]) in names:
                raise KBError(f"{name} is named twice.", mention.place)
            names[name] = None
        return tuple(names)

    def conditioned(
        self, names: Iterable[str], givens: Sequence[Given], whole: bool = False
    ) -> ConditionedNetwork:
        """For a question about these variables, or the `whole` model, with all its evidence."""
        parts = _Givens(self, [*self.standing, *givens])
        model, asked = self.model, list(names)
        needed = [*asked, *parts.variables, *(instance.name for instance, _ in model.evidence)]
        network = (model.whole if whole else model.network)(needed, parts.settings)
        variables = network.named
        observations = [
            Observation(each.text, (each.condition(network),), clause.span.place)
            for each, clause in model.evidence
        ]
        for event, sentence in parts.events:
            text = self.event_text(event)
            network, conditions = with_event(network, event, text)
            observations.append(Observation(text, tuple(conditions), sentence.place))
        interventions = tuple(map(Condition, parts.settings, parts.settings.values()))
        conditioned = ConditionedNetwork(
            network, variables, tuple(observations), interventions, (), self.exact
        )
        if interventions and observations:
            refuse_a_counterfactual(conditioned, asked)
        return parts.with_uncertain(without_observed_gaps(conditioned))

    def given_text(self, given: Given) -> str:
        if isinstance(given, Sentence):
            return self.event_text(self.event([given]))
        if isinstance(given, syntax.Intervention):
            return f"do({self.event_text(self.event(given.settings))})"
        kind = "likelihood" if isinstance(given, syntax.Likelihood) else "belief"
        return f"a {kind} for {', '.join(self.given_variables(given))}"

    def given_variables(self, given: Given) -> list[str]:
        return _Givens(self, [given]).variables

    def forced_atoms(self, givens: Sequence[Given]) -> list[str]:
        """The heads of rules that `do` sets."""
        settings = _Givens(self, [*self.standing, *givens]).settings
        return [name for name in settings if name not in self.model.names.tabled]


def without_observed_gaps(conditioned: ConditionedNetwork) -> ConditionedNetwork:
    """A variable without numbers, observed along with its parents, only scales the answer."""
    if not conditioned.network.derived(_has_gaps):
        return conditioned
    conditioned = without_unreachable_rows(conditioned)
    observed, fixed = conditioned.observed, []
    for name, value in observed.items():
        variable = conditioned.network[name]
        if variable.cpd == MissingCPD() and all(parent in observed for parent in variable.parents):
            fixed.append(variable.set_to(value))
    return replace(conditioned, network=conditioned.network.replacing(fixed))


def _has_gaps(network: Network) -> bool:
    return any(isinstance(variable.cpd, MissingCPD) for variable in network)


class _Givens:
    """The things behind a bar, resolved and sorted by kind."""

    def __init__(self, context: Context, givens: Sequence[Given]) -> None:
        self.context = context
        self.variables: list[str] = []
        self.events: list[tuple[Event, Sentence]] = []
        self.settings: dict[str, int] = {}
        self.likelihoods: list[syntax.Likelihood] = []
        self.belief: syntax.Belief | None = None
        for given in givens:
            self._add(given)

    def with_uncertain(self, conditioned: ConditionedNetwork) -> ConditionedNetwork:
        if not (self.likelihoods or self.belief):
            return conditioned
        from problog_lite.model.uncertain_evidence import with_belief, with_likelihood

        for likelihood in self.likelihoods:
            conditioned = with_likelihood(conditioned, likelihood, self.context.model)
        return (
            with_belief(conditioned, self.belief, self.context.model)
            if self.belief
            else conditioned
        )

    def _add(self, given: Given) -> None:
        model = self.context.model
        match given:
            case syntax.Intervention() | syntax.Likelihood() if model.names.is_predicate(
                given.atom
            ):
                self._add(given.atom)  # type: ignore[arg-type]
            case syntax.Intervention():
                self._intervene(given)
            case syntax.Likelihood():
                self.likelihoods.append(given)
                self.variables.append(model.lookup(given.variable)[0])
            case syntax.Belief():
                self._believe(given)
            case syntax.Otherwise():
                raise KBError("`otherwise` belongs in a row, not in a question.", given.place)
            case _:
                event = self.context.event([given])
                self.variables += event_variables(event)
                self.events += [(part, given) for part in conjuncts(event)]

    def _intervene(self, intervention: syntax.Intervention) -> None:
        for part in conjuncts(self.context.event(intervention.settings)):
            if not isinstance(part, Is) or len(part.values) != 1:
                raise KBError("`do` sets each variable to one value.", intervention.place)
            if self.settings.setdefault(part.variable, min(part.values)) not in part.values:
                raise KBError(f"`do` sets {part.variable} to two values.", intervention.place)
            self.variables.append(part.variable)

    def _believe(self, belief: syntax.Belief) -> None:
        if self.belief:
            raise KBError(
                "Two separate beliefs are refused, since their order would change the answer. "
                "Give one joint belief, as in P(J, M) = <0.7, 0.1, 0.1, 0.1>.",
                belief.place,
            )
        self.belief = belief
        mentions = [mention for event in belief.events for mention in syntax.mentions(event)]
        self.variables += [self.context.model.lookup(mention)[0] for mention in mentions]
