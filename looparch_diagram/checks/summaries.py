"""What each rule finds, in a line, for programs that list rules apart from their findings."""

from looparch_diagram.checks.policy import POLICY_PREFIX

SUMMARIES = {
    "unused-system": "A system that no loop uses",
    "credentials": "A password or token in an address",
    "unusable-icon": "An icon that is neither an image nor a known brand",
    "unknown-event": "A trigger that is no event of GitHub",
    "cut-at-hash": "Unquoted text that YAML ended at a hash sign",
    "stray-anchor": "Unquoted text whose first word YAML took for an anchor",
    "split-tool": "A tool that YAML split at a comma",
    "runaway": "Loops that can set off themselves or each other",
    "same-schedule": "Loops that act on one repository at the same time",
    "unrestricted-shell": "A tool that lets a loop run any command",
    "open-write": "A write to a sensitive system that anyone can start, with no approval",
    "unused-policy": "A rule or an exception of the policy that applies to nothing",
    "not-compiled": "An agentic workflow that has no lock file",
    "ignored-setting": "A setting that its agent ignores",
    "stale-lock": "An agentic workflow whose lock file writes elsewhere",
    "unread-workflow": "A workflow that could not be read in full",
    "deprecated-key": "A deprecated key in a contract",
    "misspelt-key": "An unknown key in a contract that is close to a known one",
    "unapproved-command": "A governed command that needs no approval",
    "contract-trigger": "A trigger that is not of its contract's kind",
    "contract-model": "A model that is not the one that its contract pins",
    "contract-connector": "A contract's connector that none of the loop's systems has",
    "read-only-connector": "A write through a read-only connector",
    "unknown-decision": "An unknown discovery decision in a blueprint",
    "incomplete-blueprint": "A blueprint with a line missing or out of place",
}


def summary_of(rule: str) -> str:
    if rule.startswith(POLICY_PREFIX):
        return f"A loop that breaks the rule {rule.removeprefix(POLICY_PREFIX)} of the policy"
    return SUMMARIES.get(rule) or f"A mistake that stops the input from being drawn ({rule})"
