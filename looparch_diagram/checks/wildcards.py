"""Names in which `*` stands for any text, and tool rules that a policy names. Case never counts."""

import re
from functools import lru_cache

from looparch_diagram.model.tools import FILE_TOOLS, is_open_shell

_WHOLE_SERVER = re.compile(r"mcp__(?:(?!__)[^*])+")


def matches(pattern: str, text: str) -> bool:
    first, *rest = pattern.casefold().split("*")
    text = text.casefold()
    if not rest:
        return text == first
    *middle, last = rest
    start, end = len(first), len(text) - len(last)
    if start > end or not (text.startswith(first) and text.endswith(last)):
        return False
    for piece in middle:
        found = text.find(piece, start, end)
        if found < 0:
            return False
        start = found + len(piece)
    return True


def any_matches(patterns: frozenset[str], text: str) -> bool:
    names, starred = _sorted_out(patterns)
    return text.casefold() in names or any(matches(pattern, text) for pattern in starred)


@lru_cache(maxsize=64)
def _sorted_out(patterns: frozenset[str]) -> tuple[set[str], list[str]]:
    """A list of exceptions may be as long as that of the loops, so plain names are looked up."""
    return {pattern.casefold() for pattern in patterns}, [pattern for pattern in patterns if "*" in pattern]


def may_allow(rule: str, named: str) -> bool:
    """Whether a loop's tool rule allows some use that `named`, from a policy, describes."""
    (names, arguments), (named_names, named_arguments) = _parts(rule), _parts(named)
    if not _any_overlap(names, named_names):
        return False
    return is_open_shell(rule) or _any_overlap(arguments, named_arguments)


def _parts(rule: str) -> tuple[list[str], list[str]]:
    """The names of tools that a rule stands for, and their arguments, each as patterns."""
    name, _, argument = (part.strip() for part in rule.casefold().partition("("))
    names = [name, f"{name}__*"] if _WHOLE_SERVER.fullmatch(name) else [name]
    argument = " ".join(argument.removesuffix(")").split()) or "*"
    if name in map(str.casefold, FILE_TOOLS):
        path = argument.removeprefix("./").removeprefix("/")
        # As in `.gitignore`, a bare name is found in any folder, and `**/` may stand for none.
        return names, [path, path.replace("**/", ""), *([] if "/" in argument else [f"*/{path}"])]
    if name == "webfetch":
        return names, [argument]
    # `git:*` means `git *`, which also allows a bare `git`.
    command = re.sub(r":\*$", " *", argument).strip()
    return names, [command, command.removesuffix(" *")]


def _any_overlap(patterns: list[str], others: list[str]) -> bool:
    return any(_overlap(pattern, other) for pattern in patterns for other in others)


def _overlap(pattern: str, other: str) -> bool:
    """Whether some text matches both. If each has a `*`, only their ends can disagree."""
    if "*" not in pattern or "*" not in other:
        return matches(pattern, other) or matches(other, pattern)
    shorter_start, longer_start = sorted((each.partition("*")[0] for each in (pattern, other)), key=len)
    shorter_end, longer_end = sorted((each.rpartition("*")[2] for each in (pattern, other)), key=len)
    return longer_start.startswith(shorter_start) and longer_end.endswith(shorter_end)
