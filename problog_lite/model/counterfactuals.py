"""Refuse a counterfactual that is written with `do`.

Evidence beside `do` is about the world after the intervention. A question that observes the very
effect that it asks about can only have meant two worlds (Pearl, Causality, section 1.4.4).
"""

from collections.abc import Sequence

from problog_lite.errors import KBError
from problog_lite.language.spelling import condition_text
from problog_lite.model.evidence import ConditionedNetwork


def refuse_a_counterfactual(conditioned: ConditionedNetwork, asked: Sequence[str]) -> None:
    observed, network = conditioned.observed, conditioned.network
    for cause, value, _ in conditioned.interventions:
        if observed.get(cause, value) != value:
            raise _error(conditioned, cause, value, cause)
        for effect in asked:
            if effect in observed and effect != cause and cause in network.ancestors([effect]):
                raise _error(conditioned, cause, value, effect)


def _error(conditioned: ConditionedNetwork, cause: str, value: int, effect: str) -> KBError:
    network = conditioned.network
    done = condition_text(cause, network[cause].values, value)
    seen = condition_text(effect, network[effect].values, conditioned.observed[effect])
    return KBError(
        f"This is a counterfactual: it observes {seen}, and asks what do({done}) would have "
        "changed. `do` cannot say that, since evidence beside it is about the world after the "
        f"intervention.\nFor the effect of the intervention, leave out {seen}.\nFor the "
        f"counterfactual, write a twin of {cause} and of each rule below it, on the same "
        "probabilistic facts. Then intervene on the twin, and ask about the twins."
    )
