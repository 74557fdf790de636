"""What is known of a loop, as short statements that every output can show."""

from typing import NamedTuple

from looparch_diagram.model.blueprint import STAGE
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import Link, Loop
from looparch_diagram.words import listed, one_line

_TRIGGER_GLYPHS = {"schedule": "clock", "once": "calendar", "event": "zap", "manual": "hand"}
_TRIGGER_GLYPHS |= {"command": "message-square", "cadence": "clock"}
_TRIGGER_GLYPHS |= {"scheduled": "clock", "external-signal": "zap", "goal": "target"}


class Fact(NamedTuple):
    """One with no glyph is a paragraph. `links` are the systems that `text` names."""

    glyph: str | None
    text: str
    is_off: bool = False
    is_gap: bool = False
    links: tuple[Link, ...] = ()

    @property
    def sentence(self) -> str:
        line = one_line(self.text)
        return line if line.endswith((".", "!", "?", "。")) else f"{line}."


def trigger_facts(loop: Loop) -> list[Fact]:
    contract = loop.attached_contract
    is_off = contract is not None and not contract.enabled
    facts = [Fact(_TRIGGER_GLYPHS[trigger.type], trigger.label, is_off) for trigger in loop.triggers]
    if contract and not facts:
        facts.append(Fact(_TRIGGER_GLYPHS[contract.trigger], contract.trigger_label, is_off))
    return facts + [Fact("circle-pause", "Trigger disabled")] * is_off


def stop_facts(contract: Contract) -> list[Fact]:
    facts = [Fact("octagon-x", f"Stops at {listed(contract.stops, 'or')}")]
    return facts + [Fact("wallet", f"Budget: {', '.join(contract.budget)}")] * bool(contract.budget)


def gate_facts(contract: Contract) -> list[Fact]:
    return [Fact("shield-check", f"Gates: {', '.join(contract.review_gates)}")] * bool(contract.review_gates)


def starting_stage(loop: Loop) -> str | None:
    return loop.attached_blueprint.term(STAGE) if loop.attached_blueprint else None


def safeguard_facts(loop: Loop) -> list[Fact]:
    facts = (
        stop_facts(loop.attached_contract) + gate_facts(loop.attached_contract)
        if loop.attached_contract
        else []
    )
    stage = starting_stage(loop)
    return facts + [Fact("flag", f"Starts at {stage}")] * bool(stage)
