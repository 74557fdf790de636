"""What changed between two revisions of an architecture. Order and layout in the file are no change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from looparch_diagram.analysis.diff.access import access_changes
from looparch_diagram.analysis.diff.blueprints import blueprint_changes
from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to, field_changes, in_order
from looparch_diagram.analysis.diff.contracts import contract_changes, contract_grants
from looparch_diagram.analysis.diff.exposures import exposure_changes
from looparch_diagram.analysis.diff.fields import plain_changes
from looparch_diagram.analysis.diff.files import Side, lost_loops, new_waivers, still_there, unread_changes
from looparch_diagram.analysis.diff.links import link_changes
from looparch_diagram.analysis.diff.policy import escapes, policy_changes
from looparch_diagram.analysis.diff.renames import renames
from looparch_diagram.analysis.diff.safeguards import safeguard_changes
from looparch_diagram.analysis.diff.setup import setup_changes
from looparch_diagram.analysis.diff.triggers import trigger_changes
from looparch_diagram.analysis.exposure import public_code
from looparch_diagram.analysis.places import Places
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop, inputs_of
from looparch_diagram.model.system import System
from looparch_diagram.words import listed

# The first format of the scanned file has none of these, or has what an earlier reader left open.
_NOT_IN_FIRST_SCANS = ("agent", "secrets", "network", "calls", "setup", "unknown")


def compare(old: Architecture, new: Architecture) -> list[Change]:
    """The changes between two models, the most pressing first."""
    return compare_sides(Side(old), Side(new))


def compare_sides(old: Side, new: Side) -> list[Change]:
    """The changes between two revisions and their files, the most pressing first."""
    lost = lost_loops(old.architecture, new.architecture)
    before, after = _on_equal_terms(old.architecture, new.architecture, lost)
    changes = [
        *_card_changes(before, after),
        *exposure_changes(before, after),
        *policy_changes(before, after),
    ]
    changes += _beside(changes, _hidden_by_amend(old, new))
    changes += _beside(changes, _hidden_by_renames(before, after))
    widened = {change.place for change in changes if change.important and change.keys}
    waivers = [
        change for change in new_waivers(old, new) if change.place not in widened or change.kind != LOOSENED
    ]
    waived = {change.place for change in waivers if change.keys}
    changes = [change for change in changes if change.important or change.place not in waived] + waivers
    changes += [*unread_changes(before, after, lost), *still_there(old, new._replace(architecture=after))]
    places = Places(after, new.locate)
    return [_with_evidence(change, after, places) for change in in_order(_shared_once(changes))]


def loops_without_setup(old: Architecture, new: Architecture) -> list[str]:
    """Those that `old` has from a scan of the first format, and `new` has in full."""
    found = {loop.id for loop in old.loops if loop.origin and not loop.setup}
    return [loop.id for loop in new.loops if loop.id in found and loop.setup]


def _on_equal_terms(
    old: Architecture, new: Architecture, lost: list[Loop]
) -> tuple[Architecture, Architecture]:
    """Both sides, each filled in from the other where it cannot know."""
    before, after = dict(old.index.loops), dict(new.index.loops)
    for name in loops_without_setup(old, new):
        before[name] = replace(
            before[name], **{key: getattr(after[name], key) for key in _NOT_IN_FIRST_SCANS}
        )
    for name in before.keys() & after.keys():
        was, now = before[name], after[name]
        if was.enabled and not now.enabled and now.is_workflow:
            # The condition that switches it off stands where its checks stood.
            after[name] = replace(now, triggers=was.triggers, started_by=was.started_by, unknown=was.unknown)
    used = {link.system for loop in lost for link in (*loop.links, *inputs_of(loop))}
    systems = tuple(old.index.systems[name] for name in sorted(used - new.index.systems.keys()))
    return (
        replace(old, loops=tuple(before.values())),
        replace(new, loops=(*after.values(), *lost), systems=new.systems + systems),
    )


def _card_changes(old: Architecture, new: Architecture) -> Iterator[Change]:
    # Where all was found, the name is only that of a folder.
    if old.id and new.id and not all(loop.origin for loop in (*old.loops, *new.loops)):
        yield from field_changes("architecture", old, new, ("id", "name", "description"))
    # A read of public code gives nothing away.
    systems = new.index.systems | {
        name: replace(new.index.systems[name], sensitive=False) for name in public_code(new)
    }
    for card in sorted(old.index.cards | new.index.cards):
        before, after = old.index.cards.get(card), new.index.cards.get(card)
        if isinstance(after, Loop):
            yield from _loop_changes(old.index.loops.get(card.id), after, systems)
        elif isinstance(before, Loop):
            predicate = f"is no longer a loop; it acted on {listed(sorted(before.act)) or 'nothing'}"
            yield change_to(str(card), "removed", predicate)
        elif before and after:
            yield from plain_changes(str(card), before, after)
        else:
            yield change_to(
                str(card), *(("added", "is a new system") if after else ("removed", "is no longer a system"))
            )
        if before and after:
            yield from escapes(before, after, (*old.policy, *new.policy))


def _loop_changes(old: Loop | None, new: Loop, systems: Mapping[str, System]) -> list[Change]:
    subject = f"loop:{new.id}"
    changes = [
        *link_changes(subject, old, new, systems),
        *safeguard_changes(subject, old, new),
        *access_changes(subject, old, new),
        *trigger_changes(subject, old.triggers if old else (), new.triggers, is_found=bool(new.setup)),
    ]
    used = {systems[name].connector or name for name in new.observe + new.act if name in systems}
    if old is None:
        changes += (
            contract_grants(subject, None, new.attached_contract, used) if new.attached_contract else ()
        )
        predicate = f"is a new loop that observes {listed(sorted(new.observe)) or 'nothing'}"
        return [change_to(subject, "added", predicate), *changes]
    changes += [*plain_changes(subject, old, new), *field_changes(subject, old, new, ("prompt",))]
    changes += contract_changes(subject, old.attached_contract, new.attached_contract, used)
    changes += blueprint_changes(subject, old.attached_blueprint, new.attached_blueprint)
    return [*changes, *setup_changes(subject, old.setup, new.setup, changes)]


def _beside(said: list[Change], others: Iterator[Change]) -> list[Change]:
    """Those of `others` that are important, at places of which nothing important is said yet."""
    known = {
        change.place if change.keys else (change.place, change.kind) for change in said if change.important
    }
    fresh = (each for each in others if (each.place if each.keys else (each.place, each.kind)) not in known)
    return [change for change in fresh if change.important]


def _hidden_by_amend(old: Side, new: Side) -> Iterator[Change]:
    """What changed in a loop as it was found. An amendment was written of the loop as it was then."""
    for name in sorted(old.unamended.keys() & new.unamended.keys()):
        was, now = old.unamended[name], new.unamended[name]
        is_comparable = now.origin and (was.setup or not now.setup)
        for change in _loop_changes(was, now, new.architecture.index.systems) if is_comparable else ():
            says = new.architecture.index.loops[name].started_by if change.keys == ("startedBy",) else None
            yield change.adding(f", by its own definition, though `amend` says {says or 'otherwise'}")


def _hidden_by_renames(old: Architecture, new: Architecture) -> Iterator[Change]:
    """What a new card has lost, if it is an old one under another id."""
    for former, card in renames(old, new):
        before, after = old.index.cards[former], new.index.cards[card]
        if isinstance(before, Loop) and isinstance(after, Loop):
            losses = _loop_changes(before, after, new.index.systems)
        else:
            losses = [each for each in plain_changes(str(card), before, after) if each.kind == "mark-removed"]
        for change in (*losses, *escapes(before, after, (*old.policy, *new.policy))):
            yield change.adding(f", if it is {former.id} under another id")


def _shared_once(changes: list[Change]) -> Iterator[Change]:
    """An edit to a file that several loops use becomes one change, which names them all."""
    alike: dict[object, list[Change]] = defaultdict(list)
    for position, change in enumerate(changes):
        is_shared = change.keys[:1] == ("setup",) and change.keys[-1]
        alike[(change.kind, change.predicate) if is_shared else position].append(change)
    for first, *others in alike.values():
        loops = tuple(change.place[1] for change in (first, *others)) if others else ()
        message = f"each of {listed(loops)} {first.predicate}"
        yield replace(first, subject="architecture", message=message, shared_by=loops) if others else first


def _with_evidence(change: Change, new: Architecture, places: Places) -> Change:
    """A change that needs a close look, with where to look, if its loop is defined in some other file."""
    kind, _, identifier = change.subject.partition(":")
    loop = new.index.loops.get(identifier) if change.important and kind == "loop" else None
    return change.with_evidence(places.of(loop, change.keys)) if loop else change
