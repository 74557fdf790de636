"""What changed in the plain fields of a card. One that is not classed here is important."""

from collections.abc import Iterator

from looparch_diagram.analysis.diff.change import LABELS, TIGHTENED, Change, change_to, field_changes
from looparch_diagram.analysis.places import file_of
from looparch_diagram.model.address import is_respelling
from looparch_diagram.model.keys import keys_of
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System

_KINDS = {"agent": "agent-changed", "origin": "source", "repository_id": "repository"}
# Other rules weigh these. A file counts by what it holds, and not by its name.
_WEIGHED = (
    *("started_by", "approval", "tools", "secrets", "network", "calls", "enabled", "unknown", "setup"),
    *("may_write_more", "prompt_file", "contract", "blueprint"),
)
_ADDRESSES, _MARKS = ("url", "repository", "connector"), ("untrusted", "sensitive")


def plain_changes(subject: str, old: System | Loop, new: System | Loop) -> Iterator[Change]:
    for key in keys_of(Loop if isinstance(new, Loop) else System):
        before, after = getattr(old, key.field), getattr(new, key.field)
        if (
            before == after
            or key.field in _WEIGHED
            or (key.field == "source" and file_of(before) == file_of(after))
        ):
            continue
        if key.field in _MARKS and before:
            yield change_to(subject, "mark-removed", f"is no longer marked {key.name}", before=key.name)
        elif key.field in _MARKS:
            yield change_to(subject, TIGHTENED, f"is now marked {key.name}", after=key.name)
        elif (
            isinstance(new, System)
            and key.field in _ADDRESSES
            and _points_elsewhere(key.field, before, after)
        ):
            predicate = f"now points at the {key.name} {after} (was {before or 'none'})"
            yield change_to(subject, "repointed", predicate, before, after)
        else:
            kind = key.field if key.field in LABELS else _KINDS.get(key.field, "setup-changed")
            is_orphaned = key.field == "owner" and names_somebody(before) and not names_somebody(after)
            for change in field_changes(subject, old, new, (key.field,), kind=kind):
                yield change.as_important() if is_orphaned else change


def _points_elsewhere(field: str, before: str | None, after: str | None) -> bool:
    is_respelt = field == "repository" and before and after and is_respelling(before, after)
    return bool(after and (before or "").rstrip("/") != after.rstrip("/") and not is_respelt)
