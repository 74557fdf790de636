"""What changed in a loop's blueprint. Prose cannot be weighed, so any edit to a limit is important."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to
from looparch_diagram.model.blueprint import AUTHORITY, ROLLOUT_LABELS, STAGE, STAGES, STEPS, Blueprint, Prose
from looparch_diagram.words import one_line

_ENVELOPES, _UNREAD, _REMARKS = "the envelopes", "the text after the card", "the text between the fields"
_SAFEGUARDS = ("Stop", "Check", _ENVELOPES, _UNREAD, *ROLLOUT_LABELS)
_GRANTS = {"When": "trigger-added", "Primitives": "tools-widened"}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*\w*")


class _Field(NamedTuple):
    label: str
    # Empty, or words like " of the child Deploy".
    of_child: str = ""


def blueprint_changes(subject: str, old: Blueprint | None, new: Blueprint | None) -> Iterator[Change]:
    if new is None:
        if old:
            yield change_to(subject, LOOSENED, "no longer has a blueprint, so its check and stop are gone")
        return
    before, after = _texts(old) if old else {}, _texts(new)
    if old is None:
        yield change_to(subject, "blueprint", "now has a blueprint")
        if _has_authority(new):
            yield _authority_change(subject, None, after[_Field(AUTHORITY)])
        return
    for field in before | after:
        was, now = before.get(field), after.get(field)
        if _words(was) == _words(now):
            continue
        name = field.label + field.of_child
        if field.label == STAGE and _may_start_later(old, new):
            predicate = f"now starts at {now or 'no stated stage'} (was {was or 'not stated'})"
            yield change_to(subject, LOOSENED, predicate, was, now)
        elif field.label == AUTHORITY and (now is None or _has_authority(new)):
            yield _authority_change(subject, was, now)
        elif field.label != STAGE and (kind := _important_kind(field.label, was, now)):
            yield change_to(subject, kind, _edit(name, was, now), was, now)
        else:
            yield change_to(subject, "blueprint", f"changed {name} in its blueprint", was, now)


def _may_start_later(old: Blueprint, new: Blueprint) -> bool:
    before, after = old.term(STAGE), new.term(STAGE)
    if after is None:
        return before not in (None, STAGES[-1])
    return STAGES.index(after) > STAGES.index(before or STAGES[0])


def _has_authority(blueprint: Blueprint) -> bool:
    return blueprint.term(AUTHORITY) not in (None, "not granted")


def _authority_change(subject: str, was: str | None, now: str | None) -> Change:
    return change_to(subject, LOOSENED, f"now has its authority {now or 'not stated'}", was, now)


def _important_kind(label: str, was: str | None, now: str | None) -> str | None:
    """The kind of an edit, if it is important. Added words can loosen too, as "unless it is urgent" does."""
    if label in _GRANTS:
        return _GRANTS[label] if now else None
    if label in (_ENVELOPES, _UNREAD):
        return LOOSENED
    if was is None or Prose(was).is_gap:
        return None
    is_renumbered = label in STEPS and _NUMBER.findall(was) != _NUMBER.findall(now or "")
    return LOOSENED if label in _SAFEGUARDS or is_renumbered else None


def _edit(name: str, was: str | None, now: str | None) -> str:
    if was and now:
        return f"rewrote {name} in its blueprint: {one_line(now)} (was {one_line(was)})"
    return f"{'gained' if now else 'lost'} {name} in its blueprint: {one_line(now or was or '')}"


def _words(text: str | None) -> list[str]:
    """The words of a text, the same however it is wrapped and with or without a last full stop."""
    return (text or "").removesuffix(".").split()


def _texts(blueprint: Blueprint) -> dict[_Field, str]:
    texts = {_Field(label): prose.text for label, prose in blueprint.fields.items()}
    texts[_Field(_ENVELOPES)] = " ".join(prose.text for prose in blueprint.envelopes)
    texts[_Field(_REMARKS)] = blueprint.remarks
    cards = {"": blueprint.card} if blueprint.card else {}
    for number, child in enumerate(blueprint.children, 1):
        of_child = f" of the child {child.title or number}"
        cards[f"{of_child} ({number})" if of_child in cards else of_child] = child
    for of_child, card in cards.items():
        texts |= {_Field(label, of_child): prose.text for label, prose in card.fields.items()}
        texts[_Field(_UNREAD, of_child)] = card.unread
    return {field: text for field, text in texts.items() if text}
