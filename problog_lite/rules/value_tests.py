"""Goals such as `Grade = a`, which test the value of a variable and unify nothing."""

import re
from collections.abc import Callable, Mapping, Set

from msgspec import Struct

from problog_lite.errors import IncompleteError, KBError, suggestion
from problog_lite.exact.numbers import read_decimal
from problog_lite.language.clauses import as_atom
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import (
    Compound,
    Real,
    Term,
    Var,
    atom_name,
    term_text,
    variables_in,
)
from problog_lite.language.values import Values, true_value, value_index
from problog_lite.network.variable import TRUE_FALSE, Condition, spelled_truth, true_index
from problog_lite.rules.builtins import Indicator
from problog_lite.rules.compiled import Goal, Predicate, Rule, place_of
from problog_lite.rules.unification import Arguments, is_ground

_COMPARISONS = frozenset({"<", ">", "=<", ">=", "=:=", "=\\="})
_RELATIONS = {"=": True, "==": True, "\\=": False, "\\==": False}


class Outside(Struct, frozen=True):
    """A variable that tables or arcs define, as the atom that clauses know it by."""

    functor: str
    arguments: Arguments
    values: Values


class ValueTests:
    def __init__(
        self,
        outside: Mapping[str, Outside],
        defined: Set[Indicator],
        predicate: Callable[[str, int], Predicate],
    ) -> None:
        self.outside, self.defined, self.predicate = outside, defined, predicate
        self._families = {(each.functor, len(each.arguments)) for each in outside.values()}
        self._capitalised = [name for name, arity in defined if not arity and name[:1].isupper()]
        self._relations: dict[Indicator, Predicate] = {}

    def goal(self, term: Term, clause: Clause | None) -> Goal | None:
        """The goal that this term is, if it is a value test. Only with a clause is it checked."""
        if (
            not isinstance(term, Compound)
            or term.functor not in _RELATIONS
            or len(term.arguments) != 2
        ):
            if clause:
                self._refuse_a_bare_name(term, clause)
            return None
        for subject, value in (term.arguments, term.arguments[::-1]):
            if test := self._test(subject, value, clause):
                is_negated = test.negated == _RELATIONS[term.functor]
                return Goal(test.functor, test.arguments, test.target, is_negated)
        if clause:
            self._refuse_a_typo(term, clause)
        return None

    def _test(self, subject: Term, value: Term, clause: Clause | None) -> Goal | None:
        atom = as_atom(subject)
        if atom is None or (indicator := (atom[0], len(atom[1]))) not in self.defined:
            return None
        name, word = atom_name(*atom), _word(value)
        if indicator not in self._families:
            is_name = isinstance(subject, Var) or spelled_truth(word) is not None
            return self._truth_test(atom, word, clause) if is_name else None
        if clause and isinstance(subject, Var):
            _refuse_both_uses(subject, clause)
        values = self.outside[name].values if name in self.outside else ()
        is_value = word in values or (true_index(values) is not None and word in ("T", "F"))
        if name in self.outside and (is_value or is_ground(value)):
            index = value_index(name, values, word, place_of(word, clause.span)) if clause else 0
            return Goal(name, (), Condition(name, index), negated=False)
        return Goal(atom[0], (*atom[1], value), self._relation(indicator))

    def _truth_test(self, atom: tuple[str, Arguments], word: str, clause: Clause | None) -> Goal:
        truth = True
        if clause:
            _refuse_both_uses(Var(atom[0]), clause)
            truth = not value_index(atom[0], TRUE_FALSE, word, place_of(word, clause.span))
        return Goal(*atom, self.predicate(atom[0], len(atom[1])), negated=not truth)

    def _relation(self, family: Indicator) -> Predicate:
        """Relates each of a family's variables to each of its values, for `Die = N`."""
        if family not in self._relations:
            relation = self._relations[family] = Predicate(family[0], family[1] + 1, "helper")
            relation.rules += [
                Rule((*each.arguments, _term(value)), (), stands_for=Condition(name, index))
                for name, each in self.outside.items()
                if (each.functor, len(each.arguments)) == family
                for index, value in enumerate(each.values)
            ]
        return self._relations[family]

    def _refuse_a_bare_name(self, term: Term, clause: Clause) -> None:
        atom = as_atom(term)
        for operand in atom[1] if atom and atom[0] in _COMPARISONS else ():
            name = _word(operand)
            if name in self.outside and _occurrences(Var(name), clause) == 1:
                message = f"To compare the value of {name}, name it first: {name} = N, N > 1."
                raise KBError(message, place_of(name, clause.span))
        if atom and (atom[0], len(atom[1])) in self._families:
            for name in [atom_name(*atom)] if is_ground(term) or not atom[1] else self.outside:
                if name in self.outside and self.outside[name].functor == atom[0]:
                    true_value(name, self.outside[name].values, place_of(atom[0], clause.span))

    def _refuse_a_typo(self, term: Compound, clause: Clause) -> None:
        """`Grdae = a` would bind a new logic variable, and so always hold."""
        subject, value = term.arguments
        if not (self.outside or self._capitalised) or isinstance(value, Compound | Var):
            return
        hint = suggestion(_word(subject), [*self.outside, *self._capitalised])
        is_lone = isinstance(subject, Var) and _occurrences(subject, clause) == 1
        if (is_lone and subject.name[0] != "_") or (isinstance(subject, str) and hint):  # type: ignore[union-attr]
            name = _word(subject)
            raise IncompleteError(f"Nothing defines {name}.{hint}", place_of(name, clause.span))


def _occurrences(variable: Var, clause: Clause) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(variable.name)}(?!\w)", clause.span.text))


def _refuse_both_uses(name: Var, clause: Clause) -> None:
    if name in variables_in(*[term for head in clause.heads for term in head.arguments]):
        raise KBError(
            f"{name.name} is a variable of the model, and also a logic variable of this clause. "
            "Give the logic variable another name.",
            place_of(name.name, clause.span),
        )


def _word(term: Term) -> str:
    atom = as_atom(term)
    return atom[0] if atom and not atom[1] else term_text(term)


def _term(value: str) -> Term:
    if re.fullmatch(r"-?[0-9]{1,100}(\.[0-9]{1,100})?", value):
        return Real(read_decimal(value)) if "." in value else int(value)
    return value
