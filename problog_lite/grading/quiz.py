"""Seeded practice questions on a model."""

import random
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from problog_lite.errors import KBError, Source
from problog_lite.grading.marking import Marker, marker
from problog_lite.language.reading import read_question
from problog_lite.language.spelling import condition_text, name_text, probability_text
from problog_lite.model.context import Context
from problog_lite.network.network import Network
from problog_lite.network.variable import MissingCPD

_TRIES = 60  # For each question, before the model counts as having no new one.
_TRIES_OF_A_KIND = 10
_NEARBY = 8  # A question stays among so many variables, so that it can be worked by hand.


def practice(context: Context, seed: int) -> Iterator[Marker]:
    """Questions that all have an answer, with no repeats. Standing evidence plays no part."""
    context = replace(context, standing=())
    network = context.model.whole()
    chance, seen = random.Random(seed), set[str]()
    has_numbers = any(not isinstance(network[name].cpd, MissingCPD) for name in network.named)
    asked = failures = 0
    while network.named and failures < _TRIES:
        names = _neighbourhood(network, chance)
        # The two kinds take turns, for as long as both have questions left.
        turn = asked + failures // _TRIES_OF_A_KIND
        is_numeric = has_numbers and (len(names) < 2 or turn % 2 == 0)
        text = _probability(names, network, chance) if is_numeric else _separation(names, chance)
        failures += 1
        if text not in seen:
            seen.add(text)
            with suppress(KBError):  # Impossible evidence, or a part with no numbers.
                question = marker(read_question(Source("<quiz>", text)), context)
                is_certain = is_numeric and question.key.numbers[0] in (0, 1)
                if not is_certain or failures > _TRIES // 2:  # Those are dull, so they come last.
                    yield question
                    asked, failures = asked + 1, 0


def _neighbourhood(network: Network, chance: random.Random) -> list[str]:
    graph, named = network.graph, set(network.named)
    near = [chance.choice(network.named)]
    for node in near:
        if len(near) < _NEARBY:
            around = {*graph.parents[node], *graph.children.get(node, ())}
            near += sorted(around.difference(near))
    names = [name for name in near if name in named][:_NEARBY]
    if len(names) < 2:
        names = list(dict.fromkeys([*names, chance.choice(network.named)]))
    return chance.sample(names, len(names))


def _probability(names: list[str], network: Network, chance: random.Random) -> str:
    def condition(name: str) -> str:
        values = network[name].values
        return condition_text(name, values, chance.randrange(len(values)))

    given = sorted(names[1 : 1 + chance.choice((0, 1, 1, 1, 2, 2))])
    return probability_text(condition(names[0]), map(condition, given))


def _separation(names: list[str], chance: random.Random) -> str:
    pair = ", ".join(map(name_text, sorted(names[:2])))
    given = ", ".join(map(name_text, sorted(names[2 : 2 + chance.choice((0, 1, 1, 2))])))
    return f"I({pair} | {given})" if given else f"I({pair})"
