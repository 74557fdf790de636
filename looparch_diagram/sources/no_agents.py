"""A repository with no agent. There is nothing to draw, but a comparison can start or end there."""

from collections.abc import Iterable

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.read.part import Part


class NoAgentsError(LooparchError):
    """`repository` has no loops, but has its name."""

    def __init__(self, findings: Iterable[Finding], repository: Part) -> None:
        super().__init__(findings=findings)
        self.repository = repository
