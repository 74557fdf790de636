"""Rules about what a loop may do, and when."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model import schedule
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.policy import approval_of
from looparch_diagram.model.tools import is_open_shell, rules_in
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.words import listed, one_line, quoted

# With any arguments, one of these runs whatever it is told to.
_INTERPRETER = re.compile(r"Bash\((?:python[\d.]*|node|deno|bun|perl|ruby|php|npx|uvx|uv run)[: ]\*\)")


def open_write(architecture: Architecture) -> Iterator[Problem]:
    """A write to a sensitive system that anyone can start, with no approval."""
    for loop in architecture.loops:
        if loop.started_by != "anyone" or approval_of(loop):
            continue
        for link in _known_sensitive_writes(loop, architecture):
            how = f" ({one_line(link.how)})" if link.how else ""
            message = (
                f"anyone can start {quoted(loop.id)}, which writes to the sensitive system "
                f"{quoted(link.system)}{how}, and no approval is known"
            ) + ("" if loop.enabled else " (it is switched off)")
            if loop.is_workflow:
                hint = (
                    "let only members start it, or take the write away; if a reviewer must agree first, "
                    "say so with `# looparch: ignore[open-write]`"
                )
            else:
                hint = "let only members start it, or have someone agree first and name them under `approval`"
            yield Problem(("loops", loop.id, "act", link.system), message, hint)


def _known_sensitive_writes(loop: Loop, architecture: Architecture) -> list[Access]:
    systems = architecture.index.systems
    writes = (link for link in loop.links if link.kind == "act" and not link.assumed)
    return [link for link in writes if link.system in systems and systems[link.system].sensitive]


def unrestricted_shell(architecture: Architecture) -> Iterator[Problem]:
    """A tool that lets a loop run any command."""
    for loop in architecture.loops:
        hint = "name the commands, as in `Bash(git *)`"
        if loop.is_agentic_workflow:
            # Its agent has every command by default, in a sandbox and with a token that only reads.
            if loop.started_by != "anyone":
                continue
            hint = 'anyone can start it, so name the commands under `tools:`, as in `bash: ["git diff:*"]`'
        elif (
            loop.started_by == "anyone"
            and not (loop.tools or loop.limits_tools)
            and "*" in (loop.network or ())
        ):
            message = f"anyone can start {quoted(loop.id)}, which may run any command and reach any host"
            fix = "let only members start it, or limit its tools or its sandbox"
            yield Problem(("loops", loop.id, "startedBy"), message, fix)
        for tool in loop.tools:
            for rule in rules_in([tool]):
                if is_open_shell(rule) or (loop.started_by == "anyone" and _INTERPRETER.fullmatch(rule)):
                    message = f"{quoted(rule)} lets {quoted(loop.id)} run any command"
                    yield Problem(("loops", loop.id, "tools", tool), message, hint)


def same_schedule(architecture: Architecture) -> Iterator[Problem]:
    """Loops that act on one repository at the same time."""
    systems = architecture.systems
    repositories = {system.id: repository_key(system.repository) for system in systems if system.repository}
    together: dict[tuple[str, Hashable], dict[str, Trigger]] = defaultdict(dict)
    for loop in architecture.loops:
        written = loop.act
        if loop.is_workflow:
            # Its issues and comments cannot collide. Only its code can, which is what is sensitive.
            written = tuple(link.system for link in _known_sensitive_writes(loop, architecture))
        for trigger in (trigger for trigger in loop.triggers if trigger.type == "schedule"):
            times = (schedule.meaning(trigger.value), trigger.timezone)
            for system in filter(repositories.__contains__, written):
                together[repositories[system], times].setdefault(loop.id, trigger)
    for (repository, _), triggers in together.items():
        if len(triggers) > 1:
            places = [("loops", loop, "trigger", trigger.value) for loop, trigger in triggers.items()]
            label = next(iter(triggers.values())).label
            message = (
                f"{listed(map(quoted, triggers))} act on {quoted(repository)} on the same schedule ({label})"
            )
            yield Problem(
                places[1], message, "start them apart, so that their changes do not collide", tuple(places)
            )
