"""The systems that a repository's loops turn out to use."""

import re

from looparch_diagram.model.system import WHOLE_REPOSITORY, System
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import THREADS, WEB, Area, Service
from looparch_diagram.sources.secrets import without_secrets
from looparch_diagram.sources.workspace import Identity, as_id
from looparch_diagram.words import one_line

# Each area's name, its page and its pictogram.
_AREAS = {
    Area.CODE: ("Code", "", "code-xml"),
    Area.ISSUES: ("Issues", "/issues", "circle-dot"),
    Area.PULL_REQUESTS: ("Pull requests", "/pulls", "git-pull-request"),
    Area.DISCUSSIONS: ("Discussions", "/discussions", "messages-square"),
    Area.CI: ("CI", "/actions", "circle-play"),
    Area.RELEASES: ("Releases", "/releases", "tag"),
    Area.PROJECTS: ("Projects", "/projects", "square-kanban"),
    Area.SECURITY: ("Security alerts", "/security", "shield"),
}


class Systems:
    """A system that repositories can share is described without any of them, so that they all agree."""

    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self._found: dict[Area | Service | str, System] = {}
        self.spans: dict[str, Span] = {}

    @property
    def all(self) -> tuple[System, ...]:
        own = [self._found[area] for area in Area if area in self._found]
        others = [system for key, system in self._found.items() if not isinstance(key, Area)]
        return (*own, *sorted(others, key=lambda system: system.id))

    @property
    def reserved(self) -> set[str]:
        return {f"{self._identity.id}-{area.value}" for area in Area} | self.spans.keys()

    def id_of(self, target: Area | Service, span: Span, repository: str = "") -> str:
        other = self._other(repository) if isinstance(target, Area) else None
        key: Area | Service | str = other.casefold() if other else target
        if isinstance(target, Service):
            key = Service(as_id(target.name), is_mcp_server=target.is_mcp_server)
        if key not in self._found:
            self._found[key] = self._repository(other) if other else self._described(target)
            self.spans[self._found[key].id] = span
        return self._found[key].id

    def _other(self, written: str) -> str | None:
        """Its name, unless it is this repository. One that is chosen at run time is taken for this."""
        owner = (self._identity.slug or "$").partition("/")[0]
        slug = re.sub(r"^\$\{\{ *github\.repository_owner *\}\}", lambda _: owner, written)
        is_other = re.fullmatch(r"\w[\w.-]*/[\w.-]+", slug, re.ASCII) and not self._identity.is_named(slug)
        return slug if is_other else None

    def _repository(self, slug: str) -> System:
        name = slug.casefold()
        return System(
            id=self._free(as_id(name)),
            name=name,
            repository=f"https://github.com/{name}",
            area=WHOLE_REPOSITORY,
            icon="github",
            sensitive=True,
        )

    def _described(self, target: Area | Service) -> System:
        identity = self._identity
        if isinstance(target, Area):
            name, page, pictogram = _AREAS[target]
            return System(
                id=f"{identity.id}-{target.value}",
                name=name,
                repository=identity.url,
                repository_id=identity.id,
                area=target.value,
                url=f"{identity.url}{page}" if identity.url and page else None,
                icon=f"lucide:{pictogram}",
                untrusted=target in THREADS and not identity.is_private,
                sensitive=target is Area.CODE,
            )
        name = one_line(without_secrets(target.name)) or "server"
        if target.is_mcp_server:
            identifier = self._free(f"{identity.id}-{as_id(name) or 'server'}")
            return System(
                id=identifier,
                name=name,
                description="An MCP server",
                url=target.url,
                connector=name,
                icon="lucide:plug",
            )
        if target == WEB:
            return System(id=self._free(as_id(name)), name=name, icon="lucide:globe", untrusted=True)
        return System(id=self._free(as_id(name)), name=name, url=target.url)

    def _free(self, wanted: str) -> str:
        return unused_id(wanted or "service", self.reserved)


def unused_id(wanted: str, taken: set[str]) -> str:
    identifier, number = wanted, 1
    while identifier in taken:
        number += 1
        identifier = f"{wanted}-{number}"
    return identifier
