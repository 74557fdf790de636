"""The check that some actions make of who started them."""

from looparch_diagram.readers.workflows.actions.starts import Gate, Who


def write_access(other_users: str = "", bots: str = "") -> Gate:
    """Only those who may write to the repository get through, and the users and bots that are listed."""
    users, named_bots = _accounts(other_users), _accounts(bots)
    if "*" in users:
        return Gate(refuses_bots=not named_bots)
    # Anyone can make a bot, but not every bot can raise every event.
    if "*" in named_bots or "$" in other_users + bots:
        return Gate(Who.UNKNOWN, refuses_bots=not named_bots)
    return Gate(Who.MEMBERS, refuses_bots=not named_bots, guests=(*users, *named_bots))


def _accounts(written: str) -> list[str]:
    return written.replace(",", " ").split()
