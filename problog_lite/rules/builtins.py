"""The built-in predicates, and the names of ProbLog's others, which are refused."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.terms import CONS, EMPTY_LIST, Var, make_list, split
from problog_lite.rules.prolog_arithmetic import as_term, evaluate
from problog_lite.rules.unification import Arguments, Bindings, fresh_variable, resolved, unify

Indicator = tuple[str, int]
# Gives each way in which the goal holds. It never changes the bindings that it is given.
Builtin = Callable[[Arguments, Bindings, Symbols], Iterable[Bindings]]

LIBRARY = """
member(X, [X|_]).
member(X, [_|Rest]) :- member(X, Rest).
append([], List, List).
append([X|Rest], List, [X|Whole]) :- append(Rest, List, Whole).
"""
LIBRARY_PREDICATES = frozenset({("member", 2), ("append", 3)})

# What these give depends on whether their arguments are bound yet.
ORDER_SENSITIVE = frozenset({"\\=", "==", "\\=="})

_REFUSED = """
    findall all all_or_none forall aggregate aggregate_all bagof setof call call_nc try_call once
    ignore apply ! -> : . =.. @< @> @=< @>= =@= \\=@= compare sort msort keysort consult
    use_module load_external call_external module unknown subquery subquery_in_scope possible
    assert asserta assertz retract retractall clause var nonvar atom atomic number integer float
    rational compound callable is_list ground simple primitive dbreference functor arg plus
    atom_number atom_codes atom_chars atom_length copy_term numbervars varnumbers subsumes_term
    subsumes_chk write writeln writenl print nl debugprint error trace notrace dbg_printdb
    cmd_args nocache set_state reset_state check_state print_state seq sample_uniform1 condition
    create_scope find_scope call_in_scope probabilityX memberchk select selectchk reverse nth0
    nth1 last sum_list sumlist max_list min_list max_member min_member numlist permutation flatten
    delete subtract intersection union subset list_to_set is_set prefix nextto same_length groupby
    select_uniform select_weighted maplist foldl include exclude partition cut zip unzip
"""
REFUSED = frozenset(_REFUSED.split())


def _unified(left: Arguments, right: Arguments, bindings: Bindings) -> list[Bindings]:
    extended = bindings.copy()
    return [extended] if unify(left, right, extended) else []


def _test(holds: Callable[[Arguments, Bindings, Symbols], object]) -> Builtin:
    return lambda goal, bindings, symbols: [bindings] if holds(goal, bindings, symbols) else []


def _comparison(compare: Callable[[Any, Any], object]) -> Builtin:
    def holds(goal: Arguments, bindings: Bindings, symbols: Symbols) -> object:
        left, right = evaluate(goal[0], bindings, symbols), evaluate(goal[1], bindings, symbols)
        if hasattr(left, "symbols") or hasattr(right, "symbols"):
            raise KBError("A symbol cannot be compared. Give it a value, with `where`.")
        return compare(left, right)

    return _test(holds)


def _is(goal: Arguments, bindings: Bindings, symbols: Symbols) -> list[Bindings]:
    return _unified(goal[:1], (as_term(evaluate(goal[1], bindings, symbols)),), bindings)


def _between(goal: Arguments, bindings: Bindings, _: Symbols) -> Iterator[Bindings]:
    low, high, value = resolved(goal, bindings)
    if type(low) is not int or type(high) is not int or type(value) not in (int, Var):
        raise KBError("between(Low, High, X) needs integers for Low and High, and for any X.")
    if isinstance(value, Var):
        yield from (bindings | {value: number} for number in range(low, high + 1))
    elif value in range(low, high + 1):
        yield bindings


def _succ(goal: Arguments, bindings: Bindings, _: Symbols) -> list[Bindings]:
    first, second = resolved(goal, bindings)
    if type(first) is int and type(second) in (int, Var):
        return _unified((second,), (first + 1,), bindings)
    if type(second) is int and type(first) is Var:
        return _unified((first,), (second - 1,), bindings)
    raise KBError("succ(A, B) needs an integer for A or for B.")


def _length(goal: Arguments, bindings: Bindings, _: Symbols) -> list[Bindings]:
    sequence, length = resolved(goal, bindings)
    *items, tail = split(sequence, CONS)
    if tail == EMPTY_LIST and type(length) in (int, Var):
        return _unified((length,), (len(items),), bindings)
    if type(tail) is not Var or type(length) is not int:
        raise KBError("length(List, N) needs a list, or an integer for N.")
    if length > limits.GROUND_ATOMS:
        raise LimitError(f"This list would pass the limit of {limits.GROUND_ATOMS:,} items.")
    rest = make_list([fresh_variable() for _ in range(length - len(items))])
    return _unified((tail,), (rest,), bindings) if length >= len(items) else []


BUILTINS: dict[Indicator, Builtin] = {
    ("true", 0): _test(lambda *_: True),
    ("fail", 0): _test(lambda *_: False),
    ("false", 0): _test(lambda *_: False),
    ("=", 2): lambda goal, bindings, _: _unified(goal[:1], goal[1:], bindings),
    ("\\=", 2): _test(lambda goal, bindings, _: not _unified(goal[:1], goal[1:], bindings)),
    ("==", 2): _test(lambda goal, bindings, _: operator.eq(*resolved(goal, bindings))),
    ("\\==", 2): _test(lambda goal, bindings, _: operator.ne(*resolved(goal, bindings))),
    ("is", 2): _is,
    ("<", 2): _comparison(operator.lt),
    (">", 2): _comparison(operator.gt),
    ("=<", 2): _comparison(operator.le),
    (">=", 2): _comparison(operator.ge),
    ("=:=", 2): _comparison(operator.eq),
    ("=\\=", 2): _comparison(operator.ne),
    ("between", 3): _between,
    ("succ", 2): _succ,
    ("length", 2): _length,
}
