"""A program of rules, made ready for the engines: no certainties, no vetoes and no cycles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import is_

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.exact.numbers import ONE, ZERO, Number
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    FALSE,
    TRUE,
    Condition,
    GroundRule,
    Role,
    Rules,
    Variable,
    rule_head,
)

VETO = " (vetoed)"  # Ends the name of the variable that says that one of a head's vetoes fires.
_FEW_RULES = 5


class Lowered(Struct, frozen=True):
    """A network as the engines take it."""

    network: Network
    cyclic: Network  # The same program before its cycles were unfolded.
    is_program: bool  # Whether it is mostly rules, and not mostly tables.


def lowered(network: Network, wanted: Sequence[str]) -> Lowered:
    """An acyclic network in which the wanted variables have the same joint distribution."""
    if not network.derived(_rule_heads):
        return Lowered(network, network, False)
    simple = Network(_Simplifier(network, wanted).variables())
    tables = sum(bool(v.parents) and not isinstance(v.cpd, Rules) for v in simple)
    is_program = _rule_heads(simple) >= max(tables, _FEW_RULES)
    if not simple.cycles:
        return Lowered(simple, simple, is_program)
    from problog_lite.inference.cycle_breaking import unfolded, with_equivalents_merged

    simple = with_equivalents_merged(simple)
    return Lowered(unfolded(simple).network, simple, is_program)


def without_vetoes(head: Variable) -> list[Variable]:
    """The head, after a new variable for its vetoes that each of its causes then negates."""
    if not isinstance(head.cpd, Rules) or not head.cpd.vetoes:
        return [head]
    veto = rule_head(head.name + VETO, head.cpd.vetoes, role=Role.HELPER)
    unless = Condition(veto.name, FALSE)
    causes = [replace(cause, body=(*cause.body, unless)) for cause in head.cpd.causes]
    return [veto, rule_head(head.name, causes, role=head.role)]


def _rule_heads(network: Network) -> int:
    return sum([isinstance(variable.cpd, Rules) for variable in network])


class _Simplifier:
    """Folds certain atoms, and chance facts that only one rule uses, into the rules' chances."""

    def __init__(self, network: Network, wanted: Sequence[str]) -> None:
        self.wanted = wanted
        self.order = network.in_order(wanted)
        # A target or a parent of a table counts twice, so that it is never folded away.
        self.uses = Counter([*wanted, *wanted])
        for variable in self.order:
            if isinstance(cpd := variable.cpd, Rules):
                self.uses.update([c.variable for r in cpd.causes + cpd.vetoes for c in r.body])
            else:
                self.uses.update(variable.parents * 2)
        self.chances: dict[str, Number] = {}  # Of the atoms that can be folded away.

    def variables(self) -> list[Variable]:
        made = []
        for variable in self.order:
            cpd = variable.cpd
            made += self._heads(variable, cpd) if isinstance(cpd, Rules) else [variable]
        return Network(made).in_order(self.wanted)

    def _heads(self, head: Variable, cpd: Rules) -> list[Variable]:
        causes, vetoes = _folded(cpd.causes, self.chances), _folded(cpd.vetoes, self.chances)
        if causes and vetoes:
            return without_vetoes(rule_head(head.name, causes, vetoes))
        if certain := [cause for cause in causes if not cause.body and cause.chance == 1]:
            causes = certain[:1]
        is_private = len(causes) == 1 and not causes[0].body and self.uses[head.name] == 1
        if is_private or certain or not causes:
            self.chances[head.name] = causes[0].chance if causes else ZERO
        is_same = len(causes) == len(cpd.causes) and all(map(is_, causes, cpd.causes))
        return [head if is_same and not cpd.vetoes else rule_head(head.name, causes)]


def _folded(causes: Sequence[GroundRule], chances: Mapping[str, Number]) -> list[GroundRule]:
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
            folded.append(
                cause if len(body) == len(cause.body) else GroundRule(chance, tuple(body))
            )
    return folded
