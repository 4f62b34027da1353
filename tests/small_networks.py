"""Small random networks as `.kb` text, each with its joint worked out by enumeration."""

from fractions import Fraction
from itertools import product
from math import prod


def random_network(rng, count, weights=(0, 1, 1, 2)):
    """The text, and a probability for each tuple of the values of V0, V1, ..."""
    sizes = [rng.choice([2, 2, 3]) for _ in range(count)]
    lines, tables = [], []
    for index, size in enumerate(sizes):
        parents = sorted(rng.sample(range(index), min(index, rng.randint(0, 2))))
        lines.append(f"var V{index} {{{', '.join('abc'[:size])}}}")
        rows = {}
        for key in product(*(range(sizes[parent]) for parent in parents)):
            while not any(row := [rng.choice(weights) for _ in range(size)]):
                pass
            rows[key] = [Fraction(weight, sum(row)) for weight in row]
            given = f" | {conditions(zip(parents, key, strict=True))}" if parents else ""
            lines.append(f"P(V{index}{given}) = <{', '.join(map(str, rows[key]))}>")
        tables.append((parents, rows))
    joint = {
        world: prod(
            rows[tuple(world[parent] for parent in parents)][value]
            for value, (parents, rows) in zip(world, tables, strict=True)
        )
        for world in product(*map(range, sizes))
    }
    return "\n".join(lines), joint


def conditions(pairs):
    return ", ".join(f"V{index} = {'abc'[value]}" for index, value in pairs)


def mass(joint, *pairs):
    return sum(p for world, p in joint.items() if all(world[i] == value for i, value in pairs))


def is_independent(joint, x, ys, given):
    return all(
        mass(joint, *z, (x, w[x]), *y) * mass(joint, *z)
        == mass(joint, *z, (x, w[x])) * mass(joint, *z, *y)
        for w in {tuple(v * (i in (x, *ys, *given)) for i, v in enumerate(w)) for w in joint}
        for z, y in [([(i, w[i]) for i in given], [(i, w[i]) for i in ys])]
    )
