"""What a tool rule, such as `Bash(git *)`, allows."""

import re
from fnmatch import fnmatchcase

_SHELLS = ("Bash", "PowerShell")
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


def covers(wider: str, tool: str) -> bool:
    """Whether all that `tool` allows was allowed by `wider` already."""
    (wider_name, wider_pattern), (name, pattern) = _parts(wider), _parts(tool)
    is_whole_server = wider_name.startswith("mcp__") and name.startswith(
        f"{wider_name.removesuffix('__*')}__"
    )
    if wider_name != name and not is_whole_server:
        return False
    # `git *` also allows a bare `git`.
    return _matches(wider_pattern, pattern) or wider_pattern == f"{pattern} *"


def _matches(pattern: str, text: str) -> bool:
    """Only `*` is special. `fnmatch` would give `?` and `[` a meaning too."""
    return fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))
