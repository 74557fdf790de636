"""Lint: what is valid, but probably not meant or not safe. docs/rules.md is the catalogue."""

from collections.abc import Callable, Iterable, Iterator

from looparch_diagram.checks import blueprints, contracts, events, hazards, runaways, systems, yaml_traps
from looparch_diagram.checks.rule import Problem, Rule
from looparch_diagram.checks.silencing import Silencer
from looparch_diagram.errors import Finding, LooparchError, UsageError
from looparch_diagram.readers import read_document
from looparch_diagram.readers.document import Document, in_order
from looparch_diagram.readers.source import Source
from looparch_diagram.words import listed, quoted, suggestion

_FUNCTIONS: tuple[Rule, ...] = (
    systems.unused_system,
    systems.credentials,
    systems.unusable_icon,
    events.unknown_event,
    yaml_traps.cut_at_hash,
    yaml_traps.stray_anchor,
    yaml_traps.split_tool,
    runaways.runaway,
    hazards.same_schedule,
    hazards.unrestricted_shell,
    contracts.deprecated_key,
    contracts.misspelt_key,
    contracts.unapproved_command,
    contracts.contract_trigger,
    contracts.contract_model,
    contracts.contract_connector,
    contracts.read_only_connector,
    blueprints.unknown_decision,
    blueprints.incomplete_blueprint,
)
# A rule's id is its function's name.
RULES = {function.__name__.replace("_", "-"): function for function in _FUNCTIONS}


def lint_source(opened: Callable[[], Source], ignore: Iterable[str] = ()) -> tuple[Finding, ...]:
    """Errors and warnings together, including the error of a file that cannot be opened or parsed."""
    ignored = set(ignore)
    for rule in sorted(ignored - RULES.keys()):
        hint = suggestion(rule, RULES, f"the rules are {listed(RULES)}")
        raise UsageError(f"there is no rule {quoted(rule)} to ignore; {hint}")
    try:
        document = read_document(opened())
    except LooparchError as error:
        return error.findings
    warnings = (
        finding for part in (document, *document.attachments) for _, finding in warnings_of(part, ignored)
    )
    return in_order([*document.errors, *warnings])


def warnings_of(document: Document, ignored: Iterable[str] = ()) -> Iterator[tuple[Problem, Finding]]:
    silencer = Silencer(document)
    for rule in (rule for rule in RULES if rule not in ignored):
        for problem in RULES[rule](document):
            if not silencer.silences(rule, problem.place):
                yield problem, document.warning(problem.place, rule, problem.message, problem.hint)
