"""Reads the repositories that URLs name, as one project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.progress import Progress
from looparch_diagram.project.inputs import common_folder
from looparch_diagram.project.reader import NoAgentsError, Project, project_of_workspace
from looparch_diagram.read.budget import Budget
from looparch_diagram.remote.host import SLUG, Host, Listed, names_on_one_host
from looparch_diagram.remote.mirror import Mirror
from looparch_diagram.sources.workspace import Callee, Checkout, Identity, Workspace, identify
from looparch_diagram.words import digest


class Scan(NamedTuple):
    project: Project
    # What was found and what was passed over, in words.
    summary: str


def read_urls(urls: Sequence[str], progress: Progress, *, private: bool, prompts: bool) -> Scan:
    """`private` counts every repository as private, and `prompts` keeps the prompts of private ones."""
    origin, names = names_on_one_host(urls)
    host = Host(origin, progress)
    with host.client:
        listed, words = _chosen(host, names)
        mirror = Mirror(
            host, [each._replace(is_private=True) if private else each for each in listed], progress
        )
        try:
            workspace, project = _read_until_whole(mirror, progress)
        except NoAgentsError:
            raise LooparchError(f"no agent was found in {words}") from None
        if not prompts:
            project = replace(project, architecture=_without_private(project.architecture, workspace, host))
    return Scan(project, f"Found {words}")


def _read_until_whole(mirror: Mirror, progress: Progress) -> tuple["_Workspace", Project]:
    """Only reading tells what is needed. So it reads, fetches what was missing, and reads again."""
    folder = common_folder([remote.clone.folder for remote in mirror.listed], mirror)
    while True:
        progress("Reading", 0, 1)
        workspace = _Workspace(mirror)
        try:
            project = project_of_workspace(workspace, folder, Budget())
        except LooparchError:
            if not mirror.fetch():
                raise
        else:
            if not mirror.fetch():
                return workspace, project


def _chosen(host: Host, names: Sequence[str]) -> tuple[list[Listed], str]:
    """The repositories to read, and their count in words. An inactive one is read only if it is named."""
    found = [(each, "/" in name) for name in names for each in host.repositories(name)]
    chosen = {each.slug: each for each, is_named in found if is_named or each.is_active}
    words = f"{len(chosen):,} {'repository' if len(chosen) == 1 else 'repositories'} on {host.origin}"
    if others := len({each.slug for each, _ in found}) - len(chosen):
        words += f", besides {others:,} forked or archived"
    if not chosen or not (host.token or all("/" in name for name in names)):
        words += f"; for private ones, {host.advice}"
    if not chosen:
        raise LooparchError(f"found {words}")
    return [chosen[slug] for slug in sorted(chosen)], words


class _Workspace(Workspace):
    """A call leads to any repository of the host, listed or not."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        checkouts = [
            Checkout(remote.clone.folder, repository=remote.clone.url, private=listed.is_private)
            for remote, listed in mirror.listed.items()
        ]
        super().__init__(checkouts, mirror)
        # By the address of each caller, the repositories whose files it has reached.
        self._callees: dict[str | None, set[Identity]] = defaultdict(set)

    def callee(self, slug: str, ref: str, caller: Identity) -> Callee | None:
        if found := self._callee(slug, ref):
            self._callees[caller.url].add(found.identity)
        return found

    def _callee(self, slug: str, ref: str) -> Callee | None:
        # Nearly every workflow uses GitHub's own actions, and none of them holds another's steps.
        is_wanted = self.identity_of(slug) or (
            SLUG.fullmatch(slug) and not slug.lower().startswith("actions/")
        )
        if not (is_wanted and (remote := self._mirror.remote(slug))):
            return None
        listed, checkout = (
            self._mirror.listed.get(remote),
            Checkout(remote.clone.folder, None, remote.clone.url),
        )
        identity = self.identity_of(remote.slug) or identify(checkout, self.files)
        if listed and ref in (listed.branch, "HEAD"):
            return Callee(identity, self.files, True)
        if files := remote.at(ref, ref):
            return Callee(identity, files, True)
        return Callee(identity, self.files, False) if listed and ref not in remote.wanted_refs else None

    def reached_from(self, start: Identity) -> list[Identity]:
        """It and all the repositories that it calls, at any depth."""
        reached = [start]
        for identity in reached:
            reached += self._callees[identity.url].difference(reached)
        return reached


def _without_private(whole: Architecture, workspace: _Workspace, host: Host) -> Architecture:
    """With a digest in place of each prompt that may hold a private repository's text."""

    @cache
    def is_private(identity: Identity) -> bool:
        if identity in workspace.identities or not host.token:
            return identity.is_private
        return not (found := host.repository(identity.slug or "")) or found.is_private

    identities = {identity.id: identity for identity in workspace.identities}

    def shown(loop: Loop) -> Loop:
        if loop.prompt and any(map(is_private, workspace.reached_from(identities[loop.repository_id or ""]))):
            return replace(loop, prompt=f"[private prompt {digest(loop.prompt)}]")
        return loop

    return replace(whole, loops=tuple(map(shown, whole.loops)))
