"""What looparch must know of a kind of document."""

from collections.abc import Callable
from typing import NamedTuple

from looparch_diagram.renderers.table import Table


class Comment(NamedTuple):
    """What a marker stands between, so that readers do not see it."""

    start: str
    end: str

    def around(self, text: str) -> str:
        return f"{self.start} {text} {self.end}".rstrip()


HTML_COMMENT, MDX_COMMENT, RST_COMMENT = Comment("<!--", "-->"), Comment("{/*", "*/}"), Comment("..", "")


class Picture(NamedTuple):
    alt: str
    # Paths from the document's folder.
    light: str
    dark: str | None


class Syntax(NamedTuple):
    name: str
    diagram: Callable[[str], str]
    table: Callable[[Table], str]
    picture: Callable[[Picture], str]
    # What is left of a marker's content without the choices that a formatter makes.
    essence: Callable[[str], str]
