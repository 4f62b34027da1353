"""By back-chaining on a polytree, with the evidence above and below each variable.

This is Pearl's polytree algorithm, towards one target. Each unobserved variable sends one message
to its neighbour on the way there: a parent its own probability (π), and a child the likelihood of
its evidence (λ).
"""

from itertools import pairwise

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.numbers import ONE, Number
from problog_lite.graph.dag import Graph
from problog_lite.graph.skeleton import undirected_loop
from problog_lite.steps.equations import (
    Alpha,
    Independent,
    ProbabilityTerm,
    Remark,
    Step,
    StepExpression,
    equation,
    over,
    sum_of_products,
    summed,
    times,
)
from problog_lite.steps.exercise import (
    Exercise,
    WorkedSolution,
    check_work,
    facts,
    names_text,
    pruning,
)

_Names = tuple[str, ...]


class _Message(Struct, frozen=True):
    """For each value of `about`: P(it | given) if `seen` is empty, and else P(seen | it, given)."""

    about: str
    seen: _Names
    given: _Names
    numbers: tuple[Number, ...]  # Empty on a graph without numbers.

    @property
    def evidence(self) -> _Names:
        return self.given + self.seen


def by_polytree(exercise: Exercise) -> WorkedSolution:
    """The exercise has one target."""
    names = exercise.relevant()
    graph = exercise.network.above(names).graph
    if loop := undirected_loop(graph):
        if sentences := exercise.sentences.intersection(loop):
            raise KBError(
                f"Back-chaining is for one variable at a time, and {min(sentences)} ties several "
                "together. Try `by elimination`."
            )
        raise KBError(
            f"This is not a polytree, as it has the loop {loop_text(graph, loop)}. "
            "Merging nodes removes it: ask again with `by clustering`."
        )
    if len(names) > limits.WORKED_POLYTREE:
        raise LimitError(
            f"A worked polytree may have {limits.WORKED_POLYTREE} variables. Try `by elimination`."
        )
    chaining = _BackChaining(exercise, graph)
    numbers = chaining.solve()
    steps = [*pruning(exercise, names), *chaining.unused(), *chaining.formulas, *chaining.sums]
    return WorkedSolution(tuple(steps), numbers)


def loop_text(graph: Graph, loop: list[str]) -> str:
    arcs = [f" {'->' if a in graph.parents[b] else '<-'} {b}" for a, b in pairwise(loop)]
    return loop[0] + "".join(arcs)


def _each_from_the_rest(sets: list[_Names], given: _Names) -> list[Step]:
    """The independencies that let a product be split, one factor at a time."""
    return [Independent(sets[i], sum(sets[i + 1 :], ()), given) for i in range(len(sets) - 1)]


class _BackChaining:
    """The formulas read from the target outwards, and the sums from the far ends back to it."""

    def __init__(self, exercise: Exercise, graph: Graph) -> None:
        self.exercise, self.graph, self.evidence = exercise, graph, exercise.evidence
        [self.target] = exercise.targets
        self.has_numbers = exercise.has_numbers(graph.parents)
        self.informed = graph.ancestors(self.evidence)  # Each has evidence at it or below it.
        self.messages: dict[str, _Message] = {}
        self.formulas: list[Step] = []
        self.sums: list[Step] = []
        self._own: list[Step] = []  # The formulas of the variable in hand.
        self._terms = 0

    def solve(self) -> tuple[Number, ...] | None:
        visits: list[tuple[str, str | None]] = [(self.target, None)]
        for name, towards in visits:
            visits += [(other, name) for other in self._parents(name, towards)]
            visits += [(child, name) for child in self._children(name, towards)]
        for name, towards in reversed(visits):
            is_child = towards in self.graph.parents[name]
            message = (
                self._likelihood(name, towards)
                if towards and is_child
                else self._belief(name, towards)
            )
            self.messages[name] = message
            self.formulas[:0], self._own = self._own, []
        if not self.has_numbers:
            return None
        numbers = [
            self.messages[self.target].numbers[case[self.target]] for case in self.exercise.asked()
        ]
        if self.unused() or not self.sums:
            law = "d-separation" if self.unused() else "one entry of a table"
            for case, number in zip(self.exercise.asked(), numbers, strict=True):
                self.sums.append(
                    equation(
                        ProbabilityTerm(facts(case, case), self.exercise.given), number, law=law
                    )
                )
        return tuple(numbers)

    def unused(self) -> list[Step]:
        used = self.messages[self.target].evidence
        if not (rest := tuple(name for name in self.evidence if name not in used)):
            return []
        remark = Remark(f"{names_text(rest)} can be left out of the evidence.")
        return [remark, Independent((self.target,), rest, used)]

    def _belief(self, name: str, towards: str | None) -> _Message:
        """P(name | all the evidence on its side of `towards`)."""
        below = self._below(name, towards)
        after_below, self._own = self._own, []
        above = self._above(name, is_final=towards is None and not below)
        self._own += after_below
        if not below:
            return above
        whole = _Message(name, (), above.given + below.evidence, ())
        formula = times([Alpha(), self._term(below), self._term(above)])
        others = above.given and below.evidence
        cited = [Independent(below.evidence, above.given, (name,))] if others else []
        self._own[:0] = [equation(self._term(whole), formula, law="Bayes' rule"), *cited]
        if not self.has_numbers:
            return whole
        pairs = [list(pair) for pair in zip(below.numbers, above.numbers, strict=True)]
        written, total = sum_of_products(pairs)
        self.sums.append(
            equation(Alpha(), over(ONE, written), over(ONE, total), law="normalising constant")
        )
        whole = _Message(name, (), whole.given, tuple(a * b / total for a, b in pairs))
        for value in self._shown(name, towards is None):
            sides = (over(times(pairs[value]), total), whole.numbers[value])
            self.sums.append(equation(self._term(whole, value), *sides, law="Bayes' rule"))
        return whole

    def _above(self, name: str, is_final: bool) -> _Message:
        """P(name | the evidence above it)."""
        parents, fixed = self._parents(name), self._fixed(name)
        sources = [self.messages[parent] for parent in parents]
        given = fixed + tuple(each for source in sources for each in source.given)
        message = _Message(name, (), given, ())
        if parents:
            terms = [self.exercise.table_term(name, self.evidence), *map(self._term, sources)]
            self._own.append(
                equation(
                    self._term(message), summed(parents, times(terms)), law="sum over the parents"
                )
            )
            self._own += self._cited(name, sources)
        if not self.has_numbers:
            return message
        sums = [self._sum(name, {name: value}, parents, None) for value in self._values(name)]
        message = _Message(name, (), given, tuple(total for _, total in sums))
        for value in self._shown(name, is_final) if parents else ():
            term = self._term(message, value)
            self.sums.append(equation(term, *sums[value], law="sum over the parents"))
        return message

    def _below(self, name: str, towards: str | None) -> _Message | None:
        """P(the evidence below it | name), if there is any."""
        found = [self.messages[child] for child in self._children(name, towards)]
        if len(found) <= 1:
            return found[0] if found else None
        seen, given = (sum((getattr(r, part) for r in found), ()) for part in ("seen", "given"))
        message = _Message(name, seen, given, ())
        self._own.append(
            equation(
                self._term(message), times(map(self._term, found)), law="one factor for each child"
            )
        )
        self._own += _each_from_the_rest([each.evidence for each in found], (name,))
        if not self.has_numbers:
            return message
        sums = [sum_of_products([[r.numbers[v] for r in found]]) for v in self._values(name)]
        return self._worked(message, sums)

    def _likelihood(self, child: str, parent: str) -> _Message:
        """P(the evidence at and below the child | parent, the evidence above its other parents)."""
        below = self._below(child, None)
        others = self._parents(child, parent)
        sources = [self.messages[other] for other in others]
        given = self._fixed(child) + tuple(each for source in sources for each in source.given)
        message = _Message(
            parent, below.seen if below else (child,), given + (below.given if below else ()), ()
        )
        free = others if child in self.evidence else (child, *others)
        if free:
            terms = [
                *map(self._term, [below] if below else []),
                self.exercise.table_term(child, self.evidence),
                *map(self._term, sources),
            ]
            cited = (
                [Independent(below.evidence, (parent, *others, *given), (child,))] if below else []
            )
            cited += [Independent((s.about, *s.given), (parent,), ()) for s in sources]
            formula = equation(
                self._term(message), summed(free, times(terms)), law=f"sum over {names_text(free)}"
            )
            self._own[:0] = [formula, *cited]
        if not self.has_numbers:
            return message
        sums = [self._sum(child, {parent: value}, free, below) for value in self._values(parent)]
        return self._worked(message, sums, is_shown=bool(free))

    def _sum(
        self, name: str, values: dict[str, int], free: _Names, below: _Message | None
    ) -> tuple[StepExpression, Number]:
        """Σ over the free variables of any likelihood below × name's table × parents' messages."""
        self._terms += self.exercise.size(free) * (len(free) + 1)
        check_work(self._terms, "back-chaining", "Try `by elimination`.")
        terms = []
        for case in self.exercise.cases(free):
            entry = self.exercise.entry(name, {**self.evidence, **values, **case})
            sent = [self.messages[p].numbers[case[p]] for p in free if p != name]
            lower = [below.numbers[case[name]]] if below else []
            terms.append([*lower, entry, *sent])
        return sum_of_products(terms if len(terms) <= 2 else [term for term in terms if all(term)])

    def _worked(
        self, message: _Message, sums: list[tuple[StepExpression, Number]], is_shown: bool = True
    ) -> _Message:
        message = _Message(
            message.about, message.seen, message.given, tuple(total for _, total in sums)
        )
        for value, sides in enumerate(sums if is_shown else []):
            self.sums.append(equation(self._term(message, value), *sides, law="evidence below"))
        return message

    def _cited(self, name: str, sources: list[_Message]) -> list[Step]:
        parents = tuple(self.graph.parents[name])
        higher = tuple(each for source in sources for each in source.given)
        sides = [(source.about, *source.given) for source in sources]
        cited: list[Step] = [Independent((name,), higher, parents)] if higher else []
        return cited + _each_from_the_rest(sides, ())

    def _term(self, message: _Message, value: int | None = None) -> ProbabilityTerm:
        own = facts([message.about], {} if value is None else {message.about: value})
        seen, given = facts(message.seen, self.evidence), facts(message.given, self.evidence)
        return ProbabilityTerm(seen, own + given) if seen else ProbabilityTerm(own, given)

    def _shown(self, name: str, is_final: bool) -> list[int]:
        return [case[name] for case in self.exercise.asked()] if is_final else [*self._values(name)]

    def _values(self, name: str) -> range:
        return range(self.exercise.size([name]))

    def _parents(self, name: str, but: str | None = None) -> _Names:
        """An observed parent blocks all that lies beyond it, so only its value is used."""
        return tuple(p for p in self.graph.parents[name] if p != but and p not in self.evidence)

    def _fixed(self, name: str) -> _Names:
        return tuple(parent for parent in self.graph.parents[name] if parent in self.evidence)

    def _children(self, name: str, but: str | None) -> _Names:
        if name in self.evidence:
            return ()
        return tuple(c for c in self.graph.children[name] if c != but and c in self.informed)
