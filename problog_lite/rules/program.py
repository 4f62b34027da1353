"""A model's clauses, compiled into predicates, with the tables' variables among their atoms."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from problog_lite.errors import IncompleteError, KBError, Source, suggestion
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause, Directive, Head, Span
from problog_lite.language.terms import (
    Compound,
    Term,
    Var,
    is_compound,
    split,
    term_text,
    variables_in,
)
from problog_lite.network.variable import Condition, true_index
from problog_lite.rules import builtins
from problog_lite.rules.builtins import BUILTINS, Indicator
from problog_lite.rules.chances import chances_of
from problog_lite.rules.compiled import Goal, Predicate, Rule, place_of
from problog_lite.rules.unification import Arguments
from problog_lite.rules.value_tests import Outside, ValueTests

Atom = tuple[str, Arguments]

_MINUS_HEAD = re.compile(r"(?s)(?:.*?::)?\s*-")
_NOT_A_NEGATION = "In a ProbLog program -a is not a negation. Write \\+a."
_CONTROL = frozenset({(",", 2), (";", 2), ("not", 1), ("::", 2), ("->", 2), (":", 2), (".", 2)})


class Program:
    """`errors` holds what is wrong with the clauses. A call of an undefined predicate is listed
    in `undefined`, and is an error for certain only once grounding reaches it."""

    def __init__(
        self,
        clauses: Sequence[Clause],
        outside: Mapping[str, Outside],
        symbols: Symbols,
        problog_only: bool = False,
    ) -> None:
        self.clauses, self.symbols = clauses, symbols
        self.predicates: dict[Indicator, Predicate] = {}
        self.errors: list[KBError] = []
        self.undefined: list[tuple[Goal, Span]] = []
        self.headed = {(h.functor, len(h.arguments)) for c in clauses for h in c.heads}
        self.defined = self.headed | {
            (each.functor, len(each.arguments)) for each in outside.values()
        }
        self._tests = None if problog_only else ValueTests(outside, self.defined, self.predicate)
        self._helpers = 0
        for name, each in outside.items():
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

    def helper(self, body: Term, clause: Clause) -> Goal:
        """A call of a new predicate that holds just when the body does."""
        self._helpers += 1
        arguments = tuple(dict.fromkeys(self.logic_variables(body)))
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
        return IncompleteError(f"Nothing defines {name}.{hint}")

    def logic_variables(self, body: Term, under_negation: bool = True) -> Iterator[Var]:
        """A capitalised goal, or the name in a value test, is not a logic variable."""
        waiting = [body]
        while waiting:
            term = waiting.pop()
            if not isinstance(term, Compound):
                continue
            if negated_operand(term) is not None:
                waiting += term.arguments if under_negation else ()
            elif term.functor in (",", ";", "+"):
                waiting += reversed(term.arguments)
            elif self._tests and (test := self._tests.goal(term, None)):
                yield from variables_in(*test.arguments)
            else:
                yield from variables_in(term)

    @cached_property
    def constants(self) -> set[Term]:
        """Every atom, number and string that is an argument somewhere, and every functor."""
        heads = [argument for c in self.clauses for h in c.heads for argument in h.arguments]
        return constants_in([*heads, *(c.body for c in self.clauses if c.body is not None)])

    def _add(self, clause: Clause) -> None:
        first = clause.heads[0]
        is_negated = any(head.negated for head in clause.heads)
        if is_negated and self._tests is None and _MINUS_HEAD.match(clause.span.text):
            raise KBError(_NOT_A_NEGATION)
        if first.chance is None:
            bodies = [None] if clause.body is None else split(clause.body, ";")
            rules = [Rule(first.arguments, self.goals(body, clause), clause) for body in bodies]
            self._home(first).rules += rules
            return
        body = self.goals(clause.body, clause)
        variables = variables_in(*[term for head in clause.heads for term in head.arguments])
        inner = () if clause.body is None else self.logic_variables(clause.body, False)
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
            hint = " A many-valued variable takes P(...) lines." * (head.functor == "=")
            hint += " A probability takes two colons: 0.3::rain." * (head.functor == ":")
            raise KBError(
                f"{head.functor}/{indicator[1]} is built in, so no clause may define it.{hint}"
            )
        predicate = self.predicate(*indicator)
        if not head.negated:
            return predicate
        predicate.vetoes = predicate.vetoes or Predicate(*indicator, "helper")
        return predicate.vetoes

    def _goal(self, term: Term, clause: Clause) -> Iterable[Goal]:
        if self._tests is None and is_compound(term, "-", 1):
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
        if isinstance(term, Var) and term in self._arguments_of(clause):
            message = f"ProbLog's call of a variable, here {functor}, is not supported."
            raise KBError(message, place_of(functor, clause.span))
        if self._tests and (test := self._tests.goal(term, clause)):
            return [test]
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

    def _arguments_of(self, clause: Clause) -> set[Var]:
        heads = variables_in(*[term for head in clause.heads for term in head.arguments])
        return {*heads, *(() if clause.body is None else self.logic_variables(clause.body))}

    def _add_library(self, predicate: Predicate) -> None:
        predicate.kind = "library"
        for clause in _library():
            if clause.heads[0].functor == predicate.functor:
                predicate.rules.append(
                    Rule(clause.heads[0].arguments, self.goals(clause.body, clause))
                )


def check_directive(directive: Directive) -> None:
    text = term_text(directive.goal)
    if text != "use_module(library(lists))":
        raise KBError(
            f"ProbLog's directive {text[:80]} is not supported. "
            "The only one is use_module(library(lists)).",
            directive.span.place,
        )


def constants_in(terms: Iterable[Term]) -> set[Term]:
    found: set[Term] = set()
    waiting = list(terms)
    while waiting:
        term = waiting.pop()
        if isinstance(term, Compound):
            found.add(term.functor)
            waiting += term.arguments
        elif not isinstance(term, Var):
            found.add(term)
    return found


@cache
def _library() -> list[Clause]:
    statements, _ = read_statements(Source("library(lists)", builtins.LIBRARY), problog_only=True)
    return [statement for statement in statements if isinstance(statement, Clause)]
