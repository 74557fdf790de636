"""Makes one policy from those of a project's parts, and checks the names in it."""

import re
from collections.abc import Iterator, Sequence

from looparch_diagram.errors import Finding
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import PolicyRule, names_in
from looparch_diagram.model.system import System
from looparch_diagram.project.references import Suggester
from looparch_diagram.read.formats.document import ArchitectureFile, WrittenRule
from looparch_diagram.words import kebab, nearest, quoted

# `app` and `api`, or `eu` and `us`, are different names, however alike.
_SHORTEST_MISSPELT_WORD = 4


def merged_policy(files: Sequence[ArchitectureFile]) -> tuple[PolicyRule, ...]:
    first: dict[str, PolicyRule] = {}
    for written in _rules_of(files):
        first.setdefault(written.rule.id, written.rule)
    return tuple(first.values())


def policy_errors(
    files: Sequence[ArchitectureFile], systems: Sequence[System], loops: Sequence[Loop]
) -> Iterator[Finding]:
    rules = _rules_of(files)
    first: dict[str, WrittenRule] = {}
    for written in rules:
        if (other := first.setdefault(written.rule.id, written)) is not written:
            where = other.span.seen_from(written.span)
            message = f"two rules of the policy have the id {quoted(written.rule.id)}; the first is {where}"
            yield written.span.finding("duplicate-id", message, "rename one, or remove it")
    if rules:
        yield from _typos(rules, _names_by_kind(systems, loops))


def _names_by_kind(systems: Sequence[System], loops: Sequence[Loop]) -> dict[str, Suggester]:
    """All that a policy can name, by the `kind` of a `PolicyName`."""
    cards: list[System | Loop] = [*systems, *loops]
    return {
        "loop": Suggester(loop.id for loop in loops),
        "system": Suggester(system.id for system in systems),
        "owner": Suggester(
            name for card in cards if card.owner for name in (card.owner, *names_in(card.owner))
        ),
        "loop tag": Suggester(tag for loop in loops for tag in loop.tags),
        "system tag": Suggester(tag for system in systems for tag in system.tags),
    }


def _rules_of(files: Sequence[ArchitectureFile]) -> list[WrittenRule]:
    return [written for file in files for written in file.policy]


def _typos(rules: list[WrittenRule], known: dict[str, Suggester]) -> Iterator[Finding]:
    """Reports misspelt names.

    A policy may be shared, so a name of nothing is an error only where its right spelling exists.
    """
    folded = {kind: {name.casefold() for name in names.ids} for kind, names in known.items()}
    for written in rules:
        also_named = {(name.kind, name.clause, name.text) for name in written.names}
        for kind, clause, text, span in written.names:
            if "*" in text or text.casefold() in folded[kind]:
                continue
            meant = known[kind].nearest(text)
            if meant and (kind, clause, meant) not in also_named and _is_misspelling(text, meant):
                message = f"there is no {kind} {quoted(text)}"
                yield span.finding("unknown-name", message, f"did you mean {quoted(meant)}?")


def _is_misspelling(text: str, meant: str) -> bool:
    """Whether they differ only between their words, or in the spelling of one long word."""
    words, meant_words = (re.findall(r"[^\W_]+", kebab(name) or name) for name in (text, meant))
    if "".join(words) == "".join(meant_words):
        return True
    if len(words) != len(meant_words):
        return False
    (word, meant_word), *others = (pair for pair in zip(words, meant_words, strict=True) if len({*pair}) > 1)
    return (
        not others
        and (word + meant_word).isalpha()
        and len(meant_word) >= _SHORTEST_MISSPELT_WORD
        and nearest(word, [meant_word], cutoff=0.8 if sorted(word) != sorted(meant_word) else 0.7) is not None
    )
