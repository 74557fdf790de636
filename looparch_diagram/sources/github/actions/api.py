"""What a call to GitHub does, by the words of its name.

`gh issue comment`, `POST issues/1/comments`, `issues.createComment` and `add_issue_comment` are one
call in four spellings, so one table serves them all.
"""

import re

from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.operations import Area, Operation
from looparch_diagram.words import kebab

_SYNONYMS = {"pr": "pull", "post": "create", "open": "create", "statuse": "status", "dispatche": "dispatch"}
_READING = re.compile("get|list|search|read|view|fetch|find|query|download|diff|compare|describe|lookup")
_WRITING = re.compile(
    "(?:un|re)?(?:create|add|update|edit|delete|remove|set|write|push|merge|close|open|submit|assign|lock|pin"
    "|resolve|dismiss|upload|send|reply|publish|run|cancel|mark|minimize|enable|disable|fork|commit|dispatch"
    "|request|trigger|save|insert|move|transition|deploy|execute|approve|manage|put|patch|replace|transfer)"
)
# The first row whose words are all in the name decides.
_WRITES: dict[str, tuple[Operation, ...]] = {
    "reaction": (),
    "discussion comment": (op.COMMENT.on(Area.DISCUSSIONS),),
    "discussion create": (op.OPEN_DISCUSSION,),
    "discussion": (op.EDIT.on(Area.DISCUSSIONS),),
    "project": (op.EDIT_PROJECT,),
    "review": (op.REVIEW,),
    "inline comment": (op.REVIEW,),
    "reviewer": (op.ASK_FOR_REVIEW,),
    "pull merge": (op.MERGE, op.MERGE_CODE),
    "pull branch": (op.PUSH,),
    "pull comment": (op.COMMENT.on(Area.PULL_REQUESTS),),
    "pull create": (op.OPEN_PULL_REQUEST,),
    "pull close": (op.CLOSE.on(Area.PULL_REQUESTS),),
    "pull": (op.EDIT.on(Area.PULL_REQUESTS),),
    "minimize": (op.HIDE_COMMENT,),
    "comment": (op.COMMENT,),
    "label remove": (op.UNLABEL,),
    "label delete": (op.UNLABEL,),
    "label": (op.LABEL,),
    "assignee": (op.ASSIGN,),
    "issue develop": (op.PUSH_NEW_BRANCH,),
    "issue create": (op.OPEN_ISSUE,),
    "issue write": (op.OPEN_ISSUE, op.EDIT.on(Area.ISSUES)),
    "issue close": (op.CLOSE.on(Area.ISSUES),),
    "issue": (op.EDIT.on(Area.ISSUES),),
    "milestone": (op.EDIT.on(Area.ISSUES),),
    "release": (op.RELEASE,),
    "workflow dispatch": (op.RUN_WORKFLOW,),
    "workflow run": (op.RUN_WORKFLOW,),
    "dispatch": (op.DISPATCH,),
    **dict.fromkeys(("check", "status", "deployment"), (op.REPORT_CHECK,)),
    **dict.fromkeys(("action", "workflow", "run", "cache"), (op.MANAGE_RUNS,)),
    **dict.fromkeys(("scanning", "advisory", "dependabot"), (op.REPORT_ALERT,)),
    **dict.fromkeys(
        ("file", "content", "ref", "branch", "commit", "git", "tag", "merge", "sync"), (op.PUSH,)
    ),
}
_READS = {
    "discussion": Area.DISCUSSIONS,
    "pull": Area.PULL_REQUESTS,
    "issue": Area.ISSUES,
    "label": Area.ISSUES,
    "release": Area.RELEASES,
    "project": Area.PROJECTS,
    **dict.fromkeys(("scanning", "advisory", "dependabot", "security"), Area.SECURITY),
    **dict.fromkeys(("action", "workflow", "run", "job", "check", "ci"), Area.CI),
    **dict.fromkeys(("file", "content", "commit", "code", "branch", "compare", "repo"), Area.CODE),
}


def is_write(name: str) -> bool:
    """Whether a function or a tool of this name changes something. Its first verb decides."""
    words = " ".join(_words(name.rpartition(".")[2])).replace("pull request", "pull").split()
    verb = next((word for word in words if _READING.fullmatch(word) or _WRITING.fullmatch(word)), "get")
    return not _READING.fullmatch(verb)


def writes(name: str) -> tuple[Operation, ...] | None:
    """`None` if the table does not know the call."""
    words = set(_words(name))
    return next((found for needed, found in _WRITES.items() if words.issuperset(needed.split())), None)


def reads(name: str, how: str) -> tuple[Operation, ...]:
    words = _words(name)
    return next(((op.reading(area, how),) for word, area in _READS.items() if word in words), ())


def called(name: str, how: str) -> tuple[Operation, ...] | None:
    return writes(name) if is_write(name) else reads(name, how)


def _words(name: str) -> list[str]:
    singular = (
        word if word in ("status", "dismiss") else word.removesuffix("s") for word in kebab(name).split("-")
    )
    return [_SYNONYMS.get(word, word) for word in singular]
