"""A ground model: variables by name, and the graph that they make."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from typing import TypeVar

from problog_lite.errors import KBError, Position
from problog_lite.graph.dag import Graph, cycles, reachable, shortest_route, topological_order
from problog_lite.network.variable import TRUE, Condition, Mark, Role, Rules, Variable

_Derived = TypeVar("_Derived")


class Network:
    """Never changed once made. Only `Rules` variables may lie on a cycle, and a positive one."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables: Mapping[str, Variable] = {variable.name: variable for variable in variables}
        self._derived: dict[object, object] = {}

    def __getitem__(self, name: str) -> Variable:
        return self.variables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.variables

    def __iter__(self) -> Iterator[Variable]:
        return iter(self.variables.values())

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The model's own variables, as written: no choices and no helpers."""
        return tuple(variable.name for variable in self if variable.role is Role.NAMED)

    @cached_property
    def cycles(self) -> list[list[str]]:
        return cycles({variable.name: variable.parents for variable in self})

    @cached_property
    def graph(self) -> Graph:
        """What the prover sees: helpers are skipped, and each cycle's atoms share one parent.

        So do the variables of each joint, since nobody wrote the chain rule's arcs.
        """
        parents: dict[str, dict[str, Position | None]] = {}
        cycle_nodes = {self._cycle_name(cycle): cycle for cycle in self.cycles}
        for variable in self:
            if variable.role is not Role.HELPER:
                parents[variable.name] = self._arcs_into(variable)
        for node, cycle in cycle_nodes.items():
            atoms = dict.fromkeys(name for name in cycle if name in parents)
            arcs = [arc for atom in atoms for arc in parents[atom].items()]
            parents[node] = {parent: place for parent, place in arcs if parent not in atoms}
            parents.update({atom: {node: self[atom].place} for atom in atoms})
        joint_nodes = {
            unused_name(f"joint[{', '.join(joint)}]", self.__contains__): joint
            for joint in self._joints()
        }
        for node, joint in joint_nodes.items():
            parents[node] = {}
            parents.update({name: {node: self[name].place} for name in joint})
        choices = [variable.name for variable in self if variable.role is Role.CHOICE]
        return Graph(
            parents,
            [*choices, *cycle_nodes],
            latent=self.marked(Mark.LATENT),
            selected=self.marked(Mark.SELECTED),
            joints=joint_nodes,
        )

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Those that its probabilities mention, in alphabetical order."""
        formulas = [n for v in self for n in v.cpd.entries() if not isinstance(n, Fraction)]
        return tuple(sorted({symbol for formula in formulas for symbol in formula.symbols}))

    def marked(self, mark: Mark) -> list[str]:
        return [variable.name for variable in self if variable.marks and mark in variable.marks]

    def derived(self, make: Callable[["Network"], _Derived]) -> _Derived:
        """`make(self)`, computed once for this network."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]  # type: ignore[return-value]

    def known(self, make: Callable[["Network"], _Derived]) -> _Derived | None:
        """What `derived(make)` gave, if it has been called."""
        return self._derived.get(make)  # type: ignore[return-value]

    def ancestors(self, names: Iterable[str]) -> set[str]:
        """The variables themselves, and all that their probabilities depend on."""
        return reachable(names, self._parents)

    def above(self, names: Iterable[str]) -> "Network":
        kept = self.ancestors(names)
        return Network(variable for variable in self if variable.name in kept)

    def replacing(self, variables: Iterable[Variable]) -> "Network":
        """A network with these variables added, or in place of their namesakes."""
        return Network([*self, *variables])

    def in_order(self, names: Iterable[str] | None = None) -> list[Variable]:
        """Parents before children, and otherwise as written. With names, only their ancestors."""
        variables = self.variables
        order = topological_order(variables if names is None else names, self._parents)
        return [variables[name] for name in order]

    def combinations(self, names: Iterable[str]) -> Iterator[tuple[int, ...]]:
        """The value indices of each row over these variables, last one fastest."""
        return product(*(range(len(self[name].values)) for name in names))

    def row_index(self, names: Iterable[str], values: Mapping[str, int]) -> int:
        """Where these values stand among the `combinations` of the variables."""
        index = 0
        for name in names:
            index = index * len(self[name].values) + values[name]
        return index

    def allowed_values(self, evidence: Iterable[Condition]) -> dict[str, frozenset[int]]:
        """For each variable that the evidence names, the values that it leaves."""
        left: dict[str, frozenset[int]] = {}
        for name, value, holds in evidence:
            values = left[name] if name in left else frozenset(range(len(self[name].values)))
            left[name] = values & {value} if holds else values - {value}
        return left

    def check_cycles(self) -> None:
        """Refuse a cycle, unless it is made of rules and has no negation on it."""
        for cycle in self.cycles:
            members = set(cycle)
            for name in cycle:
                for parent in _strict_parents(self[name]):
                    if parent in members:
                        raise self._cycle_error(parent, name)

    def _parents(self, name: str) -> tuple[str, ...]:
        return self.variables[name].parents

    def _joints(self) -> list[list[str]]:
        """The variables of each joint. The first by name is a parent of all the others."""
        joints: dict[str, list[str]] = {}
        for variable in self:
            if variable.from_joint and variable.parents:
                first = min(variable.parents)
                joints.setdefault(first, [first]).append(variable.name)
        return sorted(map(sorted, joints.values()))

    def _cycle_error(self, parent: str, child: str) -> KBError:
        back = [] if parent == child else shortest_route(parent, child, self._parents)
        loop = [parent, *reversed(back or [child])]
        places = [self[b].arc_place(self[b].parents.index(a)) for a, b in pairwise(loop)]
        arcs = [
            f"\n  {self._sign(a, b)}{a} -> {b}" + (f"   ({place})" if place else "")
            for (a, b), place in zip(pairwise(loop), places, strict=True)
        ]
        headline = (
            f"{child} depends on itself through negation, so the program has no meaning"
            if isinstance(self[child].cpd, Rules)
            else "The arcs make a cycle"
        )
        hint = ""
        if places[0] and places[0].line_text.lstrip().startswith(("P(", "Pr(", "p(", "P[")):
            hint = "\nIf one of these lines is an answer to test, start it with `check`."
        return KBError(f"{headline}: {' -> '.join(loop)}.{''.join(arcs)}{hint}", places[0])

    def _sign(self, parent: str, child: str) -> str:
        head = self[child]
        return "not " if isinstance(head.cpd, Rules) and parent in _strict_parents(head) else ""

    def _cycle_name(self, cycle: list[str]) -> str:
        atoms = [name for name in cycle if self[name].role is Role.NAMED]
        name = f"cycle[{', '.join(atoms if len(atoms) <= 3 else [*atoms[:2], '...'])}]"
        return unused_name(name, self.__contains__)

    def _arcs_into(self, variable: Variable) -> dict[str, Position | None]:
        arcs: dict[str, Position | None] = {}
        heads, seen = [variable], set()
        for head in heads:
            for position, parent in enumerate(head.parents):
                if self[parent].role is not Role.HELPER:
                    arcs.setdefault(parent, head.arc_place(position))
                elif parent not in seen:
                    seen.add(parent)
                    heads.append(self[parent])
        return arcs


def unused_name(name: str, is_taken: Callable[[str], bool]) -> str:
    while is_taken(name):
        name += "'"
    return name


def _strict_parents(variable: Variable) -> Iterable[str]:
    """The parents that must be settled before this variable is."""
    if not isinstance(variable.cpd, Rules):
        return variable.parents
    conditions = [condition for cause in variable.cpd.causes for condition in cause.body]
    negated = [c.variable for c in conditions if (c.value == TRUE) != c.holds]
    return negated + [c.variable for veto in variable.cpd.vetoes for c in veto.body]
