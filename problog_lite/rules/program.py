"""A model's clauses, compiled into predicates, with the tables' variables among their atoms."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from problog_lite.errors import IncompleteError, KBError, Source, suggestion
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.goals import goals_in, is_control
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause, Directive, Head, Span
from problog_lite.language.terms import (
    Compound,
    Term,
    Var,
    constants_in,
    is_compound,
    leaves,
    split,
    term_text,
    variables_in,
)
from problog_lite.network.variable import Condition, true_index
from problog_lite.rules import builtins, value_tests
from problog_lite.rules.ambiguities import Ambiguities
from problog_lite.rules.builtins import BUILTINS, Indicator
from problog_lite.rules.chances import chances_of
from problog_lite.rules.comparisons import Comparisons
from problog_lite.rules.model_variables import ModelVariables, TableVariable, value_term
from problog_lite.rules.occurrences import Occurrences, is_comparison
from problog_lite.rules.predicates import Goal, Predicate, Rule, place_of
from problog_lite.rules.unification import Arguments
from problog_lite.rules.value_tests import ValueTests

Atom = tuple[str, Arguments]

_MINUS_HEAD = re.compile(r"(?s)(?:.*?::)?\s*-")
_NOT_A_NEGATION = "In a ProbLog program -a is not a negation. Write \\+a."
_HEAD_HINTS = {
    "=": " A many-valued variable takes P(...) lines.",
    ":": " A probability takes two colons: 0.3::rain.",
}
_CONTROL = frozenset({(",", 2), (";", 2), ("not", 1), ("::", 2), ("->", 2), (":", 2), (".", 2)})


class Program:
    """`errors` holds what is wrong with the clauses. A call of an undefined predicate is listed
    in `undefined`, and is an error for certain only once grounding reaches it."""

    def __init__(
        self,
        clauses: Sequence[Clause],
        tabled: Mapping[str, TableVariable],
        symbols: Symbols,
        problog_only: bool = False,
    ) -> None:
        self.clauses, self.symbols = clauses, symbols
        self.predicates: dict[Indicator, Predicate] = {}
        self.errors: list[KBError] = []
        self.undefined: list[tuple[Goal, Span]] = []
        self.headed = {(h.functor, len(h.arguments)) for c in clauses for h in c.heads}
        self.variables = ModelVariables(tabled, self.headed)
        self.defined = self.headed | self.variables.families.keys()
        self._problog_only = problog_only
        self._ambiguities = Ambiguities(self.variables, clauses, symbols)
        self._tests = ValueTests(self.variables, self.predicate)
        self._helpers = 0
        self._seen: Occurrences | None = None
        for name, each in tabled.items():
            if (index := true_index(each.values)) is not None:
                rule = Rule(each.arguments, (), stands_for=Condition(name, index))
                self.predicate(each.functor, len(each.arguments)).rules.append(rule)
        for clause in clauses:
            try:
                self._add(clause)
            except KBError as error:
                self.errors.append(error.at(clause.span.place))

    def predicate(self, functor: str, arity: int) -> Predicate:
        indicator = (functor, arity)
        if indicator not in self.predicates:
            self.predicates[indicator] = Predicate(functor, arity)
            if indicator in builtins.LIBRARY_PREDICATES and indicator not in self.defined:
                self._add_library(self.predicates[indicator])
        return self.predicates[indicator]

    def is_defined(self, predicate: Predicate) -> bool:
        return predicate.kind != "named" or (predicate.functor, predicate.arity) in self.defined

    def body(self, clause: Clause, is_asked: bool = False) -> Term | None:
        """The clause's body, with each comparison of a model variable made a test of its value."""
        if clause.body is None or self._problog_only:
            return clause.body
        goals = [goal for goal in goals_in(clause) if isinstance(goal, Compound)]
        is_plain = all(goal.is_ground and not is_comparison(goal) for goal in goals)
        if is_plain and not self.variables.tabled:
            return clause.body
        seen = self._occurrences(clause)
        return Comparisons(seen, self.variables, self._ambiguities, is_asked).resolved(clause.body)

    def helper(self, body: Term, clause: Clause) -> Goal:
        """A call of a new predicate that holds just when the body does."""
        self._helpers += 1
        arguments = tuple(dict.fromkeys(logic_variables(body)))
        predicate = Predicate(f"or#{self._helpers}", len(arguments), "helper")
        for option in split(body, ";"):
            predicate.rules.append(Rule(arguments, self.goals(option, clause), clause))
        return Goal(predicate.functor, arguments, predicate)

    def goals(self, body: Term | None, clause: Clause) -> tuple[Goal, ...]:
        if body is None:
            return ()
        return tuple([goal for term in split(body, ",") for goal in self._goal(term, clause)])

    def undefined_error(self, functor: str, arity: int) -> KBError:
        if functor in builtins.REFUSED:
            return KBError(f"ProbLog's {functor}/{arity} is not supported.")
        others = sorted(count for name, count in self.defined | BUILTINS.keys() if name == functor)
        hint = f" Did you mean {functor}/{others[0]}?" if others else ""
        hint = hint or suggestion(functor, [name for name, _ in self.defined])
        name = f"{functor}/{arity}" if arity or others else functor
        return IncompleteError(f"Nothing defines {name}.{hint}", hint=hint)

    @cached_property
    def constants(self) -> set[Term]:
        """Every functor, and every atom, number and string that a logic variable could take."""
        heads = [argument for c in self.clauses for h in c.heads for argument in h.arguments]
        bodies = [clause.body for clause in self.clauses if clause.body is not None]
        members = [self.variables.families.get(family, {}) for family in self._tests.relations]
        read = [each for family in members for each in family.values()]
        values = [
            term for each in read for term in (*each.arguments, *map(value_term, each.values))
        ]
        return constants_in([*heads, *bodies, *values])

    def _add(self, clause: Clause) -> None:
        first = clause.heads[0]
        is_negated = any(head.negated for head in clause.heads)
        if is_negated and self._problog_only and _MINUS_HEAD.match(clause.span.text):
            raise KBError(_NOT_A_NEGATION)
        term = self.body(clause)
        if first.chance is None:
            bodies = [None] if term is None else split(term, ";")
            rules = [Rule(first.arguments, self.goals(body, clause), clause) for body in bodies]
            self._home(first).rules += rules
            return
        body = self.goals(term, clause)
        variables = variables_in(*[each for head in clause.heads for each in head.arguments])
        inner = () if term is None else logic_variables(term, under_negation=False)
        instance = tuple(dict.fromkeys([*variables, *inner]))
        written = [head.chance for head in clause.heads if head.chance is not None]
        is_fixed = not instance or set(instance).isdisjoint(variables_in(*written))
        chances = chances_of(clause, {}, self.symbols) if is_fixed else None
        for number, head in enumerate(clause.heads):
            rule = Rule(head.arguments, body, clause, number, chances, instance)
            self._home(head).rules.append(rule)

    def _home(self, head: Head) -> Predicate:
        indicator = (head.functor, len(head.arguments))
        if indicator in BUILTINS or indicator in _CONTROL:
            hint = _HEAD_HINTS.get(head.functor, "")
            raise KBError(
                f"{head.functor}/{indicator[1]} is built in, so no clause may define it.{hint}"
            )
        predicate = self.predicate(*indicator)
        if not head.negated:
            return predicate
        predicate.vetoes = predicate.vetoes or Predicate(*indicator, "helper")
        return predicate.vetoes

    def _goal(self, term: Term, clause: Clause) -> Iterable[Goal]:
        if self._problog_only and is_compound(term, "-", 1):
            raise KBError(_NOT_A_NEGATION)
        if (operand := negated_operand(term)) is not None:
            return [self._negation(operand, clause)]
        if (atom := as_atom(term)) is None:
            raise KBError(f"{term_text(term)[:60]} cannot be a goal.")
        functor, arguments = atom
        indicator = (functor, len(arguments))
        if indicator in ((",", 2), ("+", 1)):
            return self.goals(term if functor == "," else arguments[0], clause)
        if indicator == (";", 2):
            return [self.helper(term, clause)]
        if functor == value_tests.GROUP:
            return [self.helper(arguments[0], clause)]
        if isinstance(term, Compound) and functor in value_tests.TESTS:
            return self._tests.goals(term)
        if isinstance(term, Var) and self._is_logic_variable(term, clause):
            message = f"ProbLog's call of a variable, here {functor}, is not supported."
            raise KBError(message, place_of(functor, clause.span))
        if indicator in BUILTINS:
            return [Goal(functor, arguments, BUILTINS[indicator])]
        predicate = self.predicate(*indicator)
        goal = Goal(functor, arguments, predicate)
        if not self.is_defined(predicate):
            if functor in builtins.REFUSED and (arguments or functor in ("!", "nl")):
                raise self.undefined_error(*indicator).at(place_of(functor, clause.span))
            self.undefined.append((goal, clause.span))
        return [goal]

    def _negation(self, operand: Term, clause: Clause) -> Goal:
        is_joined = isinstance(operand, Compound) and operand.functor in (",", ";")
        is_simple = not is_joined and negated_operand(operand) is None
        goals = self.goals(operand, clause) if is_simple else ()
        goal = (
            goals[0] if len(goals) == 1 and not goals[0].negated else self.helper(operand, clause)
        )
        return Goal(goal.functor, goal.arguments, goal.target, negated=True)

    def _is_logic_variable(self, name: Var, clause: Clause) -> bool:
        seen = self._occurrences(clause)
        return name in (seen.arguments if name in self.variables else seen.counts)

    def _occurrences(self, clause: Clause) -> Occurrences:
        """Kept for the clause in hand: reading it again for each goal would be quadratic."""
        if self._seen is None or self._seen.clause is not clause:
            self._seen = Occurrences(clause)
        return self._seen

    def _add_library(self, predicate: Predicate) -> None:
        predicate.kind = "library"
        for clause in _library():
            if clause.heads[0].functor == predicate.functor:
                predicate.rules.append(
                    Rule(clause.heads[0].arguments, self.goals(clause.body, clause))
                )


def logic_variables(body: Term, under_negation: bool = True) -> Iterator[Var]:
    """Those of a body that `Program.body` gave. A capitalised goal is an atom."""

    def is_open(term: Compound) -> bool:
        return is_control(term) and (under_negation or negated_operand(term) is None)

    for goal in leaves(body, is_open):
        if isinstance(goal, Compound) and not is_control(goal):
            yield from (each for each in variables_in(goal) if not value_tests.is_local(each))


def check_directive(directive: Directive) -> None:
    text = term_text(directive.goal)
    if text != "use_module(library(lists))":
        raise KBError(
            f"ProbLog's directive {text[:80]} is not supported. "
            "The only one is use_module(library(lists)).",
            directive.span.place,
        )


@cache
def _library() -> list[Clause]:
    statements, _ = read_statements(Source("library(lists)", builtins.LIBRARY), problog_only=True)
    return [statement for statement in statements if isinstance(statement, Clause)]
