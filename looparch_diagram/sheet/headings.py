"""A picture's title and subtitle, which says what to look at first and what was not read."""

import re
from collections import defaultdict
from collections.abc import Sequence, Sized
from typing import NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import Unread
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import WHOLE_REPOSITORY
from looparch_diagram.sheet.cards import LONGEST_NAME, short_name
from looparch_diagram.sheet.topics import is_started_by_people
from looparch_diagram.words import count

_MOST_TARGETS = 2
# A loop that can write to CI may start a workflow that changes code.
_WAYS_TO_CODE = ("code", "ci", WHOLE_REPOSITORY)
_LINE = re.compile(r":\d+$")


class Heading(NamedTuple):
    title: str
    description: str | None
    subtitle: str


def heading_of(view: View, subtitle: str = "") -> Heading:
    return Heading(view.whole.name, view.whole.description, _with_unread(subtitle or view.subtitle, view))


def headline(view: View) -> str:
    """For a subtitle: how many loops there are, how many can do harm, and who can start them."""
    running = [loop for loop in view.loops if loop.enabled]
    sensitive = {system.id for system in view.systems if system.sensitive}
    harmful = [loop for loop in running if sensitive & {*loop.act}]
    *first, last = [*_harms(view, running, harmful), *_starters(view, running, harmful)] or [""]
    off = len(view.loops) - len(running)
    total = count(len(view.loops), "AI agent loop") + f", {off:,} switched off" * bool(off)
    return f"{total}: {', '.join([*first, f'and {last}' if first else last])}." if last else f"{total}."


def _harms(view: View, running: Sequence[Loop], harmful: Sequence[Loop]) -> list[str]:
    """Such as "2 can change code". That none can is said only if every write is known."""
    writers: dict[str, set[str]] = defaultdict(set)
    for system in sorted(view.systems, key=lambda system: system.area != "code"):
        if system.sensitive and (loops := {loop.id for loop in harmful if system.id in loop.act}):
            writers["change code" if system.area == "code" else f"write to {short_name(system)}"] |= loops
    if len(writers) > _MOST_TARGETS:
        return [f"{_which(harmful, view)} can change something sensitive"]
    # Beside a write to another repository, "code" alone could be either's.
    here = {"change code": "change code here"} if len(writers) > 1 else {}
    clauses = [f"{_which(loops, view)} can {here.get(deed, deed)}" for deed, loops in writers.items()]
    ways_to_code = {system.id for system in view.systems if system.area in _WAYS_TO_CODE}
    is_proven = all(
        loop.is_workflow and not loop.may_write_more and ways_to_code.isdisjoint(loop.act) for loop in running
    )
    if running and is_proven and not clauses and not view.whole.unread:
        return [{1: "it cannot", 2: "neither can"}.get(len(view.loops), "none can") + " change code"]
    return clauses


def _starters(view: View, running: Sequence[Loop], harmful: Sequence[Loop]) -> list[str]:
    """Who can start the harmful loops, or else which loops anyone can start."""
    open_to_all = [loop for loop in running if loop.started_by == "anyone"]
    is_in_question = open_to_all or any(map(is_started_by_people, harmful))
    # A loop whose writes are not all known may be as harmful as those that are counted.
    suspects = [*harmful, *(loop for loop in open_to_all if loop.may_write_more)]
    if harmful and is_in_question and all(loop.started_by == "members" for loop in suspects):
        words = ("it", "them") if len(harmful) == len(view.loops) else ("that one", "those")
        return [f"only members can start {words[len(harmful) > 1]}"]
    both = [loop for loop in open_to_all if loop in harmful]
    if both and len(open_to_all) > 1 and len(harmful) < len(view.loops):
        return [f"anyone can start {len(both):,} of those"]
    if len(open_to_all) == 1 < len(view.loops) and len(open_to_all[0].name) <= LONGEST_NAME:
        return [f"anyone can start {open_to_all[0].name}"]
    return [f"anyone can start {_which(open_to_all, view)}"] if open_to_all else []


def _which(loops: Sized, view: View) -> str:
    """Such as "2", or "all 3" if they are all of the view's."""
    everyone = {1: "it", 2: "both"}.get(len(loops), f"all {len(loops):,}")
    return everyone if len(loops) == len(view.loops) else f"{len(loops):,}"


def is_read_whole(view: View) -> bool:
    """Whether it is all of something that was read, and not written by hand, filtered or compared."""
    return bool(view.loops) and not view.scope and all(loop.origin for loop in view.loops)


def _with_unread(subtitle: str, view: View) -> str:
    """The subtitle, with a sentence on the files that could not be read, if there are any."""
    files = sorted(set(map(_file_of, view.whole.unread)), key=str)
    if not files:
        return subtitle
    name = files[0][1].rpartition("/")[2]
    which = name if len(files) == 1 and len(name) <= LONGEST_NAME else count(len(files), "file")
    warning = f"Not read in full: {which}."
    # A call that could not be followed is drawn all the same, from what its job grants.
    called = {_file_of(loop): "/".join(loop.calls.split("/")[:2]) for loop in view.whole.loops if loop.calls}
    homes = [called.get(_file_of(each), "") for each in view.whole.unread]
    if all(home and home in each.reason for home, each in zip(homes, view.whole.unread, strict=True)):
        which = homes[0] if len(set(homes)) == 1 else f"{len(set(homes)):,} other repositories"
        warning = f"Not shown: steps from {which}."
    return f"{subtitle.removesuffix('.')}. {warning}" if subtitle else warning


def _file_of(found: Loop | Unread) -> tuple[str | None, str]:
    """Its repository and its file, without the line."""
    return found.repository_id, _LINE.sub("", found.source or "")


def caption_of(view: View) -> str:
    """What an output with no subtitle must still say: what a filter leaves out, and what was not read."""
    return _with_unread(view.subtitle if view.scope else "", view)
