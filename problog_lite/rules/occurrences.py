"""Where each capitalised name stands in a clause, which is what tells its meaning."""

from collections import Counter
from functools import reduce
from operator import or_

from problog_lite.language.goals import is_control
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import (
    Compound,
    Term,
    Var,
    is_compound,
    leaves,
    split,
    variables_in,
)
from problog_lite.rules.prolog_arithmetic import is_operation

EQUALITIES = {"=": True, "==": True, "\\=": False, "\\==": False}
ARITHMETIC = frozenset({"is", "<", ">", "=<", ">=", "=:=", "=\\="})


class Occurrences:
    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        heads = [term for head in clause.heads for term in head.arguments]
        chances = [head.chance for head in clause.heads if head.chance is not None]
        self.in_head = set(variables_in(*heads))
        self.arguments = set(self.in_head)  # Of the heads, of goals, or of terms being compared.
        self.in_arithmetic = set(variables_in(*chances))
        self.goals: list[Compound] = []
        self.results: set[Term] = set()  # On the left of `is`.
        self.equalities: dict[Term, list[tuple[str, Term]]] = {}  # Each sign and other operand.
        # Along the one branch of the body that has the most.
        self.counts = Counter(variables_in(*heads, *chances))
        if clause.body is not None:
            self.counts += self._read(clause.body)

    def partners(self, variable: Var) -> list[Term]:
        return [other for _, other in self.equalities.get(variable, [])]

    def _read(self, body: Term) -> Counter[Var]:
        if is_compound(body, ";", 2):
            return reduce(or_, map(self._read, split(body, ";")))
        if not isinstance(body, Compound):
            return Counter()
        if is_control(body):
            counts: Counter[Var] = Counter()
            for part in split(body, ",") if body.functor == "," else body.arguments:
                counts.update(self._read(part))
            return counts
        self.goals.append(body)
        if is_comparison(body):
            self._read_comparison(body)
        else:
            self.arguments.update(variables_in(body))
        return Counter(variables_in(body))

    def _read_comparison(self, goal: Compound) -> None:
        if goal.functor == "is":
            self.results.add(goal.arguments[0])
        for operand, other in (goal.arguments, goal.arguments[::-1]):
            if goal.functor in EQUALITIES and isinstance(operand, Var):
                self.equalities.setdefault(operand, []).append((goal.functor, other))
                continue
            for leaf in leaves(operand, is_operation):
                found = self.in_arithmetic if isinstance(leaf, Var) else self.arguments
                found.update(variables_in(leaf))


def is_comparison(term: Compound) -> bool:
    return len(term.arguments) == 2 and (term.functor in EQUALITIES or term.functor in ARITHMETIC)
