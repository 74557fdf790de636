"""What changed in a loop's contract."""

from collections.abc import Iterator, Set
from dataclasses import replace

from looparch_diagram.analysis.diff.change import (
    LOOSENED,
    TIGHTENED,
    Change,
    ceiling_changes,
    change_to,
    field_changes,
)
from looparch_diagram.model.contract import Contract, cadence_pace

_PLAIN_FIELDS = ("id", "title", "goal", "state_spine", "inputs", "skills", "connectors", "triage_outputs")


def contract_changes(
    subject: str, old: Contract | None, new: Contract | None, connectors: Set[str]
) -> Iterator[Change]:
    """What changed between two contracts. `connectors` are those of the loop's systems."""
    if old and not new:
        yield change_to(
            subject, LOOSENED, "no longer has a contract, so its stops, budget and gates are gone", old.id
        )
    elif new and not old:
        yield change_to(subject, TIGHTENED, f"now has the contract {new.id}", after=new.id)
    if old and new:
        yield from _ceilings(subject, old, new)
        yield from _guards(subject, old, new, connectors)
        yield from _trigger(subject, old, new)
        yield from _cadence(subject, old, new)
        yield from field_changes(subject, old, new, (*_PLAIN_FIELDS, "model"), "contract")
    if new:
        yield from contract_grants(subject, old, new, connectors)
    if old and new and old.command and not new.command:
        yield change_to(subject, TIGHTENED, "no longer has a governed command", old.command)


def contract_grants(
    subject: str, old: Contract | None, new: Contract, connectors: Set[str]
) -> Iterator[Change]:
    """What the contract newly lets the loop use."""
    for connector in sorted({*new.connectors} - {*(old.connectors if old else connectors)} - new.read_only):
        predicate = f"may now use the connector {connector}, which is not marked read-only"
        yield change_to(subject, "tools-widened", predicate, old and old.connectors, new.connectors)
    # A skill can bring tools of its own.
    for skill in sorted({*new.skills} - {*(old.skills if old else ())}):
        yield change_to(
            subject, "tools-widened", f"may now use the skill {skill}", old and old.skills, new.skills
        )
    if new.command and new.command != (before := old and old.command):
        yield change_to(
            subject, "tools-widened", f"now has the governed command {new.command}", before, new.command
        )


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
        yield from ceiling_changes(subject, name, before, after)


def _guards(subject: str, old: Contract, new: Contract, connectors: Set[str]) -> Iterator[Change]:
    def guards(contract: Contract, other: Contract) -> set[str]:
        """Its guards, each as words that can follow "lost" or "gained"."""
        found = {f"the review gate {gate}" for gate in contract.review_gates}
        found |= {"its stop on no progress"} if contract.stops_without_progress else set()
        found |= {"the approval of its governed command"} if contract.needs_approval else set()
        found |= {
            f"the rule {rule}" for rule in contract.command_rules if rule.startswith("deny") and other.command
        }
        shared = contract.read_only & ({*contract.connectors} & {*other.connectors} | {*connectors})
        return found | {f"the read-only mode of the connector {connector}" for connector in shared}

    before, after = guards(old, new), guards(new, old)
    for guard in sorted(before - after):
        yield change_to(subject, LOOSENED, f"lost {guard}")
    for guard in sorted(after - before):
        yield change_to(subject, TIGHTENED, f"gained {guard}")
    for rule in sorted({*old.command_rules} ^ {*new.command_rules}):
        if rule.startswith("allow"):
            kind, verb = (LOOSENED, "gained") if rule in new.command_rules else (TIGHTENED, "lost")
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
            # No cadence, or words that cannot be weighed, may mean more runs.
            yield replace(change, kind="trigger-changed" if after == 0 else "trigger-added")
