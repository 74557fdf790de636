"""What reading a repository's workflows showed."""

from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.sources.repository import Repository


def problems_of(rule: str, repository: Repository) -> Iterator[Problem]:
    for found in repository.problems:
        if found.rule == rule:
            loops = tuple(("loops", loop) for loop in found.loops)
            yield Problem((), found.message, found.hint, loops, Position(found.span, 0, [found.span]))
