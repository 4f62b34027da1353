"""A row of zeros is an error only for a question that can reach it."""

from msgspec.structs import replace

from problog_lite.exact.numbers import ONE
from problog_lite.network.partial import PartialTable
from problog_lite.network.variable import Gap
from problog_lite.questions.setting import Setting


def without_unreachable_rows(setting: Setting) -> Setting:
    """Complete each table whose blank rows the evidence and `do` rule out: they enter no answer."""
    network = setting.network
    partial = [(v, v.law) for v in network if isinstance(v.law, PartialTable)]
    if not partial:
        return setting
    filled = network.replacing([replace(variable, law=law.filled()) for variable, law in partial])
    trial, needed = replace(setting, network=filled, exact=True), []
    for variable, law in partial:
        chances = trial.posterior(variable.parents) if variable.parents else [ONE]
        if reached := [message for index, message in law.blank.items() if chances[index]]:
            needed.append(replace(variable, law=Gap(reached[0], law.place)))
    return replace(setting, network=filled.replacing(needed))
