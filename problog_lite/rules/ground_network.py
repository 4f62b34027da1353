"""The ground program that grounding found, as variables of a network."""

from collections import Counter
from collections.abc import Iterator

from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import ONE, ZERO
from problog_lite.language.syntax import Clause, Span
from problog_lite.language.terms import atom_name, term_text
from problog_lite.network.network import unused_name
from problog_lite.network.variable import (
    TRUE,
    Condition,
    GroundRule,
    Role,
    Table,
    Variable,
    rule_head,
)
from problog_lite.rules.calls import Call, CallAnswer, Derivation, Premise
from problog_lite.rules.unification import Arguments, resolved

_Instance = tuple[Span, Arguments]  # A clause, by where it stands, and its ground instance.
_Body = tuple[Derivation, tuple[Condition, ...]]


class GroundProgram:
    """Gathers answers and all that they rest on. `outside` lists the tables' variables among it."""

    def __init__(self) -> None:
        self.outside: list[str] = []
        self._conditions: dict[CallAnswer, Condition] = {}
        self._heads: dict[str, tuple[Role, list[_Body], list[_Body]]] = {}
        self._unread: list[tuple[str, CallAnswer]] = []
        self._uses: Counter[_Instance] = Counter()
        self._choices: dict[_Instance, Variable] = {}
        self._choice_names: set[str] = set()

    def add(self, solution: CallAnswer) -> Condition:
        """The condition under which this answer holds."""
        condition = self._condition(solution)
        while self._unread:
            name, solution = self._unread.pop()
            role, causes, vetoes = self._heads[name]
            causes += self._bodies(solution, role)
            for veto in solution.vetoes.solutions.values() if solution.vetoes else ():
                vetoes += self._bodies(veto, role)
        return condition

    def variables(self) -> list[Variable]:
        heads = [
            rule_head(name, map(self._cause, causes), map(self._cause, vetoes), role)
            for name, (role, causes, vetoes) in self._heads.items()
        ]
        return [*self._choices.values(), *heads]

    def _condition(self, solution: CallAnswer) -> Condition:
        if (known := self._conditions.get(solution)) is None:
            known = self._conditions[solution] = self._new_condition(solution)
        return known

    def _new_condition(self, solution: CallAnswer) -> Condition:
        call = solution.call
        for derivation in solution.derivations:
            if (condition := derivation.rule.stands_for) is not None:
                if len(solution.derivations) > 1 or (solution.vetoes and solution.vetoes.solutions):
                    raise defined_both_ways(condition.variable, _first_clause(solution))
                self.outside.append(condition.variable)
                return condition
        is_named = call.predicate.kind == "named" and not (
            call.is_general or call.is_order_sensitive
        )
        is_atom = call.predicate.kind == "named" and solution.is_ground
        name = solution_text(solution) if is_atom else str(call.predicate)
        if not is_named:
            name += f"#h{len(self._heads)}"  # `Atoms` numbers its own helpers without the h.
        if name not in self._heads:
            self._heads[name] = (Role.NAMED if is_named else Role.HELPER, [], [])
            self._unread.append((name, solution))
        return Condition(name, TRUE)

    def _bodies(self, solution: CallAnswer, role: Role) -> Iterator[_Body]:
        for derivation in solution.derivations:
            body = [c for premise in derivation.premises for c in self._premise(premise)]
            if derivation.chances:
                # A helper must be certain given its parents, so its choice is always a node.
                is_shared = len(derivation.chances) > 1 or role is Role.HELPER
                self._uses[_key(derivation)] += 1 + is_shared
            yield derivation, tuple(body)

    def _premise(self, premise: Premise) -> list[Condition]:
        if isinstance(premise, CallAnswer):
            return [self._condition(premise)]
        if isinstance(premise, Call):
            found = map(self._condition, premise.solutions.values())
            return [Condition(name, value, False) for name, value, _ in found]
        self.outside.append(premise.variable)
        return [premise]

    def _cause(self, found: _Body) -> GroundRule:
        derivation, body = found
        rule = derivation.rule
        place = rule.clause.span.place if rule.clause else None
        if not derivation.chances or rule.clause is None:
            return GroundRule(ONE, body, place)
        key = _key(derivation)
        if self._uses[key] == 1:
            return GroundRule(derivation.chances[0], body, place)
        if key not in self._choices:
            self._choices[key] = self._choice(derivation, rule.clause)
        return GroundRule(ONE, (*body, Condition(self._choices[key].name, rule.head)), place)

    def _choice(self, derivation: Derivation, clause: Clause) -> Variable:
        place = clause.span.place
        instance = ",".join(map(term_text, derivation.instance))
        name = f"choice@{place.line}[{instance}]" if instance else f"choice@{place.line}"
        if name in self._choice_names:
            name = f"{name}#{len(self._choices) + 1}"
        self._choice_names.add(name := unused_name(name, self._heads.__contains__))
        bindings = dict(zip(derivation.rule.variables, derivation.instance, strict=True))
        values: dict[str, None] = {}
        for head in clause.heads:
            atom = atom_name(head.functor, resolved(head.arguments, bindings))  # type: ignore[arg-type]
            values[unused_name(f"~{atom}" if head.negated else atom, values.__contains__)] = None
        values[unused_name("none", values.__contains__)] = None
        row = (*derivation.chances, 1 - sum(derivation.chances, ZERO))
        return Variable(name, tuple(values), (), Table((row,)), place, role=Role.CHOICE)


def solution_text(solution: CallAnswer) -> str:
    return atom_name(solution.call.predicate.functor, solution.arguments)


def defined_both_ways(name: str, place: Position | None) -> KBError:
    return KBError(
        f"{name} has both a table and a rule, but a variable is defined one way.\n"
        f"P({name} | ...) = 0.9 gives the whole chance of {name} in that case. "
        f"0.9::{name} :- ... adds one independent cause to any others. Keep one kind.",
        place,
    )


def _key(derivation: Derivation) -> _Instance:
    assert derivation.rule.clause
    return derivation.rule.clause.span, derivation.instance


def _first_clause(solution: CallAnswer) -> Position | None:
    clauses = [each.rule.clause for each in solution.derivations if each.rule.clause]
    return clauses[0].span.place if clauses else None
