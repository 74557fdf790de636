"""The commands of a shell script, with its variables written out as far as they are known."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from looparch_diagram import limits
from looparch_diagram.readers.workflows.syntax.evaluation import TooLargeError, replace_within_limit
from looparch_diagram.readers.workflows.syntax.expressions import EMBEDDED
from looparch_diagram.records import record

_MOST_VALUES = 2000
_PLACEHOLDER = re.compile(r"__expression(\d+)__")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?[-?=][^{}]*)?\}")
_ARRAY = re.compile(r'"?\$\{(\w+)\[[@*]\]\}"?')
_FILE_TEXT = re.compile(r"""\$\(\s*(?:cat\s+|<\s*)["']?([^\s"'()|;]+)["']?\s*\)""")
_BRANCHES = {
    "if_statement",
    "case_statement",
    "for_statement",
    "while_statement",
    "function_definition",
    "list",
}
# Programs that run the rest of their line, and those of their options that take a value.
_LAUNCHERS = {
    "sudo": ("-u", "-g"),
    "env": ("-u", "-C"),
    "timeout": ("-k", "-s"),
    "xargs": ("-I", "-n", "-P"),
    "npx": ("-p", "--package"),
    "nice": ("-n",),
    **dict.fromkeys(("bunx", "pnpx", "uvx", "exec", "time", "nohup", "stdbuf", "retry", "node"), ()),
}
_TWO_WORD_LAUNCHERS = {("pnpm", "dlx"), ("pnpm", "exec"), ("yarn", "dlx"), ("npm", "exec"), ("uv", "run")}
_SETTING_OR_DURATION = re.compile(r"-|\w+=|[\d.]+[smhd]?$|\$.*(?:TIME|SECONDS|MINUTES)", re.IGNORECASE)


@record
class Command:
    """What is not known stays in its words as it was written, such as `$NUMBER` or `${{ github.sha }}`."""

    words: tuple[str, ...]
    # Its first line, as written.
    written: str = ""
    variables: Mapping[str, str] | None = None
    # The text that it is given, and the file that it writes.
    input: str = ""
    output: str = ""
    # Whether it stands in a branch, a loop or a function, and so may not run.
    is_conditional: bool = False

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]

    @property
    def printed(self) -> str | None:
        """What it prints, if it only prints a text."""
        if self.program == "echo":
            return " ".join(self.words[1:])
        return self.input if self.words == ("cat",) else None


def commands(script: str, variables: Mapping[str, str], read: Callable[[str], str | None]) -> list[Command]:
    """In the order written. `read` gives the text of a file, for `$(cat FILE)` and `< FILE`."""
    return _Script(script, variables, read).commands


def split_words(text: str) -> list[str]:
    """One command line, which may be spread over several lines. Raises `ValueError` at an open quote."""
    hidden, expressions = _without_expressions(text)
    lines = [line.removesuffix("\\") for line in hidden.splitlines() if not line.lstrip().startswith("#")]
    return [_with_expressions(word, expressions) for word in shlex.split("\n".join(lines))]


def without_launchers(words: tuple[str, ...]) -> tuple[str, ...]:
    """`claude -p` for `timeout 5m npx -y claude -p`."""
    at = 0
    while at < len(words) and (words[at] in _LAUNCHERS or words[at : at + 2] in _TWO_WORD_LAUNCHERS):
        with_value = _LAUNCHERS.get(words[at], ())
        at += 1 if words[at] in _LAUNCHERS else 2
        while at < len(words) and _SETTING_OR_DURATION.match(words[at]):
            at += 2 if words[at] in with_value else 1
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


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _written(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Script:
    def __init__(self, script: str, variables: Mapping[str, str], read: Callable[[str], str | None]) -> None:
        text, self._expressions = _without_expressions(script)
        self._variables = dict(variables)
        self._arrays: dict[str, list[str]] = {}
        self._read = read
        self._functions: set[str] = set()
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
        else:
            if node.type == "function_definition":
                self._functions.add(_written(node.child_by_field_name("name")))
            inner = replace(around, is_conditional=True) if node.type in _BRANCHES else around
            self._visit_all(node.named_children, inner)

    def _visit_all(self, nodes: list[Node], around: Command) -> None:
        for node in nodes:
            if node.named_child_count:
                self._visit(node, around)

    def _command(self, node: Node, around: Command) -> None:
        settings = [child for child in node.named_children if child.type == "variable_assignment"]
        nested = [child for child in node.named_children if child.type != "variable_assignment"]
        self._visit_all(nested, Command((), is_conditional=around.is_conditional))
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words = [word for part in parts for word in self._words(part)]
        around = self._with_redirects(node, around)
        launched = without_launchers((*words, *around.words))
        # The commands of a function are listed where it is defined.
        if launched and launched[0] not in self._functions:
            variables = self._variables | {
                _written(setting.child_by_field_name("name")): self._value(setting) for setting in settings
            }
            first_line = _with_expressions(_written(node).partition("\n")[0], self._expressions)
            self.commands.append(replace(around, words=launched, written=first_line, variables=variables))

    def _redirected(self, node: Node, around: Command) -> None:
        inner = self._with_redirects(node, around)
        self._visit_all(node.children_by_field_name("body"), inner)
        # The grammar puts what follows `<<END` on its line, such as a pipe, inside the redirect.
        self._visit_all(node.children_by_field_name("redirect"), replace(around, input=inner.input))

    def _pipeline(self, node: Node, around: Command) -> None:
        text = around.input
        for stage in node.named_children:
            count = len(self.commands)
            is_last = stage == node.named_children[-1]
            self._visit(stage, replace(around, input=text, output=around.output if is_last else ""))
            text = self._piped(self.commands[-1]) if len(self.commands) > count else ""

    def _piped(self, command: Command) -> str:
        if command.program == "cat" and len(command.words) == 2:
            return self._read(command.words[1]) or ""
        return command.printed or ""

    def _with_redirects(self, node: Node, around: Command) -> Command:
        for redirect in node.children_by_field_name("redirect"):
            # The grammar also takes the words after a file's name for destinations.
            target, *more = [self._text(part) for part in redirect.children_by_field_name("destination")] or [
                ""
            ]
            around = replace(around, words=(*around.words, *more))
            if redirect.type == "heredoc_redirect":
                around = replace(self._with_redirects(redirect, around), input=self._heredoc(redirect))
            elif redirect.type == "herestring_redirect":
                around = replace(around, input="".join(map(self._text, redirect.named_children)))
            elif _written(redirect).startswith("<"):
                around = replace(around, input=self._read(target) or "")
            elif _written(redirect).startswith(">"):
                around = replace(around, output=target)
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
        counts = (len(self._variables), len(self._arrays.get(name, ())))
        if len(self._variables.get(name, "")) > limits.INPUT_BYTES or max(counts) > _MOST_VALUES:
            raise TooLargeError

    def _value(self, assignment: Node) -> str:
        return "".join(map(self._text, assignment.children_by_field_name("value")))

    def _words(self, node: Node) -> list[str]:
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
            text = re.sub(r'\\\n|\\(["\\`])', r"\1", self._expanded(written[1:-1]))
        else:
            text = re.sub(r"\\(.)", r"\1", written) if node.type == "word" else self._expanded(written)
        return _with_expressions(text, self._expressions)

    def _expanded(self, text: str) -> str:
        if "$" not in text:
            return text
        text = replace_within_limit(_VARIABLE, lambda m: self._variables.get(m[1] or m[2], m[0]), text)
        return replace_within_limit(_FILE_TEXT, lambda match: self._read(match[1]) or match[0], text)
