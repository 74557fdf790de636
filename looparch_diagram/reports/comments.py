"""Text for a pull request's comment or a job's summary."""

import re
from typing import Any

from looparch_diagram.renderers.markdown import markdown_text


def comment_text(value: Any) -> str:
    """An invisible character after `@` keeps a prompt or an approver's name from notifying anybody."""
    return re.sub(r"(?<![A-Za-z0-9])@(?=\w)", "@\u2060", markdown_text(value))
