"""Users' text and ids inside Mermaid."""

import re
from typing import Any

from looparch_diagram.layout.bidi import marks_around
from looparch_diagram.model.index import CardKey
from looparch_diagram.renderers.templating import Verbatim
from looparch_diagram.words import one_line

# Punctuation has meanings in labels, and `direction LR` swallows its line.
_MEANINGFUL = re.compile(r"[!-/:-@\[-`{-~]|[^\S ]|(?<=direction) ")
# Mermaid acts on `$$`, `\n`, `fa:fa-x` and its own internal escapes even when encoded, so they are split.
_STILL_ACTIVE = "(?<=#36;)(?=#36;)|(?<=#92;)(?=n)|(?<=#58;)(?=fa#45;)"
_OWN_ESCAPE = "(?<=ﬂ)(?=°)|(?<=¶)(?=ß)"


def mermaid_label(value: Any) -> str:
    label = _MEANINGFUL.sub(lambda match: f"#{ord(match[0])};", one_line(str(value))) or "#32;"
    # Mermaid writes a reference without its `&`.
    before, after = (mark.removeprefix("&") for mark in marks_around(str(value)))
    return before + re.sub(f"{_STILL_ACTIVE}|{_OWN_ESCAPE}", "<b></b>", label) + after


def front_matter_title(title: str) -> Verbatim:
    """A YAML string. Mermaid cleans a title as HTML, with no way to escape `<`, so a look-alike stands in."""
    plain = re.sub(_OWN_ESCAPE, "\u2060", one_line(title).replace("<", "\uff1c"))
    return Verbatim('"' + re.sub(r'["\\`%>&#\ufeff]', lambda match: f"\\u{ord(match[0]):04x}", plain) + '"')


def node_id(key: CardKey) -> Verbatim:
    """The prefix keeps ids clear of Mermaid's keywords, and a system apart from a loop with its id."""
    safe = re.sub(r"[^a-z0-9-]", lambda match: f"X{ord(match[0]):X}X", key.id)
    return Verbatim(f"{key.kind[0]}_{safe.replace('-', '_')}")
