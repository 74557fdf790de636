"""What a token may do, and which token an expression stands for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from looparch_diagram.model.loop import AccessKind
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.syntax.expressions import names_in
from looparch_diagram.sources.github.syntax.values import Value

_SCOPES = {
    Area.CODE: ("contents",),
    Area.ISSUES: ("issues",),
    Area.PULL_REQUESTS: ("pull-requests",),
    Area.DISCUSSIONS: ("discussions",),
    Area.CI: ("actions", "checks", "statuses"),
    Area.RELEASES: ("contents",),
    Area.PROJECTS: ("repository-projects", "organization-projects"),
    Area.SECURITY: ("security-events", "vulnerability-alerts"),
}
_EVERY_SCOPE = [scope for scopes in _SCOPES.values() for scope in scopes]
_GRANT = re.compile(r"""(?<![\w-])([\w-]++)["']?\s*:\s*["']?(read|write)""")
# What the apps of Claude and opencode may do, whatever the job's permissions say.
APP_GRANTS = {"contents": "write", "issues": "write", "pull-requests": "write"}
VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", "GITHUB_PERSONAL_ACCESS_TOKEN", "GITHUB_PAT", "GH_PAT")
_FOR_GITHUB = re.compile(
    r"(?<![a-z])(?<!copilot_)(?:github|gh|repo|personal)\w{0,20}[._-](?:token|pat)\b|token_github|\bpat\b",
    re.IGNORECASE,
)
_APP_KEY = re.compile(r"(?:[\w-]*(?:app|bot|github)[_-])?private[_-]key", re.IGNORECASE)

# `read` or `write` for each scope. `None` is not known: it is a setting, not in the files.
Grants = Mapping[str, str] | None


class Holder(IntEnum):
    """Whose name a write bears. What the workflow's own token does starts almost no other workflow."""

    WORKFLOW = 0
    APP = 1
    PERSON = 2


class Token(NamedTuple):
    holder: Holder
    grants: Grants = None
    # The repositories that it was made for, if it names any.
    repositories: tuple[str, ...] = ()

    def allows(self, kind: AccessKind, area: Area) -> bool:
        if self.grants is None:
            return True
        enough = ("write",) if kind == "act" else ("read", "write")
        return any(self.grants.get(scope) in enough for scope in _SCOPES[area])


def widest(tokens: Iterable[Token | None]) -> Token | None:
    """One token that may do whatever any of these may."""
    found = [token for token in tokens if token]
    if len(found) < 2:
        return next(iter(found), None)
    # `write` sorts after `read`, and so wins.
    grants = dict(sorted(grant for token in found for grant in (token.grants or {}).items()))
    repositories = dict.fromkeys(name for token in found for name in token.repositories or ("",))
    return Token(
        max(token.holder for token in found),
        None if any(token.grants is None for token in found) else grants,
        tuple(repositories) if any(repositories) else (),
    )


def granted(permissions: Value) -> Grants:
    if permissions.text in ("read-all", "write-all"):
        return dict.fromkeys(_EVERY_SCOPE, permissions.text.removesuffix("-all"))
    if not permissions or permissions.text:
        return None
    return {scope: level.text for scope, level in permissions.entries.items() if level.text != "none"}


def grants_in(text: str) -> dict[str, str]:
    """From an action's input, written as YAML or as JSON."""
    return {scope.replace("_", "-"): level for scope, level in _GRANT.findall(text)}


def app_token(inputs: Mapping[str, str]) -> Token:
    """The token that a step gives, by the inputs that the usual actions for app tokens share."""
    grants = grants_in(inputs.get("permissions", "")) | {
        name.removeprefix("permission-"): "read" if level == "read" else "write"
        for name, level in inputs.items()
        if name.startswith("permission-")
    }
    named = inputs.get("repositories") or inputs.get("repository") or ""
    owner = inputs.get("owner") or "${{ github.repository_owner }}"
    names = [] if "$" in named else re.findall(r"[\w./-]+", named)
    return Token(Holder.APP, grants or None, tuple(n if "/" in n else f"{owner}/{n}" for n in names))


@dataclass
class JobTokens:
    """The tokens of one job."""

    own: Token
    by_step: dict[str, Token] = field(default_factory=dict)

    def named_by(self, text: str) -> Token | None:
        return widest(map(self._named, names_in(text)))

    def among(self, variables: Mapping[str, str]) -> Token | None:
        """The token that `gh` and other clients of GitHub would find."""
        return widest(self._held_in(variables.get(name, "")) for name in VARIABLES)

    def anywhere(self, settings: Mapping[str, str]) -> Token | None:
        """The token that a program could find, whatever it calls it. An app's key makes one."""
        given = [(name, value) for name, value in settings.items() if "$" in value]
        held = [self._held_in(value) for name, value in given if _FOR_GITHUB.search(f"{name} {value}")]
        return widest([*held, *(Token(Holder.APP) for name, _ in given if _APP_KEY.fullmatch(name))])

    def _held_in(self, value: str) -> Token | None:
        """A token that a command prints, as in `GH_TOKEN=$(./mint)`, is taken for an app's."""
        return self.named_by(value) or (Token(Holder.APP) if value.startswith("$(") else None)

    def _named(self, name: str) -> Token | None:
        context, _, rest = name.partition(".")
        if name in ("github.token", "secrets.github_token"):
            return self.own
        if context == "steps":
            return self.by_step.get(rest.partition(".")[0], Token(Holder.APP))
        if context == "secrets":
            return Token(Holder.PERSON)
        return Token(Holder.APP) if context in ("needs", "env", "inputs") and "token" in rest else None
