"""Rules about likely slips in an entry: its systems, its events, and YAML that says something else."""

import re
from collections.abc import Iterator
from functools import lru_cache

from looparch_diagram.checks.rule import Problem
from looparch_diagram.github_events import EVENTS, is_github_event
from looparch_diagram.model.address import without_credentials
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.schedule import CRON_FOR_WORD
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.read.syntax.tree import Mapping, Place, Scalar, node_at
from looparch_diagram.words import listed, nearest, quoted

# People put a space after the `#` of a comment, and none in `#eng` or `#123`.
_CUT = re.compile(r"[ \t]+#(?!looparch:)[^\s#]")
_CUT_BELOW = re.compile(r"[ \t]*\r?\n( +)#(?!looparch:)[^\s#]")
# YAML takes a leading `&Co` for an anchor.
_ANCHOR = re.compile(r"&(\S+) ")
_PROSE_KEYS = ("name", "description", "owner", "prompt", "instructions", "approval")


def cut_at_hash(file: ArchitectureFile) -> Iterator[Problem]:
    """Unquoted text that YAML ended at a hash sign."""
    text = file.source.text
    for place, written, key_column in _unquoted_prose(file):
        below = _CUT_BELOW.match(text, written.end)
        if _CUT.match(text, written.end) or (below and len(below[1]) > key_column):
            message = f"YAML cut the {place[-1]} at `#`, and reads only {quoted(written.text)}"
            yield Problem(
                place, message, "put it in quotes; or, if the rest is a comment, put a space after `#`"
            )


def stray_anchor(file: ArchitectureFile) -> Iterator[Problem]:
    """Unquoted text whose first word YAML took for an anchor."""
    text = file.source.text
    found = [(place, node, _ANCHOR.match(text, node.start)) for place, node, _ in _unquoted_prose(file)]
    aliases = set(re.findall(r"\*([\w-]+)", text)) if any(anchor for *_, anchor in found) else set()
    for place, written, anchor in found:
        if anchor and anchor[1] not in aliases:
            message = f"YAML took {quoted(anchor[0])} for an anchor, and reads only {quoted(written.text)}"
            yield Problem(place, message, "put it in quotes, or remove the anchor")


def _unquoted_prose(file: ArchitectureFile) -> Iterator[tuple[Place, Scalar, int]]:
    """The unquoted texts, each with its place and how far its key is indented."""
    source = file.source
    for entry in [(), *file.entries]:
        mapping = node_at(file.root, entry)
        for key in _PROSE_KEYS:
            if (
                isinstance(mapping, Mapping)
                and isinstance(node := mapping.values.get(key), Scalar)
                and node.plain
            ):
                start = mapping.keys[key].start
                yield (*entry, key), node, start - source.line_span(source.line_at(start))[0]


def split_tool(architecture: Architecture) -> Iterator[Problem]:
    """A tool that YAML split at a comma."""
    for loop in architecture.loops:
        closes_later = any(tool.count(")") > tool.count("(") for tool in loop.tools)
        for tool in loop.tools:
            if tool.count("(") > tool.count(")") and (not tool.endswith(")") or closes_later):
                message = f"YAML split this tool at the comma, and reads {quoted(tool)}"
                yield Problem(("loops", loop.id, "tools", tool), message, "put the whole tool in quotes")


def unused_system(architecture: Architecture) -> Iterator[Problem]:
    """A system that no loop uses."""
    starts_a_loop = {trigger.system for loop in architecture.loops for trigger in loop.triggers}
    for system in architecture.systems:
        if system.role == "unused" and system.id not in starts_a_loop:
            hint = "name it in a loop's `observe` or `act`, or remove it"
            yield Problem(("systems", system.id, "id"), f"no loop uses the system {quoted(system.id)}", hint)


def credentials(file: ArchitectureFile) -> Iterator[Problem]:
    """A password or token in an address."""
    for entry in file.entries:
        for key in ("url", "repository", "icon"):
            written = node_at(file.root, (*entry, key))
            if isinstance(written, Scalar) and without_credentials(written.text) != written.text:
                message = f"the {key} of {quoted(str(entry[-1]))} holds credentials"
                yield Problem((*entry, key), message, "remove them, and replace the secret")


def unusable_icon(architecture: Architecture) -> Iterator[Problem]:
    """An icon that is neither an image nor a known brand."""
    for system in architecture.systems:
        if system.icon:
            from looparch_diagram.icons.resolve import icon_problem

            if problem := icon_problem(system.icon, architecture.folder):
                yield Problem(("systems", system.id, "icon"), *problem)


def unknown_event(architecture: Architecture) -> Iterator[Problem]:
    """A trigger that is no event of GitHub."""
    for loop in architecture.loops:
        for trigger in loop.triggers:
            if trigger.type == "event" and not trigger.system and not is_github_event(trigger.value):
                message = f"{quoted(trigger.value)} is not a GitHub event"
                yield Problem(("loops", loop.id, "trigger", trigger.value), message, _hint(trigger.value))


@lru_cache(maxsize=256)
def _hint(name: str) -> str:
    if cron := CRON_FOR_WORD.get(name.casefold()):
        return f'for a schedule, write a cron: `"{cron}"`'
    written, _, action = name.partition(".")
    if written == "pull_request_comment":
        return "a comment on a pull request raises `issue_comment`"
    event = nearest(written, [*EVENTS, "manual"])
    if event is None:
        return "name an event, such as `push` or `pull_request.opened`; or write a cron, or `manual`"
    if not action or not EVENTS.get(event):
        return f"did you mean `{event}`?"
    if meant := nearest(action, EVENTS[event]):
        return f"did you mean `{event}.{meant}`?"
    return f"the actions of `{event}` are {listed(EVENTS[event])}"
