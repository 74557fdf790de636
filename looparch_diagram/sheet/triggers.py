"""What starts a loop, as facts: each trigger, folded for a card, or summed up in one."""

from dataclasses import replace

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.sheet.facts import NARROWED, OFF, Fact
from looparch_diagram.words import listed

_TRIGGER_GLYPHS = {"schedule": "clock", "once": "calendar", "event": "zap", "manual": "hand"}
_TRIGGER_GLYPHS |= {"command": "message-square", "cadence": "clock"}
_TRIGGER_GLYPHS |= {"scheduled": "clock", "external-signal": "zap", "goal": "target"}
_MOST_TRIGGERS_UNFOLDED = 3
_DISABLED = OFF._replace(text="Trigger disabled")


def trigger_facts(loop: Loop) -> list[Fact]:
    """One for each trigger, in order."""
    return _with_state(loop, [_trigger_fact(trigger, trigger.label) for trigger in loop.triggers])


def folded_trigger_facts(loop: Loop) -> list[Fact]:
    """For a card: "Issue opened or edited" is one row, and equal labels stand once."""
    if len(loop.triggers) <= _MOST_TRIGGERS_UNFOLDED and not any(each.system for each in loop.triggers):
        return trigger_facts(loop)
    rows: dict[tuple[str, str, str | None, str | None], tuple[Trigger, dict[str, None]]] = {}
    for trigger in loop.triggers:
        subject, ending = _subject_and_ending(trigger)
        key = (subject, trigger.type if ending else "", trigger.only, trigger.started_by)
        _, endings = rows.setdefault(key, (trigger, {}))
        endings[ending] = None
    facts = [
        _trigger_fact(first, subject.replace("{}", listed(endings, "or"), 1) if any(endings) else subject)
        for (subject, *_), (first, endings) in rows.items()
    ]
    return _with_state(loop, facts)


def trigger_summary(loop: Loop) -> Fact | None:
    """For a row in a list: the first trigger, and how many more. A funnel marks a narrowed one."""
    bare = replace(
        loop, triggers=tuple(replace(trigger, only=None, started_by=None) for trigger in loop.triggers)
    )
    rows = [fact for fact in folded_trigger_facts(bare) if fact.glyph != OFF.glyph]
    if not rows:
        return None
    first = rows[0]._replace(glyph=NARROWED.glyph) if loop.triggers and loop.triggers[0].only else rows[0]
    if len(rows) == 1:
        return first
    others = "manual" if [row.text for row in rows[1:]] == [MANUAL.label] else f"{len(rows) - 1} more"
    return first._replace(text=f"{first.text}, or {others}")


def _subject_and_ending(trigger: Trigger) -> tuple[str, str]:
    """The label, with `{}` for the part in which it differs from similar labels, and that part."""
    if trigger.type == "command":
        return "On {}", trigger.value
    action = trigger.value.partition(".")[2].replace("synchronize", "updated").replace("_", " ")
    before, found, after = trigger.label.rpartition(f" {action}")
    if trigger.type == "event" and action and found and after in ("", " (target)"):
        return f"{before} {{}}{after}", action
    return trigger.label, ""


def _trigger_fact(trigger: Trigger, label: str) -> Fact:
    notes = ["times not known" if trigger.type == "cadence" else None, trigger.only]
    if trigger.started_by == "members":
        notes.append("members only")
    note = ", ".join(filter(None, notes))
    return Fact(_TRIGGER_GLYPHS[trigger.type], f"{label} ({note})" if note else label)


def _with_state(loop: Loop, triggers: list[Fact]) -> list[Fact]:
    """With a contract's trigger in place of none, and struck out if the loop or that trigger is off."""
    contract = loop.attached_contract
    if contract and not triggers:
        triggers = [Fact(_TRIGGER_GLYPHS[contract.trigger], contract.trigger_label)]
    if loop.enabled and (contract is None or contract.enabled):
        return triggers
    return [*(fact._replace(is_off=True) for fact in triggers), _DISABLED if loop.enabled else OFF]
