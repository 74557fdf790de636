"""The systems that a repository's loops turn out to use."""

import re
from dataclasses import replace
from itertools import chain, count
from urllib.parse import urlsplit

from looparch_diagram.model.address import web_address
from looparch_diagram.model.secrets import public_line
from looparch_diagram.model.system import WHOLE_REPOSITORY, System, area_name
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import THREADS, WEB, Area, Service
from looparch_diagram.sources.workspace import Identity, Workspace, as_id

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
_LOCAL_HOST = re.compile(r"[^.]*|127\..*|0\.0\.0\.0|host\.docker\.internal|.*\$.*")


class Systems:
    """Gives each system that a link names an id. One that repositories share gets the same in each."""

    def __init__(self, identity: Identity, workspace: Workspace) -> None:
        self._identity, self._workspace = identity, workspace
        self._found: dict[object, System] = {}
        self.spans: dict[str, Span] = {}

    @property
    def all(self) -> tuple[System, ...]:
        own = [self._found[area] for area in Area if area in self._found]
        others = [system for key, system in self._found.items() if not isinstance(key, Area)]
        return (*own, *sorted(others, key=lambda system: system.id))

    def id_of(self, target: Area | Service, span: Span, repository: str = "") -> str:
        """`repository` is the one that an area belongs to, as the workflow wrote it."""
        key: object
        if isinstance(target, Service):
            key = self._shared_address(target) or (as_id(target.name), target.is_mcp_server)
            system = self._found.get(key) or self._service(target)
        elif not (other := self._other(repository)):
            key, system = target, _area(target, self._identity)
        elif sibling := self._workspace.identity_of(other):
            key, system = (sibling, target), _area(target, sibling)
            system = replace(system, name=area_name(system.name, sibling.name))
        else:
            key = other.casefold()
            system = self._found.get(key) or self._repository(key)
        self.spans.setdefault(system.id, span)
        return self._found.setdefault(key, system).id

    def _other(self, written: str) -> str | None:
        """Its name, unless it is this repository. One that is chosen at run time is taken for this."""
        owner = (self._identity.slug or "$").partition("/")[0]
        slug = re.sub(r"^\$\{\{ *github\.repository_owner *\}\}", lambda _: owner, written)
        is_own = self._identity.is_named(slug) or self._workspace.identity_of(slug) == self._identity
        return slug if re.fullmatch(r"\w[\w.-]*/[\w.-]+", slug, re.ASCII) and not is_own else None

    def _repository(self, slug: str) -> System:
        """Another repository, which was not read, so that its areas are not told apart."""
        server = urlsplit(self._identity.url or "https://github.com")
        return System(
            id=self._free(as_id(slug)),
            name=slug,
            repository=f"{server.scheme}://{server.netloc}/{slug}",
            area=WHOLE_REPOSITORY,
            icon="github",
            sensitive=True,
        )

    def _shared_address(self, service: Service) -> str | None:
        """The address by which several repositories know one MCP server. A runner's own is none."""
        address = web_address(service.url or "")
        is_shared = service.is_mcp_server and self._workspace.is_organisation
        if not (address and is_shared) or _LOCAL_HOST.fullmatch(address.hostname or ""):
            return None
        return f"{address.netloc.casefold()}/{service.endpoint}"

    def _service(self, target: Service) -> System:
        name = public_line(target.name) or "server"
        if target.is_mcp_server:
            address = self._shared_address(target)
            identifier = self._free(
                f"mcp-{as_id(address)}" if address else f"{self._identity.id}-{as_id(name) or 'server'}"
            )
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
        taken = {f"{self._identity.id}-{area.value}" for area in Area} | self.spans.keys()
        wanted = wanted or "service"
        return next(
            each for each in chain([wanted], (f"{wanted}-{n}" for n in count(2))) if each not in taken
        )


def _area(area: Area, identity: Identity) -> System:
    name, page, pictogram = _AREAS[area]
    return System(
        id=f"{identity.id}-{area.value}",
        name=name,
        repository=identity.url,
        repository_id=identity.id,
        area=area.value,
        url=f"{identity.url}{page}" if identity.url and page else None,
        icon=f"lucide:{pictogram}",
        untrusted=area in THREADS and not identity.is_private,
        sensitive=area is Area.CODE,
    )
