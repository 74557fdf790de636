"""The check that some actions make of who started them."""

from looparch_diagram.readers.workflows.actions.starts import Gate, Who


def write_access(other_users: str = "", bots: str = "") -> Gate:
    """Only those who may write to the repository get through, and the users and bots that are listed."""
    if "*" in [user.strip() for user in other_users.split(",")]:
        who = Who.ANYONE
    else:
        who = Who.UNKNOWN if "$" in other_users else Who.MEMBERS
    return Gate(who, refuses_bots=not bots or bots == "false")
