"""What starts a loop."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from looparch_diagram.github_events import event_label
from looparch_diagram.model.keys import key
from looparch_diagram.model.schedule import MONTHS
from looparch_diagram.model.schedule_label import schedule_label
from looparch_diagram.words import kebab

TriggerType = Literal["schedule", "once", "event", "manual", "command", "cadence"]
# The zone of a schedule that follows the clock of whatever runs it.
LOCAL_TIME = "local"


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """One thing that starts a loop.

    By its `type`, `value` is a five-field cron, a UTC timestamp, an event's name, `manual`, a command such as
    `/refund`, or a cadence: words such as `daily`, for a schedule whose times are not known.
    """

    type: TriggerType
    value: str
    # The IANA zone of a schedule, or `LOCAL_TIME`. Without one it is UTC.
    timezone: str | None = key("text")
    # The id of the system that an event or a command comes from.
    system: str | None = key("text")
    # What narrows it, in words, such as "with the label bug".
    only: str | None = key("text")
    # Only members may use it, though others may start the loop in other ways.
    members_only: bool = key("flag", False)

    @property
    def label(self) -> str:
        """The trigger in plain words, such as "Weekdays 03:00 UTC"."""
        match self.type:
            case "schedule":
                return schedule_label(self.value).replace("UTC", self.timezone or "UTC")
            case "once":
                moment = datetime.fromisoformat(self.value)
                return f"Once, {moment.day} {MONTHS[moment.month - 1]} {moment.year} {moment:%H:%M} UTC"
            case "event" if self.value.startswith(f"{self.system}."):
                return kebab(self.value).replace("-", " ").capitalize()
            case "event":
                return event_label(self.value)
            case "manual":
                return "Manual"
            case "command":
                return f"On {self.value}"
            case "cadence":
                return self.value[:1].upper() + self.value[1:]


MANUAL = Trigger(type="manual", value="manual")
