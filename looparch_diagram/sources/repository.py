"""What is asked of a repository's agent workflows, and what reading them gives."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import Finding
from looparch_diagram.model.architecture import Unread
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.read.syntax.span import Position, Span
from looparch_diagram.read.syntax.tree import Place


def repository_above(path: Path) -> Path | None:
    """The way to the repository's root, if `path` is `.github`, its `workflows` folder or a workflow."""
    path = path.absolute()
    if path.parent.name == "workflows":
        path = path.parent
    if path.name == "workflows":
        path = path.parent
    return Path(os.path.relpath(path.parent)) if path.name == ".github" else None


class Checkout(NamedTuple):
    """A repository's folder. Its `origin` remote, or else its name, gives what is left out here."""

    folder: Path
    id: str | None = None
    repository: str | None = None
    private: bool = False


class WorkflowProblem(NamedTuple):
    """A warning of `lint` that only reading the workflows can show."""

    rule: str
    span: Span
    message: str
    hint: str
    # The ids of the loops that it concerns.
    loops: tuple[str, ...] = ()

    @property
    def finding(self) -> Finding:
        return self.span.finding(self.rule, self.message, self.hint, "warning")


@dataclass(frozen=True, eq=False)
class Repository:
    id: str
    name: str
    systems: tuple[System, ...]
    loops: tuple[Loop, ...]
    # Where each thing was found. A place with no span of its own is shown at the nearest one above it.
    #   ("systems", ID)   ("loops", ID)   ("loops", ID, "startedBy" or another key of the format)
    #   ("loops", ID, "observe" or "act", SYSTEM)   ("loops", ID, "trigger", VALUE)
    #   ("loops", ID, "tools", TOOL)
    spans: Mapping[Place, Span]
    problems: tuple[WorkflowProblem, ...]
    unread: tuple[Unread, ...] = ()
    # With no loop, what to say unless the project has loops from elsewhere.
    why_empty: tuple[Finding, ...] = ()

    def position(self, place: Place) -> Position:
        depths = [depth for depth in range(len(place), 0, -1) if place[:depth] in self.spans]
        spans = [self.spans[place[:depth]] for depth in depths] or [next(iter(self.spans.values()))]
        return Position(spans[0], max(depths, default=0), spans)
