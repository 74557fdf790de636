"""A host's repositories as files, of which only those that are read get fetched.

A file that has not been fetched reads as empty, and a callee as absent. Both are noted, and `fetch` then gets
all that was noted, several repositories at a time.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import lru_cache
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.progress import Progress
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.read.git import Blobs, GitError, Revision, TreeEntry
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.remote.clones import Clone, Fetcher
from looparch_diagram.remote.host import Host, Listed

_AT_A_TIME = 8
# Each is a process, and an organisation may have thousands of repositories.
_OPEN_CLONES = 8


class Remote:
    """A repository: the commits that have been fetched of it, and what reading has found missing."""

    def __init__(self, slug: str, fetcher: Fetcher, blobs: Callable[[Clone], Blobs]) -> None:
        self.slug, self.clone, self.blobs = slug, Clone(slug, fetcher), blobs
        self.wanted_refs: dict[str, str] = {}
        self.wanted_files: set[str] = set()
        self._snapshots: dict[str, _Snapshot | None] = {}

    def at(self, ref: str, name: str) -> FileSystem | None:
        """Its files at a ref that it has, once that is fetched. Messages call them `name`:PATH."""
        if ref not in self._snapshots:
            self.wanted_refs[ref] = name
        return self._snapshots.get(ref)

    def fetch(self) -> None:
        for ref, name in self.wanted_refs.items():
            commit = self.clone.fetch_commit(ref)
            self._snapshots[ref] = _Snapshot(name, commit, self) if commit else None
        if self.wanted_files:
            self.clone.fetch_files(self.wanted_files)
            for snapshot in filter(None, self._snapshots.values()):
                snapshot.forget_links()
        self.wanted_refs, self.wanted_files = {}, set()


class _Snapshot(Revision):
    """One commit of a clone. Its submodules are empty, as they are in a plain checkout."""

    def __init__(self, name: str, commit: str, remote: Remote) -> None:
        super().__init__(commit, remote.clone.folder, remote.clone.git.variables)
        self.name, self._remote = name, remote

    def forget_links(self) -> None:
        self._reals.clear()

    def _content(self, entry: TreeEntry) -> bytes:
        if entry.object_id in self._remote.clone.objects:
            return self._remote.blobs(self._remote.clone).read(entry.object_id)
        self._remote.wanted_files.add(entry.object_id)
        return b""

    def _read_tree(self, folder: Path, tree: TreeEntry, *options: str) -> dict[str, TreeEntry]:
        return {} if tree.is_submodule else super()._read_tree(folder, tree, *options)


class Mirror(FileSystem):
    """The default branches of the listed repositories, each in the folder of its clone."""

    def __init__(self, host: Host, listed: Sequence[Listed], progress: Progress) -> None:
        super().__init__()
        self._host, self._fetcher, self._progress = host, Fetcher(host), progress
        self._blobs = lru_cache(_OPEN_CLONES)(lambda clone: Blobs(clone.git))
        # By OWNER/NAME in small letters. `None` stands for a callee that is not there.
        self._remotes: dict[str, Remote | None] = {}
        self.listed = {remote: each for each in listed if (remote := self.remote(each.slug))}
        self._by_folder = {remote.clone.folder.parts: remote for remote in self.listed}
        for remote in self.listed:
            self._default_branch(remote)
        self.fetch()
        for remote in self.listed:
            if remote.clone.refs and not self._default_branch(remote):
                raise LooparchError(f"cannot fetch {remote.clone.url}: it lacks its default branch")

    def remote(self, slug: str) -> Remote | None:
        if slug.lower() not in self._remotes:
            self._remotes[slug.lower()] = Remote(slug, self._fetcher, self._blobs)
        return self._remotes[slug.lower()]

    def fetch(self) -> bool:
        """Gets what reading has found missing, and says whether there was any."""
        remotes = dict.fromkeys(filter(None, self._remotes.values()))
        lacking = [each for each in remotes if each.wanted_refs or each.wanted_files]
        task = "Fetching files" if any(each.wanted_files for each in lacking) else "Fetching repositories"
        with ThreadPoolExecutor(_AT_A_TIME) as pool:
            try:
                jobs = {pool.submit(remote.fetch): remote for remote in lacking}
                self._progress(task, 0, len(jobs))
                for done, job in enumerate(as_completed(jobs), 1):
                    self._progress(task, done, len(jobs))
                    if (error := job.exception()) and not self._has_left(jobs[job], error):
                        raise error
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                self._fetcher.stop()
                raise
        return bool(lacking)

    def _has_left(self, remote: Remote, error: BaseException) -> bool:
        """Whether git failed on a callee that is gone, hidden from the token or renamed, which is noted."""
        if remote in self.listed or not isinstance(error, GitError):
            return False
        found = self._host.repository(remote.slug)
        if found and found.slug.lower() == remote.slug.lower():
            return False
        self._remotes[remote.slug.lower()] = self.remote(found.slug) if found else None
        return True

    def _default_branch(self, remote: Remote) -> FileSystem | None:
        return remote.at(f"refs/heads/{self.listed[remote].branch}", remote.slug)

    def _files_of(self, path: Path) -> FileSystem:
        """An empty repository has only its folder in the cache, which holds no file."""
        remote = self._by_folder.get(path.parts[: len(self._fetcher.folder.parts) + 2])
        return (self._default_branch(remote) if remote else None) or Disk()

    def walk(self, folder: Path) -> list[str]:
        return self._files_of(folder).walk(folder)

    def real(self, path: Path) -> Path:
        return self._files_of(path).real(path)

    def _open(self, path: Path) -> Source:
        return self._files_of(path).open(path)

    def _is_file(self, path: Path) -> bool:
        return self._files_of(path).is_file(path)

    def _is_folder(self, path: Path) -> bool:
        return self._files_of(path).is_folder(path)

    def _names(self, folder: Path) -> list[str]:
        return self._files_of(folder).names(folder)
