"""Whether a loop matches a clause of a policy, and by what.

A loop that lists no tools may use any, and an assumed link is a link. `require` wants it stated.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import AccessKind, Limits, Loop
from looparch_diagram.model.policy import LoopMatch, SystemMatch, approval_of, names_in, names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.model.tools import FILE_TOOLS, is_open_shell, rules_in
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.words import any_matches, kebab, listed, matches, quoted

_PLAIN_KEYS = (
    *("description", "startedBy", "agent", "secrets", "calls", "tags", "url", "source", "repository"),
    *("prompt", "promptFile", "contract", "blueprint"),
)
# For each key of `has`, whether a loop has it.
HAS: dict[str, Callable[[Loop], object]] = {
    **{key: attrgetter(kebab(key).replace("-", "_")) for key in _PLAIN_KEYS},
    "owner": lambda loop: names_somebody(loop.owner),
    "approval": approval_of,
    "model": lambda loop: _model_of(loop),
    "tools": lambda loop: loop.limits_tools and "*" not in loop.tools,
    # Every contract has stops.
    "limits": lambda loop: loop.limits != Limits() or loop.attached_contract,
    "network": lambda loop: loop.network is not None and "*" not in loop.network,
}
_WHOLE_SERVER = re.compile(r"mcp__(?:(?!__)[^*])+")
# Each of these can do to a file what the others can.
_EDITORS = ("edit", "write", "multiedit")
_VERBS: dict[AccessKind, str] = {"act": "acts on", "observe": "observes"}
_ASSUMED_VERBS: dict[AccessKind, str] = {"act": "may act on", "observe": "may observe"}


class Reason(NamedTuple):
    """Something about a loop, as the end of a sentence that starts with its id."""

    # Within the loop's entry.
    place: Place
    words: str
    # What to do if this breaks a rule.
    fix: str


class _Names(NamedTuple):
    """A key of a match that holds names, of which `require` allows a loop no others."""

    key: str
    # The loop's own names, or nothing where they are not known. `*` among them is any.
    of: Callable[[Loop], Sequence[str] | None]
    verb: str
    otherwise: str
    fix: str


_NAMES = {
    "models": _Names(
        "model", lambda loop: names_in(_model_of(loop)) or None, "runs on", "names no model", "run it on"
    ),
    "agents": _Names("agent", lambda loop: names_in(loop.agent) or None, "runs", "names no agent", "run"),
    "secrets": _Names("secrets", lambda loop: loop.secrets, "can reach the secret", "", "give it only"),
    "hosts": _Names(
        "network",
        lambda loop: ("*",) if loop.network is None else loop.network,
        "can reach",
        "",
        "hold it to",
    ),
    "callees": _Names(
        "calls", lambda loop: [loop.calls] if loop.calls else None, "calls", "calls nothing", "call"
    ),
}


class Matcher:
    """Matches loops against the clauses of a policy, with the systems of one architecture."""

    def __init__(self, architecture: Architecture) -> None:
        self._systems = architecture.systems
        self.systems_matching = cache(self._systems_matching)

    def evidence(self, match: LoopMatch, loop: Loop) -> list[list[Reason]] | None:
        """For each key of the match, all that makes it hold, most exact key first. `None` if one fails."""
        found = []
        for reasons in self._reasons_by_key(match, loop):
            if not reasons:
                return None
            found.append(reasons)
        return found

    def shortfalls(self, match: LoopMatch, loop: Loop) -> Iterator[Reason]:
        """A reason for each key of the match that the loop is not known to meet."""
        yield from _own_shortfalls(match, loop)
        for kind, wanted_systems in sides_of(match).items():
            if not self._links(kind, wanted_systems, loop):
                fix = f"add a system with {described(wanted_systems)} to `{kind}`"
                yield Reason((kind,), f"{_VERBS[kind]} no system that the rule requires", fix)

    def _reasons_by_key(self, match: LoopMatch, loop: Loop) -> Iterator[list[Reason]]:
        for kind, systems in sides_of(match).items():
            links = self._links(kind, systems, loop)
            yield links + self._starts(systems, loop) if kind == "observe" else links
        for field, names in _NAMES.items():
            if getattr(match, field):
                yield _named(names, getattr(match, field), loop)
        for patterns, reasons_of in (
            (match.tools, _tools),
            (match.triggers, _triggers),
            (match.started_by, _starters),
            (match.tags, _tags),
            (match.owners, _owners),
            (match.has, _fields),
            (match.ids, _ids),
        ):
            if patterns:
                yield reasons_of(patterns, loop)
        if match.enabled is not None:
            yield [_switch(loop)] * (match.enabled == loop.enabled)

    def _links(self, kind: AccessKind, wanted: frozenset[SystemMatch], loop: Loop) -> list[Reason]:
        systems = self.systems_matching(wanted)
        return [
            Reason(
                (kind, link.system),
                f"{(_ASSUMED_VERBS if link.assumed else _VERBS)[kind]} {quoted(link.system)}",
                "take that power from its token" if link.assumed else "take that access away",
            )
            for link in loop.links
            if link.kind == kind and link.system in systems
        ]

    def _starts(self, wanted: frozenset[SystemMatch], loop: Loop) -> list[Reason]:
        """The triggers that come from such a system, since an event brings that system's text."""
        systems = self.systems_matching(wanted)
        return [
            Reason(
                ("trigger", trigger.value),
                f"is started from {quoted(trigger.system)}",
                "start it another way",
            )
            for trigger in loop.triggers
            if trigger.system and trigger.system in systems and trigger.system not in loop.observe
        ]

    def _systems_matching(self, wanted: frozenset[SystemMatch]) -> set[str]:
        return {system.id for system in self._systems if any(_fits(system, match) for match in wanted)}


def _own_shortfalls(match: LoopMatch, loop: Loop) -> Iterator[Reason]:
    for key in sorted(match.has):
        if HAS[key](loop):
            continue
        if placeholder := {"owner": loop.owner, "approval": loop.approval}.get(key):
            yield Reason(
                (key,), f"has the `{key}` {quoted(placeholder)}, which names nobody", "say who it is"
            )
        else:
            yield Reason((key,), f"has no `{key}`", f"give it `{key}`")
    if match.started_by and loop.started_by not in match.started_by:
        wanted = listed(sorted(match.started_by), "or")
        if loop.started_by:
            yield Reason(("startedBy",), f"can be started by {loop.started_by}", f"let {wanted} start it")
        else:
            fix = f"say `startedBy: {min(match.started_by)}` if that is so"
            yield Reason(("startedBy",), "does not say who can start it", fix)
    yield from _name_shortfalls(match, loop)
    if match.owners and not _owners(match.owners, loop):
        words = f"is owned by {quoted(loop.owner)}" if loop.owner else "has no `owner`"
        yield Reason(("owner",), words, f"give it the owner {_either(match.owners)}")
    if match.ids and not any_matches(match.ids, loop.id):
        yield Reason(("id",), "has an id that the rule does not allow", f"name it {_either(match.ids)}")
    if match.tags and not _tags(match.tags, loop):
        yield Reason(("tags",), f"has no tag {_either(match.tags)}", "add the tag")
    if match.triggers and not _triggers(match.triggers, loop):
        yield Reason(("trigger",), f"has no trigger of the type {_either(match.triggers)}", "give it one")
    if match.tools and not (loop.limits_tools and _tools(match.tools, loop)):
        yield Reason(("tools",), f"does not list the tool {_either(match.tools)}", "add it to `tools`")


def _name_shortfalls(match: LoopMatch, loop: Loop) -> Iterator[Reason]:
    for field, names in _NAMES.items():
        allowed, own = getattr(match, field), names.of(loop)
        if allowed and (own is None or (others := [name for name in own if not any_matches(allowed, name)])):
            words = names.otherwise if own is None else f"{names.verb} {listed(map(quoted, others))}"
            yield Reason((names.key,), words, f"{names.fix} {_either(allowed)}")
    if match.enabled not in (None, loop.enabled):
        yield _switch(loop)


def sides_of(match: LoopMatch) -> dict[AccessKind, frozenset[SystemMatch]]:
    sides: dict[AccessKind, frozenset[SystemMatch]] = {"act": match.act, "observe": match.observe}
    return {kind: systems for kind, systems in sides.items() if systems}


def described(wanted: Iterable[SystemMatch]) -> str:
    """Systems in words, such as "the tag `production` and `sensitive: true`"."""

    def one(match: SystemMatch) -> str:
        names = {"id": match.ids, "owner": match.owners, "tag": match.tags}
        flags = {"untrusted": match.untrusted, "sensitive": match.sensitive}
        parts = [f"the {key} {_either(values)}" for key, values in names.items() if values]
        parts += [f"`{key}: {str(flag).lower()}`" for key, flag in flags.items() if flag is not None]
        return listed(parts)

    return ", or ".join(sorted(map(one, wanted)))


def _fits(system: System, match: SystemMatch) -> bool:
    return (
        (not match.ids or any_matches(match.ids, system.id))
        and (not match.owners or _is_owned_by(match.owners, system))
        and (not match.tags or any(any_matches(match.tags, tag) for tag in system.tags))
        and match.untrusted in (None, system.untrusted)
        and match.sensitive in (None, system.sensitive)
    )


def _is_owned_by(patterns: frozenset[str], card: System | Loop) -> bool:
    owners = [card.owner or "", *names_in(card.owner)]
    return any(names_somebody(owner) and any_matches(patterns, owner) for owner in owners)


def _model_of(loop: Loop) -> str | None:
    return loop.model or (loop.attached_contract.model if loop.attached_contract else None)


def _either(names: Iterable[str]) -> str:
    return listed(map(quoted, sorted(names)), "or")


def _tools(named: frozenset[str], loop: Loop) -> list[Reason]:
    if not loop.limits_tools:
        return [Reason(("tools",), "may use any tool, since none are listed", "list the tools that it needs")]
    return [
        Reason(("tools", tool), f"may use {quoted(rule)}", f"allow no use of {_either(allowed)}")
        for tool in loop.tools
        for rule in rules_in([tool])
        if (allowed := [name for name in named if may_allow(rule, name)])
    ]


def _triggers(types: frozenset[str], loop: Loop) -> list[Reason]:
    return [
        Reason(("trigger", trigger.value), f"has the trigger {quoted(trigger.value)}", "start it another way")
        for trigger in loop.triggers
        if types & _types_of(trigger)
    ]


def _types_of(trigger: Trigger) -> set[str]:
    if trigger.type == "cadence" or (trigger.type, trigger.value) == ("event", "schedule"):
        return {trigger.type, "schedule"}
    return {"manual"} if (trigger.type, trigger.value) == ("event", "workflow_dispatch") else {trigger.type}


def _starters(wanted: frozenset[str], loop: Loop) -> list[Reason]:
    if loop.started_by in wanted:
        return [Reason(("startedBy",), f"can be started by {loop.started_by}", "change who can start it")]
    is_called = any(_types_of(trigger) <= {"event", "command"} for trigger in loop.triggers)
    if "anyone" in wanted and loop.started_by is None and is_called and loop.enabled:
        fix = "let only members start it, or say `startedBy: members` if that is so"
        return [Reason(("startedBy",), "may be started by anyone, since who can start it is not known", fix)]
    return []


def _named(names: _Names, patterns: frozenset[str], loop: Loop) -> list[Reason]:
    def is_meant(pattern: str, name: str) -> bool:
        """For a network, `*` asks about an open one, and not about any host at all."""
        return name == "*" if (pattern, names.key) == ("*", "network") else _overlap(pattern, name)

    if names.of(loop) is None and loop.origin and names.key != "calls":
        # Whoever wrote a loop chose what to leave out. In one that was found, it is only not known.
        words = f"{names.otherwise}, so it may be {_either(patterns)}"
        return [Reason((names.key,), words, f"name its `{names.key}`")]
    found = (name for name in names.of(loop) or () if any(is_meant(pattern, name) for pattern in patterns))
    return [
        Reason((names.key,), f"{names.verb} {quoted(name)}", f"change its `{names.key}`") for name in found
    ]


def _switch(loop: Loop) -> Reason:
    state, other = ("on", "off") if loop.enabled else ("off", "on")
    return Reason(("enabled",), f"is switched {state}", f"switch it {other}")


def _tags(patterns: frozenset[str], loop: Loop) -> list[Reason]:
    tags = (tag for tag in loop.tags if any_matches(patterns, tag))
    return [Reason(("tags", tag), f"has the tag {quoted(tag)}", "remove the tag") for tag in tags]


def _owners(patterns: frozenset[str], loop: Loop) -> list[Reason]:
    if not _is_owned_by(patterns, loop):
        return []
    return [Reason(("owner",), f"is owned by {quoted(loop.owner or '')}", "give it another owner")]


def _fields(keys: frozenset[str], loop: Loop) -> list[Reason]:
    if not all(HAS[key](loop) for key in keys):
        return []
    return [Reason((min(keys),), f"has {listed(map(quoted, sorted(keys)))}", "remove that")]


def _ids(patterns: frozenset[str], loop: Loop) -> list[Reason]:
    return [Reason(("id",), "has this id", "remove the loop")] if any_matches(patterns, loop.id) else []


def may_allow(rule: str, named: str) -> bool:
    """Whether a loop's tool rule allows some use that `named`, from a policy, describes, in any case."""
    (names, arguments), (named_names, named_arguments) = _parts(rule), _parts(named)
    if not _any_overlap(names, named_names):
        return False
    return is_open_shell(rule) or _any_overlap(arguments, named_arguments)


def _parts(rule: str) -> tuple[list[str], list[str]]:
    """The names of tools that a rule stands for, and their arguments, each as patterns."""
    name, _, argument = (part.strip() for part in rule.casefold().partition("("))
    names = [name, f"{name}__*"] if _WHOLE_SERVER.fullmatch(name) else [name]
    names = list(_EDITORS) if name in _EDITORS else names
    argument = " ".join(argument.removesuffix(")").split()) or "*"
    if name in map(str.casefold, FILE_TOOLS):
        path = argument.removeprefix("./").removeprefix("/")
        # As in `.gitignore`, a bare name is found in any folder, and `**/` may stand for none.
        return names, [path, path.replace("**/", ""), *([] if "/" in argument else [f"*/{path}"])]
    if name == "webfetch":
        return names, [argument]
    # `git:*` means `git *`, which also allows a bare `git`.
    command = re.sub(r":\*$", " *", argument).strip()
    return names, [command, command.removesuffix(" *")]


def _any_overlap(patterns: list[str], others: list[str]) -> bool:
    return any(_overlap(pattern, other) for pattern in patterns for other in others)


def _overlap(pattern: str, other: str) -> bool:
    """Whether some text matches both. If each has a `*`, only their ends can disagree."""
    if "*" not in pattern or "*" not in other:
        return matches(pattern, other) or matches(other, pattern)
    shorter_start, longer_start = sorted((each.partition("*")[0] for each in (pattern, other)), key=len)
    shorter_end, longer_end = sorted((each.rpartition("*")[2] for each in (pattern, other)), key=len)
    return longer_start.startswith(shorter_start) and longer_end.endswith(shorter_end)
