"""What changed in a loop's contract and blueprint."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from looparch_diagram.analysis.change import Change, change_to, field_changes
from looparch_diagram.model.blueprint import AUTHORITY, STAGE, STAGES, Blueprint, Prose
from looparch_diagram.model.contract import Contract, cadence_pace
from looparch_diagram.words import one_line

_LOOSENED, _TIGHTENED = "safeguard-loosened", "safeguard-tightened"
_PLAIN_FIELDS = (
    "id",
    "title",
    "goal",
    "state_spine",
    "inputs",
    "skills",
    "connectors",
    "triage_outputs",
    "model",
)


def contract_changes(
    subject: str, old: Contract | None, new: Contract | None, connectors: Set[str]
) -> Iterator[Change]:
    """`connectors` are those of the loop's systems."""
    if old and not new:
        yield change_to(
            subject, _LOOSENED, "no longer has a contract, so its stops, budget and gates are gone", old.id
        )
    elif new and not old:
        yield change_to(subject, _TIGHTENED, f"now has the contract {new.id}", after=new.id)
    if old and new:
        yield from _ceilings(subject, old, new)
        yield from _guards(subject, old, new, connectors)
        yield from _trigger(subject, old, new)
        yield from _cadence(subject, old, new)
        for connector in sorted({*new.connectors} - {*old.connectors} - new._read_only):
            predicate = f"may now use the connector {connector}, which is not marked read-only"
            yield change_to(subject, "tools-widened", predicate, old.connectors, new.connectors)
        yield from field_changes(subject, old, new, _PLAIN_FIELDS, "contract")
    if new and new.command and new.command != (before := old and old.command):
        yield change_to(
            subject, "tools-widened", f"now has the governed command {new.command}", before, new.command
        )
    elif old and new and old.command and not new.command:
        yield change_to(subject, _TIGHTENED, "no longer has a governed command", old.command)


def _limits(contract: Contract) -> dict[str, float | None]:
    return {
        "hard stop maxIterations": contract.max_iterations,
        "hard stop timeoutMinutes": contract.timeout_minutes,
        "hard stop timeout": contract.unitless_timeout,
        "budget maxMinutes": contract.max_minutes,
        "budget maxTokens": contract.max_tokens,
        "budget maxUsd": contract.max_usd,
        "budget hardStops.budget": contract.unitless_budget,
    }


def _ceilings(subject: str, old: Contract, new: Contract) -> Iterator[Change]:
    for (name, before), after in zip(_limits(old).items(), _limits(new).values(), strict=True):
        was, now = (None if value is None else f"{value:,.15g}" for value in (before, after))
        if before is None and after is not None:
            yield change_to(subject, _TIGHTENED, f"has a new {name} of {now}", was, now)
        elif before is not None and after is None:
            yield change_to(subject, _LOOSENED, f"lost its {name} (was {was})", was, now)
        elif before is not None and after is not None and before != after:
            kind, verb = (_LOOSENED, "raised") if after > before else (_TIGHTENED, "lowered")
            yield change_to(subject, kind, f"{verb} its {name} from {was} to {now}", was, now)


def _guards(subject: str, old: Contract, new: Contract, connectors: Set[str]) -> Iterator[Change]:
    def guards(contract: Contract, other: Contract) -> set[str]:
        """Each as words that can follow "lost" or "gained"."""
        found = {f"the review gate {gate}" for gate in contract.review_gates}
        found |= {"its stop on no progress"} if contract.stops_without_progress else set()
        found |= {"the approval of its governed command"} if contract.needs_approval else set()
        found |= {
            f"the rule {rule}" for rule in contract.command_rules if rule.startswith("deny") and other.command
        }
        shared = contract._read_only & ({*contract.connectors} & {*other.connectors} | {*connectors})
        return found | {f"the read-only mode of the connector {connector}" for connector in shared}

    before, after = guards(old, new), guards(new, old)
    for guard in sorted(before - after):
        yield change_to(subject, _LOOSENED, f"lost {guard}")
    for guard in sorted(after - before):
        yield change_to(subject, _TIGHTENED, f"gained {guard}")
    for rule in sorted({*old.command_rules} ^ {*new.command_rules}):
        if rule.startswith("allow"):
            kind, verb = (_LOOSENED, "gained") if rule in new.command_rules else (_TIGHTENED, "lost")
            yield change_to(subject, kind, f"{verb} the rule {rule}")


def _trigger(subject: str, old: Contract, new: Contract) -> Iterator[Change]:
    if old.enabled != new.enabled:
        kind, state = ("trigger-added", "enabled") if new.enabled else ("trigger-removed", "disabled")
        yield change_to(subject, kind, f"now has its contract's trigger {state}")
    if old.trigger != new.trigger:
        kind = "trigger-changed" if new.trigger == "manual" else "trigger-added"
        predicate = f"changed its contract's trigger from {old.trigger} to {new.trigger}"
        yield change_to(subject, kind, predicate, old.trigger, new.trigger)


def _cadence(subject: str, old: Contract, new: Contract) -> Iterator[Change]:
    before, after = (cadence_pace(contract.cadence or "") for contract in (old, new))
    for change in field_changes(subject, old, new, ("cadence",), "contract"):
        if before is not None and after is not None:
            yield replace(change, kind="trigger-faster" if after > before else "trigger-changed")
        else:
            # Words that cannot be weighed may mean more runs.
            is_new = old.cadence and new.cadence and after != 0
            yield replace(change, kind="trigger-added" if is_new else "trigger-changed")


def blueprint_changes(subject: str, old: Blueprint | None, new: Blueprint | None) -> Iterator[Change]:
    if old is None or new is None:
        if old:
            yield change_to(subject, _LOOSENED, "no longer has a blueprint, so its check and stop are gone")
        elif new:
            yield change_to(subject, "blueprint", "now has a blueprint")
        return
    before, after = _texts(old), _texts(new)
    for label in dict.fromkeys([*before, *after]):
        if before.get(label, "").split() == after.get(label, "").split():
            continue
        was, now = before.get(label), after.get(label)
        if label == STAGE and STAGES.index(new.term(STAGE) or STAGES[0]) > STAGES.index(
            old.term(STAGE) or STAGES[0]
        ):
            yield change_to(subject, _LOOSENED, f"now starts at {now} (was {was or 'not stated'})", was, now)
        elif label == AUTHORITY and old.term(AUTHORITY) == "not granted" != new.term(AUTHORITY):
            yield change_to(subject, _LOOSENED, f"now has its authority {now}", was, now)
        elif label.startswith(("Stop", "Check")) and _takes_away(was, now):
            predicate = (
                f"{'rewrote' if now else 'lost'} {label} in its blueprint: {one_line(now or was or '')}"
            )
            yield change_to(subject, _LOOSENED, predicate, was, now)
        else:
            yield change_to(subject, "blueprint", f"changed {label} in its blueprint", was, now)


def _takes_away(old: str | None, new: str | None) -> bool:
    """Prose cannot be weighed, so any word that goes from a stated safeguard is worth a look."""
    before, after = (set(re.findall(r"\w+", (text or "").casefold())) for text in (old, new))
    return not Prose(old or "").is_gap and not before <= after


def _texts(blueprint: Blueprint) -> dict[str, str]:
    texts = {label: prose.text for label, prose in blueprint.fields.items()}
    texts["the envelopes"] = " ".join(prose.text for prose in blueprint.envelopes)
    for number, card in enumerate([blueprint.card, *blueprint.children]):
        of_child = f" of the child {card.title or number}" if card and number else ""
        texts |= {label + of_child: prose.text for label, prose in (card.fields if card else {}).items()}
    return texts
