"""The check that some actions make of who started them."""

from looparch_diagram.sources.github.actions.starts import Barrier, members_and
from looparch_diagram.sources.github.syntax.expressions import EMBEDDED


def write_access(other_users: str = "", bots: str = "") -> Barrier:
    """Only those who may write to the repository get through, and the users and bots that are listed."""
    users, named_bots = _accounts(other_users), _accounts(bots)
    if "*" in users:
        return Barrier(refuses_bots=not named_bots)
    return members_and(users, named_bots)


def _accounts(written: str) -> list[str]:
    return EMBEDDED.sub("$", written).replace(",", " ").split()
