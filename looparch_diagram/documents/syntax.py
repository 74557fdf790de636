"""What looparch must know of a kind of document."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.outputs.comparing import TextRules
from looparch_diagram.sheet.table import Table

# What may stand before a line's own text: indentation, and the marks of quotations and lists.
MARGIN = r"(?P<margin>(?:[ \t>]|[-*+][ \t]|(?:\d+|#)[.)][ \t])*)"


def margin_below(margin: str) -> str:
    """The margin of the further lines of the same item or quotation."""
    return re.sub(r"[^\s>]", " ", margin)


class Comment(NamedTuple):
    """What a marker stands between, so that readers do not see it."""

    start: str
    end: str

    def around(self, text: str) -> str:
        return f"{self.start} {text} {self.end}".rstrip()

    def pattern(self, text_pattern: str) -> str:
        return rf"{re.escape(self.start)}\s*{text_pattern}\s*{re.escape(self.end)}"


HTML_COMMENT, MDX_COMMENT, RST_COMMENT = Comment("<!--", "-->"), Comment("{/*", "*/}"), Comment("..", "")


class PictureLink(NamedTuple):
    """A link from a document to a picture, and to its dark version if there is one."""

    alt: str
    # Paths from the document's folder.
    light: str
    dark: str | None


class Syntax(NamedTuple):
    """How one kind of document writes a diagram, a table and a picture."""

    name: str
    diagram: Callable[[str], str]
    table: Callable[[Table], str]
    picture: Callable[[PictureLink], str]
    comparison: TextRules
    # The site publishes only the pictures under this folder.
    published: Path | None = None
    # What the site's settings seem to lack for a Mermaid diagram.
    needs_for_mermaid: str | None = None
