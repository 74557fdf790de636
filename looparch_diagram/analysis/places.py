"""Where something about a loop stands, as reports name it."""

import re
from collections.abc import Callable

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop

# Gives PATH:LINE for a place such as ("loops", ID, "act", SYSTEM), if it was read from a repository's files.
Locator = Callable[[tuple[str, ...]], str | None]


def file_of(source: str | None) -> str | None:
    """The PATH of a PATH:LINE, since a line that moves is no change."""
    return source and re.sub(r"(?::\d+){1,2}$|#L\d+(?:-L\d+)?$", "", source)


class Places:
    """Among several repositories, a path starts with its repository's folder, or else with its id."""

    def __init__(self, architecture: Architecture, locate: Locator = lambda place: None) -> None:
        self._locate = locate
        found = {each.repository_id for each in architecture.loops} | {
            each.id for each in architecture.repositories
        }
        self._names_repository = len(found - {None}) > 1
        # A callee's path starts with OWNER/NAME, or with the name of a repository that has no address.
        self._starts = {
            f"{'/'.join(each.url.split('/')[-2:]) if each.url else each.name}/": each.id
            for each in architecture.repositories
        }

    def of(self, loop: Loop, keys: tuple[str, ...] = ()) -> str | None:
        """The evidence for one of a loop's keys, such as ("act", SYSTEM), or else its definition."""
        source = next((link.source for link in loop.link_details if (link.kind, link.system) == keys), None)
        located = self._locate(("loops", loop.id, *keys))
        if located and (not source or f"/{located}".endswith(f"/{source}")):
            return located
        return self.in_repository(loop.repository_id, source) if source else self.definition(loop)

    def definition(self, loop: Loop) -> str | None:
        return self.in_repository(loop.repository_id, loop.source) if loop.source else None

    def in_repository(self, repository: str | None, path: str) -> str:
        for start in ("/".join([*path.split("/")[:length], ""]) for length in (2, 1)):
            if self._starts.get(start, repository) != repository:
                return f"{self._starts[start]}/{path.removeprefix(start)}"
        return f"{repository}/{path}" if repository and self._names_repository else path
