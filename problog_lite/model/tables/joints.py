"""A joint distribution, as tables by the chain rule."""

from fractions import Fraction
from itertools import product
from math import prod

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position, raise_all
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.language.arithmetic import Symbols, evaluate_probability
from problog_lite.language.syntax import JointBlock
from problog_lite.language.value_lookup import Values
from problog_lite.model.tables.cpt import bad_sum
from problog_lite.model.tables.rows import cube_of
from problog_lite.model.tables.sentences import Lookup
from problog_lite.network.variable import Table, Variable

Masses = dict[tuple[int, ...], Number]


def joint_variables(joint: JointBlock, lookup: Lookup, symbols: Symbols) -> dict[str, Variable]:
    # By name, so that the order of the columns changes nothing, not even a seeded sample.
    columns = dict(sorted(map(lookup, joint.variables)))
    place = joint.span.place
    if prod(len(values) for values in columns.values()) > limits.TABLE_CELLS:
        raise LimitError(f"This joint passes the limit of {limits.TABLE_CELLS:,} cells.", place)
    masses = _masses(joint, columns, lookup, symbols)
    if sum(masses.values(), ZERO) != 1:
        raise bad_sum("This joint distribution", list(masses.values()), place)
    names, sizes = list(columns), [len(values) for values in columns.values()]
    variables = []
    while names:
        name = names.pop()
        table, masses = _last_given_the_rest(masses, sizes[: len(names) + 1])
        variables.append(Variable(name, columns[name], tuple(names), table, place, from_joint=True))
    return {variable.name: variable for variable in reversed(variables)}


def _masses(
    joint: JointBlock, columns: dict[str, Values], lookup: Lookup, symbols: Symbols
) -> Masses:
    masses: Masses = {}
    places: dict[tuple[int, ...], Position] = {}
    errors = []
    for conditions, amount in joint.rows:
        try:
            cube = cube_of(conditions, lookup)
            if len(cube) < len(columns):
                raise KBError("A line of a joint needs a value for each variable.", amount.place)
            key = tuple(min(cube[name]) for name in columns)
            if key in places:
                lines = [f"\n  {at}: {at.line_text.strip()}" for at in (places[key], amount.place)]
                raise KBError(
                    f"This row of the joint is given twice.{''.join(lines)}", amount.place
                )
            masses[key], places[key] = evaluate_probability(amount, symbols), amount.place
        except KBError as error:
            errors.append(error)
    raise_all(errors)
    return masses


def _last_given_the_rest(masses: Masses, sizes: list[int]) -> tuple[Table, Masses]:
    """The last variable's table, and the joint of the others."""
    rest: Masses = {}
    for key, mass in masses.items():
        rest[key[:-1]] = rest.get(key[:-1], ZERO) + mass
    # A row whose condition is impossible enters no answer, so any distribution will do.
    unused = (Fraction(1, sizes[-1]),) * sizes[-1]
    rows = [
        tuple(masses.get((*key, value), ZERO) / rest[key] for value in range(sizes[-1]))
        if rest.get(key)
        else unused
        for key in product(*map(range, sizes[:-1]))
    ]
    return Table(tuple(rows)), rest
