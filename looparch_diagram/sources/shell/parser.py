"""The commands of a shell script, with its variables written out as far as they are known."""

import re
import shlex
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from looparch_diagram import limits
from looparch_diagram.sources.github.syntax.evaluation import TooLargeError, replace_within_limit
from looparch_diagram.sources.github.syntax.expressions import EMBEDDED

# Stands for text that is piped in, or read from a file, and is not known.
_UNKNOWN_INPUT = "$(input)"
# Each command keeps the variables as they were. Only this many are copied for it, and the older ones shared.
_MOST_COPIED = 200
_MOST_COMMANDS = 20_000
_LIMIT = f"{_MOST_COMMANDS:,} commands in a script, or words in a command"
_PLACEHOLDER = re.compile(r"__expression(\d+)__")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?[-?=][^{}]*)?\}")
_DEFAULT = re.compile(r"\$\{\w+:?-([\w./-]+)\}")
_ARRAY = re.compile(r'"?\$\{(\w+)\[[@*]\]\}"?')
_FILE_TEXT = re.compile(r"""\$\(\s*(?:cat\s+|<\s*)["']?([^\s"'()|;]+)["']?\s*\)""")
_ESCAPE, _ESCAPE_IN_QUOTES = re.compile(r"\\(.)"), re.compile(r'\\\n|\\(["\\`])')
_WORDS = ("string", "command_name", "concatenation", "expansion", "simple_expansion", "test_command")
_HOLDS_A_COMMAND = re.compile(rb"[$<>]\(|`")
_BRANCHES = {"if_statement", "case_statement", "for_statement", "while_statement", "list"}
# Programs that run the rest of their line, and those of their options that take a value.
_LAUNCHERS = {
    "sudo": ("-u", "-g"),
    "env": ("-u", "-C"),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-I", "-n", "-P"),
    "npx": ("-p", "--package"),
    "uvx": ("--from", "--with", "--python"),
    "nice": ("-n",),
    **dict.fromkeys(("bunx", "pnpx", "command", "exec", "time", "nohup", "stdbuf", "retry", "node"), ()),
}
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_CONTAINER_TOOLS = ("docker", "podman")
_TWO_WORD_LAUNCHERS = {
    *((tool, "run") for tool in ("uv", "poetry", "pipx")),
    *((tool, verb) for tool in PACKAGE_MANAGERS for verb in ("exec", "dlx", "x")),
}
_NAMES_A_FILE = re.compile(r"[\w./$@{][\w./$@{}-]*")
_OPTION_SETTING_OR_DURATION = re.compile(r"-|\w+=|[\d.]+[smhd]?$")


class Command(NamedTuple):
    """What is not known stays in its words as it was written, such as `$NUMBER` or `${{ github.sha }}`."""

    words: tuple[str, ...]
    # Its first line, as written.
    written: str = ""
    variables: Mapping[str, str] = {}
    # The text that it is given, and the file that it writes.
    input: str = ""
    output: str = ""
    # Whether it stands in a branch, a loop or a function, and so may not run.
    is_conditional: bool = False
    # Where the last `cd` before it led.
    directory: str = ""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]

    @property
    def runs_a_container(self) -> bool:
        return self.program in _CONTAINER_TOOLS and not {"run", "exec"}.isdisjoint(self.words[1:3])

    @property
    def is_question(self) -> bool:
        """Whether it only asks the program about itself. Before a value, `--version` and `-h` mean more."""
        return "--help" in self.words or self.words[-1] in ("--version", "-h")

    @property
    def printed(self) -> str | None:
        """What it prints, if it only prints a text."""
        if self.program == "echo":
            return " ".join(self.words[1:])
        return self.input if self.words == ("cat",) else None


def commands(script: str, variables: Mapping[str, str], read: Callable[[str], str | None]) -> list[Command]:
    """A script's commands, in order. `read` gives the text of a file, for `$(cat FILE)` and `< FILE`."""
    try:
        return list(_commands_without_files(script, tuple(variables.items())))
    except _NeedsAFileError:
        return _Script(script, variables, read).commands


class _NeedsAFileError(Exception):
    """The script reads a file, so its commands may differ from one repository to the next."""


@lru_cache(maxsize=512)
def _commands_without_files(script: str, variables: tuple[tuple[str, str], ...]) -> list[Command]:
    """Parses a script once, however many workflows import or call it."""

    def refuse(path: str) -> None:
        raise _NeedsAFileError

    return _Script(script, dict(variables), refuse).commands


def split_words(text: str) -> list[str]:
    """One command line, which may be spread over several lines. Raises `ValueError` at an open quote."""
    hidden, expressions = _without_expressions(text)
    lines = [line.removesuffix("\\") for line in hidden.splitlines() if not line.lstrip().startswith("#")]
    return [_with_expressions(word, expressions) for word in shlex.split("\n".join(lines))]


def program_name(word: str) -> str:
    """`claude` for `bin/claude.exe`, and `codex` for `@openai/codex@latest` or `nixpkgs#codex`."""
    return (
        word.rpartition("/")[2].rpartition("#")[2].partition("@")[0].removesuffix(".js").removesuffix(".exe")
    )


def without_launchers(words: tuple[str, ...]) -> tuple[str, ...]:
    """`claude -p` for `timeout 5m npx -y claude -p`."""
    at = 0
    while at < len(words) and (words[at] in _LAUNCHERS or words[at : at + 2] in _TWO_WORD_LAUNCHERS):
        launcher = words[at]
        if words[at : at + 2] == ("command", "-v"):
            return ()
        if launcher == "node" and not any(map(_NAMES_A_FILE.fullmatch, words[at + 1 :])):
            break
        at += 1 if launcher in _LAUNCHERS else 2
        while at < len(words) and words[at].startswith("-"):
            at += 2 if words[at] in _LAUNCHERS.get(launcher, ()) else 1
        if launcher == "timeout":
            at += 1
        while at < len(words) and _OPTION_SETTING_OR_DURATION.match(words[at]):
            at += 1
    return words[at:]


def _without_expressions(text: str) -> tuple[str, list[str]]:
    """GitHub fills them in before the shell starts, so their quotes and brackets are not the shell's."""
    expressions: list[str] = []

    def placeholder(match: re.Match[str]) -> str:
        expressions.append(match[0])
        return f"__expression{len(expressions) - 1}__"

    return EMBEDDED.sub(placeholder, _PLACEHOLDER.sub("_", text)), expressions


def _with_expressions(text: str, expressions: list[str]) -> str:
    by_number = {str(number): expression for number, expression in enumerate(expressions)}
    return _PLACEHOLDER.sub(lambda match: by_number.get(match[1], match[0]), text) if "__" in text else text


def _unescaped(escape: re.Pattern[str], text: str) -> str:
    return escape.sub(r"\1", text) if "\\" in text else text


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _written(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Script:
    def __init__(self, script: str, variables: Mapping[str, str], read: Callable[[str], str | None]) -> None:
        text, self._expressions = _without_expressions(script)
        self._variables = ChainMap({}, dict(variables))
        self._arrays: dict[str, list[str]] = {}
        self._read = read
        # For each function, the commands to which it passes its arguments.
        self._functions: dict[str, list[Command]] = {}
        self._directory = ""
        self.commands: list[Command] = []
        self._visit(_parser().parse(text.encode(errors="replace")).root_node, Command(()))

    def _visit(self, node: Node, around: Command) -> None:
        """`around` holds what the enclosing statements give to a command: its input, output and branch."""
        if node.type == "command":
            self._command(node, around)
        elif node.type == "variable_assignment":
            self._visit_all(node.named_children, Command((), is_conditional=around.is_conditional))
            self._assign(node)
        elif node.type == "redirected_statement":
            self._redirected(node, around)
        elif node.type == "pipeline":
            self._pipeline(node, around)
        elif node.type == "function_definition":
            self._function(node, around)
        else:
            opens_branch = node.type in _BRANCHES and not around.is_conditional
            self._visit_all(
                node.named_children, around._replace(is_conditional=True) if opens_branch else around
            )

    def _visit_all(self, nodes: list[Node], around: Command) -> None:
        for node in nodes:
            # Most words hold no command, and need no visit.
            if node.named_child_count and (
                node.type not in _WORDS or _HOLDS_A_COMMAND.search(node.text or b"")
            ):
                self._visit(node, around)

    def _function(self, node: Node, around: Command) -> None:
        """Its commands are listed where it is defined, since another script may call it."""
        name, count = _written(node.child_by_field_name("name")), len(self.commands)
        self._visit_all(node.named_children, around._replace(is_conditional=True))
        body = self.commands[count:]
        self._functions[name] = [command for command in body if "$@" in command.words]
        self.commands[count:] = [command for command in body if command.words[0] != "$@"]

    def _command(self, node: Node, around: Command) -> None:
        settings = [child for child in node.named_children if child.type == "variable_assignment"]
        nested = [child for child in node.named_children if child.type != "variable_assignment"]
        self._visit_all(nested, Command((), is_conditional=around.is_conditional))
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words = [word for part in parts for word in self._words(part)]
        around = self._with_redirects(node, around)
        variables = self._variables.copy()
        variables |= {
            _written(setting.child_by_field_name("name")): self._value(setting) for setting in settings
        }
        first_line = _with_expressions(_written(node).partition("\n")[0], self._expressions)
        for called in self._calls((*words, *around.words)):
            if not (launched := without_launchers(called)):
                continue
            if max(len(self.commands), len(called)) > _MOST_COMMANDS:
                raise TooLargeError(_LIMIT)
            # As in `env NAME=VALUE` and `docker run -e NAME=VALUE`.
            holders = called if launched[0] in _CONTAINER_TOOLS else called[: -len(launched)]
            given = dict(word.split("=", 1) for word in holders if re.match(r"\w+=", word))
            self.commands.append(
                around._replace(
                    words=(_DEFAULT.sub(r"\1", launched[0]), *launched[1:]),
                    written=first_line,
                    variables=variables | given if given else variables,
                    directory=self._directory,
                )
            )
            if launched[0] in ("cd", "pushd"):
                self._directory = launched[-1]

    def _calls(self, words: tuple[str, ...]) -> list[tuple[str, ...]]:
        """A call of a function stands for the commands to which it passes its arguments."""
        if not words or words[0] not in self._functions:
            return [words]
        places = ((inner.words, inner.words.index("$@")) for inner in self._functions[words[0]])
        return [(*inner[:at], *words[1:], *inner[at + 1 :]) for inner, at in places]

    def _redirected(self, node: Node, around: Command) -> None:
        inner = self._with_redirects(node, around)
        self._visit_all(node.children_by_field_name("body"), inner)
        # The grammar puts what follows `<<END` on its line, such as a pipe, inside the redirect.
        self._visit_all(node.children_by_field_name("redirect"), around._replace(input=inner.input))

    def _pipeline(self, node: Node, around: Command) -> None:
        text = around.input
        for stage in node.named_children:
            count = len(self.commands)
            is_last = stage == node.named_children[-1]
            self._visit(stage, around._replace(input=text, output=around.output if is_last else ""))
            text = self._piped(self.commands[-1]) if len(self.commands) > count else ""

    def _piped(self, command: Command) -> str:
        if command.program == "cat" and len(command.words) == 2:
            return self._read(command.words[1]) or _UNKNOWN_INPUT
        return command.printed or _UNKNOWN_INPUT

    def _with_redirects(self, node: Node, around: Command) -> Command:
        for redirect in node.children_by_field_name("redirect"):
            # The grammar also takes the words after a file's name for destinations.
            destinations = [self._text(part) for part in redirect.children_by_field_name("destination")]
            target, *more = destinations or [""]
            if more:
                around = around._replace(words=(*around.words, *more))
            if redirect.type == "heredoc_redirect":
                around = self._with_redirects(redirect, around)._replace(input=self._heredoc(redirect))
            elif redirect.type == "herestring_redirect":
                around = around._replace(input="".join(map(self._text, redirect.named_children)))
            elif _written(redirect).startswith("<"):
                around = around._replace(input=self._read(target) or _UNKNOWN_INPUT)
            elif _written(redirect).startswith(">"):
                around = around._replace(output=target)
        return around

    def _heredoc(self, redirect: Node) -> str:
        parts = {child.type: _written(child) for child in redirect.named_children}
        body = parts.get("heredoc_body", "")
        is_quoted = parts.get("heredoc_start", "").startswith(("'", '"', "\\"))
        return _with_expressions(body if is_quoted else self._expanded(body), self._expressions)

    def _assign(self, node: Node) -> None:
        name, value = _written(node.child_by_field_name("name")), node.child_by_field_name("value")
        adds = any(child.type == "+=" for child in node.children)
        if value and value.type == "array":
            words = [word for item in value.named_children for word in self._words(item)]
            self._arrays[name] = (self._arrays.get(name, []) if adds else []) + words
        else:
            self._variables[name] = (self._variables.get(name, "") if adds else "") + self._value(node)
        if len(self._arrays.get(name, ())) > _MOST_COMMANDS:
            raise TooLargeError(_LIMIT)
        if len(self._variables.get(name, "")) > limits.INPUT_BYTES:
            raise TooLargeError(f"{limits.INPUT_BYTES:,} characters in a value")
        if len(self._variables.maps[0]) > _MOST_COPIED:
            self._variables = ChainMap({}, {**self._variables.maps[1], **self._variables.maps[0]})

    def _value(self, assignment: Node) -> str:
        return "".join(map(self._text, assignment.children_by_field_name("value")))

    def _words(self, node: Node) -> list[str]:
        if node.type == "word":
            return [self._text(node)]
        if node.type == "command_name":
            return [word for child in node.named_children for word in self._words(child)]
        if (array := _ARRAY.fullmatch(_written(node))) and array[1] in self._arrays:
            return self._arrays[array[1]]
        text = self._text(node)
        is_split = node.type in ("simple_expansion", "expansion") and "$" not in text
        return text.split() if is_split else [text]

    def _text(self, node: Node) -> str:
        written = _written(node)
        if node.type == "concatenation":
            return "".join(map(self._text, node.children))
        if node.type == "raw_string":
            text = written[1:-1]
        elif node.type == "string":
            text = _unescaped(_ESCAPE_IN_QUOTES, self._expanded(written[1:-1]))
        else:
            text = _unescaped(_ESCAPE, written) if node.type == "word" else self._expanded(written)
        return _with_expressions(text, self._expressions)

    def _expanded(self, text: str) -> str:
        if "$" not in text:
            return text
        text = replace_within_limit(_VARIABLE, lambda m: self._variables.get(m[1] or m[2], m[0]), text)
        return replace_within_limit(_FILE_TEXT, lambda match: self._read(match[1]) or match[0], text)
