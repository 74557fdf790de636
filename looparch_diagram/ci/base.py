"""Which commit the action compares with, so that a change is blamed for nobody else's work."""

import json
import os
import re
from pathlib import Path
from typing import Any

from looparch_diagram.ci.history import History
from looparch_diagram.errors import LooparchError

# A push event's `before`, where the push made the branch.
_NO_COMMIT = r"0{40}|0{64}"


def base_commit(base: str, history: History) -> str:
    """The commit that `base`, the action's input, stands for."""
    event = _event()
    if re.fullmatch(_NO_COMMIT, base):
        return _start_of_new_branch(event, history)
    pull_request = event.get("pull_request")
    if pull_request and _is_target(base, pull_request["base"]):
        parents = history.parents_of_head()
        # The event's base can lag behind the commit that GitHub merged the pull request into.
        if parents[1:] == [pull_request["head"]["sha"]]:
            return history.commit(parents[0])
        fork_point = _fork_point(history.commit(base), history)
        if fork_point == history.head and os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target":
            raise LooparchError(
                "the checkout holds none of the pull request, as is usual on `pull_request_target`",
                hint="run the action on `pull_request`",
            )
        return fork_point
    name = re.split(r"[~^]", base, maxsplit=1)[0]
    commit = history.commit(name)
    if name == base:
        return _fork_point(commit, history) if history.is_branch(name) else commit
    if ancestor := history.ancestor(commit, base.removeprefix(name)):
        return ancestor
    raise LooparchError("git finds no such commit")


def _event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    return json.loads(Path(path).read_bytes()) if path else {}


def _is_target(base: str, target: dict[str, Any]) -> bool:
    return base == target["sha"] or base.removeprefix("origin/") == target.get("ref")


def _fork_point(commit: str, history: History) -> str:
    return history.fork_point(commit) or commit


def _start_of_new_branch(event: dict[str, Any], history: History) -> str:
    """The commit at which a new branch left the default one. In a first push, everything is new."""
    default = event.get("repository", {}).get("default_branch")
    if event.get("ref") == f"refs/heads/{default}":
        return history.empty_commit()
    tip = history.commit(f"origin/{default or 'HEAD'}")
    return history.fork_point(tip) or history.empty_commit()
