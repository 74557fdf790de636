"""A job's steps, with composite actions written out and what is known filled in."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from looparch_diagram.readers.syntax.span import Span
from looparch_diagram.readers.workflows.actions.tokens import Keyring, Token, minted, widest
from looparch_diagram.readers.workflows.folder import Folder
from looparch_diagram.readers.workflows.syntax import shell
from looparch_diagram.readers.workflows.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    fill,
    simplify,
)
from looparch_diagram.readers.workflows.syntax.expressions import (
    EMBEDDED,
    TRUE,
    Expression,
    Literal,
    all_of,
    parse_condition,
)
from looparch_diagram.readers.workflows.syntax.shell import Command
from looparch_diagram.readers.workflows.syntax.values import Value
from looparch_diagram.records import record
from looparch_diagram.words import quoted

_SHELLS = ("bash", "sh", "zsh", "source", ".")
_SHELL_SCRIPT = re.compile(r"#!.*\b(?:ba|z|da)?sh\b")
# What may be the path of a shell script: it ends in `.sh`, or has no suffix.
_SCRIPT_PATH = re.compile(r"(?<![\w./-])/?([\w./-]+\.(?:ba)?sh|\.?[\w-]*/[\w/-]+)(?![\w./-])")
_WORKSPACE = re.compile(r"^(?:\$\{\{\s*github\.workspace\s*\}\}|\$\{?GITHUB_WORKSPACE\}?)/")
# The files through which a step hands values to later ones: NAME=VALUE, or NAME<<END and lines up to END.
_HANDED_ON = re.compile(r"^([\w-]+)(?:=(.*)|<<(.+)\n((?s:.*?))(?:\n\3$|\Z))", re.MULTILINE)
_MOST_STEPS = 2000
_MOST_SCRIPTS = 50


class Located(NamedTuple):
    command: Command
    span: Span


@record
class Step:
    value: Value
    folder: Folder
    keyring: Keyring
    inputs: Mapping[str, str]
    env: Mapping[str, str]
    script: str
    condition: Expression
    # What an earlier checkout left behind for `git`.
    git_token: Token | None
    directory: str
    # Where its inputs can come from: the `with` and the defaults of the composite actions around it.
    passed_in: tuple[Value, ...]

    @property
    def action(self) -> str:
        """What it uses, in lower case and without the version."""
        return self.value["uses"].text.partition("@")[0].lower()

    @property
    def span(self) -> Span:
        return (self.value["uses"] or self.value["run"]).span

    @property
    def token(self) -> Token | None:
        """The token in its environment."""
        return self.keyring.among(self.env)

    def input(self, *names: str) -> str:
        """The first of these that is given."""
        return next((self.inputs[name] for name in names if self.inputs.get(name)), "")

    def span_of(self, *inputs: str) -> Span:
        return next((self.value["with"][name].span for name in inputs if self.inputs.get(name)), self.span)

    def origin_of(self, text: str, otherwise: Span) -> Span:
        """Where a part of an input was written, which may be in the step that uses this one's action."""
        places = (value for value in (self.value, *self.passed_in) if text in value.written)
        return next((value.span_of(text) for value in places), otherwise)

    def path(self, written: str) -> str:
        """From the repository's root."""
        return (
            _WORKSPACE.sub("", written)
            if _WORKSPACE.match(written)
            else posixpath.join(self.directory, written)
        )

    def file(self, written: str) -> str | None:
        return self.folder.text(self.path(written)) if written else None

    def may_name(self, program: re.Pattern[str]) -> bool:
        """A search of its script and of those that it calls, which spares most steps from being parsed."""
        variables = " ".join(value for name, value in self.env.items() if name in self.script)
        texts, seen = [self.script, variables], set[str]()
        for text in texts:
            if program.search(text):
                return True
            paths = sorted(set(_SCRIPT_PATH.findall(text)) - seen)
            seen.update(paths)
            texts += filter(None, map(self.file, paths))
        return False

    @cached_property
    def commands(self) -> list[Located]:
        if not self.script or self.value["shell"].text.startswith(("python", "node")):
            return []
        found = shell.commands(self.script, self.env, self.file)
        return self.followed(
            [Located(command, self.value["run"].span_of(command.written)) for command in found]
        )

    def followed(self, commands: list[Located]) -> list[Located]:
        """With each call of one of the repository's shell scripts replaced by that script's commands."""
        result, waiting, seen = [], commands[::-1], set[str]()
        while waiting:
            located = waiting.pop()
            inner = self._commands_behind(located, seen) if len(seen) < _MOST_SCRIPTS else None
            if inner is None:
                result.append(located)
            else:
                waiting += reversed(inner)
        return result

    def _commands_behind(self, located: Located, seen: set[str]) -> list[Located] | None:
        command = located.command
        variables = command.variables or self.env
        is_shell = command.words[0] in _SHELLS or command.program in ("bash", "sh")
        target = next((word for word in command.words[is_shell:] if not word.startswith("-")), "")
        if is_shell and any(re.fullmatch("-[a-z]*c", word) for word in command.words):
            seen.add(f"{len(seen)} {target}")
            return [Located(inner, located.span) for inner in shell.commands(target, variables, self.file)]
        source = self.folder.read(self.path(target)) if target and (is_shell or "/" in target) else None
        if not source or not (is_shell or target.endswith(".sh") or _SHELL_SCRIPT.match(source.text)):
            return None
        if source.name in seen:
            return []
        seen.add(source.name)
        inner_commands = shell.commands(source.text, variables, self.file)
        starts = (max(source.text.find(inner.written), 0) for inner in inner_commands)
        return [
            Located(replace(inner, is_conditional=True), Span(source, start, start + len(inner.written)))
            for inner, start in zip(inner_commands, starts, strict=True)
        ]


@record
class Setting:
    """What surrounds a list of steps."""

    scope: Scope
    env: Mapping[str, str]
    condition: Expression = TRUE
    # The composite actions that are being written out.
    inside: tuple[str, ...] = ()
    passed_in: tuple[Value, ...] = ()

    def with_env(self, env: Value) -> "Setting":
        added = {name: fill(value.text, self.scope) for name, value in env.entries.items()}
        named = {f"env.{name.lower()}": as_expression(text) for name, text in added.items()}
        return replace(self, scope={**self.scope, **named}, env={**self.env, **added})


def steps_of(steps: Value, setting: Setting, own_token: Token, folder: Folder) -> list[Step]:
    job = _Job(folder, Keyring(own_token))
    job.add(steps, setting)
    return job.steps


def local_path(uses: str, folder: Folder) -> str | None:
    """The path that `uses` names, if it is in this repository."""
    if uses.startswith(("./", "$/")):
        return posixpath.normpath(uses[2:])
    owner, _, rest = uses.partition("@")[0].partition("/")
    repository, _, path = rest.partition("/")
    # A repository's own name with no path is the action that it publishes, which is known by that name.
    return posixpath.normpath(path) if path and folder.identity.is_named(f"{owner}/{repository}") else None


class _Job:
    def __init__(self, folder: Folder, keyring: Keyring) -> None:
        self.steps: list[Step] = []
        self._folder = folder
        self._keyring = keyring
        self._git_token: Token | None = None
        self._handed_on: dict[str, Expression] = {}

    def add(self, steps: Value, around: Setting) -> None:
        for value in steps.items:
            if len(self.steps) >= _MOST_STEPS:
                raise TooLargeError
            setting = replace(around, scope={**around.scope, **self._handed_on}).with_env(value["env"])
            step = self._step(value, setting)
            self.steps.append(step)
            self._remember(step)
            if (path := local_path(value["uses"].text, self._folder)) is not None:
                self._add_composite(path, step, setting)

    def _step(self, value: Value, setting: Setting) -> Step:
        scope = setting.scope
        # Any step can change `env`, so a condition on it is never taken to be false.
        fixed = {name: known for name, known in scope.items() if not name.startswith(("env.", "steps."))}
        return Step(
            value=value,
            folder=self._folder,
            keyring=self._keyring,
            inputs={
                name.lower(): fill(given.text, scope).strip() for name, given in value["with"].entries.items()
            },
            env=setting.env,
            script=fill(value["run"].text, scope),
            condition=all_of(setting.condition, simplify(parse_condition(value["if"].text), fixed.get)),
            git_token=self._git_token,
            directory=_WORKSPACE.sub("", value["working-directory"].text),
            passed_in=setting.passed_in,
        )

    def _remember(self, step: Step) -> None:
        identifier = step.value["id"].text.lower()
        self._keyring.by_step[identifier] = minted(step.inputs)
        if step.action == "actions/checkout" and step.input("persist-credentials") != "false":
            token = self._keyring.named_by(step.input("token", "ssh-key")) or self._keyring.own
            if repository := step.input("repository"):
                token = replace(token, repositories=(repository,))
            self._git_token = widest([self._git_token, token])
        for file, prefix in (("GITHUB_OUTPUT", f"steps.{identifier}.outputs"), ("GITHUB_ENV", "env")):
            if file in step.script:
                self._handed_on |= {
                    f"{prefix}.{name.lower()}": text for name, text in _fixed_values(step, file)
                }

    def _add_composite(self, path: str, step: Step, setting: Setting) -> None:
        if path in setting.inside:
            self._folder.warn(step.span, f"the action {quoted(path)} uses itself", "remove one of the uses")
            return
        action = self._folder.yaml(f"{path}/action.yml") or self._folder.yaml(f"{path}/action.yaml")
        if action is None:
            return
        defaults = {
            name.lower(): fill(about["default"].text, {}) for name, about in action["inputs"].entries.items()
        }
        scope = {name: value for name, value in setting.scope.items() if name.startswith("env.")}
        scope |= {f"inputs.{name}": as_expression(text) for name, text in {**defaults, **step.inputs}.items()}
        scope["github.action_path"] = Literal(f"./{path}")
        env = {**setting.env, "GITHUB_ACTION_PATH": f"./{path}"}
        passed_in = (step.value["with"], *setting.passed_in, action["inputs"])
        self.add(
            action["runs"]["steps"], Setting(scope, env, step.condition, (*setting.inside, path), passed_in)
        )


def _is_fixed(command: Command) -> bool:
    """A variable that is printed may have been set in a branch."""
    has_variable = "$" in EMBEDDED.sub("", command.written)
    return command.printed is not None and not command.is_conditional and not has_variable


def _fixed_values(step: Step, file: str) -> Iterator[tuple[str, Expression]]:
    """The values that a step always hands on, if it only prints texts."""
    writers = [command for command, _ in step.commands if file in command.output]
    if step.value["if"] or not all(map(_is_fixed, writers)):
        return
    for name, line, _, lines in _HANDED_ON.findall("\n".join(command.printed or "" for command in writers)):
        text = line or lines
        if not re.search(r"^\$|\$\(" if lines else r"[$`]", EMBEDDED.sub("", text)):
            yield name, as_expression(text)
