"""A program of rules, made ready for the engines: no certainties, no vetoes and no cycles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import is_

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.network.graph import parents_first
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    FALSE,
    TRUE,
    Cause,
    Condition,
    Role,
    Rules,
    Variable,
    rule_head,
)

VETO = " (vetoed)"  # Ends the name of the variable that says that one of a head's vetoes fires.
_FEW_RULES = 5


class Lowered(Struct, frozen=True):
    network: Network
    cyclic: Network  # The same program before its cycles were unfolded.
    is_program: bool  # Whether it is mostly rules, and not mostly tables.


def lowered(network: Network, wanted: Sequence[str]) -> Lowered:
    """An acyclic network in which the wanted variables have the same joint distribution."""
    if not network.derived(_rule_heads):
        return Lowered(network, network, False)
    simple = Network(_Simplifier(network, wanted).variables())
    tables = sum(bool(v.parents) and not isinstance(v.law, Rules) for v in simple)
    is_program = _rule_heads(simple) >= max(tables, _FEW_RULES)
    if not simple.cycles:
        return Lowered(simple, simple, is_program)
    from problog_lite.inference.unfolding import unfolded, with_equivalents_merged

    simple = with_equivalents_merged(simple)
    return Lowered(unfolded(simple).network, simple, is_program)


def without_vetoes(head: Variable) -> list[Variable]:
    """The head, after a new variable for its vetoes that each of its causes then negates."""
    if not isinstance(head.law, Rules) or not head.law.vetoes:
        return [head]
    veto = rule_head(head.name + VETO, head.law.vetoes, role=Role.HELPER)
    unless = Condition(veto.name, FALSE)
    causes = [replace(cause, body=(*cause.body, unless)) for cause in head.law.causes]
    return [veto, rule_head(head.name, causes, role=head.role)]


def _rule_heads(network: Network) -> int:
    return sum([isinstance(variable.law, Rules) for variable in network])


class _Simplifier:
    """Folds certain atoms, and chance facts that only one rule uses, into the rules' chances."""

    def __init__(self, network: Network, wanted: Sequence[str]) -> None:
        self.network, self.wanted = network, wanted
        self.order = parents_first(wanted, lambda name: network[name].parents)
        self.uses = Counter([*wanted, *wanted])
        for name in self.order:
            law = network[name].law
            if isinstance(law, Rules):
                self.uses.update([c.variable for r in law.causes + law.vetoes for c in r.body])
            else:
                self.uses.update(network[name].parents * 2)
        self.chances: dict[str, Number] = {}  # Of the atoms that can be folded away.

    def variables(self) -> list[Variable]:
        made: dict[str, Variable] = {}
        for name in self.order:
            variable = self.network[name]
            if isinstance(variable.law, Rules):
                made.update((head.name, head) for head in self._heads(variable, variable.law))
            else:
                made[name] = variable
        return [made[name] for name in parents_first(self.wanted, lambda name: made[name].parents)]

    def _heads(self, head: Variable, law: Rules) -> list[Variable]:
        causes, vetoes = _folded(law.causes, self.chances), _folded(law.vetoes, self.chances)
        if causes and vetoes:
            return without_vetoes(rule_head(head.name, causes, vetoes))
        if certain := [cause for cause in causes if not cause.body and cause.chance == 1]:
            causes = certain[:1]
        is_private = len(causes) == 1 and not causes[0].body and self.uses[head.name] == 1
        if is_private or certain or not causes:
            self.chances[head.name] = causes[0].chance if causes else ZERO
        is_same = len(causes) == len(law.causes) and all(map(is_, causes, law.causes))
        return [head if is_same and not law.vetoes else rule_head(head.name, causes)]


def _folded(causes: Sequence[Cause], chances: Mapping[str, Number]) -> list[Cause]:
    folded = []
    for cause in causes:
        chance, body = cause.chance, []
        for condition in cause.body:
            known = chances.get(condition.variable)
            if known is None:
                body.append(condition)
            elif condition.value > FALSE:
                continue  # No value is ruled out.
            elif (condition.value == TRUE) != condition.holds:
                chance = chance * (1 - known)
            elif known is not ONE:
                chance = known if chance is ONE else chance * known
        if chance:
            folded.append(cause if len(body) == len(cause.body) else Cause(chance, tuple(body)))
    return folded
