"""JSON as text."""

import json
import re
from typing import Any

from looparch_diagram.renderers.drawing import Drawing


def render(drawing: Drawing[dict[str, Any]]) -> bytes:
    return json_text(drawing.sheet).encode()


def json_text(data: Any) -> str:
    """Readable, and still safe to print: what could steer a terminal is escaped."""
    text = json.dumps(data, indent=2, ensure_ascii=False)
    return (
        re.sub("[\x7f-\x9f\u2028-\u202e\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
    )
