"""By clustering: merge nodes until the network is a polytree, and then chain back."""

from msgspec.structs import replace

from problog_lite.graph.dag import Graph
from problog_lite.graph.skeleton import undirected_loop
from problog_lite.language.spelling import condition_text
from problog_lite.network.network import Network, unused_name
from problog_lite.network.variable import MissingCPD, Table, Variable, certain_row
from problog_lite.steps.equations import (
    ProbabilityTerm,
    Remark,
    Step,
    Tabulated,
    equation,
    product_of,
    times,
)
from problog_lite.steps.exercise import (
    Exercise,
    WorkedSolution,
    check_work,
    facts,
    names_text,
    pruning,
)
from problog_lite.steps.polytree import by_polytree, loop_text

Clusters = dict[str, tuple[str, ...]]  # The members of each node, parents first.


def by_clustering(exercise: Exercise) -> WorkedSolution:
    """The exercise has one target."""
    names = exercise.relevant()
    steps = pruning(exercise, names)
    clusters = _merged(exercise, {name: (name,) for name in names}, steps)
    if len(clusters) == len(names):
        steps.append(Remark("There is no loop, so no nodes need merging."))
    network = _Clustered(exercise, clusters).network()
    for name, members in clusters.items():
        if len(members) > 1:
            steps += _joint_table(exercise, network[name], members)
    solution = by_polytree(replace(exercise, network=network))
    merged = tuple(network[name] for name, members in clusters.items() if len(members) > 1)
    return WorkedSolution((*steps, *solution.steps), solution.numbers, clusters=merged)


def _merged(exercise: Exercise, clusters: Clusters, steps: list[Step]) -> Clusters:
    order = {name: index for index, name in enumerate(clusters)}
    while loop := undirected_loop(graph := _graph(exercise.network, clusters)):
        nodes = _smallest_merge(exercise, graph, clusters, loop)
        members = sorted((m for node in nodes for m in clusters.pop(node)), key=order.__getitem__)
        # Each merge goes over the whole graph again, so it counts towards the limit too.
        work = exercise.size(members) ** 2 + len(order) * (len(order) - len(clusters))
        check_work(work, "clustering", "Try `by elimination`.")
        name = unused_name("+".join(members), exercise.network.__contains__)
        clusters[name] = tuple(members)
        steps.append(
            Remark(
                f"Merge {names_text(members)} into {name}, "
                f"to break the loop {loop_text(graph, loop)}."
            )
        )
    return clusters


def _smallest_merge(
    exercise: Exercise, graph: Graph, clusters: Clusters, loop: list[str]
) -> set[str]:
    """Two parents of one node of the loop, with all between them, so that no cycle is made."""
    ring, merges = loop[:-1], []
    for index, node in enumerate(ring):
        pair = {ring[index - 1], ring[(index + 1) % len(ring)]}
        if pair <= graph.parents[node].keys():
            merges.append(graph.ancestors(pair) & graph.descendants(pair))
    return min(merges, key=lambda nodes: exercise.size(m for n in nodes for m in clusters[n]))


def _graph(network: Network, clusters: Clusters) -> Graph:
    home = {member: name for name, members in clusters.items() for member in members}
    return Graph(
        {
            name: dict.fromkeys(
                home[p] for m in members for p in network[m].parents if home[p] != name
            )
            for name, members in clusters.items()
        }
    )


def _joint_table(exercise: Exercise, cluster: Variable, members: tuple[str, ...]) -> list[Step]:
    heading = ProbabilityTerm(facts([cluster.name], {}), facts(cluster.parents, {}))
    product = times(exercise.table_term(member, {}) for member in members)
    steps: list[Step] = [equation(heading, product, law="chain rule")]
    if isinstance(cluster.cpd, Table):
        cells = tuple(cell for row in cluster.cpd.rows for cell in row)
        steps.append(Tabulated(heading, (*cluster.parents, cluster.name), cells))
    return steps


class _Clustered:
    """A member that is asked about or observed stays, as a child that reads its cluster's value."""

    def __init__(self, exercise: Exercise, clusters: Clusters) -> None:
        self.exercise, self.clusters = exercise, clusters
        self.graph = _graph(exercise.network, clusters)
        self.cases = {name: exercise.cases(members) for name, members in clusters.items()}

    def network(self) -> Network:
        named = {*self.exercise.targets, *self.exercise.evidence}
        merged = [(name, members) for name, members in self.clusters.items() if len(members) > 1]
        readers = [self._reader(m, name) for name, members in merged for m in members if m in named]
        return Network([*map(self._node, self.graph.order), *readers])

    def _node(self, name: str) -> Variable:
        exercise, members = self.exercise, self.clusters[name]
        parents = tuple(self.graph.parents[name])
        values = exercise.network[name].values if len(members) == 1 else self._values(name)
        if not exercise.has_numbers(members):
            return Variable(name, values, parents, MissingCPD())
        size = exercise.size(m for node in (name, *parents) for m in self.clusters[node])
        check_work(size * len(members), "clustering", "Try `by elimination`.")
        contexts: list[dict[str, int]] = [{}]
        for parent in parents:
            contexts = [context | case for context in contexts for case in self.cases[parent]]
        rows = [
            tuple(
                product_of(exercise.entry(m, context | case) for m in members)
                for case in self.cases[name]
            )
            for context in contexts
        ]
        return Variable(name, values, parents, Table(tuple(rows)))

    def _values(self, name: str) -> tuple[str, ...]:
        network = self.exercise.network
        texts = [
            [condition_text(m, network[m].values, v) for m, v in case.items()]
            for case in self.cases[name]
        ]
        return tuple(map(", ".join, texts))

    def _reader(self, member: str, cluster: str) -> Variable:
        values = self.exercise.network[member].values
        rows = [certain_row(case[member], len(values)) for case in self.cases[cluster]]
        return Variable(member, values, (cluster,), Table(tuple(rows)))
