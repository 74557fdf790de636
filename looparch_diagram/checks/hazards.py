"""Rules about what a loop may do, and when."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.checks.silencing import Silencer
from looparch_diagram.model import schedule
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.tools import is_open_shell, rules_in
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.readers.document import Document
from looparch_diagram.words import listed, quoted


def unrestricted_shell(document: Document) -> Iterator[Problem]:
    for loop in document.architecture.loops:
        for tool in loop.tools:
            for rule in filter(is_open_shell, rules_in([tool])):
                message = f"{quoted(rule)} lets {quoted(loop.id)} run any command"
                yield Problem(
                    ("loops", loop.id, "tools", tool), message, "name the commands, as in `Bash(git *)`"
                )


def same_schedule(document: Document) -> Iterator[Problem]:
    systems = document.architecture.systems
    repositories = {system.id: repository_key(system.repository) for system in systems if system.repository}
    together: dict[tuple[str, Hashable], dict[str, Trigger]] = defaultdict(dict)
    for loop, triggers_left in Silencer(document).triggers_left("same-schedule"):
        for trigger in (trigger for trigger in triggers_left if trigger.type == "schedule"):
            for system in filter(repositories.__contains__, loop.act):
                together[repositories[system], schedule.meaning(trigger.value)].setdefault(loop.id, trigger)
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
