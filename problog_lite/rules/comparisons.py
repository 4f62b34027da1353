"""Decide what each operand of a comparison in a `.kb` clause is.

It is a model variable, one of that variable's values, or a term as in ProbLog. The body is
rewritten with the goals of `value_tests`, after which every `Var` in it is a logic variable.
"""

from itertools import count

from problog_lite.errors import IncompleteError, KBError, suggestion
from problog_lite.language.clauses import as_atom
from problog_lite.language.goals import is_control
from problog_lite.language.terms import Compound, Real, Term, Var, chain, leaves, split, term_text
from problog_lite.language.value_lookup import true_value, value_index
from problog_lite.rules import value_tests
from problog_lite.rules.ambiguities import Ambiguities
from problog_lite.rules.model_variables import ModelVariables, indicator_of, name_of, value_term
from problog_lite.rules.occurrences import EQUALITIES, Occurrences, is_comparison
from problog_lite.rules.predicates import place_of
from problog_lite.rules.prolog_arithmetic import is_operation
from problog_lite.rules.unification import is_ground, substituted


class Comparisons:
    """Those of one clause. In `query` and `evidence`, the goal `is_asked` as a question is."""

    def __init__(
        self, seen: Occurrences, variables: ModelVariables, checks: Ambiguities, is_asked: bool
    ) -> None:
        self.span, self.variables, self.checks = seen.clause.span, variables, checks
        self.is_asked, self.seen = is_asked, seen
        self._numbers = count()
        # The logic variables that hold a value so far, each with the model variables that it may
        # come from. The result of arithmetic on such values has none.
        self._taken: dict[Term, tuple[Term, ...]] = {}
        if not is_asked:
            checks.refuse_constants_as_variables(self.seen, self.span)
            checks.refuse_variables_as_arguments(self.seen, self.span)
        if not is_asked or any(head.functor == "evidence" for head in seen.clause.heads):
            checks.refuse_capitalised_constants(self.seen, self.span)

    def resolved(self, body: Term) -> Term:
        if not isinstance(body, Compound) or not (is_control(body) or is_comparison(body)):
            self._refuse_a_missing_value(body)
            return body
        if body.functor == ",":
            return chain(",", list(map(self.resolved, split(body, ","))))
        if body.functor == ";":
            return self._disjunction(split(body, ";"))
        if is_control(body):
            return Compound(body.functor, (self.resolved(body.arguments[0]),))
        if body.functor in EQUALITIES:
            return self._equality(body)
        return self._arithmetic(body.functor, *body.arguments)

    def _disjunction(self, branches: list[Term]) -> Term:
        """What one branch binds is unknown to the next, and known after them all."""
        before, after, resolved = self._taken, dict(self._taken), []
        for branch in branches:
            self._taken = dict(before)
            resolved.append(self.resolved(branch))
            for name, variables in self._taken.items():
                after[name] = after.get(name, ()) + variables[len(before.get(name, ())) :]
        self._taken = after
        return chain(";", resolved)

    def _is_variable(self, term: Term) -> bool:
        """A model variable's name is a logic variable in a clause that passes it on or sets it."""
        if term not in self.variables or (isinstance(term, Var) and term in self.seen.arguments):
            return False
        is_set = isinstance(term, Var) and term in self.seen.results
        return not is_set or self.variables.is_numeric(term)

    def _equality(self, goal: Compound) -> Term:
        left, right = goal.arguments
        holds = EQUALITIES[goal.functor]
        if not self._is_variable(left) and not self._is_variable(right):
            return self._between_terms(goal)
        is_reversed = not self._is_variable(left) or (
            self._is_variable(right) and self._spells(right, left) and not self._spells(left, right)
        )
        variable, other = (right, left) if is_reversed else (left, right)
        self._refuse_a_missing_member(variable)
        if self._is_logic_variable(other, variable):
            if is_reversed and not isinstance(variable, Var):
                return chain(",", [value_tests.constant(variable, other), goal])
            self.checks.refuse_a_value_as_logic_variable(variable, other, self.seen, self.span)
            if holds:
                self._taken[other] = (*self._taken.get(other, ()), variable)
            return value_tests.test(variable, other, holds)
        is_variable = self._is_variable(other) or (
            self.variables.is_head(other) and other not in self.seen.arguments
        )
        if is_variable and (other == variable or not self._spells(variable, other)):
            return self._between_variables(variable, other, holds)
        if is_variable:
            self.checks.refuse_a_variable_as_value(variable, other, self.span)
        if self._is_sum(other) and not self._spells(variable, other):
            return self._arithmetic("=:=" if holds else "=\\=", variable, other)
        return value_tests.test(variable, self._value(variable, other), holds)

    def _between_terms(self, goal: Compound) -> Term:
        left, right = goal.arguments
        holds = EQUALITIES[goal.functor]
        for operand, other in ((left, right), (right, left)):
            if self._is_sum(operand) and any(
                map(self._is_quantity, (other, *leaves(operand, is_operation)))
            ):
                if holds and isinstance(other, Var) and not self._is_quantity(other):
                    return self._arithmetic("is", other, operand)
                return self._arithmetic("=:=" if holds else "=\\=", left, right)
            if self._is_quantity(operand) and isinstance(other, int | Real):
                return self._arithmetic("=:=" if holds else "=\\=", left, right)
            if (variables := self._taken.get(operand)) and self._is_meant_as_value(other):
                variable = next((v for v in variables if self._spells(v, other)), variables[0])
                return Compound(goal.functor, (operand, value_term(self._value(variable, other))))
            if self._tests_a_head(operand, other):
                if not self.is_asked:
                    raise self.checks.test_of_a_head(goal, operand, other, self.span)
                return value_tests.test(operand, self._value(operand, other), holds)
        if not self.is_asked or self.variables.names():
            self.checks.refuse_a_mistyped_variable(goal, self.seen, self.span)
        return goal

    def _between_variables(self, first: Term, second: Term, holds: bool) -> Term:
        self._refuse_a_missing_member(second)
        if not self.variables.share_values(first, second):
            listed = ", ".join(self.variables.values(first)[:12])
            raise KBError(
                f"{name_of(first)} and {name_of(second)} have no value in common, so they are "
                f"never equal. The values of {name_of(first)} are {listed}.",
                place_of(indicator_of(second)[0], self.span),
            )
        value = self._local()
        tests = [value_tests.test(first, value, True), value_tests.test(second, value, holds)]
        return value_tests.group(tests)

    def _arithmetic(self, sign: str, left: Term, right: Term) -> Term:
        operands = [*leaves(left, is_operation), *leaves(right, is_operation)]
        quantities: dict[Term, Term] = {
            each: self._local() for each in operands if self._is_operand(each)
        }
        if sign == "is" and self._is_quantity(left):
            sign = "=:="
        elif sign == "is" and any(map(self._is_quantity, operands)):
            self._taken[left] = ()
        if not quantities:
            return Compound(sign, (left, right))
        for variable in quantities:
            self._refuse_a_missing_member(variable)
            if not self.variables.is_numeric(variable):
                name, values = name_of(variable), self.variables.values(variable)
                raise KBError(
                    f"The values of {name} are not numbers, so arithmetic cannot use it. "
                    f"Test it with =, as in {name} = {term_text(value_term(values[0]))}.",
                    place_of(indicator_of(variable)[0], self.span),
                )
        if sign == "is" and not isinstance(left, Var):
            sign = "=:="
        tests = [value_tests.test(each, value, True) for each, value in quantities.items()]
        comparison = substituted(Compound(sign, (left, right)), quantities)
        return value_tests.group([*tests, comparison])

    def _is_logic_variable(self, term: Term, variable: Term) -> bool:
        if not isinstance(term, Var) or self._is_variable(term):
            return False
        if term.name.startswith("_"):
            return True
        partners = self.seen.partners(term)
        is_alone = self.seen.counts[term] == 1
        is_used = term in self.seen.arguments or term in self.seen.in_arithmetic
        if not is_alone and (is_used or not all(map(self._is_variable, partners))):
            return True
        if any(self._spells(each, term) for each in partners if self._is_variable(each)):
            if not is_alone:
                self.checks.refuse_a_repeated_initial(variable, term, self.span)
            return False
        is_typo = len(term.name) > 2 and suggestion(term.name, self.variables.values(variable))
        return not is_typo and (self.is_asked or not is_alone)

    def _tests_a_head(self, atom: Term, value: Term) -> bool:
        """Whether this is like `rain = false`, where clauses define `rain`."""
        is_free = not isinstance(value, Var) or self.seen.counts[value] == 1
        is_head = self.variables.is_head(atom) and not isinstance(atom, Var)
        return is_head and is_free and name_of(atom) != name_of(value) and self._spells(atom, value)

    def _is_meant_as_value(self, term: Term) -> bool:
        if isinstance(term, Var):
            return self.seen.counts[term] == 1 and not term.name.startswith("_")
        return is_ground(term)

    def _spells(self, variable: Term, value: Term) -> bool:
        return self.variables.index(variable, value) is not None

    def _is_sum(self, term: Term) -> bool:
        return isinstance(term, Compound) and is_operation(term) and term not in self.variables

    def _is_operand(self, term: Term) -> bool:
        return self._is_variable(term) and name_of(term) not in self.checks.symbols

    def _is_quantity(self, term: Term) -> bool:
        """In `X = a-b`, lower-case names make a pair, unless they have numbers for values."""
        if term in self._taken:
            return all(map(self.variables.is_numeric, self._taken[term]))
        return self._is_operand(term) and (isinstance(term, Var) or self.variables.is_numeric(term))

    def _value(self, variable: Term, value: Term) -> str:
        name, values, word = name_of(variable), self.variables.values(variable), name_of(value)
        place = place_of(word, self.span)
        try:
            return values[value_index(name, values, word, place)]
        except KBError as error:
            is_near_a_value = suggestion(word, values) and not self.variables.is_numeric(variable)
            others = [each for each in self.variables.names() if each != name]
            hint = suggestion(word, others)
            if is_near_a_value or not isinstance(value, str | Var) or not word[:1].isalpha():
                raise
            if not (hint or self.variables.is_numeric(variable)):
                raise
            message = f"{word} is neither a variable nor a value of {name}.{hint}"
            raise IncompleteError(message, error.place, hint) from None

    def _local(self) -> Var:
        return value_tests.local_variable(next(self._numbers))

    def _refuse_a_missing_member(self, term: Term) -> None:
        name = name_of(term)
        if is_ground(term) and not (name in self.variables.tabled or self.variables.is_head(term)):
            hint = suggestion(name, self.variables.tabled)
            place = place_of(indicator_of(term)[0], self.span)
            raise IncompleteError(f"Nothing defines {name}.{hint}", place, hint)

    def _refuse_a_missing_value(self, goal: Term) -> None:
        """Only a true/false variable can be a goal by itself."""
        if (atom := as_atom(goal)) is None:
            return
        members = self.variables.families.get(indicator_of(goal), {})
        for name in [name_of(goal)] if is_ground(goal) or not atom[1] else members:
            if name in members:
                true_value(name, members[name].values, place_of(atom[0], self.span))
