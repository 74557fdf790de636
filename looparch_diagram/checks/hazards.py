"""Rules about what a loop may do, and when."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model import schedule
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.tools import is_open_shell, rules_in
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.words import listed, quoted


def unrestricted_shell(architecture: Architecture) -> Iterator[Problem]:
    for loop in architecture.loops:
        for tool in loop.tools:
            for rule in filter(is_open_shell, rules_in([tool])):
                message = f"{quoted(rule)} lets {quoted(loop.id)} run any command"
                yield Problem(
                    ("loops", loop.id, "tools", tool), message, "name the commands, as in `Bash(git *)`"
                )


def same_schedule(architecture: Architecture) -> Iterator[Problem]:
    systems = architecture.systems
    repositories = {system.id: repository_key(system.repository) for system in systems if system.repository}
    together: dict[tuple[str, Hashable], dict[str, Trigger]] = defaultdict(dict)
    for loop in architecture.loops:
        for trigger in (trigger for trigger in loop.triggers if trigger.type == "schedule"):
            times = (schedule.meaning(trigger.value), trigger.timezone)
            for system in filter(repositories.__contains__, loop.act):
                together[repositories[system], times].setdefault(loop.id, trigger)
    for (repository, _), triggers in together.items():
        if len(triggers) > 1:
            places = [("loops", loop, "trigger", trigger.value) for loop, trigger in triggers.items()]
            label = next(iter(triggers.values())).label
            message = (
                f"{listed(map(quoted, triggers))} act on {quoted(repository)} on the same schedule ({label})"
            )
            yield Problem(
                places[1], message, "start them apart, so that their changes do not collide", tuple(places)
            )
