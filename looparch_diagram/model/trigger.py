"""What starts a loop."""

from dataclasses import dataclass
from typing import Literal

TriggerType = Literal["schedule", "once", "event", "manual"]


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """`value` is a five-field cron, a UTC timestamp, an event's name or `manual`, according to `type`."""

    type: TriggerType
    value: str


MANUAL = Trigger(type="manual", value="manual")
