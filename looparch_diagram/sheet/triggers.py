"""What starts a loop, as facts: each trigger, folded for a card, or summed up in one."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.sheet.facts import NARROWED, OFF, Fact
from looparch_diagram.words import listed

_TRIGGER_GLYPHS = {"schedule": "clock", "once": "calendar", "event": "zap", "manual": "hand"}
_TRIGGER_GLYPHS |= {"command": "message-square", "cadence": "clock"}
_TRIGGER_GLYPHS |= {"scheduled": "clock", "external-signal": "zap", "goal": "target"}
_MOST_TRIGGERS_UNFOLDED = _MOST_ROWS = 3
# About as many letters as one row holds, of a card and of a workflow's, which is usually wider.
_ROW, _WIDE_ROW = 33, 52
_LONGEST_NOTE, _LONGEST_TELLING_NOTE, _MOST_ENDINGS = 24, 52, 2
# The first of a trigger's conditions, if it names a run, with how that must end, or labels.
_TELLING = re.compile(
    r"(?:(?P<run>after .+?(?:, on (?:failure|success))?)|with the label (?P<label>.+?))"
    r"(?=$|, (?:on|of|not|if|by|for|when|with|without|members) )"
)
# A condition that is not worth its words: one that only leaves a few cases out, or has a pattern.
_UNSAID = re.compile(r"^(?:not|without) |[*[]")
_REMARK = re.compile("(?:Issue|Pull request review) comment created|Pull request review submitted")
_TIME_OF_DAY = re.compile(r"(?<=[a-z]) (?:at :\d\d$|\d\d:\d\d\b.*)")
_DISABLED = OFF._replace(text="Trigger disabled")


def trigger_facts(loop: Loop) -> list[Fact]:
    """One for each trigger, in order."""
    return _with_state(loop, [_trigger_fact(trigger, trigger.label) for trigger in loop.triggers])


def folded_trigger_facts(loop: Loop) -> list[Fact]:
    """With all that narrows each, but "Issue opened or edited" is one row, and equal labels stand once."""
    if len(loop.triggers) <= _MOST_TRIGGERS_UNFOLDED and not any(each.system for each in loop.triggers):
        return trigger_facts(loop)
    alike = _alike(loop.triggers, lambda trigger: (trigger.only, trigger.members_only))
    return _with_state(loop, [_trigger_fact(triggers[0], _label(triggers)) for triggers in alike])


def brief_trigger_facts(loop: Loop) -> list[Fact]:
    """For a card: at most three rows, whose tooltips have the rest."""
    room = _WIDE_ROW if loop.is_workflow else _ROW
    # That one trigger is for members is news only on a loop that anyone can start.
    is_open = loop.started_by == "anyone"
    triggers = [each if is_open else replace(each, members_only=False) for each in loop.triggers]
    rows = _brief_rows(triggers, room)
    if rows[1:] and rows[-1].text == MANUAL.label and len(joined := f"{rows[-2].text}, or manual") <= room:
        rows[-2:] = [rows[-2]._replace(text=joined, detail=f"{rows[-2].detail} {rows[-1].detail}")]
    if len(rows) > _MOST_ROWS:
        rest = rows[_MOST_ROWS - 1 :]
        detail = " ".join(row.sentence for row in rest)
        rows[_MOST_ROWS - 1 :] = [rest[0]._replace(text=f"{rest[0].text}, and more", detail=detail)]
    return _with_state(loop, rows)


def trigger_summary(loop: Loop, is_plain: bool) -> Fact | None:
    """For a row in a list: the first trigger, with "and more" if there are more than a start by hand.

    A plain one has no funnel and no time of day.
    """
    triggers = [each for each in loop.triggers if each.type != "manual"] or loop.triggers
    rows = _brief_rows(triggers, room=0)
    if rows and is_plain:
        kind = min(triggers, key=_lateness).type
        text = _TIME_OF_DAY.sub("", rows[0].text) if kind == "schedule" else rows[0].text
        rows[0] = rows[0]._replace(glyph=_TRIGGER_GLYPHS[kind], text=text)
    rows = [rows[0]._replace(text=f"{rows[0].text}, and more")] if len(rows) > 1 else rows
    return next((fact for fact in _with_state(loop, rows) if fact.glyph != OFF.glyph), None)


def _lateness(trigger: Trigger) -> tuple[bool, bool]:
    """Sorts a call and a start by hand last."""
    return trigger.type == "manual", trigger.value == "workflow_call"


def _brief_rows(triggers: Sequence[Trigger], room: int) -> list[Fact]:
    """One for each kind. An issue's and a pull request's share one if they are otherwise the same.

    So do the several kinds of comment.
    """
    # Which copy of the workflow a pull request runs is no part of what starts it.
    plain = [
        replace(each, value=each.value.replace("pull_request_target", "pull_request")) for each in triggers
    ]
    plain.sort(key=_lateness)
    kinds = _alike(plain, lambda trigger: trigger.type == "command" and trigger.members_only)
    rows: dict[str, Fact] = {}
    for row in (_brief_row(alike, room) for alike in kinds):
        rows[row.text] = _joined(row.text, [rows[row.text], row]) if row.text in rows else row
    for text, row in list(rows.items()):
        if text.startswith("Issue ") and (twin := rows.pop(text.replace("Issue", "Pull request", 1), None)):
            rows[text] = _joined(text.replace(" ", " or pull request ", 1), [row, twin])
    remarks = [row for row in rows.values() if _REMARK.fullmatch(row.text)]
    if len(remarks) > 1:
        has_review = any("review submitted" in row.text for row in remarks)
        rows = {text: row for text, row in rows.items() if row not in remarks[1:]}
        rows[remarks[0].text] = _joined("On a comment or review" if has_review else "On a comment", remarks)
    return list(rows.values())


def _joined(text: str, rows: Sequence[Fact]) -> Fact:
    glyph = rows[0].glyph if len({row.glyph for row in rows}) == 1 else NARROWED.glyph
    return Fact(glyph, text, detail=" ".join(row.detail for row in rows))


def _brief_row(alike: Sequence[Trigger], room: int) -> Fact:
    """The row of similar triggers. What narrows them is in words if there is `room`, or else a funnel."""
    first, notes = alike[0], {_narrowing(each) for each in alike if each.type != "manual"}
    whole = " ".join(dict.fromkeys(_trigger_fact(each, each.label).sentence for each in alike))
    row = Fact(_TRIGGER_GLYPHS[first.type], _brief_label(alike, max(room, _ROW)), detail=whole)
    if not any(notes):
        return row
    note = min(notes) if len(notes) == 1 else ""
    # Which label it takes, or which run it follows, is what tells such loops apart.
    may_tell = all(each.value.endswith((".labeled", "workflow_run.completed")) for each in alike)
    telling = _TELLING.match(note) if may_tell else None
    if telling and len(telling["run"] or telling["label"]) <= _LONGEST_TELLING_NOTE:
        text = f"After{telling[0][5:]}" if telling["run"] else f"{row.text} {telling['label']}"
        row = row._replace(text=text.replace(" or with the label ", " or "))
        return row if telling[0] == note else row._replace(glyph=NARROWED.glyph)
    if 0 < len(note) <= min(_LONGEST_NOTE, room - len(f"{row.text} ()")) and not _UNSAID.search(note):
        return row._replace(text=f"{row.text} ({note})")
    return row._replace(glyph=NARROWED.glyph)


def _brief_label(alike: Sequence[Trigger], room: int) -> str:
    """Many things that happen to one subject are summed up, as in "Pull request opened or updated"."""
    subject = _subject_and_ending(alike[0])[0]
    endings = list(dict.fromkeys(_subject_and_ending(each)[1] for each in alike))
    if alike[0].type == "event":
        endings = [each for each in endings if not (each == "reopened" and "opened" in endings)]
        if len(endings) > _MOST_ENDINGS:
            endings = [*(each for each in endings if each in ("opened", "created")), "updated"]
    elif len(_label(alike)) > room and len(endings) > _MOST_ENDINGS:
        endings = [*endings[:_MOST_ENDINGS], "others"]
    return subject.replace("{}", listed(endings, "or"), 1) if all(endings) else subject


def _alike(triggers: Iterable[Trigger], also_by: Callable[[Trigger], Hashable]) -> list[list[Trigger]]:
    """Those whose labels differ only in their endings, together."""
    found = defaultdict(list)
    for trigger in triggers:
        found[_subject_and_ending(trigger)[0], also_by(trigger)].append(trigger)
    return list(found.values())


def _label(alike: Sequence[Trigger]) -> str:
    """Such as "Issue opened or edited"."""
    words = listed(dict.fromkeys(_subject_and_ending(each)[1] for each in alike), "or")
    subject = _subject_and_ending(alike[0])[0]
    return subject.replace("{}", words, 1) if words else subject


def _subject_and_ending(trigger: Trigger) -> tuple[str, str]:
    """The label, with `{}` for the part in which it differs from similar labels, and that part."""
    if trigger.type == "command":
        return "On {}", trigger.value
    action = trigger.value.partition(".")[2].replace("synchronize", "updated").replace("_", " ")
    before, found, after = trigger.label.rpartition(f" {action}")
    if trigger.type == "event" and action and found and after in ("", " (target)"):
        return f"{before} {{}}{after}", action
    return trigger.label, ""


def _narrowing(trigger: Trigger) -> str:
    return ", ".join(filter(None, (trigger.only, "members only" * trigger.members_only)))


def _trigger_fact(trigger: Trigger, label: str) -> Fact:
    note = ", ".join(filter(None, ("times not known" * (trigger.type == "cadence"), _narrowing(trigger))))
    return Fact(_TRIGGER_GLYPHS[trigger.type], f"{label} ({note})" if note else label)


def _with_state(loop: Loop, triggers: list[Fact]) -> list[Fact]:
    """With a contract's trigger in place of none, and struck out if the loop or that trigger is off."""
    contract = loop.attached_contract
    if contract and not triggers:
        triggers = [Fact(_TRIGGER_GLYPHS[contract.trigger], contract.trigger_label)]
    if loop.enabled and (contract is None or contract.enabled):
        return triggers
    return [*(fact._replace(is_off=True) for fact in triggers), _DISABLED if loop.enabled else OFF]
