"""Clones in the user's cache that hold only what was asked for: single commits, and single files of them.

They are never checked out, so no filter or hook has anything to run on.
"""

import os
import re
import signal
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import cache_folder
from looparch_diagram.read.git import Git, GitError
from looparch_diagram.remote.host import Host

_SETTINGS = (
    ("core.hooksPath", os.devnull),
    # Git sees what the API sees, and asks nobody for a password.
    ("credential.helper", ""),
    ("http.lowSpeedLimit", "1"),
    ("http.lowSpeedTime", "60"),
    # Only this version lets any commit or file be asked for.
    ("protocol.version", "2"),
    ("gc.autoDetach", "false"),
    ("maintenance.autoDetach", "false"),
)
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--filter=blob:none")
_FILES_AT_ONCE = 500
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_NOT_THERE = re.compile("not our ref|couldn't find remote ref")


class Fetcher:
    """Runs git against one host, from any thread. The token reaches git through its environment alone."""

    def __init__(self, host: Host) -> None:
        self.host = host
        try:
            top = cache_folder() / "repositories"
        except RuntimeError:
            raise LooparchError("there is no folder for the cache", hint="set XDG_CACHE_HOME") from None
        top.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = top.resolve() / re.sub(r"[^\w.-]+", "-", host.origin.partition("://")[2])
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False

    def run(self, clone: "Clone", *arguments: str) -> str:
        """It tries twice, since one lost connection among hundreds should not fail a scan."""
        host = self.host
        url = f"{clone.url}.git"
        # After a redirect, git would send the token to the new host. The longest URL's setting wins.
        settings = [*_SETTINGS, ("remote.origin.url", url), (f"http.{url}.followRedirects", "false")]
        if host.token:
            key = f"http.{host.origin}/.extraHeader"
            settings += [(key, ""), (key, f"Authorization: Basic {host.basic}")]
        variables = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "LC_ALL": "C", **clone.git.variables}
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings, first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        git = Git(clone.folder, variables | {"GIT_CONFIG_COUNT": str(first + len(settings))})
        for _ in range(2):
            with git.start(*arguments, start_new_session=True) as process:
                self._running.add(process)
                if self._is_stopped:
                    self.stop()
                output, said = process.communicate()
                self._running.remove(process)
            if not process.returncode:
                return output.decode(errors="replace")
        reason = host.without_token(said.decode(errors="replace"))
        is_refused = re.search("Username|Authentication|not found|40[13]", reason)
        hint = host.advice if is_refused else f"try again; if that fails too, delete {clone.folder}"
        # An older git takes no settings from the environment, and so knows no origin.
        hint = "install git 2.31 or later" if "'origin' does not" in reason else hint
        raise GitError(f"cannot fetch {clone.url}: {reason}", hint=hint)

    def stop(self) -> None:
        """Ends every git that is running or about to, with its helpers. Git removes its own locks."""
        self._is_stopped = True
        for process in list(self._running):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM) if os.name == "posix" else process.terminate()


class Clone:
    """One repository in the cache. One thread at a time may use it."""

    def __init__(self, slug: str, fetcher: Fetcher) -> None:
        self.url, self.folder, self._fetcher = f"{fetcher.host.origin}/{slug}", fetcher.folder / slug, fetcher
        # In a hook, git's variables are those of another repository.
        self.git = Git(self.folder, {"GIT_DIR": str(self.folder / ".git"), "GIT_WORK_TREE": str(self.folder)})
        self.objects: set[str] = set()

    @cached_property
    def refs(self) -> dict[str, str]:
        """The commit of each branch and tag on the host. An empty repository has none."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / ".git/refs/kept").exists():
            self.git.run("init", "--quiet", "--template=")
        self._take_stock()
        lines = self._fetcher.run(self, "ls-remote", "--heads", "--tags", "origin").splitlines()
        # The line with ^{} follows that of an annotated tag, and has its commit.
        return {name.removesuffix("^{}"): commit for commit, name in (line.split("\t") for line in lines)}

    def fetch_commit(self, ref: str) -> str | None:
        """Fetches the commit's folders, and no file. `None` if the host has no such tag, branch or commit."""
        if ref == "HEAD" and self.refs:
            # Asked for apart, since the host then sends every ref, those of all pull requests among them.
            self.refs[ref] = self._fetcher.run(self, "ls-remote", "origin", ref).partition("\t")[0]
        named = (self.refs.get(prefix + ref) for prefix in ("", "refs/tags/", "refs/heads/"))
        listed = next(filter(None, named), None)
        commit = listed or (ref.lower() if _COMMIT.fullmatch(ref.lower()) else None)
        if commit and commit not in self.objects:
            try:
                self._fetcher.run(self, *_FETCH, "--depth=1", "origin", f"+{commit}:refs/kept/{commit}")
            except GitError as error:
                if listed or not _NOT_THERE.search(error.message):
                    raise
                return None
            self._take_stock()
        # A pin may be the id of a tag, or of something that is no commit at all.
        return commit if listed or not commit else self.git.commit(commit)

    def fetch_files(self, blobs: Iterable[str]) -> None:
        wanted = sorted(blobs)
        for start in range(0, len(wanted), _FILES_AT_ONCE):
            # Told of the commits that we have, the host would think that we have their files.
            untold = ("-c", "fetch.negotiationAlgorithm=noop")
            self._fetcher.run(self, *untold, *_FETCH, "origin", *wanted[start : start + _FILES_AT_ONCE])
        self._take_stock()
        if not self.objects.issuperset(wanted):
            raise LooparchError(f"cannot fetch {self.url}: some files did not come", hint="try again")

    def _take_stock(self) -> None:
        listing = self.git.run(
            "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
        )
        self.objects = set(listing.split())
