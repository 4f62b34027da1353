"""Comparisons that have two readings, or that a typo would make always true, are refused."""

from collections.abc import Sequence
from functools import cached_property

from problog_lite.errors import IncompleteError, KBError, did_you_mean, suggestion
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.goals import goals_in
from problog_lite.language.syntax import Clause, Span
from problog_lite.language.terms import Compound, Term, Var, constants_in, term_text
from problog_lite.network.variable import spelled_truth, true_index
from problog_lite.rules.builtins import Indicator
from problog_lite.rules.model_variables import ModelVariables, indicator_of, name_of, value_term
from problog_lite.rules.occurrences import EQUALITIES, Occurrences, is_comparison
from problog_lite.rules.predicates import place_of
from problog_lite.rules.unification import Arguments, is_ground, substituted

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
                raise self._as_argument(
                    each, "a logic variable, which matches anything", seen, span
                )

    def refuse_constants_as_variables(self, seen: Occurrences, span: Span) -> None:
        """`beats(me, you)` would look for the constants, and not for the variables' values."""
        for goal in seen.goals if self.variables.tabled else ():
            for each in () if is_comparison(goal) else goal.arguments:
                functor = indicator_of(each)[0]
                is_variable = each in self.variables and not isinstance(each, Var)
                if is_variable and functor not in self._data and self._meets_values(each):
                    raise self._as_argument(each, "a constant", seen, span)

    def refuse_capitalised_constants(self, seen: Occurrences, span: Span) -> None:
        """In `both :- smokes(Ann), smokes(Bob).` each capital would match anyone."""
        for each in sorted(seen.arguments - seen.in_head, key=term_text):
            word = each.name.lower()
            is_lone_word = seen.counts[each] == 1 and word[1:].isalpha() and each.name.istitle()
            if is_lone_word and (word in self._data or word in self.variables.tabled):
                hint = did_you_mean(each.name, word)
                raise KBError(
                    f"{each.name} is a logic variable, which matches anything."
                    f"{hint} For anything at all, write _.",
                    place_of(each.name, span),
                    hint,
                )

    def refuse_a_value_as_logic_variable(
        self, variable: Term, other: Term, seen: Occurrences, span: Span
    ) -> None:
        assert isinstance(other, Var)
        if self._is_plain_value(variable, other):
            raise self._value_or_logic_variable(variable, other, span)
        # A logic variable takes a value as it was declared, which another spelling never matches.
        met = self._constants_met(other, seen)
        for constant in sorted(met - {variable}, key=term_text):
            index = self.variables.index(variable, constant)
            declared = None if index is None else value_term(self.variables.values(variable)[index])
            if declared is not None and declared not in met:
                raise KBError(
                    f"{other.name} takes the value {term_text(declared)} of {name_of(variable)}, "
                    f"which the clauses spell {term_text(constant)}, so the two would never match. "
                    "Spell it the same in both, or declare the values with `var`.",
                    place_of(other.name, span),
                )

    def _constants_met(self, variable: Var, seen: Occurrences) -> set[Term]:
        """Those in the goals that take this logic variable, and in the heads that they call."""
        met: list[Term] = []
        for goal in seen.goals:
            if variable in goal.arguments and not is_comparison(goal):
                position, heads = (
                    goal.arguments.index(variable),
                    self._heads.get(indicator_of(goal)),
                )
                found = [head[position] for head in heads] if heads else [*goal.arguments]
                met += found
                if heads and any(isinstance(each, Var) for each in found):  # It may be passed on.
                    met += (word for word in self._words if len(word) > 1)
        return constants_in(met)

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
                raise IncompleteError(f"Nothing defines {name}.{hint}", place, hint)

    def _is_stray(self, operand: Var, other: Term, seen: Occurrences) -> bool:
        name = operand.name
        if name.startswith("_") or name in self.symbols or isinstance(other, Compound):
            return False
        is_used = operand in seen.arguments or operand in seen.in_arithmetic
        is_set = any(sign == "=" for sign, _ in seen.equalities[operand])
        meets_constants = len(name) > 2 and all(map(is_ground, seen.partners(operand)))
        if seen.counts[operand] > 1 and (is_used or (is_set and not meets_constants)):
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

    def _meets_values(self, variable: Term) -> bool:
        values = self.variables.values(variable)
        words = {value.casefold() for value in values}
        if true_index(values) is not None:
            words |= _TRUTH_WORDS
        is_met = any(constant.casefold() in words for constant in self._words)
        return is_met or self.variables.is_numeric(variable)

    def _as_argument(self, variable: Term, reading: str, seen: Occurrences, span: Span) -> KBError:
        name = name_of(variable)
        initial = name[0].upper() if name[0].isalpha() else "V"
        letter = Var(initial if Var(initial) not in seen.counts else f"{initial}Value")
        rewritten = (substituted(goal, {variable: letter}) for goal in seen.goals)
        shown = next(new for new, old in zip(rewritten, seen.goals, strict=True) if new != old)
        return KBError(
            f"As an argument, {name} would be {reading}. For the value of {name}, write "
            f"{name} = {letter.name}, {term_text(shown)}. Otherwise choose another name.",
            place_of(indicator_of(variable)[0], span),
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
    def _heads(self) -> dict[Indicator, list[Arguments]]:
        heads: dict[Indicator, list[Arguments]] = {}
        for head in (head for clause in self.clauses for head in clause.heads):
            heads.setdefault((head.functor, len(head.arguments)), []).append(head.arguments)
        return heads

    @cached_property
    def _data(self) -> set[Term]:
        """The constants that heads, and the names of tables, hold as arguments."""
        tables = [each.arguments for each in self.variables.tabled.values()]
        heads = [arguments for each in self._heads.values() for arguments in each]
        return constants_in(term for arguments in (*heads, *tables) for term in arguments)

    @cached_property
    def _words(self) -> list[str]:
        return sorted(each for each in self._arguments if isinstance(each, str))

    @cached_property
    def _arguments(self) -> set[Term]:
        """The constants that a logic variable can be bound to, or be compared with."""
        terms = list(self._data)
        for goal in (goal for clause in self.clauses for goal in goals_in(clause)):
            if isinstance(goal, Compound) and not is_comparison(goal):
                terms += goal.arguments
            elif isinstance(goal, Compound) and self._is_logic_variable(goal.arguments[0]):
                terms.append(goal.arguments[1])
        return constants_in(terms)

    def _is_logic_variable(self, term: Term) -> bool:
        return isinstance(term, Var) and term not in self.variables
