"""What changed in a loop's links."""

from collections.abc import Iterator, Mapping

from looparch_diagram.analysis.diff.change import Change, change_to
from looparch_diagram.analysis.places import file_of
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import System
from looparch_diagram.words import listed

VERBS = {"act": "acts on", "observe": "observes"}
_GAINED = {"act": "write-access", "observe": "read-access"}


def link_changes(
    subject: str, old: Loop | None, new: Loop, systems: Mapping[str, System]
) -> Iterator[Change]:
    """The links that came, went or changed. Of a new loop's reads, only the sensitive ones count."""

    def is_sensitive(link: Access) -> bool:
        return link.system in systems and systems[link.system].sensitive

    before = {(link.kind, link.system): link for link in (old.links if old else ())}
    after = {
        (link.kind, link.system): link
        for link in new.links
        if old or link.kind == "act" or is_sensitive(link)
    }
    new_loop = "" if old else " (new loop)"
    for key in sorted(before | after, key=lambda key: (key[0], key not in after, key[1])):
        kind, system = key
        if key not in after:
            yield change_to(subject, "access-removed", f"no longer {VERBS[kind]} {system}", before=system).at(
                *key
            )
        elif key not in before:
            is_private = kind == "observe" and is_sensitive(after[key])
            predicate = f"now {VERBS[kind]} {'the sensitive ' * is_private}{system}{new_loop}"
            change = change_to(subject, _GAINED[kind], predicate + _details(after[key]), after=system).at(
                *key
            )
            yield change.as_important() if is_private else change
        else:
            yield from (
                change.at(*key)
                for change in _detail_changes(subject, before[key], after[key], bool(new.setup))
            )


def _details(link: Access) -> str:
    how = f": {link.how}" if link.how else ""
    return f"{how} (assumed)" if link.assumed else how


def _detail_changes(subject: str, old: Access, new: Access, is_found: bool) -> Iterator[Change]:
    """What changed in one link. A write that is described in other words may be a wider one."""
    link = f"{VERBS[new.kind]} {new.system}"
    may_widen = "write-changed" if new.kind == "act" else "link"
    # Of a loop that was found, the edit behind another read or other evidence is itself reported.
    was, now = ({*(link.how or "").split(", ")} for link in (old, new))
    if (new.kind == "act" and was != now) if is_found else (old.how or "").split() != (new.how or "").split():
        if new.how is None:
            predicate = f"no longer says how it {link} (was {old.how})"
        elif old.how is None:
            predicate = f"now says how it {link}: {new.how}"
        else:
            predicate = f"now {link} in another way: {new.how} (was {old.how})"
        # A reader lists what it found, so there fewer items are less. In a written text, one may be a limit.
        is_part = is_found and now <= was
        yield change_to(
            subject, may_widen if old.how and not is_part else "link", predicate, old.how, new.how
        )
    if old.assumed and not new.assumed:
        predicate = f"is now known to {new.kind} {_object(new)}, which was only assumed"
        yield change_to(subject, may_widen, predicate, "assumed", "known")
    elif new.assumed and not old.assumed:
        predicate = f"is now only assumed to {new.kind} {_object(new)}, as far as its token allows"
        yield change_to(subject, may_widen, predicate, "known", "assumed")
    yield from _event_changes(subject, old, new)
    if file_of(old.source) != file_of(new.source) and not is_found:
        predicate = f"{link} by the evidence of {new.source or 'no file'} (was {old.source or 'none'})"
        yield change_to(subject, "link", predicate, old.source, new.source)


def _object(link: Access) -> str:
    return f"on {link.system}" if link.kind == "act" else link.system


def _event_changes(subject: str, old: Access, new: Access) -> Iterator[Change]:
    write = f"when it acts on {new.system}"
    if old.raises is None:
        if new.raises is not None:
            events = f"only {listed(sorted(new.raises))}" if new.raises else "no event"
            yield change_to(subject, "link", f"now raises {events} {write}", after=new.raises)
    elif new.raises is None:
        yield change_to(subject, "write-changed", f"may now raise any event {write}", old.raises)
    else:
        if gained := sorted({*new.raises} - {*old.raises}):
            predicate = f"can now start other loops through {listed(gained)} {write}"
            yield change_to(subject, "write-changed", predicate, old.raises, new.raises)
        if lost := sorted({*old.raises} - {*new.raises}):
            predicate = f"no longer raises {listed(lost)} {write}"
            yield change_to(subject, "link", predicate, old.raises, new.raises)
