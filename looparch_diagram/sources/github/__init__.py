"""Reads the loops that a repository runs from .github/workflows. docs/repositories.md has the rules.

    syntax/    YAML values and `${{ }}` expressions, with no meaning attached
    actions/   what GitHub Actions makes of them: starts, gates, tokens, steps, calls and their effects

`plain` and `../gh_aw` each give drafts, and `reader` turns those into loops and systems.
"""

from typing import TYPE_CHECKING

from looparch_diagram.sources.github.rules import RULES

if TYPE_CHECKING:
    from looparch_diagram.read.filesystem import FileSystem
    from looparch_diagram.sources.repository import Checkout, Repository

__all__ = ["RULES", "read_repository"]


def read_repository(checkout: "Checkout", files: "FileSystem") -> "Repository":
    """Raises `LooparchError` if no workflow runs an agent."""
    # Imported late, so that asking for the rules' ids costs nothing.
    from looparch_diagram.sources.github.reader import read

    return read(checkout, files)
