"""What changed in a policy, and in the names by which its rules find their loops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import LoopMatch, PolicyRule, SystemMatch, names_in
from looparch_diagram.model.system import System
from looparch_diagram.words import any_matches, listed

_ANY_LOOP = LoopMatch()


def policy_changes(old: Architecture, new: Architecture) -> Iterator[Change]:
    before, after = ({rule.id: rule for rule in side.policy} for side in (old, new))
    for name in sorted(before | after):
        if name not in after:
            yield _change("policy-weakened", name, "was removed")
        elif name not in before:
            yield _change("policy-changed", name, "is new")
        else:
            yield from _rule_changes(before[name], after[name])
    added = sorted(new.index.loops.keys() - old.index.loops.keys())
    for rule in (after[name] for name in sorted(before.keys() & after.keys())):
        kept = rule.exceptions & before[rule.id].exceptions
        for loop in (loop for loop in added if any_matches(kept, loop)):
            yield _change(
                "policy-weakened", rule.id, f"has an exception that covers the new loop {loop}", after=loop
            )


def _change(
    kind: str, rule: str, predicate: str, before: str | None = None, after: str | None = None
) -> Change:
    message = f"the policy rule {rule} {predicate}"
    return replace(change_to("architecture", kind, "", before, after), message=message).at("policy", rule)


def _rule_changes(old: PolicyRule, new: PolicyRule) -> Iterator[Change]:
    for loop in sorted(new.exceptions - old.exceptions):
        yield _change("policy-weakened", new.id, f"has a new exception for {loop}", after=loop)
    for loop in sorted(old.exceptions - new.exceptions):
        yield _change("policy-changed", new.id, f"no longer has an exception for {loop}", before=loop)
    if old.severity != new.severity:
        kind = "policy-changed" if new.severity == "error" else "policy-weakened"
        verb = "now fails `lint`" if new.severity == "error" else "now only warns"
        yield _change(kind, new.id, verb, old.severity, new.severity)
    is_as_strict = {
        "when": _includes(new.when or _ANY_LOOP, old.when or _ANY_LOOP),
        "require": _includes(old.require or _ANY_LOOP, new.require or _ANY_LOOP),
        "forbid": old.forbid is None or (new.forbid is not None and _includes(new.forbid, old.forbid)),
    }
    for key in (key for key in is_as_strict if old.matches.get(key) != new.matches.get(key)):
        if is_as_strict[key]:
            yield _change("policy-changed", new.id, f"has a stricter `{key}`")
        else:
            yield _change("policy-weakened", new.id, f"changed its `{key}`, and may now allow more")
    if old.message != new.message:
        yield _change("policy-changed", new.id, "has another message", old.message, new.message)


def _includes(wider: LoopMatch, narrower: LoopMatch) -> bool:
    """Whether every loop that matches `narrower` surely matches `wider`. A glob covers only itself."""
    for key in (name for name in LoopMatch._fields if name not in ("has", "enabled")):
        many, few = getattr(wider, key), getattr(narrower, key)
        if many and not (few and few <= many):
            return False
    return wider.has <= narrower.has and wider.enabled in (None, narrower.enabled)


def escapes(old: System | Loop, new: System | Loop, rules: Sequence[PolicyRule]) -> Iterator[Change]:
    """The losses of a tag, an owner or an id that may put a card out of a rule's reach."""
    card = key_of(new)
    for tag in sorted({*old.tags} - {*new.tags}):
        if users := _rules_naming("tags", tag, card, rules):
            predicate = f"lost the tag {tag}, which the policy uses in {listed(sorted(users))}"
            yield change_to(str(card), "mark-removed", predicate, before=tag).at("tags")
    # To have no owner left is a change of its own.
    for owner in sorted({*names_in(old.owner)} - {*names_in(new.owner or old.owner)}):
        if users := _rules_naming("owners", owner, card, rules):
            predicate = f"is no longer owned by {owner}, whom the policy names in {listed(sorted(users))}"
            yield change_to(str(card), LOOSENED, predicate, old.owner, new.owner).at("owner")
    if old.id != new.id and (
        users := _rules_naming("ids", old.id, card, rules) - _rules_naming("ids", new.id, card, rules)
    ):
        predicate = f"is no longer named by the policy in {listed(sorted(users))}"
        yield change_to(str(card), "policy-weakened", predicate, old.id, new.id).at("id")


def _rules_naming(key: str, value: str, card: CardKey, rules: Sequence[PolicyRule]) -> set[str]:
    def names_it(match: LoopMatch) -> bool:
        parts: list[LoopMatch | SystemMatch] = (
            [match] if card.kind == "loop" else [*match.observe, *match.act]
        )
        return any(any_matches(getattr(part, key), value) for part in parts)

    return {rule.id for rule in rules if any(map(names_it, rule.matches.values()))}
