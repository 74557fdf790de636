"""A clone's history, with whatever it lacks fetched from `origin`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from looparch_diagram.read.git import Git, GitError

# The settings that say where `origin` is and how to sign in there.
_REMOTE_SETTINGS = r"^(remote\.origin\.url$|http\.|credential\.|url\.|core\.sshcommand$)"
# Most branches are short, so a little history is tried before all of it.
_DEPTHS = (50, 2**31 - 1)
_MORE_OBJECTS = "GIT_ALTERNATE_OBJECT_DIRECTORIES"


class History:
    """The clone's commits. What it lacks is fetched into a scratch repository, so the clone never changes."""

    def __init__(self, scratch: Path) -> None:
        self.clone = Git()
        self.head = self.clone.run("rev-parse", "--verify", "HEAD")
        self._objects = scratch / "objects"
        object_format = self.clone.run("rev-parse", "--show-object-format")
        self.clone.run("init", "--bare", f"--object-format={object_format}", scratch)
        (scratch / "objects/info/alternates").write_bytes(bytes(self._git_path("objects")) + b"\n")
        self._is_shallow = self._git_path("shallow").exists()
        if self._is_shallow:
            shutil.copy(self._git_path("shallow"), scratch)
        self._scratch = Git(variables={"GIT_DIR": str(scratch), **self._remote_settings()})

    @contextmanager
    def readable(self) -> Iterator[None]:
        """Lets git in the clone read what was fetched."""
        before = os.environ.get(_MORE_OBJECTS, "")
        os.environ[_MORE_OBJECTS] = os.pathsep.join(filter(None, (str(self._objects), before)))
        try:
            yield
        finally:
            os.environ[_MORE_OBJECTS] = before

    def parents_of_head(self) -> list[str]:
        """HEAD's parents, from the commit's own text, since a shallow clone denies that it has any."""
        headers = self.clone.run("cat-file", "commit", self.head).partition("\n\n")[0]
        return [line.split()[1] for line in headers.split("\n") if line.startswith("parent ")]

    def commit(self, name: str) -> str:
        """What a hash, a tag or a branch stands for, here or at `origin`."""
        found = self.clone.commit(name) or self.clone.commit(f"origin/{name}")
        return found or self.fetch(name.removeprefix("refs/remotes/").removeprefix("origin/"))

    def is_branch(self, name: str) -> bool:
        full_name = self.clone.ask("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
        if full_name is not None:
            return name != "HEAD" and full_name.startswith(("refs/heads/", "refs/remotes/"))
        if name.startswith(("origin/", "refs/heads/", "refs/remotes/")) or self.clone.commit(
            f"origin/{name}"
        ):
            return True
        return bool(self._scratch.ask("ls-remote", "origin", f"refs/heads/{name}"))

    def fetch(self, name: str, depth: int = 1) -> str:
        limit = [f"--depth={depth}"] if self._is_shallow else []
        self._scratch.run("fetch", "--quiet", "--no-tags", "--no-auto-gc", *limit, "--", "origin", name)
        return self._scratch.run("rev-parse", "--verify", "FETCH_HEAD^{commit}")

    def ancestor(self, commit: str, steps: str) -> str | None:
        """The commit that `steps`, such as `^1` or `~3`, lead to."""
        return self._search([commit], "rev-parse", "--verify", "--quiet", f"{commit}{steps}^{{commit}}")

    def fork_point(self, commit: str) -> str | None:
        """The last commit that HEAD shares with `commit`."""
        return self._search([commit, self.head], "merge-base", commit, self.head)

    def empty_commit(self) -> str:
        identity = ("-c", "user.name=looparch", "-c", "user.email=looparch@localhost")
        return self._scratch.run(*identity, "commit-tree", "-m", "Nothing", self._scratch.run("mktree"))

    def _search(self, tips: list[str], *question: str) -> str | None:
        """Asks git, and fetches more of the history behind `tips` while it has no answer."""
        for depth in _DEPTHS if self._is_shallow else ():
            if answer := self._scratch.ask(*question):
                return answer
            for tip in tips:
                with suppress(GitError):  # An earlier step of the job may have made this commit.
                    self.fetch(tip, depth)
        return self._scratch.ask(*question)

    def _git_path(self, name: str) -> Path:
        return Path(self.clone.run("rev-parse", "--git-path", name)).absolute()

    def _remote_settings(self) -> dict[str, str]:
        """The settings for `origin` as environment variables, so that no file or command shows a token."""
        listing = self.clone.ask("config", "--local", "--includes", "-z", "--get-regexp", _REMOTE_SETTINGS)
        settings = (listing or "").split("\0")[:-1]
        variables = {}
        inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for index, setting in enumerate(settings, inherited):
            key, has_value, value = setting.partition("\n")
            variables[f"GIT_CONFIG_KEY_{index}"] = key
            variables[f"GIT_CONFIG_VALUE_{index}"] = value if has_value else "true"
        return variables | {"GIT_CONFIG_COUNT": str(inherited + len(settings))}
