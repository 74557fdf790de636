"""What a tool rule, such as `Bash(git *)`, allows."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

_SHELLS = ("Bash", "PowerShell")
# With more pairs than this to compare, no tool counts as covered, which errs on the side of a second look.
_MOST_PAIRS = 10_000
# A command that runs whatever follows it.
_ANY_COMMAND = re.compile(
    r"(?:(?:/[\w/]*/)?(?:sudo|env|eval|exec|xargs|(?:ba|z|da)?sh(?: -l?c)?|pwsh) ?)*[* ]*\*"
)


def _parts(tool: str) -> tuple[str, str]:
    """The tool's name and its pattern. No pattern allows everything, and `git:*` means `git *`."""
    name, _, pattern = tool.partition("(")
    pattern = " ".join(pattern.removesuffix(")").split())
    return name.strip(), re.sub(r":\*$", " *", pattern).strip() or "*"


def is_open_shell(tool: str) -> bool:
    name, pattern = _parts(tool)
    return name in _SHELLS and _ANY_COMMAND.fullmatch(pattern) is not None


def covered_by(allowed: Sequence[str], tools: Sequence[str]) -> list[str]:
    """Those of `tools` that allow nothing beyond `allowed`."""
    if len(allowed) * len(tools) > _MOST_PAIRS:
        return []
    return [tool for tool in tools if any(_covers(wider, tool) for wider in allowed)]


def _covers(wider: str, tool: str) -> bool:
    (wider_name, wider_pattern), (name, pattern) = _parts(wider), _parts(tool)
    is_whole_server = wider_name.startswith("mcp__") and name.startswith(
        f"{wider_name.removesuffix('__*')}__"
    )
    if wider_name != name and not is_whole_server:
        return False
    if wider_pattern == "*":
        return True
    if name in _SHELLS:
        # `git *` also allows a bare `git`.
        return _matches(wider_pattern, pattern) or wider_pattern == f"{pattern} *"
    # In a path, only `**` reaches into folders, and `..` leaves them.
    is_as_deep = "**" in wider_pattern or (
        "**" not in pattern and pattern.count("/") == wider_pattern.count("/")
    )
    return is_as_deep and ".." not in pattern and _matches(wider_pattern, pattern)


def _matches(pattern: str, text: str) -> bool:
    """Only `*` is special. `fnmatch` would give `?` and `[` a meaning too."""
    return fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))
