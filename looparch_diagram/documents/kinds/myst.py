"""MyST, the Markdown of Sphinx."""

import json
from pathlib import Path

from looparch_diagram.documents.kinds import sphinx
from looparch_diagram.documents.kinds.markdown import MARKDOWN
from looparch_diagram.documents.kinds.syntax import Picture, Syntax


def site_syntax(folder: Path, _document: Path) -> Syntax | None:
    settings = sphinx.settings_in(folder)
    return sphinx.for_site(MYST, settings) if b"myst" in settings else None


def _diagram(mermaid: str) -> str:
    """Without the blank line, MyST would take the diagram's front matter for the directive's options."""
    return f"```{{mermaid}}\n\n{mermaid}\n```"


def _picture(picture: Picture) -> str:
    alt = f":alt: {json.dumps(picture.alt, ensure_ascii=False)}"
    blocks = ([f"```{{image}} {path}", alt, *options, "```"] for path, options in sphinx.images(picture))
    return "\n\n".join(map("\n".join, blocks))


MYST = MARKDOWN._replace(name="myst", diagram=_diagram, picture=_picture)
