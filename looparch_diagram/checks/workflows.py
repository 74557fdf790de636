"""What reading a repository's workflows showed, and how a rule tells a workflow's loop from another."""

import re
from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.loop import Loop
from looparch_diagram.readers.repository import Repository
from looparch_diagram.readers.syntax.span import Position

_WORKFLOW = re.compile(r"\.github/workflows/[^/]+?(?P<agentic>\.md|\.lock\.yml)?(?::\d+)?")


def problems_of(rule: str, repository: Repository) -> Iterator[Problem]:
    for found in repository.problems:
        if found.rule == rule:
            loops = tuple(("loops", loop) for loop in found.loops)
            yield Problem((), found.message, found.hint, loops, Position(found.span, 0, [found.span]))


# These go by `source`, so that a scanned file gets the same warnings as its folder.
def is_workflow(loop: Loop) -> bool:
    return _WORKFLOW.fullmatch(loop.source or "") is not None


def is_agentic_workflow(loop: Loop) -> bool:
    found = _WORKFLOW.fullmatch(loop.source or "")
    return bool(found and found["agentic"])
