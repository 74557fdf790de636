"""A company's own rules about its loops. docs/reference/policy.md says how they match.

In each match, every field that is set must hold, and a set means any of its values. Names may hold `*`.
"""

import re
from typing import NamedTuple

from looparch_diagram.errors import Severity
from looparch_diagram.model.loop import Loop

# People write these under `approval` or `owner` to say that there is none.
_NOBODY = re.compile(
    r"(|0|none|no|not|false|off|disabled|nobody|no one|never|n a|na|nil|tbd|tbc|todo|unknown|unassigned"
    r"|unowned|auto|automatic|auto (approved?|merged?)|not applicable"
    r"|no (approval|approver|review|gate|owner))( needed| required| yet| for now)?"
)
# What follows is a remark, as in "none (merges by itself)" or "TODO: ask finance".
_REMARK = re.compile(r"(?<=\w)(?:\s*[(:;]|\s+[-\u2013\u2014]\s)")


class SystemMatch(NamedTuple):
    """What a policy asks of a system. An empty set or `None` asks nothing."""

    ids: frozenset[str] = frozenset()
    owners: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    untrusted: bool | None = None
    sensitive: bool | None = None


class LoopMatch(NamedTuple):
    """What a policy asks of a loop. An empty set or `None` asks nothing."""

    ids: frozenset[str] = frozenset()
    owners: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    models: frozenset[str] = frozenset()
    agents: frozenset[str] = frozenset()
    secrets: frozenset[str] = frozenset()
    hosts: frozenset[str] = frozenset()
    callees: frozenset[str] = frozenset()
    enabled: bool | None = None
    tools: frozenset[str] = frozenset()
    # Types of trigger.
    triggers: frozenset[str] = frozenset()
    started_by: frozenset[str] = frozenset()
    # Keys of the format, of which a loop must have all.
    has: frozenset[str] = frozenset()
    observe: frozenset[SystemMatch] = frozenset()
    act: frozenset[SystemMatch] = frozenset()


class PolicyRule(NamedTuple):
    """One rule of a policy.

    Of the loops that match `when`, each must match `require`, and none may match `forbid`.
    """

    id: str
    when: LoopMatch | None = None
    require: LoopMatch | None = None
    forbid: LoopMatch | None = None
    severity: Severity = "error"
    message: str | None = None
    # The ids of the loops that may break it.
    exceptions: frozenset[str] = frozenset()

    @property
    def matches(self) -> dict[str, LoopMatch]:
        """Its `when`, `require` and `forbid`, as far as they were written."""
        written = {"when": self.when, "require": self.require, "forbid": self.forbid}
        return {key: match for key, match in written.items() if match}


def names_somebody(text: str | None) -> bool:
    """Whether an `approval` or an `owner` names anybody, as "none" and "TBD" do not."""
    name = _REMARK.split(text or "", maxsplit=1)[0]
    words = re.findall(r"[^\W_]+", name.casefold())
    return not _NOBODY.fullmatch(" ".join(words))


def names_in(text: str | None) -> list[str]:
    """The names in an `owner` or a `model`, which may list several."""
    return [name.strip() for name in (text or "").split(",") if name.strip()]


def approval_of(loop: Loop) -> str | None:
    """Who must agree before a loop's writes take effect. A contract's review gates count."""
    if names_somebody(loop.approval):
        return loop.approval
    gates = loop.attached_contract.review_gates if loop.attached_contract else ()
    return ", ".join(filter(names_somebody, gates)) or None
