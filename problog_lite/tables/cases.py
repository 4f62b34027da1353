"""True/false variables that were meant as the exclusive values of one variable.

`P(M1) = 0.2`, `P(M2) = 0.3` and `P(M3) = 0.5` make three independent variables. A table written
as if just one of them held is then incomplete or contradictory, and its error offers the `var`.
"""

from fractions import Fraction
from string import digits

from problog_lite.exact.numbers import brief_text
from problog_lite.language import syntax
from problog_lite.language.spelling import name_text, value_text
from problog_lite.network.network import unused_name
from problog_lite.network.variable import TRUE
from problog_lite.tables.book import Book
from problog_lite.tables.rows import Reading

_MOST_CASES = 20


def exclusive_cases(readings: list[Reading], priors: dict[str, Fraction], book: Book) -> str | None:
    """How to write a table whose every line names one true/false root, as one case among them."""
    cubes = [reading.cube for reading in readings if reading.cube is not None]
    if not cubes or any(list(cube.values()) != [{TRUE}] for cube in cubes):
        return None
    parents = [name for cube in cubes for name in cube]
    cases = _cases(list(dict.fromkeys(parents)), priors)
    if not 1 < len(cases) <= _MOST_CASES:
        return None
    owners = [name for name in book.declared if set(cases) <= set(book.values(name))]
    stem = _stem(cases[0]) if len(set(map(_stem, cases))) == 1 else "Case"
    owner = name_text(owners[0] if owners else unused_name(stem, book.names.__contains__))
    lines = [f"var {owner} {{{', '.join(map(value_text, cases))}}}"]
    lines += [f"P({owner} = {value_text(case)}) = {brief_text(priors[case])}" for case in cases]
    subject = name_text(syntax.mentions(readings[0].row.subject)[0].name)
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
