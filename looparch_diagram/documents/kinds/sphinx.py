"""What the two syntaxes of Sphinx share: the site's settings, and the options of an image."""

import re
from pathlib import Path

from looparch_diagram.documents.kinds.syntax import Picture, Syntax
from looparch_diagram.files import existing_content

# These themes have a dark mode, and show an image of the class `only-dark` in it alone.
_SWITCHING_THEME = re.compile(rb"(?m)^html_theme\W+(?:furo|pydata_sphinx_theme|sphinx_book_theme)\b")


def settings_in(folder: Path) -> bytes:
    """They are a program, so they are only searched."""
    return existing_content(folder / "conf.py")


def for_site(syntax: Syntax, settings: bytes) -> Syntax:
    if settings and b"mermaid" not in settings:
        syntax = syntax._replace(needs_for_mermaid="the extension `sphinxcontrib.mermaid` in conf.py")
    if _SWITCHING_THEME.search(settings):
        return syntax
    # Any other theme would show both pictures.
    return syntax._replace(
        name=f"{syntax.name}, light", picture=lambda picture: syntax.picture(picture._replace(dark=None))
    )


def images(picture: Picture) -> list[tuple[str, list[str]]]:
    """Each path, with its options but for `alt`. Sphinx links an image with a width to its full size."""
    if picture.dark is None:
        return [(_escaped(picture.light), [":width: 100%"])]
    paths = {"only-light": picture.light, "only-dark": picture.dark}
    return [(_escaped(path), [f":class: {theme}", ":width: 100%"]) for theme, path in paths.items()]


def _escaped(path: str) -> str:
    """Docutils drops any other space from an address."""
    return path.replace(" ", r"\ ")
