"""Comparisons that have two readings, or that a typo would make always true, are refused."""

from collections.abc import Sequence
from functools import cached_property

from problog_lite.errors import IncompleteError, KBError, suggestion
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.syntax import Clause, Span
from problog_lite.language.terms import Compound, Term, Var, constants_in, term_text, variables_in
from problog_lite.network.variable import spelled_truth, true_index
from problog_lite.rules.compiled import place_of
from problog_lite.rules.model_variables import ModelVariables, indicator_of, name_of, value_term
from problog_lite.rules.occurrences import (
    EQUALITIES,
    Occurrences,
    is_comparison,
    is_control,
    leaves,
)
from problog_lite.rules.unification import substituted

_TRUTH_WORDS = frozenset({"true", "false", "yes", "no"})


class Ambiguities:
    def __init__(
        self, variables: ModelVariables, clauses: Sequence[Clause], symbols: Symbols
    ) -> None:
        self.variables, self.clauses, self.symbols = variables, clauses, symbols

    def refuse_variables_as_arguments(self, seen: Occurrences, span: Span) -> None:
        """`bad(Weather)` would hold for any weather. The same name is harmless as a logic
        variable where the program has none of the model variable's values to match."""
        for each in sorted(seen.arguments, key=term_text):
            if each not in self.variables:
                continue
            name, partners = each.name, seen.partners(each)
            is_tested = any(self._is_plain_value(each, other) for other in partners)
            if is_tested or (each in seen.in_head and partners and self._meets_values(each)):
                raise KBError(
                    f"{name} is a variable of the model, and also a logic variable of this "
                    "clause. Give the logic variable another name.",
                    place_of(name, span),
                )
            is_lone_word = seen.counts[each] == 1 and len(name) > 1
            if each not in seen.in_head and (is_lone_word or self._meets_values(each)):
                raise self._as_argument(each, seen, span)

    def refuse_a_value_as_logic_variable(
        self, variable: Term, other: Term, seen: Occurrences, span: Span
    ) -> None:
        assert isinstance(other, Var)
        if self._is_plain_value(variable, other):
            raise self._value_or_logic_variable(variable, other, span)
        if other not in seen.arguments and len(seen.partners(other)) < 2:
            return
        # A logic variable takes a value as it was declared, which another spelling never matches.
        for constant in self._words:
            index = self.variables.index(variable, constant)
            declared = "" if index is None else self.variables.values(variable)[index]
            is_alike = constant.casefold() in (declared.casefold(), *_TRUTH_WORDS)
            if declared and is_alike and value_term(declared) not in self._arguments:
                raise KBError(
                    f"{other.name} takes the value {term_text(value_term(declared))} of "
                    f"{name_of(variable)}, which the clauses spell {term_text(constant)}, so the "
                    "two would never match. Spell it the same in both.",
                    place_of(other.name, span),
                )

    def refuse_a_repeated_initial(self, variable: Term, other: Var, span: Span) -> None:
        """`G1 = A, G2 = A` may say that both are `a`, or only that they are equal."""
        is_spelled = self.variables.index(variable, other) is not None
        if is_spelled and len(other.name) == 1 and not self._is_plain_value(variable, other):
            raise self._value_or_logic_variable(variable, other, span)

    def refuse_a_variable_as_value(self, variable: Term, other: Term, span: Span) -> None:
        name, word = name_of(variable), name_of(other)
        is_constant = not isinstance(other, Var) and word in self.variables.values(variable)
        if not is_constant and self.variables.share_values(variable, other):
            raise KBError(
                f"{word} is both a variable and a value of {name}. For the value, write "
                f"{self._test_text(variable, other)}. To compare the two variables, write "
                f"{name} = Same, {word} = Same.",
                place_of(word, span),
            )

    def test_of_a_head(self, goal: Compound, atom: Term, value: Term, span: Span) -> KBError:
        is_true = (self.variables.index(atom, value) == 0) == EQUALITIES[goal.functor]
        test = term_text(atom) if is_true else f"\\+{term_text(atom)}"
        return KBError(
            f"Clauses define {term_text(atom)}, and in ProbLog `{goal.functor}` compares its name, "
            f"not its truth. To test it, write {test}",
            place_of(indicator_of(atom)[0], span),
        )

    def refuse_a_mistyped_variable(self, goal: Compound, seen: Occurrences, span: Span) -> None:
        """`Grdae = a` would bind a new logic variable, and `grdae = a` would never hold."""
        left, right = goal.arguments
        for operand, other in ((left, right), (right, left)):
            if isinstance(operand, Var):
                is_mistyped = self._is_stray(operand, other, seen)
            else:
                is_mistyped = operand is left and self._is_near_a_variable(operand, other)
            if is_mistyped:
                heads = sorted(name for name, arity in self.variables.headed if not arity)
                name = name_of(operand)
                hint = suggestion(name, [*self.variables.names(), *heads])
                place = place_of(indicator_of(operand)[0], span)
                raise IncompleteError(f"Nothing defines {name}.{hint}", place)

    def _is_stray(self, operand: Var, other: Term, seen: Occurrences) -> bool:
        name = operand.name
        if name.startswith("_") or name in self.symbols or isinstance(other, Compound):
            return False
        is_used = operand in seen.arguments or operand in seen.in_arithmetic
        is_bound = is_used or any(sign == "=" for sign, _ in seen.equalities[operand])
        if seen.counts[operand] > 1 and is_bound:
            return False
        # In plain ProbLog `X = 1` is idle but valid. A word there names a forgotten variable.
        is_word = len(name) > 2 or (name.lower(), 0) in self.variables.headed
        return is_word or bool(self.variables.names())

    def _is_near_a_variable(self, operand: Term, other: Term) -> bool:
        functor = indicator_of(operand)[0]
        if not (self.variables.names() and functor[:1].isalpha()) or isinstance(other, Compound):
            return False
        if functor in self._arguments or self.variables.is_head(operand):
            return False
        functors = [*(name for name, _ in self.variables.families), *self.variables.capitalised]
        is_value = any(name_of(other) in each.values for each in self.variables.tabled.values())
        return is_value or bool(suggestion(functor, functors))

    def _is_plain_value(self, variable: Term, other: Term) -> bool:
        """Whether a term is a value as declared, or a word for true or false."""
        values, word = self.variables.values(variable), name_of(other)
        is_truth = true_index(values) is not None and spelled_truth(word) is not None
        return is_truth or word in values

    def _meets_values(self, variable: Var) -> bool:
        values = self.variables.values(variable)
        words = {value.casefold() for value in values}
        if true_index(values) is not None:
            words |= _TRUTH_WORDS
        is_met = any(constant.casefold() in words for constant in self._words)
        return is_met or self.variables.is_numeric(variable)

    def _as_argument(self, variable: Var, seen: Occurrences, span: Span) -> KBError:
        name = variable.name
        letter = Var(name[0] if Var(name[0]) not in seen.counts else f"{name}Value")
        goals = [goal for goal in seen.goals if variable in variables_in(goal)]
        shown = term_text(substituted(goals[0], {variable: letter}))
        return KBError(
            f"As an argument, {name} would be a logic variable, which matches anything. For the "
            f"value of {name}, write {name} = {letter.name}, {shown}. For a logic variable, "
            "choose another name.",
            place_of(name, span),
        )

    def _value_or_logic_variable(self, variable: Term, other: Var, span: Span) -> KBError:
        return KBError(
            f"{other.name} could be a value of {name_of(variable)}, or a logic variable. For the "
            f"value, write {self._test_text(variable, other)}. For a logic variable, choose "
            "another name.",
            place_of(other.name, span),
        )

    def _test_text(self, variable: Term, value: Term) -> str:
        declared = self.variables.values(variable)[self.variables.index(variable, value) or 0]
        return f"{name_of(variable)} = {term_text(value_term(declared))}"

    @cached_property
    def _words(self) -> list[str]:
        return sorted(each for each in self._arguments if isinstance(each, str))

    @cached_property
    def _arguments(self) -> set[Term]:
        """The constants that a logic variable can be bound to, or be compared with."""
        terms = [term for each in self.clauses for head in each.heads for term in head.arguments]
        bodies = [clause.body for clause in self.clauses if clause.body is not None]
        for goal in (goal for body in bodies for goal in leaves(body, is_control)):
            if isinstance(goal, Compound) and not is_comparison(goal):
                terms += goal.arguments
            elif isinstance(goal, Compound) and self._is_logic_variable(goal.arguments[0]):
                terms.append(goal.arguments[1])
        return constants_in(terms)

    def _is_logic_variable(self, term: Term) -> bool:
        return isinstance(term, Var) and term not in self.variables
