"""What changed between two revisions of an architecture. Order and layout in the file are no change."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from looparch_diagram.analysis.diff.blueprints import blueprint_changes
from looparch_diagram.analysis.diff.change import (
    TIGHTENED,
    Change,
    change_to,
    field_changes,
    file_of,
    fuller_path,
    in_order,
)
from looparch_diagram.analysis.diff.contracts import contract_changes, contract_grants
from looparch_diagram.analysis.diff.exposures import exposure_changes
from looparch_diagram.analysis.diff.links import link_changes
from looparch_diagram.analysis.diff.policy import escapes, policy_changes
from looparch_diagram.analysis.diff.renames import if_renamed, renames
from looparch_diagram.analysis.diff.safeguards import safeguard_changes
from looparch_diagram.analysis.diff.triggers import trigger_changes
from looparch_diagram.model.address import is_respelling
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.tools import covered_by, rules_in
from looparch_diagram.words import listed

# Where a place of the new revision stands in a workflow, as PATH:LINE.
Locator = Callable[[tuple[str, ...]], str | None]

_PLAIN_LOOP_FIELDS = ("name", "description", "owner", "model", "prompt", "tags", "url", "repository")


def compare(old: Architecture, new: Architecture, locate: Locator = lambda place: None) -> list[Change]:
    """The most pressing first."""
    changes: list[Change] = []
    if old.id and new.id:
        changes += field_changes("architecture", old, new, ("id", "name", "description"))
    for name in sorted(old.index.loops | new.index.loops):
        changes += _loop_changes(
            f"loop:{name}", old.index.loops.get(name), new.index.loops.get(name), new.index.systems
        )
    for name in sorted(old.index.systems | new.index.systems):
        changes += _system_changes(f"system:{name}", old.index.systems.get(name), new.index.systems.get(name))
    changes += [*exposure_changes(old, new), *policy_changes(old, new)]
    rules = (*old.policy, *new.policy)
    for card in sorted(old.index.cards.keys() & new.index.cards.keys()):
        changes += escapes(old.index.cards[card], new.index.cards[card], rules)
    reported = {(change.subject, change.kind, change.place) for change in changes if change.important}
    for former, card in renames(old, new):
        before, after = old.index.cards[former], new.index.cards[card]
        losses = (*_losses(str(card), before, after, new.index.systems), *escapes(before, after, rules))
        changes += if_renamed(
            (each for each in losses if (each.subject, each.kind, each.place) not in reported), former
        )
    return [_with_evidence(change, new, locate) for change in in_order(changes)]


def _losses(
    subject: str, old: System | Loop, new: System | Loop, systems: Mapping[str, System]
) -> list[Change]:
    """What would need a close look, had the card kept its id."""
    if isinstance(old, Loop) and isinstance(new, Loop):
        return [change for change in _loop_changes(subject, old, new, systems) if change.important]
    assert isinstance(old, System) and isinstance(new, System)
    return [change for change in _system_changes(subject, old, new) if change.kind == "mark-removed"]


def _with_evidence(change: Change, new: Architecture, locate: Locator) -> Change:
    """What needs a close look says where to look, if its loop is defined in some other file."""
    kind, _, identifier = change.subject.partition(":")
    if not change.important or kind != "loop" or not (loop := new.index.loops.get(identifier)):
        return change
    of_link = next(
        (link.source for link in loop.link_details if (link.kind, link.system) == change.place[2:]), None
    )
    source = fuller_path(of_link, locate(change.place)) or loop.source
    return replace(change, message=f"{change.message.removesuffix('.')}; see {source}") if source else change


def _system_changes(subject: str, old: System | None, new: System | None) -> Iterator[Change]:
    if old is None:
        yield change_to(subject, "added", "is a new system")
        return
    if new is None:
        yield change_to(subject, "removed", "is no longer a system")
        return
    for key in ("url", "repository", "connector"):
        before, after = getattr(old, key), getattr(new, key)
        is_respelt = key == "repository" and before and after and is_respelling(before, after)
        if after and (before or "").rstrip("/") != after.rstrip("/") and not is_respelt:
            predicate = f"now points at the {key} {after} (was {before or 'none'})"
            yield change_to(subject, "repointed", predicate, before, after)
        else:
            yield from field_changes(subject, old, new, (key,))
    yield from field_changes(subject, old, new, ("name", "description", "icon", "tags", "owner"))
    for mark in ("untrusted", "sensitive"):
        if getattr(old, mark) and not getattr(new, mark):
            yield change_to(subject, "mark-removed", f"is no longer marked {mark}", before=mark)
        elif getattr(new, mark) and not getattr(old, mark):
            yield change_to(subject, TIGHTENED, f"is now marked {mark}", after=mark)


def _loop_changes(
    subject: str, old: Loop | None, new: Loop | None, systems: Mapping[str, System]
) -> Iterator[Change]:
    if new is None:
        assert old
        yield change_to(
            subject, "removed", f"is no longer a loop; it acted on {listed(sorted(old.act)) or 'nothing'}"
        )
        return
    if old is None:
        yield change_to(
            subject, "added", f"is a new loop that observes {listed(sorted(new.observe)) or 'nothing'}"
        )
    yield from link_changes(subject, old, new, systems)
    yield from safeguard_changes(subject, old, new)
    yield from (change.at("tools") for change in _tool_changes(subject, old, new))
    yield from trigger_changes(subject, old.triggers if old else (), new.triggers)
    used = {systems[name].connector or name for name in new.observe + new.act if name in systems}
    if old:
        yield from field_changes(subject, old, new, _PLAIN_LOOP_FIELDS)
        if file_of(old.source) != file_of(new.source):
            yield from field_changes(subject, old, new, ("source",))
        yield from contract_changes(subject, old.attached_contract, new.attached_contract, used)
        yield from blueprint_changes(subject, old.attached_blueprint, new.attached_blueprint)
    elif new.attached_contract:
        yield from contract_grants(subject, None, new.attached_contract, used)


def _tool_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    before = tuple(rules_in(old.tools if old else ()))
    if new.tools:
        yield from _rule_changes(subject, before, tuple(rules_in(new.tools)))
    elif old and (old.tools or old.limits_tools) and not new.limits_tools:
        predicate = f"no longer limits its tools (was {listed(sorted(before)) or 'none'})"
        yield change_to(subject, "tools-widened", predicate, before)
    elif old and (old.tools or not old.limits_tools) and new.limits_tools:
        predicate = f"may now use no tools (was {listed(sorted(before)) or 'not limited'})"
        yield change_to(subject, "tools-changed", predicate, before)


def _rule_changes(subject: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Change]:
    added, removed = sorted({*new} - {*old}), sorted({*old} - {*new})
    covered = covered_by(old, added)
    if wider := sorted({*added} - {*covered}):
        instead = covered_by(wider, removed)
        was = f" (was {listed(instead)})" if instead else ""
        yield change_to(subject, "tools-widened", f"may now use {listed(wider)}{was}", old, new)
        removed = sorted({*removed} - {*instead})
    if removed:
        yield change_to(subject, "tools-changed", f"no longer lists {listed(removed)}", old, new)
    if covered:
        yield change_to(
            subject, "tools-changed", f"now lists {listed(covered)}, which it could use before", old, new
        )
