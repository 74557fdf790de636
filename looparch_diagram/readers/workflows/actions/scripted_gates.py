"""A script can be a gate too. What it decides is not worked out, so it only ever makes a start unknown."""

import re

from looparch_diagram.readers.workflows.actions.starts import Gate, Start, Who

_CHECKS_RIGHTS = re.compile(
    r"collaborators/|CollaboratorPermission|checkCollaborator|/members(?:hips)?/|(?:check|get)Membership"
    r"|author_association|uses:.*(?:permission|membership|team|authoriz)",
    re.IGNORECASE,
)
_MAY_TELL_PEOPLE_APART = re.compile(
    r"actor|sender|event\.\w+\.user|payload|event_?name|head\.repo|\.(?:[cm]?js|ts|py)\b", re.I
)


def doubted(starts: list[Start], earlier: str) -> list[Start]:
    """`earlier` is the YAML of the steps that run before the agent."""
    checks_rights, may_tell = _CHECKS_RIGHTS.search(earlier), _MAY_TELL_PEOPLE_APART.search(earlier)
    return [
        start.behind(Gate(Who.UNKNOWN)) if checks_rights or (may_tell and start.gate.is_computed) else start
        for start in starts
    ]
