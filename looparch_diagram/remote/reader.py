"""Reads the repositories that URLs name, as one project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.setup import digest
from looparch_diagram.progress import Progress
from looparch_diagram.project.inputs import common_folder
from looparch_diagram.project.reader import Project, project_of_workspace
from looparch_diagram.read.budget import Budget
from looparch_diagram.remote.host import SLUG, Host, Listed, names_on_one_host
from looparch_diagram.remote.mirror import Mirror
from looparch_diagram.sources.workspace import Callee, Checkout, Workspace, identify


class Scan(NamedTuple):
    project: Project
    # What was found and what was passed over, in words.
    summary: str


def read_urls(urls: Sequence[str], progress: Progress, *, private: bool, prompts: bool) -> Scan:
    """`private` counts every repository as private, and `prompts` keeps the prompts of private ones."""
    origin, names = names_on_one_host(urls)
    host = Host(origin, progress)
    with host.client:
        listed, summary = _chosen(host, names)
        mirror = Mirror(
            host, [each._replace(is_private=True) if private else each for each in listed], progress
        )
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
                    break
        if not prompts:
            project = replace(project, architecture=_without_private(project.architecture, workspace, host))
    return Scan(project, summary)


def _chosen(host: Host, names: Sequence[str]) -> tuple[list[Listed], str]:
    """The repositories to read, and a sentence about them. An inactive one is read only if it is named."""
    found = [(each, "/" in name) for name in names for each in host.repositories(name)]
    chosen = {each.slug: each for each, is_named in found if is_named or each.is_active}
    words = f"{len(chosen):,} {'repository' if len(chosen) == 1 else 'repositories'} on {host.origin}"
    if others := len({each.slug for each, _ in found}) - len(chosen):
        words += f", besides {others:,} forked or archived"
    if not chosen or not (host.token or all("/" in name for name in names)):
        words += f"; for private ones, {host.advice}"
    if not chosen:
        raise LooparchError(f"found {words}")
    return [chosen[slug] for slug in sorted(chosen)], f"Found {words}"


class _Workspace(Workspace):
    """A call leads to any repository of the host, listed or not."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        checkouts = [
            Checkout(remote.clone.folder, repository=remote.clone.url, private=listed.is_private)
            for remote, listed in mirror.listed.items()
        ]
        super().__init__(checkouts, mirror)
        # By OWNER/NAME in small letters, as the calls have it.
        self.called: set[str] = set()

    def callee(self, slug: str, ref: str) -> Callee | None:
        # Nearly every workflow uses GitHub's own actions, and none of them holds another's steps.
        is_worth_fetching = SLUG.fullmatch(slug) and not slug.lower().startswith("actions/")
        if not (remote := self._mirror.remote(slug) if is_worth_fetching or self.identity_of(slug) else None):
            return None
        listed = self._mirror.listed.get(remote)
        checkout = Checkout(remote.clone.folder, repository=remote.clone.url)
        identity = self.identity_of(remote.slug) or identify(checkout, self.files)
        if listed and ref == listed.branch:
            return Callee(identity, self.files, True)
        if files := remote.at(ref, ref):
            self.called.add(remote.slug.lower())
            return Callee(identity, files, True)
        return Callee(identity, self.files, False) if listed and ref not in remote.wanted_refs else None


def _without_private(whole: Architecture, workspace: _Workspace, host: Host) -> Architecture:
    """With a digest in place of each prompt that is made from a private repository, so that an edit shows."""

    @cache
    def is_private(slug: str) -> bool:
        if identity := workspace.identity_of(slug):
            return identity.is_private
        return slug in workspace.called and (not (found := host.repository(slug)) or found.is_private)

    def shown(loop: Loop) -> Loop:
        # A setup's keys start with the paths of the loop's files, which are OWNER/NAME/PATH in a callee.
        paths = ((loop.repository or "").removeprefix(f"{host.origin}/"), loop.calls or "", *loop.setup)
        slugs = {found[0].lower() for found in map(SLUG.match, paths) if found}
        if loop.prompt and any(map(is_private, sorted(slugs))):
            return replace(loop, prompt=f"[private prompt {digest(loop.prompt)}]")
        return loop

    return replace(whole, loops=tuple(map(shown, whole.loops)))
