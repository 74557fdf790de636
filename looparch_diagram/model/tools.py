"""What a tool rule, such as `Bash(git *)`, allows. The syntax is that of Claude Code's permissions.

One rule covers another only where the syntax proves it. A rule that is not understood covers only itself.
"""

import re
from collections.abc import Iterable, Sequence

from looparch_diagram.words import matches_with_case

_SHELLS = ("Bash", "PowerShell")
FILE_TOOLS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep")
BUILT_IN_TOOLS = (*_SHELLS, *FILE_TOOLS, "WebFetch", "WebSearch", "Agent", "Task", "Skill")
# With more pairs than this to compare, no tool counts as covered, which errs on the side of a second look.
_MOST_PAIRS = 10_000
_RULE = re.compile(r"(?P<name>[\w.*-]+)(?:\((?P<pattern>[^()]*)\))?")
_WHOLE_SERVER = re.compile(r"(mcp__(?:(?!__)[\w.-])+)(?:__\*)?")
# A command that runs whatever follows it.
_ANY_COMMAND = re.compile(
    r"(?:(?:/[\w/]*/)?(?:sudo|env|eval|exec|xargs|(?:ba|z|da)?sh(?: -l?c)?|pwsh) ?)*[* ]*\*"
)
# A wildcard may not stand for a second command, a redirection, or a command that another one runs.
_BEYOND_A_WILDCARD = re.compile(r"[;&|<>$`\\\n]|^(?:watch|setsid|ionice|flock) | -(?:exec|ok|delete)")
# A path starts from the root (`//`), the home folder (`~/`), the project (`/`) or the working folder.
_PATH = re.compile(r"(?P<anchor>//|~/|/|\./|)(?P<rest>[\w.*@+-][\w .*@+/-]*)")


def rules_in(tools: Iterable[str]) -> list[str]:
    """Each rule once. One text may hold several, as `Bash(git *) Read` does, but `web search` is one name."""
    rules = []
    for tool in tools:
        pieces = _pieces(tool)
        is_several = (
            "," in tool
            or any("(" in piece or piece in _SHELLS for piece in pieces)
            or all(piece in BUILT_IN_TOOLS or piece.startswith("mcp__") for piece in pieces)
        )
        rules += pieces if is_several else [tool]
    return list(dict.fromkeys(rules))


def _pieces(tool: str) -> list[str]:
    """Split at the spaces and commas outside brackets, and after each closing bracket."""
    pieces, start, depth = [], 0, 0
    for mark in re.finditer(r"[()]|[\s,]++(?!\()|\s+", tool):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth == 0 and not tool.startswith("(", mark.end()):
            pieces.append(tool[start : mark.end()].strip().strip(",").strip())
            start = mark.end()
    return [piece for piece in (*pieces, tool[start:]) if piece]


def is_open_shell(rule: str) -> bool:
    name, _, pattern = rule.partition("(")
    command = _with_plain_wildcard(" ".join(pattern.removesuffix(")").split())).strip()
    return name.strip() in _SHELLS and _ANY_COMMAND.fullmatch(command or "*") is not None


def covered_by(allowed: Sequence[str], rules: Sequence[str]) -> list[str]:
    """Those of `rules` that allow nothing beyond `allowed`."""
    if len(allowed) * len(rules) > _MOST_PAIRS:
        return []
    return [rule for rule in rules if any(_covers(wider, rule) for wider in allowed)]


def _covers(wider_rule: str, rule: str) -> bool:
    wider, narrower = _RULE.fullmatch(wider_rule), _RULE.fullmatch(rule)
    if not wider or not narrower:
        return False
    name, pattern = narrower["name"], narrower["pattern"]
    if server := _WHOLE_SERVER.fullmatch(wider_rule):
        return name == server[1] or name.startswith(f"{server[1]}__")
    if wider["name"] != name:
        return False
    if wider["pattern"] is None or (name in _SHELLS and wider["pattern"] == "*"):
        return True
    if pattern in (None, "", "*"):
        return False
    if name in _SHELLS:
        return _covers_command(wider["pattern"], pattern)
    return name in FILE_TOOLS and _covers_path(wider["pattern"], pattern)


def _covers_command(wider: str, pattern: str) -> bool:
    # Before `:*`, another `*` may be only a character.
    if _BEYOND_A_WILDCARD.search(pattern) or (wider.endswith(":*") and wider.count("*") > 1):
        return False
    return all(any(matches_with_case(form, text) for form in _forms(wider)) for text in _forms(pattern))


def _forms(pattern: str) -> list[str]:
    """The commands that a rule stands for: `git *` also allows a bare `git`."""
    plain = _with_plain_wildcard(pattern)
    return [plain, plain.removesuffix(" *")] if plain.count("*") == 1 else [plain]


def _with_plain_wildcard(pattern: str) -> str:
    """The rule in one spelling, in which `git:*` is `git *`."""
    return re.sub(r":\*$", " *", pattern)


def _covers_path(wider_pattern: str, pattern: str) -> bool:
    """Whether a path's pattern includes another. As in `.gitignore`, only `**` reaches into folders."""
    wider, path = _PATH.fullmatch(wider_pattern), _PATH.fullmatch(pattern)
    if not wider or not path or ".." in pattern or wider_pattern == "*":
        return False
    if wider_pattern in ("**", "./**"):
        return path["anchor"] in ("", "./")
    wider_names, names = wider["rest"].split("/"), path["rest"].split("/")
    if wider["anchor"] != path["anchor"] or not all(names):
        return False
    if wider_names[-1] == "**" and len(names) >= len(wider_names):
        wider_names.pop()
        names = names[: len(wider_names)]
    return len(names) == len(wider_names) and all(
        wider_name == name or ("**" not in name and matches_with_case(wider_name, name))
        for wider_name, name in zip(wider_names, names, strict=True)
    )
