"""A script can be a barrier too. What it decides is not worked out, so it only ever makes a start unknown."""

import re
from collections.abc import Mapping

from looparch_diagram.sources.github.actions.starts import Barrier, Start, Who

_CHECKS_RIGHTS = re.compile(
    r"collaborators/|CollaboratorPermission|checkCollaborator|/members(?:hips)?/|(?:check|get)Membership"
    r"|author_association|uses:.{0,100}(?:permission|membership|team|authoriz)",
    re.IGNORECASE,
)
# It looks at who or what started the run, or it runs code that is not in the workflow.
_MAY_TELL_STARTS_APART = re.compile(
    r"(?<![a-z])actor|sender|event\.\w+\.(?:user|head\.repo)|context\.payload|event_?(?:name|path)"
    r"|\.(?:[cm]?js|ts|py|sh)\b",
    re.IGNORECASE,
)


def behind_scripted_checks(starts: list[Start], earlier: Mapping[str, str]) -> list[Start]:
    """`earlier` has the YAML of what runs before the agent, by names such as `steps.ID` and `needs.JOB`."""
    everything = "\n".join(earlier.values())
    checks_rights = _CHECKS_RIGHTS.search(everything)

    def may_be_a_barrier(name: str) -> bool:
        text = earlier.get(name, everything)
        # It may pass on what another has decided.
        return bool(_MAY_TELL_STARTS_APART.search(everything if ".outputs." in text else text))

    return [
        start.behind(Barrier(Who.UNKNOWN))
        if checks_rights or any(map(may_be_a_barrier, start.gate.decided_by))
        else start
        for start in starts
    ]
