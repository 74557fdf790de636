"""One piece of evidence that a loop may read or write something."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import (
    POWERS,
    Area,
    Operation,
    Service,
    reading,
    service_in,
)
from looparch_diagram.sources.github.actions.tokens import Token

# What a token of unknown powers is taken to reach.
USUAL_AREAS = (Area.CODE, Area.ISSUES, Area.PULL_REQUESTS)
_CREDENTIAL = re.compile("token|key|secret|pass|hook|credential|ur[il]|kubeconfig", re.IGNORECASE)
# A credential that is good only for sending, of a service that is not known.
_SENDING = re.compile("send|webhook(?!_secret)|notif|ntfy|push(?:plus|over|bullet|deer)", re.IGNORECASE)
_MESSAGES = Service("Notifications")


class Use(NamedTuple):
    operation: Operation
    span: Span
    token: Token | None = None
    # As it was written. Empty is the token's repository, which is usually this one.
    repository: str = ""
    assumed: bool = False

    def elsewhere(self, repository: str) -> "Use":
        """As it is when its workflow runs in another repository."""
        return (
            self if self.repository and "$" not in self.repository else self._replace(repository=repository)
        )


def permitted(operations: Iterable[Operation], token: Token | None, span: Span) -> list[Use]:
    """Those of the operations that would not be refused."""
    return [Use(operation, span, token) for operation in operations if _is_permitted(operation, token)]


def powers(token: Token | None, span: Span, means: str) -> list[Use]:
    """All that `means`, such as "a shell", could do with the token."""
    if token is None:
        return []
    areas = USUAL_AREAS if token.grants is None else tuple(POWERS)
    readable = [area for area in areas if token.allows("observe", area)]
    reads = [reading(area, f"{means}, with a token that may read") for area in readable]
    writes = [
        operation._replace(how=f"{means}, with a token that may write")
        for area in areas
        for operation in POWERS[area]
    ]
    return [use._replace(assumed=True) for use in permitted([*reads, *writes], token, span)]


def services_open_to(variables: Mapping[str, str], span: Span, means: str) -> list[Use]:
    """The writes that `means` could make to the services whose credentials are among the variables."""
    names = (name for name, value in variables.items() if "secrets." in value and _CREDENTIAL.search(name))
    found = (service_in(name) or (_MESSAGES if _SENDING.search(name) else None) for name in names)
    services = dict.fromkeys(filter(None, found))
    return [Use(Operation(each, f"{means}, with its credential"), span, assumed=True) for each in services]


def _is_permitted(operation: Operation, token: Token | None) -> bool:
    # Reading is never ruled out: what is public needs no permission.
    if operation.kind == "observe" or isinstance(operation.target, Service):
        return True
    areas = [operation.target] if operation.target else [Area.ISSUES, Area.PULL_REQUESTS]
    return token is not None and any(token.allows(operation.kind, area) for area in areas)
