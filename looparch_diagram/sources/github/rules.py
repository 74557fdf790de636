"""The ids of the warnings that reading a repository can give."""

NOT_COMPILED = "not-compiled"
STALE_LOCK = "stale-lock"
UNREAD_WORKFLOW = "unread-workflow"

RULES = (NOT_COMPILED, STALE_LOCK, UNREAD_WORKFLOW)
