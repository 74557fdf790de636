"""The items of a loop's `trigger`: texts, and mappings that say more."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from looparch_diagram.errors import Finding
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.formats.triggers import TriggerError, is_cron, parse_timezone, parse_trigger
from looparch_diagram.read.formats.values import flag_at, text_at
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar
from looparch_diagram.words import one_line, quoted

_MOST_CRON_PIECES = 60
_KINDS = ("schedule", "event", "command", "cadence")


def read_triggers(items: list[Node], source: Source, findings: list[Finding]) -> Iterator[Trigger]:
    """The triggers that these items give. Mistakes go to `findings`."""

    def mistake(first: Node, last: Node, message: str, hint: str) -> None:
        findings.append(source.finding(first.start, last.end, "invalid-trigger", message, hint))

    index = 0
    while index < len(items):
        item, pieces = items[index], _split_cron(items[index : index + _MOST_CRON_PIECES], source)
        index += len(pieces) or 1
        if pieces:
            in_quotes = '"' + ",".join(piece.text for piece in pieces) + '"'
            hint = f"put it in quotes: {quoted(in_quotes)}"
            mistake(pieces[0], pieces[-1], "YAML split this cron at its comma", hint)
            continue
        try:
            if isinstance(item, Mapping):
                yield from _described(item)
            elif isinstance(item, Scalar) and item.text.strip():
                yield parse_trigger(item.text)
        except TriggerError as error:
            at = item.values[error.key] if isinstance(item, Mapping) else item
            mistake(at, at, str(error), error.hint)


def _described(item: Mapping) -> Iterator[Trigger]:
    """The trigger of a mapping, or none if it names no kind or several, which the schema reports."""
    kinds = [(kind, text) for kind in _KINDS if (text := text_at(item, kind))]
    if len(kinds) != 1:
        return
    ((kind, text),) = kinds
    system, zone = text_at(item, "system"), text_at(item, "timezone")
    if zone and kind != "schedule":
        raise TriggerError("only a `schedule` has a time zone", "remove `timezone`", "timezone")
    if system and kind not in ("event", "command"):
        raise TriggerError("only an `event` or a `command` comes from a system", "remove `system`", "system")
    trigger = _of_kind(kind, one_line(text), system)
    only, members_only = text_at(item, "only"), bool(flag_at(item, "membersOnly"))
    yield replace(
        trigger, timezone=zone and parse_timezone(zone), system=system, only=only, members_only=members_only
    )


def _of_kind(kind: str, text: str, system: str | None) -> Trigger:
    if kind == "command":
        return Trigger(type="command", value=text)
    if kind == "cadence":
        return Trigger(type="cadence", value=text)
    if kind == "event" and system:
        return Trigger(type="event", value=text)  # A system names its events as it likes.
    try:
        trigger = parse_trigger(text)
    except TriggerError as error:
        raise TriggerError(str(error), error.hint, kind) from None
    if trigger.type == kind:
        return trigger
    if kind == "event":
        raise TriggerError(f"{quoted(text)} is not an event", "write it without `event:`", kind)
    hint = 'write five fields, as in `"0 6 * * *"`; or `cadence:`, if its times are not known'
    raise TriggerError(f"{quoted(text)} is not a cron", hint, kind)


def _split_cron(items: list[Node], source: Source) -> list[Scalar]:
    """The leading items of a `[...]` list that make one cron with their commas put back."""
    scalars = [item for item in takewhile(_is_unquoted, items) if isinstance(item, Scalar)]
    longest: list[Scalar] = []
    joined = scalars[0].text if scalars else ""
    for size, (previous, item) in enumerate(pairwise(scalars), 2):
        joined += f",{item.text}"
        is_neighbour = source.text[previous.end : item.start].strip() == ","
        fields = len(joined.split())
        if not (is_neighbour and joined[0].isdigit()) or fields > 5:
            break
        if fields == 5 and is_cron(joined):
            longest = scalars[:size]
    return longest


def _is_unquoted(item: Node) -> bool:
    return isinstance(item, Scalar) and item.plain
