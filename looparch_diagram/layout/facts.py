"""What a loop's card says of it, as rows of a glyph and a few words."""

from looparch_diagram.model.architecture import Loop
from looparch_diagram.model.trigger import TriggerType

Row = tuple[str, str]

_TRIGGER_GLYPHS: dict[TriggerType, str] = {
    "schedule": "clock",
    "once": "calendar",
    "event": "zap",
    "manual": "hand",
}


def trigger_rows(loop: Loop) -> list[Row]:
    return [(_TRIGGER_GLYPHS[trigger.type], trigger.label) for trigger in loop.triggers]
