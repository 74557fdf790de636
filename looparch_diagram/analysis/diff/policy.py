"""What changed in a policy, and in the tags and owners by which its rules find their loops."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from fnmatch import fnmatchcase

from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.policy import LoopMatch, PolicyRule, SystemMatch, names_in
from looparch_diagram.words import listed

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
    if rules := (*old.policy, *new.policy):
        yield from _escapes(old, new, rules)


def _change(
    kind: str, rule: str, predicate: str, before: str | None = None, after: str | None = None
) -> Change:
    message = f"the policy rule {rule} {predicate}"
    return Change(kind=kind, subject="architecture", message=message, before=before, after=after).at(
        "policy", rule
    )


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
    for key in (field.name for field in fields(LoopMatch) if field.name != "has"):
        many, few = getattr(wider, key), getattr(narrower, key)
        if many and not (few and few <= many):
            return False
    return wider.has <= narrower.has


def _escapes(old: Architecture, new: Architecture, rules: Sequence[PolicyRule]) -> Iterator[Change]:
    """A card that loses a tag or an owner may be out of a rule's reach, with no edit to the rule."""
    for card in sorted(old.index.cards.keys() & new.index.cards.keys()):
        before, after = old.index.cards[card], new.index.cards[card]
        for tag in sorted({*before.tags} - {*after.tags}):
            if users := _rules_naming("tags", tag, card, rules):
                predicate = f"lost the tag {tag}, which the policy uses in {users}"
                yield change_to(str(card), "mark-removed", predicate, before=tag).at("tags")
        # To have no owner left is a change of its own.
        for owner in sorted({*names_in(before.owner)} - {*names_in(after.owner or before.owner)}):
            if users := _rules_naming("owners", owner, card, rules):
                predicate = f"is no longer owned by {owner}, whom the policy names in {users}"
                yield change_to(str(card), LOOSENED, predicate, before.owner, after.owner).at("owner")


def _rules_naming(key: str, value: str, card: CardKey, rules: Sequence[PolicyRule]) -> str:
    def names_it(match: LoopMatch) -> bool:
        parts: list[LoopMatch | SystemMatch] = (
            [match] if card.kind == "loop" else [*match.observe, *match.act]
        )
        patterns = (pattern.casefold() for part in parts for pattern in getattr(part, key))
        return any(
            value.casefold() == pattern or fnmatchcase(value.casefold(), pattern) for pattern in patterns
        )

    return listed(sorted({rule.id for rule in rules if any(map(names_it, rule.matches.values()))}))
