"""The sheet of the inventory: a row for each loop, in columns that never change."""

import re

from looparch_diagram.analysis.view import View
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.model.schedule import CRON_FOR_WORD, runs_per_week
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.sheet.table import Table, cell

HEADINGS = (
    *("id", "name", "repository", "owner", "agent", "model", "triggers", "runs_per_week", "started_by"),
    *("approval", "observes", "acts_on", "secrets", "source"),
)
_IN_A_WEEK = {"second": 604_800, "minute": 10_080, "hour": 168, "day": 7, "week": 1, "month": 12 * 7 / 365.25}


def inventory_of(view: View) -> Table:
    def linked(loop: Loop, kind: AccessKind) -> str:
        systems = view.whole.index.systems
        links = (link for link in loop.links if link.kind == kind)
        return "; ".join(systems[link.system].name + " (assumed)" * link.assumed for link in links)

    def row(loop: Loop) -> list[str]:
        own = {
            "id": loop.id,
            "name": loop.name,
            "repository": loop.repository or loop.repository_id or "",
            "triggers": cell(loop, ["each trigger"]) + " (switched off)" * (not loop.enabled),
            "runs_per_week": _weekly_runs(loop),
            "started_by": cell(loop, ["started by"]),
            "approval": loop.approval or "",
            "observes": linked(loop, "observe"),
            "acts_on": linked(loop, "act"),
            "secrets": "; ".join(loop.secrets),
        }
        return [own[heading] if heading in own else cell(loop, [heading]) for heading in HEADINGS]

    return Table("", HEADINGS, [row(loop) for loop in view.loops])


def _weekly_runs(loop: Loop) -> str:
    """Of its schedules together. Empty if it has none, or one whose pace is not known."""
    paces = [_pace(trigger) for trigger in loop.triggers if trigger.type in ("schedule", "cadence")]
    if not loop.enabled:
        return "0"
    return f"{round(sum(paces), 2):g}" if paces and all(paces) else ""


def _pace(trigger: Trigger) -> float:
    """0 if it is not known."""
    if trigger.type == "schedule":
        return runs_per_week(trigger.value)
    words = re.sub(
        r" (?:around|between) [^a-z]*(?:and [^a-z]*)?$|(?<=weekly) on \w+day\b", "", trigger.value.lower()
    )
    if every := re.fullmatch(rf"every (?:([1-9]\d{{0,8}}) ?)?({'|'.join(_IN_A_WEEK)})s?", words):
        return _IN_A_WEEK[every[2]] / int(every[1] or 1)
    return runs_per_week(CRON_FOR_WORD[words]) if words in CRON_FOR_WORD else 0
