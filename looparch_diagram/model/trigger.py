"""What starts a loop."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from looparch_diagram.model import schedule
from looparch_diagram.model.github_events import is_github_event

TriggerType = Literal["schedule", "once", "event", "manual"]

_PLAIN_WORDS = {"issues": "issue", "gollum": "wiki edit", "synchronize": "updated"}


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """`value` is a five-field cron, a UTC timestamp, an event's name or `manual`, according to `type`."""

    type: TriggerType
    value: str

    @property
    def label(self) -> str:
        """The trigger in plain words, such as "Weekdays 03:00 UTC"."""
        match self.type:
            case "schedule":
                return schedule.label(self.value)
            case "once":
                moment = datetime.fromisoformat(self.value)
                return (
                    f"Once, {moment.day} {schedule.MONTHS[moment.month - 1]} {moment.year} {moment:%H:%M} UTC"
                )
            case "event":
                return _event_label(self.value)
            case "manual":
                return "Manual"


MANUAL = Trigger(type="manual", value="manual")


def _event_label(name: str) -> str:
    event, _, action = name.partition(".")
    if not is_github_event(name) or event == "repository_dispatch":
        return f"On {name}"
    subject, verb = (_PLAIN_WORDS.get(part, part).replace("_", " ") for part in (event, action))
    return f"{subject.capitalize()} {verb}" if verb else f"On {subject}"
