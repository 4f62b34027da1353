"""Hard evidence on a network, to which every kind of evidence is reduced.

`do` cuts arcs, and a sentence or a likelihood becomes an observed child, as in Pearl's virtual
evidence. Engines then see nothing but observed values.
"""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from problog_lite.errors import ImpossibleEvidenceError, Position
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.inference import posteriors
from problog_lite.network.events import Event, Is, conjuncts, indicator
from problog_lite.network.network import Network, unused_name
from problog_lite.network.variable import TRUE, Condition, Variable

_Result = TypeVar("_Result")
_NAMED_CONFLICTS = 30


class Observation(Struct, frozen=True):
    text: str
    conditions: tuple[Condition, ...]
    place: Position | None = None


class Sensor(Struct, frozen=True):
    """Uncertain evidence. It is in the network as a child of `parents` that is seen to be true."""

    kind: Literal["likelihood", "belief"]
    name: str
    parents: tuple[str, ...]
    numbers: tuple[Number, ...]  # The likelihoods, or the new belief, as the user gave them.


class ConditionedNetwork(Struct, frozen=True):
    """`network` has had `do` applied, and has a variable for each sensor and each `or` sentence."""

    network: Network
    variables: tuple[str, ...]  # The model's own, among those.
    observations: tuple[Observation, ...] = ()  # The sensors' are the last.
    interventions: tuple[Condition, ...] = ()
    sensors: tuple[Sensor, ...] = ()
    exact: bool = True

    @property
    def evidence(self) -> list[Condition]:
        return [condition for each in self.observations for condition in each.conditions]

    @property
    def observed(self) -> dict[str, int]:
        """The variables that the evidence leaves a single value, each with that value."""
        left = self.network.allowed_values(self.evidence)
        return {name: min(values) for name, values in left.items() if len(values) == 1}

    def posterior(self, names: Sequence[str]) -> list[Number]:
        """For each combination of their values, last one fastest."""
        return self.explaining(posteriors.posterior, self.network, names, self.evidence, self.exact)

    def marginals(self, names: Sequence[str]) -> dict[str, list[Number]]:
        return self.explaining(posteriors.marginals, self.network, names, self.evidence, self.exact)

    def probability(self, event: Event) -> Number:
        if isinstance(event, Is):
            chances = self.posterior([event.variable])
            first, *others = [chances[value] for value in event.values] or [ZERO]
            return sum(others, first)
        network, conditions = with_event(self.network, event, "event")
        if not self.exact or len(conditions) == 1:
            *helpers, whole = indicator(event, unused_name("event", self.network.__contains__))
            network = self.network.replacing([*helpers, whole])
            return ConditionedNetwork(network, (), self.observations, exact=self.exact).posterior(
                [whole.name]
            )[TRUE]
        # As evidence, the conditions cut every table down, however many variables they name.
        total = posteriors.probability(self.network, self.evidence)
        if not total:
            raise self.conflict()
        return posteriors.probability(network, [*self.evidence, *conditions]) / total

    def explaining(self, compute: Callable[..., _Result], *arguments: object) -> _Result:
        """`compute(*arguments)`, naming the observations at fault if they are impossible."""
        try:
            return compute(*arguments)
        except ImpossibleEvidenceError:
            raise self.conflict() from None

    def conflict(self) -> ImpossibleEvidenceError:
        culprits = self._minimal_conflict([], list(self.observations), False)
        texts = [observation.text for observation in culprits[:_NAMED_CONFLICTS]]
        if len(culprits) > len(texts):
            texts.append(f"{len(culprits) - len(texts):,} more")
        cause = (
            f"{', '.join(texts[:-1])} and {texts[-1]} cannot hold together"
            if len(texts) > 1
            else f"{''.join(texts)} has probability 0"
        )
        after = " after `do`" if self.interventions else ""
        place = culprits[-1].place if culprits else None
        return ImpossibleEvidenceError(f"The evidence is impossible: {cause}{after}.", place)

    def _minimal_conflict(
        self, kept: list[Observation], suspects: list[Observation], is_changed: bool
    ) -> list[Observation]:
        """Junker's QuickXplain: a conflict of k among n takes about k log n tests."""
        conditions = [condition for each in kept for condition in each.conditions]
        if is_changed and not posteriors.is_possible(self.network, conditions):
            return []
        if len(suspects) <= 1:
            return suspects
        first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        late = self._minimal_conflict(kept + first, second, True)
        return self._minimal_conflict(kept + late, first, bool(late)) + late


def with_event(network: Network, event: Event, text: str) -> tuple[Network, list[Condition]]:
    """Conditions that together say the event, and the network with any variables that they need."""
    conditions: list[Condition] = []
    added: list[Variable] = []
    for part in conjuncts(event):
        if isinstance(part, Is):
            conditions += part.conditions()
        else:
            name = f"({text})#{len(added)}" if added else f"({text})"
            added += indicator(part, unused_name(name, network.__contains__))
            conditions.append(Condition(added[-1].name, TRUE))
    return network.replacing(added) if added else network, conditions
