"""A script can check who started a run. What it decides is not worked out, so it makes a start unknown."""

import re
from collections.abc import Mapping
from functools import lru_cache

from looparch_diagram.sources.github.actions.starts import Barrier, Start, Who

_WHO = (
    r"(?<![a-z])actor|sender|association|(?:event|payload)\??\.\w+\??\.(?:user|head\??\.repo)"
    r"|--json author(?![\w,])"
)
_CHECKS_RIGHTS = re.compile(
    r"collaborators/|CollaboratorPermission|checkCollaborator|/members(?:hips)?/|(?:check|get)Membership"
    r"|uses:.{0,100}(?:permission|membership|team|authoriz)",
    re.IGNORECASE,
)
_LOOKS_AT_WHO = re.compile(_WHO, re.IGNORECASE)
_FAILS = re.compile(r"\bexit 1|setFailed|\bthrow ")
# It looks at who or what started the run, or runs code that is not in the workflow. A number tells nothing.
_MAY_TELL_STARTS_APART = re.compile(
    rf"{_WHO}|context\.payload(?![\w.?]*\.(?:number|sha|draft)\b)|event_?(?:name|path)|\.(?:[cm]?js|ts|py|sh)\b",
    re.IGNORECASE,
)


def behind_scripted_checks(starts: list[Start], earlier: Mapping[str, str]) -> list[Start]:
    """`earlier` has the YAML of what runs before the agent, by names such as `steps.ID` and `needs.JOB`."""
    has_a_check = any(map(_may_refuse, earlier.values()))

    def may_be_a_check(name: str) -> bool:
        # It may pass on what another has decided.
        is_alone = name in earlier and ".outputs." not in earlier[name]
        return any(map(_may_tell_starts_apart, [earlier[name]] if is_alone else earlier.values()))

    return [
        start.behind(Barrier(Who.UNKNOWN))
        if has_a_check or any(map(may_be_a_check, start.barrier.decided_by))
        else start
        for start in starts
    ]


@lru_cache(maxsize=1024)
def _may_refuse(text: str) -> bool:
    return bool(_CHECKS_RIGHTS.search(text) or (_FAILS.search(text) and _LOOKS_AT_WHO.search(text)))


@lru_cache(maxsize=1024)
def _may_tell_starts_apart(text: str) -> bool:
    return _MAY_TELL_STARTS_APART.search(text) is not None
