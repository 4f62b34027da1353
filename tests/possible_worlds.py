"""A tiny enumerator of possible worlds, and seeded random models for it. It shares no code with
the engine, so it is the oracle for the property tests."""

from fractions import Fraction
from itertools import product
from math import prod


def random_row(rng, size, zeros):
    weights = [rng.randint(0 if zeros else 1, 4) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return [Fraction(weight, sum(weights)) for weight in weights]


def random_tables(rng, count=6, zeros=True):
    """For each variable: its number of values, its parents, and a row for each of their cases."""
    tables = {}
    for name in (f"V{number}" for number in range(count)):
        parents = rng.sample(list(tables), rng.randint(0, min(3, len(tables))))
        size = rng.choice([2, 2, 3])
        cases = product(*(range(tables[parent][0]) for parent in parents))
        tables[name] = (size, parents, {case: random_row(rng, size, zeros) for case in cases})
    return tables


def tables_text(tables):
    lines = []
    for name, (size, parents, rows) in tables.items():
        lines.append(f"var {name} {{{', '.join(f'v{value}' for value in range(size))}}}")
        for case, row in rows.items():
            given = ", ".join(f"{p} = v{value}" for p, value in zip(parents, case, strict=True))
            lines.append(f"P({name}{' | ' * bool(given)}{given}) = <{', '.join(map(str, row))}>")
    return "\n".join(lines)


def table_worlds(tables, done=None):
    """Each world with its probability. The variables of `done` are set by intervention."""
    done = done or {}
    for values in product(*(range(size) for size, _, _ in tables.values())):
        world = dict(zip(tables, values, strict=True))
        chances = [
            world[name] == done[name]
            if name in done
            else rows[tuple(world[parent] for parent in parents)][world[name]]
            for name, (_, parents, rows) in tables.items()
        ]
        yield world, Fraction(prod(chances))


def conditional(worlds, event, given=lambda world: True):
    """None if what is given is impossible."""
    total = sum(chance for world, chance in worlds if given(world))
    both = sum(chance for world, chance in worlds if given(world) and event(world))
    return both / total if total else None


def random_program(rng, atoms=6, clauses=9):
    """Ground clauses as (heads, body). A head is (chance, atom, negated), and a body is a list of
    alternatives, each a list of (atom, negated). Two atoms make a stratum, so cycles are common."""
    program = [([(Fraction(rng.randint(1, 4), 5), atom, False)], []) for atom in (0, 1)]
    program += [
        ([(Fraction(1), atom, False)], [[(rng.randrange(atom), False)]])
        for atom in range(2, atoms)
        if rng.random() < 0.2
    ]
    for _ in range(clauses - 2):
        first = rng.randrange(atoms)
        stratum = first // 3 * 3
        is_veto = stratum > 0 and rng.random() < 0.15
        heads = [(rng.choice([Fraction(1), Fraction(1, 3), Fraction(3, 4)]), first, is_veto)]
        if not is_veto and rng.random() < 0.25:
            heads = [
                (Fraction(1, 3), first, False),
                (Fraction(1, 2), rng.randrange(stratum, atoms), False),
            ]

        def literal(stratum=stratum, is_veto=is_veto):
            if stratum and (is_veto or rng.random() < 0.3):
                return rng.randrange(stratum), rng.random() < 0.7
            return rng.randrange(min(stratum + 3, atoms)), False

        options = rng.choice([0, 1, 1, 1, 2])
        program.append(
            (heads, [[literal() for _ in range(rng.randint(1, 2))] for _ in range(options)])
        )
    return program


def program_text(program, atoms=6):
    def atom_text(atom, negated):
        return "\\+" * negated + f"a{atom}"

    lines = [f"a{atom} :- fail." for atom in range(atoms)]
    for heads, body in program:
        left = "; ".join(
            f"{chance}::" * (chance != 1) + atom_text(*head) for chance, *head in heads
        )
        right = " ; ".join(", ".join(atom_text(*each) for each in option) for option in body)
        lines.append(f"{left} :- {right}." if body else f"{left}.")
    return "\n".join(lines)


def program_worlds(program, atoms=6, done=None):
    """Each total choice's stratified least model, as a set of atoms, with its probability."""
    menus = []
    for heads, _ in program:
        menu = [(chance, (atom, negated)) for chance, atom, negated in heads]
        menus.append([each for each in [*menu, (1 - sum(c for c, _ in menu), None)] if each[0]])
    for picks in product(*menus):
        rules = [(head, body) for (_, head), (_, body) in zip(picks, program, strict=True) if head]
        yield least_model(rules, atoms, done or {}), prod(chance for chance, _ in picks)


def least_model(rules, atoms, done):
    true = {atom for atom, value in done.items() if value}

    def holds(body):
        return not body or any(all((a in true) != no for a, no in option) for option in body)

    for stratum in range(0, atoms, 3):
        barred = {atom for (atom, negated), body in rules if negated and holds(body)} | set(done)
        for _ in range(3):
            fired = {atom for (atom, negated), body in rules if not negated and holds(body)}
            true |= {atom for atom in fired - barred if stratum <= atom < stratum + 3}
    return true
