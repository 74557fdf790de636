"""Reads the loops that a repository runs from .github/workflows. docs/repositories.md has the rules.

    syntax/    YAML values, `${{ }}` expressions and shell, with no meaning attached
    actions/   what GitHub Actions makes of them: starts, gates, tokens, steps, calls and their effects
    agents/    the agents that a step can run
    agentic/   GitHub Agentic Workflows, and their locks

`plain` and `agentic` each give drafts, and `reader` turns those into loops and systems.
"""

from typing import TYPE_CHECKING

from looparch_diagram.readers.workflows.rules import RULES

if TYPE_CHECKING:
    from looparch_diagram.readers.filesystem import FileSystem
    from looparch_diagram.readers.repository import Checkout, Repository

__all__ = ["RULES", "read_repository"]


def read_repository(checkout: "Checkout", files: "FileSystem") -> "Repository":
    """Raises `LooparchError` if no workflow runs an agent."""
    # Imported late, so that asking for the rules' ids costs nothing.
    from looparch_diagram.readers.workflows.reader import read

    return read(checkout, files)
