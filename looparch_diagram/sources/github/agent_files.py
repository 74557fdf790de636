"""The files of a repository that an agent loads by itself: its settings, instructions and skills."""

import posixpath
import re
from collections.abc import Iterator

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.github.folder import Folder

# Both tables go by a word of the agent's name.
_SETTINGS = {
    "claude": (".claude/settings.json", ".claude/settings.local.json", ".mcp.json"),
    "codex": (".codex/config.toml",),
    "gemini": (".gemini/settings.json",),
    "qwen": (".qwen/settings.json",),
    "opencode": ("opencode.json", "opencode.jsonc"),
    "cursor": (".cursor/cli.json", ".cursor/mcp.json"),
    "aider": (".aider.conf.yml",),
    "pr-agent": (".pr_agent.toml",),
}
_INSTRUCTIONS = {
    "claude": r"CLAUDE(\.local)?\.md|\.claude/(rules/.*|agents/.*|skills/.*/SKILL\.md)",
    "codex": r"AGENTS(\.override)?\.md|\.(agents|codex)/skills/.*/SKILL\.md",
    "gemini": r"GEMINI\.md|\.gemini/skills/.*/SKILL\.md",
    "qwen": r"QWEN\.md",
    "opencode": r"(AGENTS|CLAUDE)\.md|\.opencode/agents?/.*",
    "cursor": r"(AGENTS|CLAUDE)\.md|\.cursor/rules/.*",
    "copilot": r"(AGENTS|CLAUDE)\.md|\.github/(copilot-instructions\.md|instructions/.*|agents/.*)"
    r"|\.(github|claude|agents)/skills/.*/SKILL\.md",
}
_COMMAND = re.compile(r"(?<![\w/])/([\w:-]+)")
_MARKDOWN = re.compile(r"(?<![\w./-])(@?)([\w./-]{1,200}\.md)\b")
# A prompt may name any file as its work. Only one with such a path is taken for instructions.
_INSTRUCTING = re.compile(r"^\.\w|prompt|instruction|skill|agent|claude|guideline", re.IGNORECASE)


def settings_of(agent: str) -> list[str]:
    return [path for word, paths in _SETTINGS.items() if word in agent.lower() for path in paths]


def instructions_of(agent: str, prompt: str, folder: Folder) -> Iterator[Source]:
    """Those that the agent finds, those that its prompt names, and those that they import with `@`."""
    paths = [path for word in _INSTRUCTIONS if word in agent.lower() for path in _found(word, folder)]
    paths += [f".claude/commands/{name.replace(':', '/')}.md" for name in _COMMAND.findall(prompt)]
    paths += [path for at, path in _MARKDOWN.findall(prompt) if at or _INSTRUCTING.search(path)]
    seen = set()
    for path in map(posixpath.normpath, paths):
        if path not in seen and (source := _peek(path, folder)):
            seen.add(path)
            imports = (name for at, name in _MARKDOWN.findall(source.text) if at)
            paths += [posixpath.join(posixpath.dirname(path), name) for name in imports]
            yield source


def _found(word: str, folder: Folder) -> list[str]:
    cache = folder.workspace.cache
    if (key := (_found, word, folder)) not in cache:
        pattern = re.compile(rf"(?:^|/)(?:{_INSTRUCTIONS[word]})$")
        cache[key] = [path for path in folder.paths("") if pattern.search(path)]
    return list(cache[key])


def _peek(path: str, folder: Folder) -> Source | None:
    """A file that is opened once, however many loops load it."""
    cache = folder.workspace.cache
    if (key := (_peek, path, folder)) not in cache:
        cache[key] = folder.peek(path)
    source: Source | None = cache[key]
    return source
