"""What a model asks of its clauses: atoms by name, the instances of a goal, and evidence."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, Position
from problog_lite.exact.numbers import ONE
from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import NOT, Real, Term, Var, atom_name, term_text
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    TRUE,
    Condition,
    GroundRule,
    Role,
    Variable,
    rule_head,
    spelled_truth,
)
from problog_lite.rules.calls import Call, CallAnswer
from problog_lite.rules.ground_network import GroundProgram, solution_text
from problog_lite.rules.grounding import Grounder
from problog_lite.rules.predicates import Goal, Predicate, Rule, place_of
from problog_lite.rules.program import Atom, Program
from problog_lite.rules.unification import Arguments, fresh_copy, is_ground, resolved, unify


class Instance(Struct, frozen=True):
    """A goal of `query` or `evidence`, made ground: its text, and the variable to ask about."""

    text: str
    name: str
    holds: bool
    term: Term

    def condition(self, network: Network) -> Condition:
        """A table's variable may have its true value second, as in {no, yes}."""
        return Condition(self.name, network[self.name].true_value or TRUE, self.holds)


class Atoms:
    def __init__(self, program: Program, forced: Mapping[str, Atom] | None = None) -> None:
        self.program = program
        self._forced = {atom: name for name, atom in (forced or {}).items()}
        self._grounder = Grounder(program, self._forced)
        # How to find each variable that has been asked for: a call, and which of its answers.
        self.wanted: dict[str, tuple[Predicate, Arguments, Arguments]] = {}

    def forcing(self, names: Iterable[str]) -> "Atoms":
        """The same program with these atoms cut off from their rules."""
        forced = {name: (self.wanted[name][0].functor, self.wanted[name][1]) for name in names}
        atoms = Atoms(self.program, forced)
        atoms.wanted = self.wanted
        return atoms

    def want(self, functor: str, arguments: Arguments) -> str:
        name = atom_name(functor, arguments)
        self.wanted[name] = (self.program.predicate(functor, len(arguments)), arguments, arguments)
        return name

    def is_derived(self, name: str) -> bool:
        return self._solution(name) is not None

    def variables(self, names: Iterable[str], reach: Callable[[str], list[str]]) -> list[Variable]:
        """These atoms and all that they rest on. `reach` takes in each table's variable among
        that, and gives back the atoms that the table needs in turn."""
        exporter, waiting, own = GroundProgram(), list(names), {}
        while waiting or exporter.outside:
            if not waiting:
                waiting += reach(exporter.outside.pop())
            elif (name := waiting.pop()) not in own:
                own[name] = self._stand_in(name, exporter)
        return [*exporter.variables(), *filter(None, own.values())]

    def instances(self, goal: Term, clause: Clause) -> list[Instance]:
        """Each instance of the goal that some world makes true, or the goal itself if none."""
        operand = negated_operand(goal)
        inner = goal if operand is None else operand
        with _located(clause.span.place):
            call = self._as_call(inner, clause)
            assert isinstance(call.target, Predicate)
            found = self._answers(call.target, call.arguments) or [call.arguments]
            terms = [_instantiated(inner, call.arguments, answer) for answer in found]
            names = [self._want_answer(call.target, call.arguments, answer) for answer in found]
        sign = "" if operand is None else NOT
        pairs = zip(names, terms, strict=True)
        return [Instance(sign + term_text(term), name, not sign, term) for name, term in pairs]

    def queried(self, clause: Clause) -> list[Instance]:
        found = [each for (goal,) in self._heads(clause) for each in self.instances(goal, clause)]
        return list({instance.text: instance for instance in found}.values())

    def observed(self, clause: Clause) -> list[Instance]:
        """What an `evidence` clause says to be so. `holds` is false for what is seen to fail."""
        head, place = clause.heads[0], clause.span.place
        if head.chance is not None or head.negated:
            raise KBError("Evidence takes no probability and no negation of its own.", place)
        seen = []
        for goal, *value in self._heads(clause):
            word = (as_atom(value[0]) or (term_text(value[0]),))[0] if value else "true"
            if word == "none":
                continue
            if (truth := spelled_truth(word)) is None:
                message = f"Evidence is true or false, not {word}. To give a value, write "
                raise KBError(f"{message}evidence({term_text(goal)} = {word}).", place)
            for each in self.instances(goal, clause):
                text = f"evidence({each.text}, {'true' if truth else 'false'})"
                seen.append(Instance(text, each.name, each.holds == truth, each.term))
        return seen

    def _heads(self, clause: Clause) -> list[Arguments]:
        """The arguments of a `query` or `evidence` clause, once for each way its body can hold."""
        head = clause.heads[0]
        if clause.body is None:
            return [head.arguments]
        predicate = Predicate(head.functor, len(head.arguments), "helper")
        with _located(clause.span.place):
            predicate.rules.append(
                Rule(head.arguments, self.program.goals(self.program.body(clause), clause), clause)
            )
            solutions = self._solve(predicate, fresh_copy(head.arguments)).solutions
        if head.functor == "evidence" and not all(s.is_certain for s in solutions.values()):
            raise KBError("The body of an evidence rule must be certain.", clause.span.place)
        return sorted(solutions, key=_standard_order)

    def everything(self, most_atoms: int | None = None) -> tuple[list[str], bool]:
        """The names of all the program's ground atoms, and whether they could all be listed."""
        heads = [head for clause in self.program.clauses for head in clause.heads]
        is_open = [not all(map(is_ground, head.arguments)) for head in heads]
        names = [
            self.want(h.functor, h.arguments) for h, o in zip(heads, is_open, strict=True) if not o
        ]
        patterns = [head for head, o in zip(heads, is_open, strict=True) if o]
        complete, budget = True, most_atoms or limits.GROUND_ATOMS
        trial = Grounder(self.program, self._forced, budget)
        for head in patterns:
            try:
                found = self._listed(head, trial)
            except KBError:
                # The list is partial now, so each further endless predicate gets less time.
                complete, budget = False, max(budget // 6, limits.GROUND_ATOMS // 1500)
                trial = Grounder(self.program, self._forced, budget)
                continue
            complete &= all(solution.is_ground or solution.is_certain for solution in found)
            names += [self.want(head.functor, s.arguments) for s in found if s.is_ground]
        return list(dict.fromkeys(names)), complete

    def _listed(self, head: Head, trial: Grounder) -> list[CallAnswer]:
        predicate = self.program.predicate(head.functor, len(head.arguments))
        return list(trial.solve(predicate, head.arguments).solutions.values())

    def _as_call(self, term: Term, clause: Clause) -> Goal:
        undefined = len(self.program.undefined)
        asked = Clause(tuple(Head(head.functor, ()) for head in clause.heads), term, clause.span)
        body = self.program.body(asked, is_asked=True)
        assert body is not None
        goals = self.program.goals(body, asked)
        for goal, span in self.program.undefined[undefined:]:
            error = self.program.undefined_error(goal.functor, len(goal.arguments))
            del self.program.undefined[undefined:]
            raise error.at(place_of(goal.functor, span))
        target = goals[0].target
        is_atom = isinstance(target, Predicate) and target.kind == "named" and not goals[0].negated
        if len(goals) == 1 and is_atom:
            return goals[0]
        return self.program.helper(body, asked)

    def _answers(self, predicate: Predicate, arguments: Arguments) -> list[Arguments]:
        if all(map(is_ground, arguments)):
            return [arguments]
        solutions = self._solve(predicate, arguments).solutions
        for solution in solutions.values():
            if not (solution.is_ground or solution.is_certain):
                raise KBError(
                    f"The answer {solution_text(solution)} still holds a logic variable, so it "
                    "has no one probability. Ask about a ground atom."
                )
        return sorted(solutions, key=_standard_order)

    def _want_answer(self, predicate: Predicate, asked: Arguments, answer: Arguments) -> str:
        is_atom = predicate.kind == "named" and all(map(is_ground, answer))
        if is_atom and (asked == answer or not self._solve(predicate, asked).is_order_sensitive):
            return self.want(predicate.functor, answer)
        name = f"{atom_name(predicate.functor, answer)}#{len(self.wanted)}"
        self.wanted[name] = (predicate, asked, answer)
        return name

    def _stand_in(self, name: str, exporter: GroundProgram) -> Variable | None:
        """Export an atom. Where that gives no variable of this name, here is one."""
        solution = self._solution(name)
        condition = exporter.add(solution) if solution else None
        if condition and condition.variable == name:
            return None
        predicate, _, answer = self.wanted[name]
        role = Role.NAMED if name == atom_name(predicate.functor, answer) else Role.HELPER
        return rule_head(name, _causes(condition), role=role)

    def _solution(self, name: str) -> CallAnswer | None:
        predicate, asked, answer = self.wanted[name]
        return self._solve(predicate, asked).solutions.get(answer)

    def _solve(self, predicate: Predicate, arguments: Arguments) -> Call:
        try:
            return self._grounder.solve(predicate, arguments)
        except BaseException:
            self._grounder = Grounder(self.program, self._forced)
            raise


def _causes(condition: Condition | None) -> list[GroundRule]:
    return [GroundRule(ONE, (condition,))] if condition else []


@contextmanager
def _located(place: Position) -> Iterator[None]:
    try:
        yield
    except KBError as error:
        raise error.at(place) from None


def _instantiated(term: Term, asked: Arguments, answer: Arguments) -> Term:
    bindings: dict[Var, Term] = {}
    if asked != answer:
        unify(asked, fresh_copy(answer), bindings)
    return resolved((term,), bindings)[0]


def _standard_order(terms: Sequence[Term]) -> list[tuple[int, object]]:
    """Numbers by value, then the other terms by their text."""
    numbers = [term.value if isinstance(term, Real) else term for term in terms]
    return [
        (0, number) if hasattr(number, "as_integer_ratio") else (1, term_text(term))
        for term, number in zip(terms, numbers, strict=True)
    ]
