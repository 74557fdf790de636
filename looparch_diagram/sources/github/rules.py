"""The ids of the warnings that reading a repository can give."""

from looparch_diagram.read.part import UNREAD_WORKFLOW as UNREAD_WORKFLOW

IGNORED_SETTING = "ignored-setting"
NOT_COMPILED = "not-compiled"
STALE_LOCK = "stale-lock"
