"""Rules about a blueprint's wording."""

from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model import blueprint as terms
from looparch_diagram.read.formats.document import BlueprintFile
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.words import listed, quoted, suggestion


def unknown_decision(file: BlueprintFile) -> Iterator[Problem]:
    for index, blueprint in enumerate(file.blueprints):
        decisions = {terms.DECISION: blueprint.fields.get(terms.DECISION)}
        decisions |= {
            f"child {n}": card.fields.get(terms.CHILD_DECISION) for n, card in enumerate(blueprint.children)
        }
        for key, decision in decisions.items():
            if (
                decision
                and decision.text
                and not decision.is_gap
                and not decision.bare.casefold().startswith(terms.DECISIONS)
            ):
                hint = suggestion(
                    decision.text, terms.DECISIONS, f"the decisions are {listed(terms.DECISIONS)}"
                )
                yield Problem((index, key), f"{quoted(decision.text)} is not a discovery decision", hint)


def incomplete_blueprint(file: BlueprintFile) -> Iterator[Problem]:
    for index, blueprint in enumerate(file.blueprints):
        expected = terms.SUMMARY_LABELS + terms.HANDOFF_LABELS
        absent = [f"`{label}`" for label in expected if label not in blueprint.fields]
        if absent and not blueprint.is_bare and not file.errors:
            yield Problem(
                (index,), f"the blueprint lacks {listed(absent)}", "add each as a line, `- LABEL: …`"
            )
        for number, card in enumerate(blueprint.cards):
            if not file.errors:
                yield from _owner_problems((index, f"owner {number}"), blueprint, card)
            if card.unread:
                last = list(card.fields)[-1]
                message = f"this text follows the card's last field, and is not read as part of `{last}`"
                hint = (
                    "remove the blank line before it; or, if it is a remark, put a heading or `---` above it"
                )
                yield Problem((index, f"unread {number}"), message, hint)


def _owner_problems(place: Place, blueprint: terms.Blueprint, card: terms.LoopCard) -> Iterator[Problem]:
    owner = card.fields.get("Owner") or terms.Prose("")
    decision = card.fields.get(terms.CHILD_DECISION) or blueprint.fields.get(terms.DECISION)
    if decision and decision.term(("skip",)):
        if owner.text and not owner.is_none:
            message = f"the decision is Skip, but the card has the owner {quoted(owner.text)}"
            yield Problem(place, message, "write `Owner: none — Discovery decision: Skip`")
    elif not owner.text and blueprint.term(terms.COMPLETENESS) == "reviewable":
        hint = "add `Owner:` with the mechanism that owns the loop, or make the completeness `partial`"
        yield Problem(place, "the blueprint is `reviewable`, but this card has no owner", hint)
