"""The ids of the warnings that reading a repository can give."""

IGNORED_SETTING = "ignored-setting"
NOT_COMPILED = "not-compiled"
STALE_LOCK = "stale-lock"
