"""Make up seeded practice questions on a model, for a quiz."""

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


def practice_questions(context: Context, seed: int) -> Iterator[Marker]:
    """Questions that all have an answer, with no repeats. Standing evidence plays no part."""
    context = replace(context, standing=())
    network = context.model.whole()
    rng, seen = random.Random(seed), set[str]()
    has_numbers = any(not isinstance(network[name].cpd, MissingCPD) for name in network.named)
    asked = failures = 0
    while network.named and failures < _TRIES:
        names = _neighbourhood(network, rng)
        # The two kinds take turns, for as long as both have questions left.
        turn = asked + failures // _TRIES_OF_A_KIND
        is_numeric = has_numbers and (len(names) < 2 or turn % 2 == 0)
        text = _probability(names, network, rng) if is_numeric else _separation(names, rng)
        failures += 1
        if text not in seen:
            seen.add(text)
            with suppress(KBError):  # Impossible evidence, or a part with no numbers.
                question = marker(read_question(Source("<quiz>", text)), context)
                is_certain = is_numeric and question.key.numbers[0] in (0, 1)
                if not is_certain or failures > _TRIES // 2:  # Those are dull, so they come last.
                    yield question
                    asked, failures = asked + 1, 0


def _neighbourhood(network: Network, rng: random.Random) -> list[str]:
    graph, named = network.graph, set(network.named)
    near = [rng.choice(network.named)]
    for node in near:
        if len(near) < _NEARBY:
            around = {*graph.parents[node], *graph.children.get(node, ())}
            near += sorted(around.difference(near))
    names = [name for name in near if name in named][:_NEARBY]
    if len(names) < 2:
        names = list(dict.fromkeys([*names, rng.choice(network.named)]))
    return rng.sample(names, len(names))


def _probability(names: list[str], network: Network, rng: random.Random) -> str:
    def condition(name: str) -> str:
        values = network[name].values
        return condition_text(name, values, rng.randrange(len(values)))

    given = sorted(names[1 : 1 + rng.choice((0, 1, 1, 1, 2, 2))])
    return probability_text(condition(names[0]), map(condition, given))


def _separation(names: list[str], rng: random.Random) -> str:
    pair = ", ".join(map(name_text, sorted(names[:2])))
    given = ", ".join(map(name_text, sorted(names[2 : 2 + rng.choice((0, 1, 1, 2))])))
    return f"I({pair} | {given})" if given else f"I({pair})"
