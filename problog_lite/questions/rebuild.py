"""`rebuild`: the minimal I-map of the same distribution, for another order of its variables.

See Koller and Friedman, Probabilistic Graphical Models, section 3.4.1.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import Number, integer_text
from problog_lite.formats.kb_writer import kb_text
from problog_lite.graph.dag import Graph, reachable
from problog_lite.graph.moral_graph import MoralGraph
from problog_lite.inference.posteriors import posterior
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.network.network import Network
from problog_lite.network.variable import MissingCPD, Table, Variable
from problog_lite.questions.answer import Json
from problog_lite.questions.cpt import conditional_rows
from problog_lite.questions.graph_scope import observable
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.questions.parameters import parameters
from problog_lite.questions.show import Listing
from problog_lite.render.document import Block, Verbatim
from problog_lite.wording import listed

_Rows = dict[tuple[int, ...], tuple[Number, ...]]  # By the parents' values, where possible.


class Rebuilt(Listing, frozen=True):
    """All that is said about the new network is a comment, so that the whole output loads."""

    network: Network
    before: int | None  # The count of parameters, which a program with cycles does not have.
    after: int
    has_numbers: bool
    with_impossible_rows: tuple[str, ...]
    ignores_evidence: bool

    def blocks(self) -> list[Block]:
        return [Verbatim(self._commented())]

    def json_keys(self) -> Json:
        return {
            "kind": "model",
            "text": self._commented(),
            "parents": {variable.name: [*variable.parents] for variable in self.network},
            "parameters_before": None if self.before is None else integer_text(self.before),
            "parameters": integer_text(self.after),
        }

    def _commented(self) -> str:
        before = "" if self.before is None else f"{integer_text(self.before)} before, "
        comments = [f"Parameters: {before}{integer_text(self.after)} in this order."]
        if not self.has_numbers:
            comments.append("Some variables have no numbers, so these arcs come from d-separation.")
        if self.with_impossible_rows:
            names = listed([*map(name_text, self.with_impossible_rows)])
            comments.append(f"Rows whose condition is impossible are filled evenly, in: {names}.")
        if self.ignores_evidence:
            comments.append("This is the distribution before any evidence.")
        return "".join(f"# {comment}\n" for comment in comments) + self.text


def answer_rebuild(context: Context, mentions: Sequence[Name]) -> Rebuilt:
    order, model = context.names(mentions), context.model
    network = model.whole(order)
    model.require_defined(network)
    if not model.is_finite:
        raise KBError("This program has atoms that cannot all be listed, so it cannot be rebuilt.")
    graph = network.graph
    if graph.selected:
        raise KBError(
            f"{graph.selected[0]} is selected, which a rebuilt network could not say. Take the "
            "mark off to rebuild the network as it is before selection."
        )
    for name in order:
        observable(graph, name)
    if missing := sorted(set(graph.named) - set(order)):
        raise KBError(f"The order must name every variable, and it lacks {listed(missing)}.")
    gaps = [variable for variable in network if isinstance(variable.cpd, MissingCPD)]
    # Without numbers the arcs come from d-separation, which cannot see into a joint.
    for variable in gaps:
        if graph.joints or variable.cpd != MissingCPD():
            raise variable.missing_numbers()
    variables, incomplete = [], []
    for name, parents in _boundaries(graph, order):
        cpd: Table | MissingCPD = MissingCPD()
        if not gaps:
            parents, rows = _minimal(parents, _conditional(network, name, parents))
            size = len(network[name].values)
            unused = (Fraction(1, size),) * size
            cpd = Table(tuple(rows.get(key, unused) for key in network.combinations(parents)))
            if len(rows) < len(cpd.rows):
                incomplete.append(name)
        variables.append(Variable(name, network[name].values, parents, cpd))
    new = Network(variables)
    return Rebuilt(
        kb_text(new),
        new,
        before=None if network.cycles else _parameters(network),
        after=_parameters(new),
        has_numbers=not gaps,
        with_impossible_rows=tuple(incomplete),
        ignores_evidence=bool(model.evidence or context.standing),
    )


def _boundaries(graph: Graph, order: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each variable, with the fewest earlier ones that d-separate it from all the earlier ones."""
    rank = {name: position for position, name in enumerate(order)}
    moral = MoralGraph(graph, ())
    for name in order:
        moral.nodes |= reachable([name], lambda n: () if n in moral.nodes else graph.parents[n])
        yield name, tuple(sorted(moral.neighbours([name]), key=rank.__getitem__))
        moral.observable.add(name)


def _conditional(network: Network, name: str, parents: tuple[str, ...]) -> _Rows:
    if prod(len(network[parent].values) for parent in parents) > limits.LISTED_ROWS:
        raise LimitError(
            f"In this order the arcs give {name} {len(parents)} parents, so its table would pass "
            f"the limit of {limits.LISTED_ROWS:,} rows. Put causes before their effects."
        )
    rows = conditional_rows(posterior(network, [*parents, name]), len(network[name].values))
    return {key: row for key, row in zip(network.combinations(parents), rows, strict=True) if row}


def _minimal(parents: tuple[str, ...], rows: _Rows) -> tuple[tuple[str, ...], _Rows]:
    """Drop each parent that changes no possible row, given the parents that are still left.

    With zeros, two parents may each be needless but not both, hence one at a time. By weak union,
    a parent that is needed once stays needed, so one pass is enough.
    """
    for position in reversed(range(len(parents))):
        fewer: _Rows = {}
        keys = (key[:position] + key[position + 1 :] for key in rows)
        if all(fewer.setdefault(k, row) == row for k, row in zip(keys, rows.values(), strict=True)):
            parents, rows = parents[:position] + parents[position + 1 :], fewer
    return parents, rows


def _parameters(network: Network) -> int:
    """The chain rule's tables hold as many free numbers as their joint does, in any order."""
    tables = Network(replace(variable, from_joint=False) for variable in network)
    return parameters(tables.graph, {v.name: len(v.values) for v in network}).value


REBUILD = QuestionKind(
    answer_rebuild,
    {
        "rebuild": Topic(
            "the network for another order",
            "rebuild MaryCalls, JohnCalls, Alarm, Burglary, Earthquake",
        )
    },
    uses_evidence=False,
    unmarkable="",
)
