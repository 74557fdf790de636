"""Whether a loop's tool rule allows a tool that a policy names. Case never counts."""

import re

from looparch_diagram.model.tools import FILE_TOOLS, is_open_shell
from looparch_diagram.model.wildcards import matches

_WHOLE_SERVER = re.compile(r"mcp__(?:(?!__)[^*])+")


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
