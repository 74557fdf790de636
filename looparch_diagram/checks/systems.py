"""Rules about a system's entry."""

from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.address import without_credentials
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.read.syntax.tree import Scalar, node_at
from looparch_diagram.words import quoted


def unused_system(architecture: Architecture) -> Iterator[Problem]:
    starts_a_loop = {trigger.system for loop in architecture.loops for trigger in loop.triggers}
    for system in architecture.systems:
        if system.role == "unused" and system.id not in starts_a_loop:
            hint = "name it in a loop's `observe` or `act`, or remove it"
            yield Problem(("systems", system.id, "id"), f"no loop uses the system {quoted(system.id)}", hint)


def credentials(file: ArchitectureFile) -> Iterator[Problem]:
    for entry in file.entries:
        for key in ("url", "repository", "icon"):
            written = node_at(file.root, (*entry, key))
            if isinstance(written, Scalar) and without_credentials(written.text) != written.text:
                message = f"the {key} of {quoted(str(entry[-1]))} holds credentials"
                yield Problem((*entry, key), message, "remove them, and replace the secret")


def unusable_icon(architecture: Architecture) -> Iterator[Problem]:
    for system in architecture.systems:
        if system.icon:
            from looparch_diagram.icons.resolve import icon_problem

            if problem := icon_problem(system.icon, architecture.folder):
                yield Problem(("systems", system.id, "icon"), *problem)
