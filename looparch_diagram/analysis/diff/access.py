"""What changed in what a loop may use: tools, secrets, the network, and the definition that it calls."""

from collections.abc import Iterator

from looparch_diagram.analysis.diff.change import TIGHTENED, Change, change_to
from looparch_diagram.analysis.diff.setup import is_newer_pin
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.tools import covered_by, rules_in
from looparch_diagram.words import any_matches, listed


def access_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    yield from (change.at("tools") for change in _tool_changes(subject, old, new))
    yield from (
        change.at("secrets") for change in _secret_changes(subject, old.secrets if old else (), new.secrets)
    )
    if old:
        yield from (change.at("network") for change in _network_changes(subject, old.network, new.network))
    if old and old.calls != new.calls:
        kind = "pin-updated" if is_newer_pin(_pin_of(old), _pin_of(new)) else "callee-changed"
        predicate = f"now calls {new.calls or 'nothing'} (was {old.calls or 'nothing'})"
        yield change_to(subject, kind, predicate, old.calls, new.calls).at("calls")


def _pin_of(loop: Loop) -> str | None:
    """What it calls, with the version that a comment gives its commit."""
    return next((value for value in loop.setup.values() if value.startswith(f"{loop.calls}=")), loop.calls)


def _tool_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    before, after = (tuple(rules_in(loop.tools if loop else ())) for loop in (old, new))
    was_limited, is_limited = (not loop or bool(loop.tools or loop.limits_tools) for loop in (old, new))
    if old and was_limited and not is_limited:
        predicate = f"no longer limits its tools (was {listed(sorted(before)) or 'none'})"
        yield change_to(subject, "tools-widened", predicate, before)
    elif is_limited and not was_limited:
        predicate = (
            f"may now use {f'only {listed(sorted(after))}' if after else 'no tools'} (was not limited)"
        )
        yield change_to(subject, "tools-changed", predicate, after=after)
    elif before and not after:
        yield change_to(
            subject, "tools-changed", f"may now use no tools (was {listed(sorted(before))})", before
        )
    else:
        yield from _rule_changes(subject, before, after)


def _rule_changes(subject: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Change]:
    added, removed = sorted({*new} - {*old}), sorted({*old} - {*new})
    covered = covered_by(old, added)
    if wider := sorted({*added} - {*covered}):
        instead = covered_by(wider, removed)
        was = f" (was {listed(instead)})" if instead else ""
        yield change_to(subject, "tools-widened", f"may now use {listed(wider)}{was}", old, new)
        removed = sorted({*removed} - {*instead})
    if removed:
        yield change_to(subject, "tools-changed", f"no longer lists {listed(removed)}", old, new)
    if covered:
        yield change_to(
            subject, "tools-changed", f"now lists {listed(covered)}, which it could use before", old, new
        )


def _secret_changes(subject: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Change]:
    def named(names: list[str]) -> str:
        return "every secret" if "*" in names else f"the secret{'s' * (len(names) > 1)} {listed(names)}"

    if added := sorted({*new} - {*old}):
        yield change_to(subject, "secret-added", f"can now reach {named(added)}", after=tuple(added))
    if removed := sorted({*old} - {*new}):
        yield change_to(subject, TIGHTENED, f"is no longer given {named(removed)}", tuple(removed))


def _network_changes(
    subject: str, old: tuple[str, ...] | None, new: tuple[str, ...] | None
) -> Iterator[Change]:
    def named(hosts: tuple[str, ...] | None) -> str:
        if hosts is None:
            return "not known"
        return "any host" if "*" in hosts else listed(sorted(hosts)) or "no host"

    if (old is None) == (new is None) and {*(old or ())} == {*(new or ())}:
        return
    added = tuple(host for host in new or () if not any_matches(frozenset(old or ()), host))
    if new is None:
        kind = TIGHTENED if "*" in (old or ()) else "network-widened"
        yield change_to(subject, kind, f"no longer shows which hosts it can reach (was {named(old)})", old)
    elif "*" in added:
        yield change_to(subject, "network-widened", f"can now reach any host (was {named(old)})", old, new)
    elif added and old is not None:
        yield change_to(subject, "network-widened", f"can now also reach {named(added)}", old, new)
    else:
        yield change_to(subject, TIGHTENED, f"is now held to {named(new)} (was {named(old)})", old, new)
