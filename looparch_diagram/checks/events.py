"""Rules about event triggers."""

from collections.abc import Iterator
from functools import lru_cache

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.github_events import EVENTS, is_github_event
from looparch_diagram.model.schedule import CRON_FOR_WORD
from looparch_diagram.words import listed, nearest, quoted


def unknown_event(architecture: Architecture) -> Iterator[Problem]:
    for loop in architecture.loops:
        for trigger in loop.triggers:
            if trigger.type == "event" and not trigger.system and not is_github_event(trigger.value):
                message = f"{quoted(trigger.value)} is not a GitHub event"
                yield Problem(("loops", loop.id, "trigger", trigger.value), message, _hint(trigger.value))


@lru_cache(maxsize=256)
def _hint(name: str) -> str:
    if cron := CRON_FOR_WORD.get(name.casefold()):
        return f'for a schedule, write a cron: `"{cron}"`'
    written, _, action = name.partition(".")
    if written == "pull_request_comment":
        return "a comment on a pull request raises `issue_comment`"
    event = nearest(written, [*EVENTS, "manual"])
    if event is None:
        return "name an event, such as `push` or `pull_request.opened`; or write a cron, or `manual`"
    if not action or not EVENTS.get(event):
        return f"did you mean `{event}`?"
    if meant := nearest(action, EVENTS[event]):
        return f"did you mean `{event}.{meant}`?"
    return f"the actions of `{event}` are {listed(EVENTS[event])}"
