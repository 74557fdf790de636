"""Rules about a system's entry."""

from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.address import without_credentials
from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Scalar, node_at
from looparch_diagram.words import quoted


def unused_system(document: Document) -> Iterator[Problem]:
    if document.errors:
        return  # A misspelt reference may be what leaves it unused.
    for system in document.architecture.systems:
        if system.role == "unused":
            hint = "name it in a loop's `observe` or `act`, or remove it"
            yield Problem(("systems", system.id, "id"), f"no loop uses the system {quoted(system.id)}", hint)


def credentials(document: Document) -> Iterator[Problem]:
    for system in document.architecture.systems:
        for key in ("url", "repository", "icon"):
            written = node_at(document.root, ("systems", system.id, key))
            if isinstance(written, Scalar) and without_credentials(written.text) != written.text:
                message = f"the {key} of {quoted(system.id)} holds credentials"
                yield Problem(("systems", system.id, key), message, "remove them, and replace the secret")


def unusable_icon(document: Document) -> Iterator[Problem]:
    for system in document.architecture.systems:
        if system.icon:
            from looparch_diagram.icons.resolve import icon_problem

            if problem := icon_problem(system.icon, document.source.folder):
                yield Problem(("systems", system.id, "icon"), *problem)
