"""All that can be said of a loop, as one table of topics, and which topics each view takes.

A new fact is a row of `TOPICS`. The explorer's panel shows every row that has a heading, and another view
shows it once it is named in that view's list below.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.model.blueprint import STAGE
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import Limits, Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.sheet.facts import (
    ANYONE,
    APPROVAL,
    MAY_WRITE_MORE,
    MEMBERS,
    OFF,
    STARTERS_UNKNOWN,
    UNKNOWN,
    Fact,
    Facts,
)
from looparch_diagram.sheet.triggers import brief_trigger_facts, folded_trigger_facts, trigger_facts
from looparch_diagram.words import count, listed

# The value of a list that is known to be empty.
NONE = "none"


class Topic(NamedTuple):
    """One thing that is known of a loop. `read` gives whole facts, or bare values for the heading."""

    read: Callable[[Loop], Iterable[Fact | str | None]]
    heading: str = ""
    glyph: str | None = None
    # How the explorer sets a value: a place is a line of a file, which it links to.
    form: Literal["words", "code", "address", "place"] = "words"


def has_unknown_starters(loop: Loop) -> bool:
    """Whether its definition was read, an event or a command starts it, and that left open who can."""
    return bool(loop.origin) and loop.started_by is None and is_started_by_people(loop)


def is_started_by_people(loop: Loop) -> bool:
    return any(trigger.type in ("event", "command") for trigger in loop.triggers)


def _starters(loop: Loop) -> list[Fact]:
    """Who can start it. `members` is left unsaid where only a schedule or a button starts the loop."""
    if loop.started_by == "anyone":
        return [ANYONE]
    if has_unknown_starters(loop):
        return [unknown_starters(loop)]
    return [MEMBERS] if loop.started_by == "members" and is_started_by_people(loop) else []


def unknown_starters(loop: Loop) -> Fact:
    """That it is not known who can start it, with where the answer lies if that is another workflow."""
    events = {trigger.value.partition(".")[0] for trigger in loop.triggers}
    places = {
        "the shared workflow": "/.github/workflows/" in (loop.calls or "").removeprefix("./"),
        "its callers": "workflow_call" in events,
        "the earlier run": "workflow_run" in events,
    }
    if place := next(filter(places.get, places), None):
        detail = f"{STARTERS_UNKNOWN.text}: it depends on {place}"
        return STARTERS_UNKNOWN._replace(text=f"Who can start it depends on {place}", detail=detail)
    return STARTERS_UNKNOWN


def _network(loop: Loop) -> Sequence[str]:
    return [] if loop.network is None else ["any host"] if "*" in loop.network else loop.network or [NONE]


def _approval(loop: Loop) -> list[Fact]:
    return [APPROVAL._replace(text=f"Approval: {loop.approval}")] if names_somebody(loop.approval) else []


def _limits(limits: Limits) -> list[Fact]:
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


def _contract_stops(contract: Contract | None) -> list[Fact]:
    return _stops_and_budget(contract.stops, contract.budget) if contract else []


def _contract_gates(contract: Contract | None) -> list[Fact]:
    gates = ", ".join(contract.review_gates) if contract else ""
    return [Fact("shield-check", f"Gates: {gates}")] if gates else []


def starting_stage(loop: Loop) -> str | None:
    return loop.attached_blueprint.term(STAGE) if loop.attached_blueprint else None


def _stage(loop: Loop) -> list[Fact]:
    return [Fact("flag", f"Starts at {stage}")] if (stage := starting_stage(loop)) else []


TOPICS = {
    "triggers": Topic(folded_trigger_facts),
    "brief triggers": Topic(brief_trigger_facts),
    "each trigger": Topic(trigger_facts),
    "starters": Topic(_starters),
    "started by": Topic(lambda loop: ["not known" if has_unknown_starters(loop) else loop.started_by]),
    "approval": Topic(_approval),
    "stops": Topic(lambda loop: _contract_stops(loop.attached_contract)),
    "gates": Topic(lambda loop: _contract_gates(loop.attached_contract)),
    "stage": Topic(_stage),
    "unknown": Topic(lambda loop: [UNKNOWN._replace(text=text) for text in loop.unknown], "Not known"),
    "owner": Topic(lambda loop: [loop.owner], "Owner", "users"),
    "agent": Topic(lambda loop: [loop.agent], "Agent", "bot"),
    "model": Topic(lambda loop: [loop.model], "Model", "cpu", "code"),
    "tools": Topic(lambda loop: loop.tools or [NONE] * loop.limits_tools, "Tools", "wrench", "code"),
    "secrets": Topic(lambda loop: ["all"] if "*" in loop.secrets else loop.secrets, "Secrets", "key", "code"),
    "network": Topic(_network, "Network", "globe", "code"),
    "limits": Topic(lambda loop: _limits(loop.limits), "Limits"),
    "tags": Topic(lambda loop: loop.tags, "Tags", "tag", "code"),
    "url": Topic(lambda loop: [loop.url], "Runs", "link", "address"),
    "source": Topic(lambda loop: [loop.source], "Defined in", "file-code", "place"),
    "calls": Topic(lambda loop: [loop.calls], "Calls", "workflow", "code"),
    "repository": Topic(lambda loop: [loop.repository], "Repository", form="address"),
    "prompt file": Topic(lambda loop: [loop.prompt_file], "Prompt file", form="code"),
}

SAFEGUARDS = ("limits", "stops", "gates", "stage")
ON_A_CARD = ("agent", "owner", "brief triggers", "starters", "approval")
IN_A_TOOLTIP = ("agent", "model", "owner", "triggers", "starters", "approval", "limits", "unknown")
ABOVE_THE_STEPS = ("tags", "source", "calls", "url", "unknown")
IN_THE_STEPS = {
    "When": ("triggers", "starters"),
    "Do": ("agent", "tools", "model", "secrets", "network"),
    "Check": ("approval", "gates"),
    "Stop": ("limits", "stops"),
}
# The table's columns, on either side of those of the links.
BEFORE_THE_LINKS = {
    "Owner": ("owner",),
    "Agent": ("agent",),
    "Triggers": ("each trigger",),
    "Started by": ("started by",),
}
AFTER_THE_LINKS = {
    "Safeguards": ("approval", *SAFEGUARDS),
    "Secrets": ("secrets",),
    "Network": ("network",),
    "Tags": ("tags",),
    "Source": ("source",),
    "Calls": ("calls",),
}


def facts_of(loop: Loop, *topics: str, labelled: bool = False) -> Facts:
    """The facts of these topics. Bare values make one, such as "Tools: Read, Grep" if `labelled`."""
    facts: list[Fact] = []
    for topic in map(TOPICS.__getitem__, topics):
        found = list(filter(None, topic.read(loop)))
        facts += (fact for fact in found if isinstance(fact, Fact))
        if values := ", ".join(value for value in found if isinstance(value, str)):
            facts.append(Fact(topic.glyph, f"{topic.heading}: {values}" if labelled else values))
    return tuple(facts)


def tooltip_of(loop: Loop) -> str:
    texts = filter(None, (loop.name, loop.origin and loop.description))
    facts = (*(Fact(None, text) for text in texts), *facts_of(loop, *IN_A_TOOLTIP, labelled=True))
    return " ".join(fact.sentence for fact in facts)


def has_unknown_writes(loop: Loop) -> bool:
    return loop.may_write_more or any(link.assumed and link.kind == "act" for link in loop.link_details)


def flags_of(loop: Loop, marks_assumed: bool = True) -> Facts:
    """What a row in a list says of it by glyphs alone. Their texts are for tooltips."""
    flags = [fact for fact in facts_of(loop, *["starters"] * loop.enabled, "approval") if fact.tone]
    doubts = [unknown_starters(loop).text] if has_unknown_starters(loop) else []
    if loop.may_write_more or (marks_assumed and has_unknown_writes(loop)):
        doubts.append(MAY_WRITE_MORE.text)
    if not loop.enabled:
        flags.append(OFF)
    if doubts:
        flags.append(UNKNOWN._replace(text=f"{'. '.join(doubts)}."))
    return tuple(flags)
