"""Goals that read the value of a model variable, which `comparisons` writes into bodies."""

from collections.abc import Callable, Sequence

from problog_lite.errors import KBError
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.clauses import as_atom
from problog_lite.language.terms import (
    Compound,
    Term,
    Var,
    chain,
    term_text,
)
from problog_lite.network.variable import TRUE_FALSE, Condition, true_index
from problog_lite.rules.builtins import Indicator
from problog_lite.rules.model_variables import ModelVariables, indicator_of, name_of, value_term
from problog_lite.rules.predicates import Goal, Predicate, Rule
from problog_lite.rules.unification import (
    Arguments,
    Bindings,
    fresh_variable,
    is_ground,
    resolved,
    unify,
)

# No text can hold these functors, since a line end is never part of a name.
GROUP, _EQUAL, _UNEQUAL, _CONSTANT = "\rgroup", "\r=", "\r\\=", "\rconstant"
TESTS = frozenset({_EQUAL, _UNEQUAL, _CONSTANT})
_LOCAL = "_#value"


def test(variable: Term, value: Term, holds: bool) -> Term:
    """That the variable has this value, which may be a logic variable, or has another."""
    return Compound(_EQUAL if holds else _UNEQUAL, (_as_term(variable), value))


def constant(variable: Term, other: Term) -> Term:
    """In `X = rain`, `rain` is a constant. This goal is an error if X suggests otherwise."""
    return Compound(_CONSTANT, (variable, other))


def group(goals: Sequence[Term]) -> Term:
    """The goals as one, whose local variables make no new instances of the clause."""
    return Compound(GROUP, (chain(",", goals),))


def local_variable(number: int) -> Var:
    return Var(f"{_LOCAL}{number}")


def is_local(variable: Var) -> bool:
    return variable.name.startswith(_LOCAL)


def _as_term(variable: Term) -> Term:
    return variable.name if isinstance(variable, Var) else variable


class ValueTests:
    def __init__(
        self, variables: ModelVariables, predicate: Callable[[str, int], Predicate]
    ) -> None:
        self.variables, self.predicate = variables, predicate
        self.relations: dict[Indicator, Predicate] = {}

    def goals(self, term: Compound) -> list[Goal]:
        variable, value = term.arguments
        functor, arguments = as_atom(variable) or ("", ())
        if term.functor == _CONSTANT:
            return [Goal(functor, term.arguments, self._refuse_a_value)]
        is_negated = term.functor == _UNEQUAL
        if not isinstance(value, Var) and (single := self._single(variable, value, is_negated)):
            return [single]
        declared = fresh_variable()
        relation = self._relation(indicator_of(variable))
        if not is_negated:
            return [
                Goal(functor, (variable, value, declared), self._declared_value),
                Goal(functor, (*arguments, declared), relation),
            ]
        return [
            Goal(functor, term.arguments, self._require_both),
            Goal(functor, (*arguments, declared), relation),
            Goal(functor, (variable, value, declared), self._declared_value, negated=True),
        ]

    def _single(self, variable: Term, value: Term, is_negated: bool) -> Goal | None:
        """The one goal that says a test against a known value, where there is one."""
        name, index = name_of(variable), self.variables.index(variable, value)
        assert index is not None
        if name in self.variables.tabled:
            return Goal(name, (), Condition(name, index), is_negated)
        functor, arguments = as_atom(variable) or ("", ())
        is_true = (index == true_index(self.variables.values(variable))) != is_negated
        if self.variables.is_head(variable) and (is_true or is_ground(variable)):
            return Goal(functor, arguments, self.predicate(functor, len(arguments)), not is_true)
        return None

    def _relation(self, family: Indicator) -> Predicate:
        """Relates each of a family's variables to each of its values."""
        if family in self.relations:
            return self.relations[family]
        functor, arity = family
        relation = self.relations[family] = Predicate(functor, arity + 1, "helper")
        if family in self.variables.headed:
            arguments = tuple(fresh_variable() for _ in range(arity))
            for value in TRUE_FALSE:
                call = Goal(functor, arguments, self.predicate(*family), value != "true")
                relation.rules.append(Rule((*arguments, value), (call,)))
            return relation
        relation.rules += [
            Rule((*each.arguments, value_term(value)), (), stands_for=Condition(name, index))
            for name, each in self.variables.families[family].items()
            for index, value in enumerate(each.values)
        ]
        return relation

    def _declared_value(self, goal: Arguments, bindings: Bindings, _: Symbols) -> list[Bindings]:
        """Unify the third argument with the second, spelled as the variable declares it."""
        variable, value, declared = resolved(goal, bindings)
        if not isinstance(value, Var):
            index = self._index(variable, value)
            if index is None:
                return []
            value = value_term(self.variables.values(variable)[index])
        extended = bindings.copy()
        return [extended] if unify((declared,), (value,), extended) else []

    def _index(self, variable: Term, value: Term) -> int | None:
        name = name_of(variable)
        if value == variable and name not in self.variables.values(variable):
            raise KBError(
                f"On the left of a comparison, {name} stands for its value, but here it meets the "
                f"constant {name}. To compare with the constant, put it on the right: X = {name}."
            )
        return self.variables.index(variable, value)

    def _require_both(self, goal: Arguments, bindings: Bindings, _: Symbols) -> list[Bindings]:
        variable, value = resolved(goal, bindings)
        name = name_of(variable)
        if isinstance(value, Var):
            raise KBError(
                f"{name} cannot be told apart from {term_text(goal[1])}, which has no value yet. "
                "Bind it with an earlier goal."
            )
        is_known = name in self.variables.tabled or self.variables.is_head(variable)
        if is_ground(variable) and not is_known:
            raise KBError(f"Nothing defines {name}, so it has no value to compare.")
        return [bindings]

    def _refuse_a_value(self, goal: Arguments, bindings: Bindings, _: Symbols) -> list[Bindings]:
        variable, other = resolved(goal, bindings)
        is_value = other != variable and self.variables.index(variable, other) is not None
        if isinstance(other, Var) or is_value:
            name, logic = term_text(goal[0]), term_text(goal[1])
            raise KBError(
                f"{name} could be a constant here, or the variable's value. For its value, put it "
                f"on the left: {name} = {logic}. For the constant, write member({logic}, [{name}])."
            )
        return [bindings]
