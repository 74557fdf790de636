"""A Loop Contract: the limits that a loop runs under."""

import re
from dataclasses import dataclass, field
from typing import Literal

from looparch_diagram.words import count

ContractTrigger = Literal["manual", "scheduled", "goal", "external-signal"]

_TRIGGER_LABELS = {
    "manual": "Manual",
    "scheduled": "Scheduled",
    "goal": "On a goal",
    "external-signal": "On a signal",
}
_RUNS_PER_DAY = {"minute": 1440, "hour": 24, "day": 1, "night": 1, "weekday": 5 / 7, "week": 1 / 7}
_RUNS_PER_DAY |= {"fortnight": 1 / 14, "month": 1 / 30, "quarter": 1 / 91, "year": 1 / 365}


def cadence_pace(cadence: str) -> float | None:
    """Runs a day, for words like `weekly` and `every 6 hours`. `on-commit` and the like have none."""
    words = " ".join(re.split(r"[\s_-]+", cadence.strip().casefold())).replace("daily", "day")
    if words in ("on demand", "manual", "never"):
        return 0
    found = re.fullmatch(r"(?:every )?(?:([1-9]\d{0,5}) ?)?([a-z]+?)(?:s|ly)?", words)
    # `3 daily` may be three times a day or every third day.
    if not found or found[2] not in _RUNS_PER_DAY or (found[1] and cadence.strip().casefold().endswith("ly")):
        return None
    return _RUNS_PER_DAY[found[2]] / int(found[1] or 1)


@dataclass(frozen=True, kw_only=True)
class Contract:
    """What a Loop Contract says of a loop's trigger, stops, budget and gates."""

    id: str
    trigger: ContractTrigger
    enabled: bool
    state_spine: str
    max_iterations: int
    title: str | None = None
    goal: str | None = None
    # A word such as "weekly", never a time.
    cadence: str | None = None
    inputs: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    connectors: tuple[str, ...] = ()
    triage_outputs: tuple[str, ...] = ()
    timeout_minutes: int | None = None
    stops_without_progress: bool = False
    max_minutes: int | None = None
    max_tokens: int | None = None
    max_usd: float | None = None
    # The deprecated `hardStops.timeout` and `hardStops.budget`, whose units the format does not give.
    unitless_timeout: int | None = None
    unitless_budget: int | None = None
    review_gates: tuple[str, ...] = ()
    model: str | None = None
    # Only ever text.
    command: str | None = None
    needs_approval: bool = True
    # Each as "ACTION MATCH PATTERN".
    command_rules: tuple[str, ...] = ()
    # Of all the connectors that its pack describes.
    read_only: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def trigger_label(self) -> str:
        return _TRIGGER_LABELS[self.trigger] + (f", {self.cadence}" if self.cadence else "")

    @property
    def stops(self) -> list[str]:
        stops = [
            count(self.max_iterations, "iteration"),
            self.timeout_minutes and f"{self.timeout_minutes:,} min",
            self.unitless_timeout and f"timeout {self.unitless_timeout:,}",
            self.stops_without_progress and "no progress",
        ]
        return [stop for stop in stops if isinstance(stop, str)]

    @property
    def budget(self) -> list[str]:
        ceilings = [
            self.max_minutes and f"{self.max_minutes:,} min",
            self.max_tokens and count(self.max_tokens, "token"),
            self.max_usd and re.sub(r"(\.\d)$", r"\g<1>0", f"${self.max_usd:,.15g}"),
            self.unitless_budget and f"{self.unitless_budget:,} (no unit)",
        ]
        return [ceiling for ceiling in ceilings if isinstance(ceiling, str)]
