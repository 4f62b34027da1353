"""Unification, with the occurs check (Russell and Norvig, section 9.2).

Nothing here recurses, as lists may be very long.

>>> bindings = {}
>>> unify((Var("X"), "b"), ("a", Var("Y")), bindings), resolved((Var("X"), Var("Y")), bindings)
(True, ('a', 'b'))
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import count

from problog_lite.language.terms import Compound, Term, Var, variables_in

Bindings = dict[Var, Term]
Arguments = tuple[Term, ...]

_renamings = count()


def is_ground(term: Term) -> bool:
    return term.is_ground if type(term) is Compound else type(term) is not Var


def walk(term: Term, bindings: Bindings) -> Term:
    while type(term) is Var and term in bindings:
        term = bindings[term]
    return term


def resolved(terms: Arguments, bindings: Bindings) -> Arguments:
    """The terms with every bound variable replaced by its value."""
    found = []
    for term in terms:
        while type(term) is Var and term in bindings:
            term = bindings[term]
        if type(term) is Compound and not term.is_ground:
            term = _rebuilt(term, lambda inner: walk(inner, bindings))
        found.append(term)
    return tuple(found)


def unify(left: Arguments, right: Arguments, bindings: Bindings) -> bool:
    """Extend the bindings so that the terms become equal. On failure they are spoilt."""
    pairs = list(zip(left, right, strict=True))
    for first, second in pairs:
        if type(first) is Var:
            first = walk(first, bindings)
        if type(second) is Var:
            second = walk(second, bindings)
        if type(first) is Var:
            if not _bind(first, second, bindings):
                return False
        elif type(second) is Var:
            if not _bind(second, first, bindings):
                return False
        elif first != second:
            if type(first) is not Compound or type(second) is not Compound:
                return False
            same_shape = (first.functor, len(first.arguments)) == (
                second.functor,
                len(second.arguments),
            )
            if not same_shape or (first.is_ground and second.is_ground):
                return False
            pairs += zip(first.arguments, second.arguments, strict=True)
    return True


def substituted(top: Compound, replacements: Mapping[Term, Term]) -> Term:
    """The compound with other terms in place of some of its parts, ground ones too."""
    parts = [top]
    for part in parts:
        if part not in replacements:
            parts += [each for each in part.arguments if isinstance(each, Compound)]
    done = dict(replacements)
    for part in reversed(parts):
        if part not in done:
            done[part] = Compound(part.functor, tuple(done.get(a, a) for a in part.arguments))
    return done[top]


def canonical(terms: Arguments) -> Arguments:
    """The one form of all the terms that differ from these only in their variables' names."""
    return _renamed(terms, _numbered)


def fresh_copy(terms: Arguments) -> Arguments:
    return _renamed(terms, lambda _: fresh_variable())


def fresh_variable() -> Var:
    return Var(f"_#r{next(_renamings)}")


@cache
def _numbered(number: int) -> Var:
    return Var(f"_#c{number}")


def _renamed(terms: Arguments, new_variable: Callable[[int], Var]) -> Arguments:
    names: dict[Term, Term] = {}

    def rename(term: Term) -> Term:
        if type(term) is Var and term not in names:
            names[term] = new_variable(len(names))
        return names[term] if type(term) is Var else term

    return tuple([_rebuilt(t, rename) if type(t) is Compound else rename(t) for t in terms])


def _bind(variable: Var, term: Term, bindings: Bindings) -> bool:
    if type(term) is Compound and not term.is_ground:
        if variable in variables_in(*resolved((term,), bindings)):
            return False  # `X = f(X)` has no finite solution.
    elif type(term) is Var and term == variable:
        return True
    bindings[variable] = term
    return True


def _rebuilt(top: Compound, replace: Callable[[Term], Term]) -> Term:
    """The compound with each variable replaced, from left to right."""
    done: dict[Compound, Term] = {}
    stack: list[tuple[Compound, list[Term]]] = [(top, [])]
    while not top.is_ground and top not in done:
        term, arguments = stack[-1]
        if len(arguments) == len(term.arguments):
            done[stack.pop()[0]] = Compound(term.functor, tuple(arguments))
            continue
        written = term.arguments[len(arguments)]
        argument = replace(written) if type(written) is Var else written
        if type(argument) is not Compound or argument.is_ground:
            arguments.append(argument)
        elif argument in done:
            arguments.append(done[argument])
        else:
            stack.append((argument, []))
    return done.get(top, top)
