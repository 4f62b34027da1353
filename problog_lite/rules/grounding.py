"""Ground a program: find the ground rules that a goal needs, by tabled resolution.

Each distinct call is solved once, as in Tamaki and Sato's OLDT, so left recursion ends. Its
answers, and the ground bodies that derive them, are the relevant ground program of Fierens et al.
(2015). A work list takes the place of recursion, so that a goal that never ends is refused.

>>> from problog_lite.language.reading import read_statements
>>> from problog_lite.errors import Source
>>> from problog_lite.language.terms import Var
>>> clauses, _ = read_statements(Source("", "0.5::e(a,b). e(b,c). r(Y) :- e(a,X), e(X,Y)."))
>>> program = Program(clauses, {}, {})
>>> list(Grounder(program).solve(program.predicate("r", 1), (Var("Y"),)).solutions)
[('c',)]
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position
from problog_lite.language.terms import Compound, Real, atom_name, term_text
from problog_lite.network.variable import TRUE, Condition
from problog_lite.rules.builtins import ORDER_SENSITIVE, Builtin
from problog_lite.rules.calls import (
    Call,
    CallAnswer,
    Derivation,
    Frame,
    Negation,
    Premise,
    is_certain,
    mark_order_sensitive,
    note_an_early_test,
)
from problog_lite.rules.chances import chances_of
from problog_lite.rules.predicates import Goal, Predicate, Rule, place_of
from problog_lite.rules.program import Atom, Program
from problog_lite.rules.unification import (
    Arguments,
    Bindings,
    canonical,
    fresh_copy,
    is_ground,
    resolved,
    unify,
)


class Grounder:
    """After an error it holds half-solved calls, and must be dropped."""

    def __init__(
        self,
        program: Program,
        forced: Mapping[Atom, str] | None = None,
        most_atoms: int | None = None,
    ) -> None:
        self.program = program
        self.forced = forced or {}  # The atoms that `do` takes from their rules, with their names.
        self._calls: dict[tuple[Predicate, Arguments], Call] = {}
        self._work: list[tuple[Frame, Arguments, CallAnswer | None]] = []
        self._waiting: list[Negation] = []
        self._most_atoms = most_atoms or limits.GROUND_ATOMS
        self._most_steps = self._most_atoms * limits.GROUNDING_STEPS // limits.GROUND_ATOMS
        self._atoms = self._steps = 0

    def solve(self, predicate: Predicate, arguments: Arguments) -> Call:
        self._atoms = self._steps = 0
        call = self._call(predicate, arguments)
        while self._work or self._waiting:
            while self._work:
                self._resume(*self._work.pop())
            if self._waiting:
                self._settle_a_negation()
        return call

    def _call(self, predicate: Predicate, arguments: Arguments) -> Call:
        ground = all(map(is_ground, arguments))
        key = (predicate, arguments if ground else canonical(arguments))
        if (call := self._calls.get(key)) is not None:
            return call
        call = self._calls[key] = Call(*key, ground)
        self._count(arguments)
        rules = predicate.candidates(call.arguments)
        if self.forced and predicate.kind == "named":
            rules = [*rules, *self._forced_rules(predicate)]
        self._steps += len(rules)
        for rule in reversed(rules):
            bindings: Bindings = {}
            if rule.arguments == call.arguments or unify(rule.arguments, call.arguments, bindings):
                self._work.append(((call, rule, 0, bindings, ()), (), None))
        return call

    def _resume(self, frame: Frame, asked: Arguments, solution: CallAnswer | None) -> None:
        """Run a body on from where it stopped, until it ends, fails or must wait again."""
        call, rule, position, bindings, premises = frame
        self._spend(1)
        if solution is not None:
            if not solution.call.is_ground:
                found = solution.arguments
                bindings = bindings.copy()
                unify(asked, found if solution.is_ground else fresh_copy(found), bindings)
            if not solution.is_plumbing:
                premises += (solution,)
        goal = None
        try:
            for goal in rule.body[position:]:
                position += 1
                if type(goal.target) is Predicate:
                    self._descend(goal, goal.target, (call, rule, position, bindings, premises))
                    return
                if type(goal.target) is Condition:
                    premises += (goal.target._replace(holds=not goal.negated),)
                    continue
                ways = self._builtin(goal, goal.target, call, bindings)  # type: ignore[arg-type]
                if len(ways) != 1:
                    frames = [(call, rule, position, way, premises) for way in reversed(ways)]
                    self._work += [(frame, (), None) for frame in frames]
                    return
                bindings = ways[0]
            goal = None
            self._conclude(call, rule, bindings, premises)
        except KBError as error:
            raise error.at(_place(rule, goal)) from None

    def _builtin(self, goal: Goal, run: Builtin, call: Call, bindings: Bindings) -> list[Bindings]:
        if not call.is_ground and (goal.negated or goal.functor in ORDER_SENSITIVE):
            note_an_early_test(call, resolved(goal.arguments, bindings), bindings)
        ways = []
        for way in run(goal.arguments, bindings, self.program.symbols):
            if goal.negated:
                return []
            ways.append(way)
            if len(ways) > self._most_atoms:
                raise self._endless(f"{self._most_atoms:,} atoms", goal.functor)
        return [bindings] if goal.negated else ways

    def _descend(self, goal: Goal, predicate: Predicate, frame: Frame) -> None:
        caller, bindings = frame[0], frame[3]
        if not predicate.rules and not self.program.is_defined(predicate):
            raise self.program.undefined_error(predicate.functor, predicate.arity)
        asked = resolved(goal.arguments, bindings)
        callee = self._call(predicate, asked)
        caller.callees.append(callee)
        if goal.negated:
            if not (caller.is_ground or callee.is_ground):
                note_an_early_test(caller, asked, bindings)
            caller.negations.append(Negation(frame, callee))
            self._waiting.append(caller.negations[-1])
            return
        callee.consumers.append((frame, asked))
        self._work += [(frame, asked, solution) for solution in reversed(callee.solutions.values())]
        if callee.is_order_sensitive:
            mark_order_sensitive(caller)

    def _conclude(
        self, call: Call, rule: Rule, bindings: Bindings, premises: tuple[Premise, ...]
    ) -> None:
        arguments = call.arguments if call.is_ground else resolved(call.arguments, bindings)
        ground = call.is_ground or all(map(is_ground, arguments))
        if self.forced and rule.clause and self._is_forced(call.predicate, arguments, ground):
            return
        derivation = self._derivation(rule, bindings, premises)
        arguments = arguments if ground else canonical(arguments)
        solution = call.solutions.get(arguments) or self._new_solution(call, arguments, ground)
        if solution.is_certain:
            return
        is_plain = not derivation.chances and rule.stands_for is None and solution.vetoes is None
        if is_plain and all(map(is_certain, premises)):
            # One derivation says it all, and keeping no more leaves no cycle of certain atoms.
            solution.is_certain, solution.derivations = True, []
        solution.derivations.append(derivation)

    def _derivation(
        self, rule: Rule, bindings: Bindings, premises: tuple[Premise, ...]
    ) -> Derivation:
        if rule.chances == () or rule.clause is None:
            return Derivation(rule, premises)
        instance = resolved(rule.variables, bindings)
        for variable, value in zip(rule.variables, instance, strict=True):
            if not is_ground(value):
                name = term_text(variable)
                raise KBError(
                    f"{name} is still unbound when this probabilistic clause is used, so it is "
                    f"not clear how many choices the clause makes. Bind {name} in its body.",
                    place_of(name, rule.clause.span),
                )
        chances = rule.chances or chances_of(rule.clause, bindings, self.program.symbols)
        return Derivation(rule, premises, instance, chances)

    def _new_solution(self, call: Call, arguments: Arguments, ground: bool) -> CallAnswer:
        solution = call.solutions[arguments] = CallAnswer(call, arguments, ground)
        if not call.is_ground:
            self._count(arguments)
        call.is_general |= not ground
        vetoes = call.predicate.vetoes
        if vetoes and (call.predicate.functor, arguments) not in self.forced:
            solution.vetoes = self._call(vetoes, arguments)
            call.callees.append(solution.vetoes)
        self._work += [(frame, asked, solution) for frame, asked in call.consumers]
        return solution

    def _settle_a_negation(self) -> None:
        """With no work left, a negated call is complete unless it waits at a negation itself."""
        negation = self._waiting[-1]
        caller, rule, position, bindings, premises = negation.frame
        if negation not in caller.negations:
            self._waiting.pop()
            return
        negation.is_entered = True
        blockers = self._blockers(negation.negated)
        if earlier := [blocker for blocker in blockers if not blocker.is_entered]:
            self._waiting += earlier
            return
        # Any blocker left waits on this one. The premise is then kept, whatever is known so far,
        # and a true loop through negation shows in the ground program.
        self._waiting.pop()
        caller.negations.remove(negation)
        solutions = negation.negated.solutions.values()
        if not any(solution.is_certain for solution in solutions):
            premises += (negation.negated,) if solutions or blockers else ()
            self._work.append(((caller, rule, position, bindings, premises), (), None))

    def _blockers(self, top: Call) -> list[Negation]:
        blockers, below, seen = [], [top], {top}
        for call in below:
            blockers += call.negations
            if not call.is_complete and not call.negations:
                fresh = [callee for callee in dict.fromkeys(call.callees) if callee not in seen]
                seen.update(fresh)
                below += fresh
        self._spend(len(below) // 8)
        if not blockers:
            for call in below:
                call.is_complete = True
        return blockers

    def _forced_rules(self, predicate: Predicate) -> list[Rule]:
        return [
            Rule(arguments, (), stands_for=Condition(name, TRUE))
            for (functor, arguments), name in self.forced.items()
            if (functor, len(arguments)) == (predicate.functor, predicate.arity)
        ]

    def _is_forced(self, predicate: Predicate, arguments: Arguments, ground: bool) -> bool:
        if ground:
            return (predicate.functor, arguments) in self.forced
        if any(unify(rule.arguments, arguments, {}) for rule in self._forced_rules(predicate)):
            name = atom_name(predicate.functor, arguments)
            raise KBError(f"`do` cannot set one atom of {name}, which holds for any argument.")
        return False

    def _count(self, arguments: Arguments) -> None:
        self._atoms += 1
        if self._atoms > self._most_atoms:
            raise self._endless(f"{self._most_atoms:,} atoms")
        for term in arguments:
            # Long numbers and open terms take time and room in step with their size.
            if type(term) is int:
                self._steps += term.bit_length() >> 8
            elif type(term) is Real and isinstance(term.value, Fraction):
                self._steps += max(map(int.bit_length, term.value.as_integer_ratio())) >> 6
            elif type(term) is Compound and not term.is_ground:
                self._spend(min(term.size, 10_000))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._most_steps:
            raise self._endless(f"{self._most_steps:,} steps")

    def _endless(self, limit: str, culprit: str | None = None) -> KBError:
        sizes: Counter[Predicate] = Counter()
        for call in self._calls.values():
            sizes[call.predicate] += (1 + len(call.solutions)) * (call.predicate.kind != "helper")
        predicate = sizes.most_common(1)[0][0]
        places = [rule.clause.span.place for rule in predicate.rules if rule.clause and rule.body]
        return LimitError(
            f"Grounding passed the limit of {limit}, and may never end: {culprit or predicate} "
            "keeps growing. Check that its recursion stops, as with a guard such as T > 0.",
            places[-1] if places and not culprit else None,
        )


def _place(rule: Rule, goal: Goal | None) -> Position | None:
    if rule.clause is None:
        return None
    return place_of(goal.functor, rule.clause.span) if goal else rule.clause.span.place
