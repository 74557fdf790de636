"""What changed in the files around the loops: unread ones, comments that silence, and `amend`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to
from looparch_diagram.analysis.diff.links import VERBS
from looparch_diagram.analysis.places import Locator, Places, file_of
from looparch_diagram.model.architecture import Architecture, Unread
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.setup import IN_FILE, NO_DIGEST
from looparch_diagram.words import listed

# A file, as the id of its repository and its path there.
_File = tuple[str | None, str | None]


class Side(NamedTuple):
    """One revision: its model, and what only its files can show."""

    architecture: Architecture
    locate: Locator = lambda place: None
    # The path of the included file that declares each loop.
    parts: Mapping[str, str] = {}
    # Whether the file at a path is there, but is not read.
    leaves_out: Callable[[str], bool] = lambda path: False
    # The path and the id of each loop's job, and whether a file has such a job.
    jobs: Mapping[str, tuple[str, str]] = {}
    has_job: Callable[[str, str], bool] = lambda path, job: False
    # The loops that are amended, as they were before that.
    unamended: Mapping[str, Loop] = {}
    # By a loop and a key, the place where a file that is not the loop's own vouches for it.
    vouched: Mapping[tuple[str, str], str] = {}
    # For each rule that a comment names, the cards whose warnings it silences.
    silenced: Mapping[str, Set[str]] = {}


def lost_loops(old: Architecture, new: Architecture) -> list[Loop]:
    """Those that are gone while a file of theirs cannot be read. They may be running still."""
    unread = _unread_files(new)

    def files_of(loop: Loop) -> set[_File]:
        paths = {file_of(loop.source), *(key.rpartition(IN_FILE)[0] for key in loop.setup)}
        return {(loop.repository_id, path) for path in paths}

    gone = (loop for loop in old.loops if loop.id not in new.index.loops)
    return [
        loop for loop in gone if any(each.digest for file in files_of(loop) for each in unread.get(file, ()))
    ]


def unread_changes(old: Architecture, new: Architecture, lost: Sequence[Loop]) -> Iterator[Change]:
    """A file with no digest is one whose every edit shows in some loop's `setup`."""
    before, after, places = _unread_files(old), _unread_files(new), Places(new if new.loops else old)
    for file in sorted(before | after, key=str):
        was, now = (
            {(each.reason, each.digest): each for each in side.get(file, ())} for side in (before, after)
        )
        if fresh := [each for state, each in now.items() if state not in was or each.digest == NO_DIGEST]:
            entry, when = fresh[0], "cannot be read in full, so what it does"
        elif mended := [each for state, each in was.items() if state not in now and each.digest]:
            entry, when = mended[0], "could not be read before, so what changed"
        else:
            continue
        path = places.in_repository(entry.repository_id, str(file[1]))
        line = entry.source.removeprefix(str(file[1])).lstrip(":")
        message = f"{path} {when} is not known ({f'line {line}: ' * bool(line)}{entry.reason})"
        yield _unreadable(message, path if was else None, path if now else None)
    if names := sorted(loop.id for loop in lost):
        message = f"{listed(names)} can no longer be found, which may be only for what could not be read"
        yield _unreadable(message, ", ".join(names))


def _unread_files(architecture: Architecture) -> dict[_File, list[Unread]]:
    files = defaultdict(list)
    for each in architecture.unread:
        files[each.repository_id, file_of(each.source)].append(each)
    return dict(files)


def _unreadable(message: str, before: str | None, after: str | None = None) -> Change:
    return Change(
        kind="unreadable", important=True, subject="architecture", message=message, before=before, after=after
    )


def still_there(old: Side, new: Side) -> Iterator[Change]:
    """The loops that are gone from the model while their file or their job is not. They may run on."""
    loops: dict[str, list[str]] = defaultdict(list)
    for loop in sorted(old.parts.keys() - new.architecture.index.loops.keys()):
        loops[old.parts[loop]].append(loop)
    for path in filter(new.leaves_out, sorted(loops)):
        message = f"{path} is still there but is no longer read, so nothing checks {listed(loops[path])}"
        yield _unreadable(message, path).at("include")
    for loop in sorted(old.jobs.keys() - new.architecture.index.loops.keys()):
        path, _ = job = old.jobs[loop]
        if job not in new.jobs.values() and not new.leaves_out(path) and new.has_job(*job):
            predicate = f"still has its job in {path}, which now runs nothing that is known as an agent"
            yield change_to(f"loop:{loop}", "agent-changed", predicate)


def new_waivers(old: Side, new: Side) -> Iterator[Change]:
    """What quiets `lint` or `exposure`, though the loop can do as much as before."""
    for rule, cards in sorted(new.silenced.items()):
        comment = f"a comment `looparch: ignore[{rule}]`"
        for card in sorted({*cards} - {*old.silenced.get(rule, ())}):
            yield change_to(card, LOOSENED, f"has a warning that {comment} now silences", after=rule)
        if not cards and rule not in old.silenced:
            yield change_to("architecture", LOOSENED, f"now has {comment}", after=rule)
    for (loop, key), place in sorted(new.vouched.items()):
        if (loop, key) not in old.vouched:
            predicate = (
                f"gets its `{key}` from `amend` at {place}, a file that neither has it nor includes it"
            )
            yield change_to(f"loop:{loop}", "policy-weakened", predicate, after=key).at(key)
    for loop in sorted(new.unamended):
        for keys, predicate in sorted(_denials(new, loop) - _denials(old, loop)):
            yield change_to(f"loop:{loop}", LOOSENED, predicate).at(*keys)


def _denials(side: Side, name: str) -> set[tuple[tuple[str, ...], str]]:
    """What `amend` denies of a loop, against its own definition."""
    if not (found := side.unamended.get(name)):
        return set()
    amended = side.architecture.index.loops[name]
    denials: set[tuple[tuple[str, ...], str]] = set()
    for kind, system in {(each.kind, each.system) for each in found.links}:
        if system not in getattr(amended, kind):
            words = f"{VERBS[kind]} {system} by its own definition, but `amend` takes that away"
            denials.add(((kind, system), words))
    if found.origin and found.started_by == "anyone" != amended.started_by:
        words = f"can be started by anyone, by its own definition, but `amend` says {amended.started_by}"
        denials.add((("startedBy",), words))
    return denials
