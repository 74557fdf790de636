"""What is known of a loop, a system or a link, as short statements that every output can show."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from looparch_diagram.model.blueprint import STAGE
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import LINK_LABELS, Access, AccessKind, Limits, Link, LinkKind, Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.words import count, listed, one_line

# What a reviewer looks for first: a way in for outsiders, something to protect, and a person in between.
Tone = Literal["open", "sensitive", "guarded"]

_TRIGGER_GLYPHS = {"schedule": "clock", "once": "calendar", "event": "zap", "manual": "hand"}
_TRIGGER_GLYPHS |= {"command": "message-square", "cadence": "clock"}
_TRIGGER_GLYPHS |= {"scheduled": "clock", "external-signal": "zap", "goal": "target"}
_MOST_TRIGGERS_UNFOLDED = 3


class Fact(NamedTuple):
    """One with no glyph is a paragraph. `links` are the systems that `text` names."""

    glyph: str | None
    text: str
    is_off: bool = False
    is_gap: bool = False
    links: tuple[Link, ...] = ()
    tone: Tone | None = None

    @property
    def sentence(self) -> str:
        line = one_line(self.text)
        return line if line.endswith((".", "!", "?", "。")) else f"{line}."


SENSITIVE = Fact("lock", "Sensitive", tone="sensitive")
UNTRUSTED = Fact("triangle-alert", "Untrusted", tone="open")
ANYONE = Fact("door-open", "Anyone can start it", tone="open")
MEMBERS = Fact("key-round", "Only members can start it")
APPROVAL = Fact("user-check", "Waits for approval", tone="guarded")
UNKNOWN = Fact("circle-question-mark", "Partly unknown")
NARROWED = "funnel"
_DISABLED = Fact("circle-pause", "Trigger disabled")


def trigger_facts(loop: Loop) -> list[Fact]:
    """One for each trigger, in order."""
    return _with_contract(loop, [_trigger_fact(trigger, trigger.label) for trigger in loop.triggers])


def folded_trigger_facts(loop: Loop) -> list[Fact]:
    """For a card: "Issue opened or edited" is one row, and equal labels stand once."""
    if len(loop.triggers) <= _MOST_TRIGGERS_UNFOLDED and not any(each.system for each in loop.triggers):
        return trigger_facts(loop)
    rows: dict[tuple[str, str, str | None], tuple[Trigger, dict[str, None]]] = {}
    for trigger in loop.triggers:
        subject, ending = _subject_and_ending(trigger)
        key = (subject, trigger.type if ending else "", trigger.only)
        _, endings = rows.setdefault(key, (trigger, {}))
        endings[ending] = None
    facts = [
        _trigger_fact(first, subject.replace("{}", listed(endings, "or"), 1) if any(endings) else subject)
        for (subject, _, _), (first, endings) in rows.items()
    ]
    return _with_contract(loop, facts)


def trigger_summary(loop: Loop) -> Fact | None:
    """For a row in a list: the first trigger, and how many more. A funnel marks a narrowed one."""
    bare = replace(loop, triggers=tuple(replace(trigger, only=None) for trigger in loop.triggers))
    rows = [fact for fact in folded_trigger_facts(bare) if fact != _DISABLED]
    if not rows:
        return None
    first = rows[0]._replace(glyph=NARROWED) if loop.triggers and loop.triggers[0].only else rows[0]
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
    note = ", ".join(filter(None, notes))
    return Fact(_TRIGGER_GLYPHS[trigger.type], f"{label} ({note})" if note else label)


def _with_contract(loop: Loop, triggers: list[Fact]) -> list[Fact]:
    contract = loop.attached_contract
    if contract is None:
        return triggers
    facts = triggers or [Fact(_TRIGGER_GLYPHS[contract.trigger], contract.trigger_label)]
    if contract.enabled:
        return facts
    return [*(fact._replace(is_off=True) for fact in facts), _DISABLED]


def start_facts(loop: Loop) -> list[Fact]:
    """Who can start it. `members` is left unsaid where only a schedule or a button starts the loop."""
    if loop.started_by == "anyone":
        return [ANYONE]
    is_started_by_people = any(trigger.type in ("event", "command") for trigger in loop.triggers)
    return [MEMBERS] if loop.started_by == "members" and is_started_by_people else []


def approval_facts(loop: Loop) -> list[Fact]:
    return [APPROVAL._replace(text=f"Approval: {loop.approval}")] if names_somebody(loop.approval) else []


def loop_marks(loop: Loop) -> list[Fact]:
    """What a row in a list says of it by glyphs alone. Their texts are for tooltips."""
    marks = [fact for fact in start_facts(loop) if fact.tone] + approval_facts(loop)
    return [*marks, UNKNOWN._replace(text=" ".join(loop.unknown))] if loop.unknown else marks


def system_facts(system: System) -> list[Fact]:
    return [fact for fact, holds in ((SENSITIVE, system.sensitive), (UNTRUSTED, system.untrusted)) if holds]


def stop_facts(contract: Contract) -> list[Fact]:
    return _stops_and_budget(contract.stops, contract.budget)


def limit_facts(limits: Limits) -> list[Fact]:
    stops = [limits.minutes and f"{limits.minutes:,} min", limits.turns and count(limits.turns, "turn")]
    budget = [
        limits.usd and f"${limits.usd:,.2f}".removesuffix(".00"),
        limits.credits and count(limits.credits, "credit"),
        limits.daily_credits and f"{count(limits.daily_credits, 'credit')} a day",
    ]
    facts = _stops_and_budget(
        *([text for text in texts if isinstance(text, str)] for texts in (stops, budget))
    )
    if limits.until:
        facts.append(Fact("calendar-x", f"Runs until {limits.until}"))
    return facts


def _stops_and_budget(stops: Sequence[str], budget: Sequence[str]) -> list[Fact]:
    facts = [Fact("octagon-x", f"Stops at {listed(stops, 'or')}")] if stops else []
    if budget:
        facts.append(Fact("wallet", f"Budget: {', '.join(budget)}"))
    return facts


def gate_facts(contract: Contract) -> list[Fact]:
    return (
        [Fact("shield-check", f"Gates: {', '.join(contract.review_gates)}")] if contract.review_gates else []
    )


def starting_stage(loop: Loop) -> str | None:
    return loop.attached_blueprint.term(STAGE) if loop.attached_blueprint else None


def safeguard_facts(loop: Loop) -> list[Fact]:
    """Its limits, and those of its contract and its blueprint."""
    facts = limit_facts(loop.limits)
    if loop.attached_contract:
        facts += stop_facts(loop.attached_contract) + gate_facts(loop.attached_contract)
    if stage := starting_stage(loop):
        facts.append(Fact("flag", f"Starts at {stage}"))
    return facts


def accesses_of(loop: Loop, link: Link) -> list[Access]:
    """The link's directions of which more than the system is known."""
    return [
        access
        for access in loop.link_details
        if access.system == link.system and link.kind in (access.kind, "both")
    ]


def assumed_directions(loop: Loop, link: Link) -> frozenset[AccessKind]:
    return frozenset(access.kind for access in accesses_of(loop, link) if access.assumed)


def assumed_note(loop: Loop, link: Link) -> str | None:
    """Such as "assumed", or "acting assumed" of a two-way link whose observing is known."""
    assumed = assumed_directions(loop, link)
    if link.kind == "both" and len(assumed) == 1:
        return "acting assumed" if "act" in assumed else "observing assumed"
    return "assumed" if assumed else None


def link_sentence(loop: Loop, link: Link, system: System) -> str:
    """Such as "Refunds acts on Billing: refunds up to $200"."""
    note = assumed_note(loop, link)
    sentence = f"{loop.name} {LINK_LABELS[link.kind]} {system.name}" + (f" ({note})" if note else "")
    hows = "; ".join(access.how for access in accesses_of(loop, link) if access.how)
    return f"{sentence}: {hows}" if hows else sentence


def unlined_facts(
    system: System, badges: Sequence[Link], writers: Sequence[str], lines: Collection[LinkKind]
) -> list[Fact]:
    """What a system's card says of its links that are `badges`.

    `writers` are the names of the badges' loops that act, and `lines` the kinds of its other links.
    """
    has_acting_line = "act" in lines or "both" in lines
    facts = []
    if writers and system.sensitive:
        lead = "Also acted on by" if has_acting_line else "Acted on by"
        facts.append(Fact("pencil", f"{lead} {listed(writers)}"))
    elif writers:
        noun = "more loop" if has_acting_line else "loop"
        facts.append(
            Fact("pencil", f"{count(len(writers), noun)} {'acts' if len(writers) == 1 else 'act'} on it")
        )
    if readers := len(badges) - len(writers):
        noun = "more loop" if "observe" in lines or "both" in lines else "loop"
        facts.append(Fact("eye", f"{count(readers, noun)} {'observes' if readers == 1 else 'observe'} it"))
    return facts
