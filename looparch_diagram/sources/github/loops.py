"""Turns drafts into the model's loops."""

import re
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from codeowners import CodeOwners

from looparch_diagram.model.loop import Limits, Loop
from looparch_diagram.model.secrets import public_line, without_secrets
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.sources.github.actions.starts import CLOSED_EVENTS, Start
from looparch_diagram.sources.github.actions.tokens import Holder
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.audience import Audience
from looparch_diagram.sources.github.draft import Agent, Draft
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.links import links_from_uses, uses_of_draft
from looparch_diagram.sources.github.syntax.expressions import EMBEDDED
from looparch_diagram.sources.github.systems import Systems
from looparch_diagram.sources.github.triggers import triggers_of
from looparch_diagram.words import printable, quoted

_SHELL_VALUE = re.compile(r"\$\([^()]*\)|\$\{?\w+\}?")
_CHOSEN_LATER = re.compile(r"\*|\b(?:inputs|matrix|needs|steps|vars)\.|\$\{?(?!GITHUB_REPOSITORY)[A-Za-z]")
_BUILT_AT_RUN_TIME = re.compile(r"\$\{\{[^}]{0,200}\b(?:steps|needs|env|vars)\.|\{\{#runtime-import")


class LoopBuilder:
    def __init__(self, folder: Folder, audience: Audience) -> None:
        self.systems = Systems(folder.identity, folder.workspace)
        self.spans: dict[Place, Span] = {}
        self._folder = folder
        self._audience = audience

    def build(self, draft: Draft, identifier: str, name: str) -> Loop:
        uses = uses_of_draft(draft)
        links = links_from_uses(uses, self.systems, self._folder)
        as_person = any(_is_a_persons_write(use) for use in uses)
        triggers = triggers_of(draft.starts, self.systems, self._audience, as_person)
        tools = _tools(draft.agents)
        models = [agent.model for agent in draft.agents if agent.model and "$" not in agent.model]
        url = self._folder.identity.url
        file = quote((draft.runs_as or "").rpartition("/")[2])

        place = ("loops", identifier)
        self.spans[place] = draft.span
        self.spans[*place, "startedBy"] = min(draft.starts, key=self._audience.who).span
        self.spans |= {(*place, link.kind, link.system): span for link, span in links.items()}
        self.spans |= {
            (*place, "trigger", trigger.value): span for trigger, span in reversed(triggers.items())
        }
        self.spans |= {(*place, "tools", tool): span for tool, span in (tools or {}).items()}
        loop = Loop(
            id=identifier,
            name=public_line(name),
            description=public_line(draft.description) or None,
            agent=public_line(", ".join(dict.fromkeys(each.name for each in draft.agents if each.name)))
            or None,
            observe=tuple(link.system for link in links if link.kind == "observe"),
            act=tuple(link.system for link in links if link.kind == "act"),
            link_details=tuple(links),
            triggers=tuple(triggers),
            started_by=self._audience.started_by(draft.starts),
            approval=public_line(draft.approval) or None,
            prompt=_prompt(draft.agents),
            model=public_line(", ".join(dict.fromkeys(models))) or None,
            tools=tuple(tools or ()),
            limits_tools=tools is not None,
            limits=_limits(draft),
            secrets=tuple(sorted(map(public_line, draft.secrets))),
            network=_network(draft.networks),
            calls=public_line(draft.callee) or None,
            enabled=draft.enabled,
            may_write_more=any(each.may_write_more for each in (draft, *draft.agents)),
            setup=draft.setup.keys,
            owner=self._owner(self._folder.path_of(draft.span)),
            source=self._folder.place_of(draft.span),
            repository=url,
            url=f"{url}/actions/workflows/{file}" if url and file else None,
        )
        return replace(loop, unknown=tuple(dict.fromkeys(map(public_line, self._unknown(draft, loop, uses)))))

    def _unknown(self, draft: Draft, loop: Loop, uses: list[Use]) -> Iterator[str]:
        yield from draft.unknown
        yield from (sentence for agent in draft.agents for sentence in agent.unknown)
        if not loop.prompt and any(agent.mentions for agent in draft.agents):
            yield "Its prompt is the comment that calls it."
        elif not loop.prompt:
            yield "Its prompt is built at run time, or defined elsewhere."
        elif _BUILT_AT_RUN_TIME.search(loop.prompt):
            yield "Part of its prompt is built at run time."
        if any("$" in agent.model for agent in draft.agents):
            yield f"{'Another of its models' if loop.model else 'Its model'} is chosen at run time."
        if any(use.assumed and use.token and use.token.grants is None for use in uses):
            yield "What its token may do is a setting, so code, issues and pull requests are assumed."
        if any(use.operation.kind == "act" and _CHOSEN_LATER.search(use.repository) for use in uses):
            yield "A repository that it writes to is chosen at run time, and is drawn as this one."
        if any(start.event == "workflow_call" for start in draft.starts):
            yield "It runs when a workflow calls it, and that workflow's triggers are not known."
        elif loop.started_by is None:
            yield "Who can start it depends on a check that the files do not settle."
        if loop.started_by != "anyone":
            yield from _guest_notes(draft.starts)
        if any(start.barrier.decided_by for start in draft.starts):
            yield "An earlier step decides which of its triggers reach the agent."
        for name in self._audience.missing_upstream(draft.starts):
            yield f"It waits for the workflow {quoted(name)}, and none here has that name."

    def _owner(self, path: str) -> str | None:
        return public_line(", ".join(name for _, name in self._code_owners.of(path))) or None

    @cached_property
    def _code_owners(self) -> CodeOwners:
        """From the first of the places in which GitHub looks."""
        sources = (self._folder.read(f"{place}CODEOWNERS") for place in (".github/", "", "docs/"))
        source = next(filter(None, sources), None)
        lines = re.sub(r"[ \t]#.*", "", source.text).splitlines() if source else []
        return CodeOwners("\n".join(filter(_is_owners_rule, lines)))


def _is_owners_rule(line: str) -> bool:
    """Whether a line of CODEOWNERS can be read. GitHub skips one that cannot, and keeps the rest."""
    try:
        CodeOwners(line)
    except (ValueError, re.error):
        return False
    return True


def _guest_notes(starts: list[Start]) -> Iterator[str]:
    """One for each account, so that `diff` tells a longer list from a shorter one."""
    barriers = [start.barrier for start in starts if start.event not in CLOSED_EVENTS]
    for guest in (guest for barrier in barriers for guest in (*barrier.users, *barrier.bots)):
        if guest == "*":
            yield "Its check also admits every bot."
        elif "$" in guest:
            yield "Its check also admits accounts that are chosen at run time."
        else:
            yield f"Its check also admits {quoted(guest)}, and who is behind that account is not known."


def _is_a_persons_write(use: Use) -> bool:
    return use.operation.kind == "act" and use.token is not None and use.token.holder is Holder.PERSON


def _prompt(agents: list[Agent]) -> str:
    """A prompt that is nothing but placeholders is not known."""
    texts = dict.fromkeys(agent.prompt.strip() for agent in agents)
    known = [text for text in texts if re.search(r"\w", _SHELL_VALUE.sub("", EMBEDDED.sub("", text)))]
    return printable(without_secrets("\n\n".join(known).replace("\r\n", "\n"))).strip()


def _tools(agents: list[Agent]) -> dict[str, Span] | None:
    if any(agent.tools is None for agent in agents):
        return None
    return {
        public_line(tool): span
        for agent in agents
        for tool, span in (agent.tools or {}).items()
        if tool.strip()
    }


def _network(networks: list[set[str] | None]) -> tuple[str, ...] | None:
    hosts = {public_line(host) for network in networks for host in network or ()}
    if "*" in hosts:
        return ("*",)
    return None if None in networks or not networks else tuple(sorted(hosts))


def _limits(draft: Draft) -> Limits:
    """A limit holds for the loop only if it holds for each of its agents, and then the loosest does."""
    loosest: dict[str, Any] = {}
    for limit in fields(Limits):
        values = [getattr(agent.limits, limit.name) for agent in draft.agents]
        loosest[limit.name] = None if None in values else max(values)
    loosest["minutes"] = min(filter(None, (loosest["minutes"], draft.minutes)), default=None)
    return Limits(**loosest)
