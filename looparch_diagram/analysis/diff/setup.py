"""What changed in a loop's `setup`. An edit is important unless it is proven harmless, or is said already."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import TIGHTENED, Change, change_to
from looparch_diagram.analysis.diff.renames import paired
from looparch_diagram.github_events import EVENTS
from looparch_diagram.model.setup import (
    BANS,
    IN_FILE,
    IN_PROMPT,
    INSTRUCTIONS,
    OF_WHOLE_FILE,
    PROSE_KEY,
    WHOLE_TEXT,
    comparable,
    is_list_of_names,
)
from looparch_diagram.words import some_of

_Setup = Mapping[str, str]

# By how a key ends, the loop's key that holds all that it says. Any change there explains an edit to it.
_HELD_BY = {
    rf"on\.({'|'.join(EVENTS)})(\.types)?|on\.(\w+_)?command(\.name|\.events)?": "trigger",
    r"-*allowed[_-]?tools|with\.tools|permissions\.allow|tools\.bash": "tools",
    r"-*max[_-](turns|runs|budget-usd|(daily-)?ai-credits)|maxSessionTurns": "limits",
    r"timeout[_-]minutes|stop-after": "limits",
    r"-*(\w+_)?model": "model",
    r"(direct_|override_)?prompt([_-]file)?": "prompt",
    r"network(\.allowed)?|allowed-endpoints": "network",
    r"engine\.id": "agent",
}
# The same for keys of the loop's own job or frontmatter.
_OWN_HELD_BY = {"uses": "calls", "if": "enabled"}
# The loop's keys that hold a part of it. Only an important change there explains an edit.
_SHOWN_BY = {
    r"if|on\..*|roles|allow\w*[_-](users|bots)": ("startedBy", "trigger"),
    r"permissions\.[\w-]+|safe-outputs\.[\w-]+": ("act",),
    r"tools\.[\w-]+|-*disallowed[_-]?tools": ("tools",),
    r"(?<!\.)secrets": ("secrets",),
    r"manual-approval": ("approval",),
}
# With one of these gone, so is what it gave. Those left out here have a default that may allow more.
_GRANT = re.compile(
    r"(tools|safe-outputs|lock\.(outputs|handlers))\.(?!threat-detection|staged|github|bash)[\w-]+"
)
_CEILING = re.compile(r"(^|\.)-*(max(-[\w-]+)?|timeout[_-]minutes)$")
_LEVELS = {None: 0, "none": 0, "read": 1, "write": 2}
_LOCK = re.compile(r"lock(?:\.|$)")
_PIN = re.compile(r"([^@\s]+)@([^\s=]+)(?:=(\S+))?")
_COMMENTED_VERSION = re.compile(r"(?<=[0-9a-f]{40})=\S+")
_VERSION = re.compile(r"v?(\d{1,12}(?:\.\d{1,12})*)")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_DIGESTS = re.compile(r"\b(?:[0-9a-f]{16}|empty)\b")
_MOST_NAMED, _MOST_FILES = 8, 4


class _Edit(NamedTuple):
    """A key whose value differs. `file` is empty for the loop's own."""

    file: str
    key: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        is_shown = not self.key.endswith("]") and not _DIGESTS.search(f"{self.before} {self.after}")
        if self.before is None:
            return f"{self.key} (new{f': {self.after}' * is_shown})"
        if self.after is None:
            return f"{self.key} (removed)"
        if OF_WHOLE_FILE in self.before and OF_WHOLE_FILE in self.after and self.key != WHOLE_TEXT:
            return f"{self.key} (or only the file around it)"
        return _short(f"{self.key} ({self.after}, was {self.before})") if is_shown else self.key


def _short(text: str) -> str:
    """A text with each commit cut short, or as the version that it stands for."""
    return re.sub(rf"{_COMMIT.pattern}(?:=([\w.]+))?", lambda commit: commit[1] or commit[0][:7], text)


def _entry(key: str, value: str) -> str:
    """A digest tells a reader nothing, and could give a credential away."""
    return key if _DIGESTS.search(value) else f"{key}: {value}"


def setup_changes(subject: str, old: _Setup, new: _Setup, said: Sequence[Change]) -> Iterator[Change]:
    """One change for each file and kind. `said` are the loop's other changes."""
    old, new = comparable(old, new) if old != new else ({}, {})
    edits = list(_edits(old, new))
    groups: dict[tuple[str, str], list[_Edit]] = defaultdict(list)
    for edit in edits:
        if not (_LOCK.match(edit.key) or _is_said(edit, said)):
            # All files of instructions are named in one change.
            file = INSTRUCTIONS if edit.key == INSTRUCTIONS else edit.file
            groups[_kind_of(edit, old, new), file].append(edit)
    # With any important change the lock needs a close look anyway, and differs for a good reason.
    is_flagged = any(change.important for change in said) or "setup-changed" in dict(groups.keys())
    if not is_flagged and _is_lock_edited(edits, said, old, new):
        predicate = "has changes in its lock that its source does not seem to explain"
        yield change_to(subject, "setup-changed", predicate).at("setup", "")
    if not groups:
        return
    had, has = ({key.rpartition(IN_FILE)[0] for key in side} for side in (old, new))
    for words, files in (("now uses", has - had), ("no longer uses", had - has)):
        # A file that comes or goes is named, and not each of its keys.
        if names := sorted(file for file in files - {""} if groups.pop(("setup-changed", file), None)):
            groups = {key: group for key, group in groups.items() if key[1] not in names}
            change = change_to(
                subject, "setup-changed", f"{words} {some_of(names, _MOST_FILES)}", after=tuple(names)
            )
            yield change.at("setup", names[0])
    for (kind, file), group in groups.items():
        before = tuple(_entry(edit.key, edit.before) for edit in group if edit.before)
        after = tuple(_entry(edit.key, edit.after) for edit in group if edit.after)
        values = () if kind == "prompt" else (before, after)
        yield change_to(subject, kind, _predicate(kind, file, group), *values).at("setup", file)


def _kind_of(edit: _Edit, old: _Setup, new: _Setup) -> str:
    if PROSE_KEY.search(edit.key):
        return "prompt"
    if is_newer_pin(edit.before, edit.after):
        return "pin-updated"
    return TIGHTENED if _is_harmless(edit, old, new) else "setup-changed"


def _is_lock_edited(edits: Sequence[_Edit], said: Sequence[Change], old: _Setup, new: _Setup) -> bool:
    """Whether a lock changed by more than a narrower source explains. A compiler's name proves nothing."""
    if "lock" not in old or "lock" not in new:
        return "lock" in new
    of_lock = [edit for edit in edits if _LOCK.match(edit.key)]
    of_source = [edit for edit in edits if not (_LOCK.match(edit.key) or PROSE_KEY.search(edit.key))]
    is_same_source = not of_source and all(change.kind == "prompt" for change in said)
    if is_same_source or old.get("compiler") != new.get("compiler"):
        return bool(of_lock)
    return any(edit.key != "lock" and not _is_harmless(edit, old, new) for edit in of_lock)


def _predicate(kind: str, file: str, edits: Sequence[_Edit]) -> str:
    if kind == "prompt":
        return f"has other instructions in {some_of([edit.file or edit.key for edit in edits], _MOST_NAMED)}"
    if kind == "pin-updated":
        pins = (f"{edit.after} (was {str(edit.before).partition('@')[2]})" for edit in edits)
        return (
            f"now uses {some_of([*dict.fromkeys(map(_short, pins))], _MOST_NAMED)}"
            + f", in {file}" * bool(file)
        )
    verb, keys = (
        "changed" if kind == "setup-changed" else "narrowed",
        some_of([*_in_words(edits)], _MOST_NAMED),
    )
    return (
        f"uses {file}, which {verb}: {keys}".removesuffix(f": {WHOLE_TEXT}")
        if file
        else f"{verb} its setup: {keys}"
    )


def is_newer_pin(old: str | None, new: str | None) -> bool:
    """Whether both name one thing, now at a version that is no earlier, or held still where it was a branch.

    Commits have no order, so one counts as the version that its comment gives.
    """
    before, after = _PIN.fullmatch(old or ""), _PIN.fullmatch(new or "")
    if not (before and after) or before[1].casefold() != after[1].casefold():
        return False
    was, now = (
        [*map(int, found[1].split("."))] if (found := _VERSION.fullmatch(side[3] or side[2])) else []
        for side in (before, after)
    )
    if _COMMIT.fullmatch(before[2]):
        return bool(_COMMIT.fullmatch(after[2]) and was and now > was)
    return now >= was if now else not was and bool(_COMMIT.fullmatch(after[2]))


def _in_words(edits: Sequence[_Edit]) -> Iterator[str]:
    """Each edit, with an ellipsis for the start of its key where the one before has the same."""
    before = ""
    for edit in edits:
        start = edit.key.rpartition(".")[0]
        yield f"…{str(edit).removeprefix(start)}" if start == before and len(start) > 11 else str(edit)
        before = start


def _edits(old: _Setup, new: _Setup) -> Iterator[_Edit]:
    """What comes or goes whole, such as a step, is one edit."""
    old = _with_steps_named_as_in(new, old)
    yield from _reorderings(old, new)
    whole: list[tuple[str, bool]] = []
    for name in sorted(old.keys() | new.keys(), key=lambda name: name.split(".")):
        before, after = old.get(name), new.get(name)
        is_same = (
            before == after or len({_COMMENTED_VERSION.sub("", each or "") for each in (before, after)}) == 1
        )
        if is_same or (name.endswith("]") and before and after):
            continue
        if not (before and after):
            if any(name.startswith(start) and is_new == (before is None) for start, is_new in whole):
                continue
            whole.append((f"{name}.", before is None))
        file, _, key = name.rpartition(IN_FILE)
        yield _Edit(file, key, before, after)


def _signs_of_steps(setup: _Setup) -> dict[str, tuple[Hashable, ...]]:
    """What tells each outermost step: what it holds, or else its name, or else its position."""
    contents: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for key, value in setup.items():
        step, bracket, rest = key.partition("]")
        if bracket and step + bracket in setup:
            contents[step + bracket] |= {(rest, value)} if rest else set()
    return {
        step: ((step, held), (steps, held), step, (steps, setup[step]))
        for step, content in contents.items()
        for steps, held in [(step.rpartition("[")[0], frozenset(content))]
    }


def _with_steps_named_as_in(new: _Setup, old: _Setup) -> _Setup:
    gone = _signs_of_steps(old)
    names = paired(gone, _signs_of_steps(new))
    taken = {*names.values()}
    names |= {step: f"{step[:-1]}, before]" for step in gone if step in taken and step not in names}
    return {
        names.get(key[: (end := key.find("]") + 1)], key[:end]) + key[end:]: value
        for key, value in old.items()
    }


def _reorderings(old: _Setup, new: _Setup) -> Iterator[_Edit]:
    kept: dict[str, list[str]] = defaultdict(list)
    for step in (key for key in old if key.endswith("]") and key in new):
        kept[step.rpartition("[")[0]].append(step)
    for name, steps in kept.items():
        was, now = (sorted(steps, key=lambda step: side[step].zfill(9)) for side in (old, new))
        if was != now:
            file, _, key = name.rpartition(IN_FILE)
            yield _Edit(file, f"the order of {key}", "empty", "empty")


def _is_said(edit: _Edit, said: Sequence[Change]) -> bool:
    def ends_as(pattern: str) -> bool:
        return re.search(rf"(?:^|\.)(?:{pattern})(?:\.default)?$", edit.key, re.IGNORECASE) is not None

    changed = {change.keys[0] for change in said if change.keys}
    widened = {change.keys[0] for change in said if change.keys and change.important}
    if secret := re.fullmatch(r"secrets\.(\w+)", edit.after or edit.before or ""):
        # An input that loses its secret may fall back on a stronger one.
        named = (
            change.after if edit.after else change.before for change in said if change.keys == ("secrets",)
        )
        return bool(edit.after or "with." not in edit.key) and any(
            secret[1] in str(each).split(", ") for each in named
        )
    if not edit.file and _OWN_HELD_BY.get(edit.key) in changed:
        return True
    return any(key in changed and ends_as(pattern) for pattern, key in _HELD_BY.items()) or any(
        widened.intersection(keys) and ends_as(pattern) for pattern, keys in _SHOWN_BY.items()
    )


def _is_harmless(edit: _Edit, old: _Setup, new: _Setup) -> bool:
    """Whether it surely allows nothing more."""
    parent, _, name = edit.key.rpartition(".")
    before, after = edit.before, edit.after
    if parent.endswith("permissions") and before in _LEVELS and after in _LEVELS:
        was_default, is_default = (
            side.get(f"{edit.file}{IN_FILE}{parent}".lstrip(IN_FILE)) == "default" for side in (old, new)
        )
        return _LEVELS[after] <= max(_LEVELS[before], was_default) and not is_default
    if edit.key == "lock.parts":
        return {*str(after).split()} <= {*str(before).split(), "empty"}
    if _CEILING.search(edit.key) and after and after.isdigit():
        # A default may be lower than what is now written, except for a job's time.
        return (
            0 < int(after) <= int(before) if before and before.isdigit() else "timeout" in name and not before
        )
    if (edit.key == "if" or is_list_of_names(name)) and _DIGESTS.search(after or "") and after != "empty":
        was, now = {*(before or "").split()}, {*str(after).split()}
        return was <= now if BANS.search(name) or name == "if" else now <= was
    return (
        (name, after) in (("persist-credentials", "false"), ("permissions", None))
        or ((before, after) == ("true", None) and _GRANT.fullmatch(edit.key) is not None)
        or (edit.key.endswith(IN_PROMPT) and after is None)
        or (name == "id" and parent.endswith("]") and before is None)
        or (edit.key == "compiler" and not (before and after))
    )
