"""Answer a question again with its evidence or network changed, as a mistake would change it."""

from collections.abc import Sequence
from functools import cached_property
from math import prod

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.grading.mistake_diagnosis import Numbers
from problog_lite.inference import posteriors
from problog_lite.language import asks, syntax
from problog_lite.language.spelling import condition_text
from problog_lite.model.context import Context
from problog_lite.network.events import Event, Is, event_variables, holds
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, MissingCPD, Role, true_index

# Work is counted in the planner's estimated seconds, never by a clock, so that feedback is the
# same on every machine.
_ALLOWANCE = 0.5
_PER_VARIABLE = 1e-4
_PER_CELL = 1e-5
_SYMBOLIC_VARIABLES = 10
_SYMBOLS = 12


class BudgetedQuery:
    """The `subject` is an event, or the variables of a distribution.

    Anything here raises `LimitError` once the work allowed for one question is used up.
    """

    def __init__(
        self, subject: Event | tuple[str, ...], givens: Sequence[syntax.Given], context: Context
    ) -> None:
        self.event = None if isinstance(subject, tuple) else subject
        self.names = subject if isinstance(subject, tuple) else tuple(event_variables(subject))
        self.text = context.event_text(self.event) if self.event else ", ".join(self.names)
        self.conditioned = conditioned = context.conditioned(self.names, givens)
        self.evidence = conditioned.evidence
        self.network = conditioned.network.above(
            [*self.names, *(c.variable for c in self.evidence)]
        )
        self._left = _ALLOWANCE
        self._check_size(context)

    @cached_property
    def groups(self) -> list[list[int]]:
        """For each number of the answer, the rows over `names` that add up to it."""
        self._spend(self._listing_cost(self.names))
        rows = list(self.network.combinations(self.names))
        if (event := self.event) is None:
            return [[index] for index in range(len(rows))]
        worlds = (dict(zip(self.names, row, strict=True)) for row in rows)
        return [[index for index, world in enumerate(worlds) if holds(event, world)]]

    @cached_property
    def hidden(self) -> list[str]:
        """The variables that the working sums over, those nearest to the question first."""
        conditioned = self.conditioned
        settled = {
            *self.names,
            *conditioned.observed,
            *(c.variable for c in conditioned.interventions),
        }
        order = reversed(self.network.in_order())
        own = set(conditioned.variables)
        names = [v.name for v in order if v.role is Role.NAMED and v.name in own]
        if any(variable.from_joint for variable in self.network):
            names += [v.name for v in conditioned.network if v.from_joint]
        return [name for name in dict.fromkeys(names) if name not in settled]

    @cached_property
    def p_evidence(self) -> Number:
        return self.probability(self.evidence)

    def answer(self, evidence: Sequence[Condition], network: Network | None = None) -> Numbers:
        return self.grouped(self.posterior(self.names, evidence, network))

    def grouped(self, rows: Sequence[Number]) -> Numbers:
        return tuple(sum((rows[index] for index in group), ZERO) for group in self.groups)

    def terms(self, hidden: Sequence[str]) -> list[list[Number]]:
        """P(row, column | evidence): a row for each value of `names`, a column for `hidden`."""
        cells = self.posterior([*self.names, *hidden], self.evidence, self.conditioned.network)
        width = self.size(hidden)
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def posterior(
        self, names: Sequence[str], evidence: Sequence[Condition], network: Network | None = None
    ) -> list[Number]:
        self._pay(network or self.network, names, evidence)
        return posteriors.posterior(network or self.network, names, evidence)

    def probability(self, evidence: Sequence[Condition], network: Network | None = None) -> Number:
        self._pay(network or self.network, (), evidence)
        return posteriors.probability(network or self.network, evidence)

    def size(self, names: Sequence[str]) -> int:
        return prod(len(self.conditioned.network[name].values) for name in names)

    def row_texts(self, names: Sequence[str]) -> list[str]:
        network = self.conditioned.network
        return [
            ", ".join(
                condition_text(n, network[n].values, i) for n, i in zip(names, r, strict=True)
            )
            for r in network.combinations(names)
        ]

    def _check_size(self, context: Context) -> None:
        model = context.model
        symbols = len(model.params.keys() - model.bindings.keys())
        most = _SYMBOLIC_VARIABLES if symbols else limits.SLIP_VARIABLES
        if len(self.network.variables) > most or symbols > _SYMBOLS:
            raise LimitError("This model is too large to search for a slip.")
        # Conditioning makes up a table for an observed variable that has none.
        own = [name for name in self.network.variables if name in model.names.tabled]
        written = model.network(own)
        if any(isinstance(written[name].cpd, MissingCPD) for name in own):
            raise LimitError("This model has too few numbers to search for a slip.")

    def _pay(self, network: Network, names: Sequence[str], evidence: Sequence[Condition]) -> None:
        self._spend(_PER_VARIABLE * len(self.network.variables) + self._listing_cost(names))
        self._spend(posteriors.estimated_seconds(network, names, evidence))

    def _listing_cost(self, names: Sequence[str]) -> float:
        return _PER_CELL * min(self.size(names), limits.TABLE_CELLS)

    def _spend(self, cost: float) -> None:
        self._left -= cost
        if self._left < 0:
            raise LimitError("The search for a slip has used up its allowance.")


def budgeted_query(
    question: asks.AnyQuestion, names: tuple[str, ...], context: Context
) -> BudgetedQuery | None:
    """With `names`, it is their distribution that is asked for."""
    match question:
        case asks.Evaluate(syntax.Probability(events, givens)):
            return BudgetedQuery(names or context.event(events), givens, context)
        case asks.Question("dist", (_, givens)):
            return BudgetedQuery(names, givens, context)
        case asks.Query(clause):
            [instance] = context.model.clause_atoms().queried(clause)
            true = true_index(context.model.values(instance.name)) or 0
            value = true if instance.holds else 1 - true
            return BudgetedQuery(Is(instance.name, frozenset([value]), 2), (), context)
    return None
