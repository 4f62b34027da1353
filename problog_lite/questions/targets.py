"""What a question is about, as variables whose joint values are the possible answers."""

from msgspec.structs import replace

from problog_lite.network.events import Event, indicator
from problog_lite.network.network import unused_name
from problog_lite.questions.setting import Setting


def with_indicator(setting: Setting, event: Event) -> tuple[Setting, str]:
    """The setting with a new true/false variable for the event, and that variable's name."""
    name = unused_name("event", setting.network.__contains__)
    return replace(setting, network=setting.network.replacing(indicator(event, name))), name
