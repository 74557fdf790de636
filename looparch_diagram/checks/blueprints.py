"""Rules about a blueprint's wording."""

from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model import blueprint as terms
from looparch_diagram.readers.document import Document
from looparch_diagram.words import listed, quoted, suggestion


def unknown_decision(document: Document) -> Iterator[Problem]:
    for index, blueprint in _blueprints(document):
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


def incomplete_blueprint(document: Document) -> Iterator[Problem]:
    for index, blueprint in _blueprints(document):
        expected = terms.SUMMARY_LABELS + terms.HANDOFF_LABELS
        absent = [f"`{label}`" for label in expected if label not in blueprint.fields]
        if absent and not blueprint.is_bare and not document.errors:
            yield Problem(
                (index,), f"the blueprint lacks {listed(absent)}", "add each as a line, `- LABEL: …`"
            )


def _blueprints(document: Document) -> Iterator[tuple[int, terms.Blueprint]]:
    if document.architecture._origin == "blueprint":
        loops = enumerate(document.architecture.loops)
        yield from ((index, loop._blueprint) for index, loop in loops if loop._blueprint)
