"""What a question is about, as variables whose joint values are the possible answers."""

from msgspec.structs import replace

from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import Event, indicator
from problog_lite.network.network import unused_name


def with_indicator(conditioned: ConditionedNetwork, event: Event) -> tuple[ConditionedNetwork, str]:
    """The setting with a new true/false variable for the event, and that variable's name."""
    name = unused_name("event", conditioned.network.__contains__)
    return replace(conditioned, network=conditioned.network.replacing(indicator(event, name))), name
