"""Rules and choices as ground clauses, for both `.kb` and ProbLog files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Protocol

from problog_lite.exact.numbers import Number
from problog_lite.formats.writing import FreshNames
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, Condition, GroundRule, Role, Rules, Table, Variable
from problog_lite.wording import listed

_Use = tuple[str, GroundRule]  # A head, and a cause of it.
_PLAIN_FACT = re.compile(r"[a-z]\w*(\([\w,]*\))?")


class Dialect(Protocol):
    """What differs between the two languages."""

    def atom(self, name: str) -> str: ...

    def test(self, condition: Condition) -> str: ...

    def chance(self, number: Number, variable: Variable) -> str: ...


def literal(atom: str, holds: bool) -> str:
    return atom if holds else f"\\+{atom}"


def clause_text(heads: Sequence[tuple[str, str]], body: Iterable[str]) -> str:
    """A clause from each head's chance and atom, and the goals."""
    goals = ", ".join(body)
    (chance, atom), *others = heads
    if chance == "1" and not others:
        if goals or not _PLAIN_FACT.fullmatch(atom):
            return f"{atom} :- {goals or 'true'}."
        return f"{atom}."
    head = " ; ".join(f"{chance}::{atom}" for chance, atom in heads)
    return f"{head} :- {goals}." if goals else f"{head}."


class ClauseWriter:
    """Writes each `Rules` variable, and each choice that only rules depend on."""

    def __init__(self, network: Network, dialect: Dialect, fresh: FreshNames) -> None:
        self._network, self._dialect = network, dialect
        below_tables = {p for v in network if not isinstance(v.cpd, Rules) for p in v.parents}
        self._choices = {
            v.name: v.cpd.rows[0]
            for v in network
            if v.role is Role.CHOICE and isinstance(v.cpd, Table)
            if not v.parents and v.name not in below_tables
        }
        self._disjunctions = self._find_disjunctions()
        self._helpers = {
            v.name: fresh.like("helper")
            for v in network
            if v.role is Role.HELPER and isinstance(v.cpd, Rules)
        }
        self._options = {
            name: [fresh.like("choice") for _ in row]
            for name, row in self._choices.items()
            if name not in self._disjunctions
        }

    def writes(self, variable: Variable) -> bool:
        return isinstance(variable.cpd, Rules) or variable.name in self._choices

    def is_renamed(self, variable: Variable) -> bool:
        return variable.name in self._helpers or variable.name in self._choices

    def clauses(self, variable: Variable) -> list[str]:
        name = variable.name
        if not isinstance(variable.cpd, Rules):
            return self._choice_clauses(variable)
        head, causes = self._atom(name), variable.cpd.causes
        own = [c for c in causes if not any(t.variable in self._disjunctions for t in c.body)]
        signed = [(head, c) for c in own] + [(literal(head, False), c) for c in variable.cpd.vetoes]
        declaration = [] if causes else [f"{head} :- fail."]
        return declaration + [
            clause_text([(self._dialect.chance(c.chance, variable), atom)], map(self.goal, c.body))
            for atom, c in signed
        ]

    def notes(self) -> list[str]:
        added = [*self._helpers.values(), *(a for atoms in self._options.values() for a in atoms)]
        return [f"Added atoms for hidden parts of rules: {listed(added)}."] if added else []

    def _find_disjunctions(self) -> dict[str, dict[int, _Use]]:
        """The choices that are one clause again, each with the head that each value picks."""
        uses: dict[str, list[_Use]] = defaultdict(list)
        tangled: set[str] = set()
        for variable in self._network:
            if isinstance(variable.cpd, Rules):
                tangled.update(test.variable for veto in variable.cpd.vetoes for test in veto.body)
                for cause in variable.cpd.causes:
                    tests = [test for test in cause.body if test.variable in self._choices]
                    for test in tests:
                        uses[test.variable].append((variable.name, cause))
                        if len(tests) > 1 or not test.holds or cause.chance != 1:
                            tangled.add(test.variable)
        disjunctions = {}
        for name in self._choices.keys() - tangled:
            picks = {t.value: use for use in uses[name] for t in use[1].body if t.variable == name}
            bodies = {frozenset(_without(name, cause)) for _, cause in uses[name]}
            if len(picks) == len(uses[name]) and len(bodies) <= 1:
                disjunctions[name] = picks
        return disjunctions

    def _choice_clauses(self, choice: Variable) -> list[str]:
        chances = [self._dialect.chance(number, choice) for number in self._choices[choice.name]]
        if choice.name in self._options:
            return [clause_text(list(zip(chances, self._options[choice.name], strict=True)), ())]
        picks = sorted(self._disjunctions[choice.name].items())
        if not picks:
            return []
        heads = [(chances[value], self._atom(head)) for value, (head, _) in picks]
        _, (_, cause) = picks[0]
        return [clause_text(heads, map(self.goal, _without(choice.name, cause)))]

    def _atom(self, name: str) -> str:
        return self._helpers.get(name) or self._dialect.atom(name)

    def goal(self, condition: Condition) -> str:
        name, value, holds = condition
        if name in self._options:
            return literal(self._options[name][value], holds)
        if name in self._helpers:
            return literal(self._helpers[name], (value == TRUE) == holds)
        return self._dialect.test(condition)


def bracketed(text: str, number: Number) -> str:
    """A number's text as one cell of a table, or one operand of `::`."""
    return text if isinstance(number, Fraction) or text.isidentifier() else f"({text})"


def _without(choice: str, cause: GroundRule) -> list[Condition]:
    return [test for test in cause.body if test.variable != choice]
