"""True/false variables that were meant as the exclusive values of one variable.

`P(M1) = 0.2`, `P(M2) = 0.3` and `P(M3) = 0.5` make three independent variables. A table written
as if just one of them held is then incomplete or contradictory, and its error offers the `var`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import digits

from problog_lite.errors import IncompleteError, KBError
from problog_lite.exact.numbers import brief_text
from problog_lite.language import syntax
from problog_lite.language.spelling import name_text, value_text
from problog_lite.language.terms import Var, term_text
from problog_lite.model.tables.rows import RowEntries
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.network import unused_name
from problog_lite.network.variable import TRUE

_MOST_CASES = 20


def exclusive_cases(
    readings: list[RowEntries], priors: dict[str, Fraction], statements: TableStatements
) -> str | None:
    """How to write a table whose every line names one true/false root, as one case among them."""
    cubes = [reading.cube for reading in readings if reading.cube is not None]
    if not cubes or any(list(cube.values()) != [{TRUE}] for cube in cubes):
        return None
    parents = [name for cube in cubes for name in cube]
    cases = _cases(list(dict.fromkeys(parents)), priors)
    if not 1 < len(cases) <= _MOST_CASES:
        return None
    subject = name_text(syntax.mentions(readings[0].row.subject)[0].name)
    return _offer(subject, cases, priors, statements)


def exclusive_causes(
    clauses: Sequence[syntax.Clause], priors: dict[str, Fraction], statements: TableStatements
) -> Iterator[KBError]:
    """As rules, `0.3::Red :- Urn1.` and `0.8::Red :- Urn2.` leave no row missing to tell by."""
    rules: dict[str, list[syntax.Clause]] = {}
    for clause in clauses:
        rules.setdefault(clause.heads[0].functor, []).append(clause)
    for head, own in rules.items():
        cases = [term_text(each.body) for each in own if isinstance(each.body, str | Var)]
        if len(cases) < len(own) or not all(
            c in priors and c not in statements.declared for c in cases
        ):
            continue
        alike = {name for name in statements.names if _stem(name) == _stem(cases[0])}
        has_chances = len({each.heads[0].chance for each in own}) > 1
        is_named = len(cases[0]) > 1
        if (
            has_chances
            and is_named
            and alike == set(cases)
            and sum(priors[case] for case in cases) == 1
        ):
            offer = _offer(name_text(head), cases, priors, statements)
            independent = f"If they are independent, add: var {', '.join(map(name_text, cases))}"
            yield IncompleteError(f"{offer}\n{independent}", own[-1].span.place)


def _offer(
    subject: str, cases: list[str], priors: dict[str, Fraction], statements: TableStatements
) -> str:
    owners = [name for name in statements.declared if set(cases) <= set(statements.values(name))]
    stem = _stem(cases[0]) if len(set(map(_stem, cases))) == 1 else "Case"
    owner = name_text(owners[0] if owners else unused_name(stem, statements.names.__contains__))
    lines = [f"var {owner} {{{', '.join(map(value_text, cases))}}}"]
    lines += [f"P({owner} = {value_text(case)}) = {brief_text(priors[case])}" for case in cases]
    lines += [f"P({subject} | {owner} = {value_text(case)}) = ..." for case in cases]
    shown = "".join(f"\n  {line}" for line in lines)
    return (
        f"{', '.join(cases[:-1])} and {cases[-1]} are separate variables here, so several can be "
        f"true at once. If exactly one holds, make them the values of one variable:{shown}"
    )


def _cases(parents: list[str], priors: dict[str, Fraction]) -> list[str]:
    if not all(parent in priors for parent in parents):
        return []
    alike = [name for name in priors if name in parents or _stem(name) == _stem(parents[0])]
    for cases in (parents, alike, list(priors)):
        if sum(priors[name] for name in cases) == 1:
            return cases
    return parents if sum(priors[name] for name in parents) < 1 else []


def _stem(name: str) -> str:
    """`Urn` for `Urn1` and `UrnA`."""
    stem = name.rstrip(digits) if name[-1] in digits else name[:-1]
    return stem.rstrip("_") or "Case"
