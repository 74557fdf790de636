"""What a script for actions/github-script reads and writes, by its calls of GitHub's client."""

import re
from collections.abc import Iterator

from looparch_diagram.sources.github.actions import api
from looparch_diagram.sources.github.actions.commands import (
    MUTATION,
    Effect,
    effect_of,
    effect_of_address,
    effect_of_request,
)
from looparch_diagram.sources.shell.parser import Command

_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_CALL = re.compile(
    r"\b(?:(?:github|octokit)\s*\.(?!event\.|paginate\.|rest\.)|rest\s*\.|(?=(?:issues|pulls)\.(?:create|update)))"
    r"(\w+)\s*\.(\w+)\s*[(,]"
)
_REPOSITORY = re.compile(r"""\s*\{[^{}]{0,300}?\bowner: *([^,\n]{1,100}),\s*repo: *["'`]([\w.-]+)["'`]""")
_REQUEST = re.compile(r"""["'`](GET|POST|PUT|PATCH|DELETE) (/[^"'`\s]+)""")
_FETCH = re.compile(r"""\bfetch\(\s*["'`]?([^,"'`]{1,500})["'`]?,[^;]{0,300}?method: *["'`](\w+)""")
_PROGRAM = re.compile(r"""\b(?:exec|execSync|execFileSync|getExecOutput)\(\s*(["'`][^)]{0,300})""")
# Other code, or a request that is put together at run time.
_UNREAD = re.compile(
    r"""\b(?:require|import)\(\s*(?!["'](?:node:)?(?:fs|path|os|crypto|util)\b)"""
    r"""|\b(?:github|octokit)\.request\((?!\s*["'`][A-Z]+ /)"""
)


def effects_of_javascript(written: str) -> Iterator[tuple[str, Effect]]:
    """Each with the text of its call."""
    script = _COMMENT.sub("", written)
    for call in _CALL.finditer(script):
        name = f"{call[1]}.{call[2]}"
        yield call[0], Effect(api.called(name, name), _repository(script, call.end()))
    yield from ((call[0], effect_of_request(call[1], call[2])) for call in _REQUEST.finditer(script))
    yield from ((call[0], effect_of_address(call[2].upper(), call[1])) for call in _FETCH.finditer(script))
    yield from ((name, Effect(api.writes(name))) for name in MUTATION.findall(script))
    for call in _PROGRAM.finditer(script):
        if words := tuple(re.findall(r"[\w./${}-]+", call[1])):
            yield call[0], effect_of(Command(words))
    yield from ((call[0], Effect(None)) for call in _UNREAD.finditer(script))
    if ".graphql(" in script and not re.search(r"\b(?:query|mutation)\b[^{;]{0,500}\{|`\s*\{", script):
        yield ".graphql(", Effect(None)


def _repository(script: str, arguments: int) -> str:
    """The repository that a call names in so many words. An owner that is not named is this one's."""
    found = _REPOSITORY.match(script, arguments)
    if not found:
        return ""
    owner = found[1].strip("\"'` ") if found[1][0] in "\"'`" else "${{ github.repository_owner }}"
    return f"{owner}/{found[2]}"
