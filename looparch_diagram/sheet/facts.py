"""A fact, which is one short statement on a card, and the facts that the legend explains."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from looparch_diagram.model.loop import Link
from looparch_diagram.words import one_line

# What a reviewer looks for first: a way in for outsiders, something to protect, and a person in between.
Tone = Literal["open", "sensitive", "guarded"]


class Fact(NamedTuple):
    """A statement with its Lucide glyph, or a paragraph with none. `links` are the systems that it names."""

    glyph: str | None
    text: str
    is_off: bool = False
    is_gap: bool = False
    links: tuple[Link, ...] = ()
    tone: Tone | None = None
    # What a card leaves to its tooltip.
    detail: str = ""
    # Where `text` is some words and then a list of systems: those words, and each system's id and name.
    lead: str = ""
    systems: tuple[tuple[str, str], ...] = ()

    @property
    def sentence(self) -> str:
        line = one_line(self.detail or self.text)
        return line if line.endswith((".", "!", "?", "。")) else f"{line}."


Facts = tuple[Fact, ...]

SENSITIVE = Fact("lock", "Sensitive", tone="sensitive")
UNTRUSTED = Fact("triangle-alert", "Untrusted", tone="open")
ANYONE = Fact("door-open", "Anyone can start it", tone="open")
MEMBERS = Fact("key-round", "Only members can start it")
STARTERS_UNKNOWN = Fact("circle-question-mark", "Who can start it is not known")
MAY_WRITE_MORE = Fact("circle-question-mark", "May write more than is shown")
OFF = Fact("circle-pause", "Switched off")
APPROVAL = Fact("user-check", "Waits for approval", tone="guarded")
NARROWED = Fact("funnel", "Filtered trigger")
UNKNOWN = Fact("circle-question-mark", "Partly unknown")
ASSUMED = Fact("circle-dashed", "Assumed")
ASSUMED_MEANING = "Allowed, may be unused"
SENSOR, ACTUATOR = Fact("eye", "Sensor"), Fact("pencil", "Actuator")
ROLE_FACTS = {"sensor": (SENSOR,), "actuator": (ACTUATOR,), "both": (SENSOR, ACTUATOR), "unused": ()}

_LEGEND = (
    SENSITIVE._replace(text="Sensitive: needs protecting"),
    UNTRUSTED._replace(text="Untrusted: open to outsiders"),
    ANYONE,
    APPROVAL,
    OFF,
    NARROWED,
    UNKNOWN._replace(text="May have more access"),
)


def legend_of(*shown: Iterable[Fact]) -> Facts:
    """What the glyphs of these facts mean."""
    glyphs = {fact.glyph for facts in shown for fact in facts}
    return tuple(fact for fact in _LEGEND if fact.glyph in glyphs)
