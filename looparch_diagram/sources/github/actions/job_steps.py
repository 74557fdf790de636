"""Makes a job's steps, with composite actions written out and what is known filled in."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.sources.github.actions.conditions import condition_of
from looparch_diagram.sources.github.actions.steps import WORKSPACE, RemoteCall, Step, place_of_use
from looparch_diagram.sources.github.actions.tokens import VARIABLES, JobTokens, Token, app_token, widest
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    as_string,
    fill,
    simplify,
)
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    TRUE,
    Expression,
    Literal,
    all_of,
)
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.sources.shell.parser import Command
from looparch_diagram.words import quoted

# Actions that run a shell script, and the input that holds it.
_SCRIPT_INPUTS = {"retry": "command", "devcontainers/ci": "runcmd", "docker-run-action": "run"}
# The files through which a step hands values to later ones: NAME=VALUE, or NAME<<END and lines up to END.
_HANDED_ON = re.compile(r"^([\w-]+)(?:=(.*)|<<(.+)\n((?s:.*?))(?:\n\3$|\Z))", re.MULTILINE)
_MOST_STEPS = 2000


class Setting(NamedTuple):
    """What surrounds a list of steps."""

    scope: Scope
    env: Mapping[str, str]
    condition: Expression = TRUE
    # The composite actions that are being written out.
    inside: tuple[tuple[Folder, str], ...] = ()
    passed_in: tuple[Value, ...] = ()
    # Where a script runs that names no `working-directory`.
    directory: str = ""
    # The repository whose file holds the steps, if that is not the one that they run in.
    origin: Folder | None = None
    calls: tuple[RemoteCall, ...] = ()
    # Says of an action's name that it is known, so that its own steps need not be written out.
    keeps_whole: Callable[[str], bool] | None = None

    def with_env(self, env: Value) -> "Setting":
        added = {name: fill(value.text, self.scope) for name, value in env.entries.items()}
        named = {f"env.{name.lower()}": as_expression(text) for name, text in added.items()}
        return self._replace(scope={**self.scope, **named}, env={**self.env, **added})


def steps_of(steps: Value, setting: Setting, own_token: Token, folder: Folder) -> list[Step]:
    job = _Job(folder, JobTokens(own_token))
    job.add(steps, setting)
    return job.steps


class _Job:
    def __init__(self, folder: Folder, tokens: JobTokens) -> None:
        self.steps: list[Step] = []
        self._folder = folder
        self._tokens = tokens
        self._git_token: Token | None = None
        self._handed_on: dict[str, Expression] = {}
        self._token_variables: dict[str, str] = {}
        self._checkouts: tuple[tuple[str, Folder], ...] = ()

    def add(self, steps: Value, around: Setting) -> None:
        for value in _flattened(steps):
            if len(self.steps) >= _MOST_STEPS:
                raise TooLargeError(f"{_MOST_STEPS:,} steps in a job")
            scope, env = {**around.scope, **self._handed_on}, {**around.env, **self._token_variables}
            setting = around._replace(scope=scope, env=env).with_env(value["env"])
            step = self._step(value, setting)
            composite = self._composite(step, setting)
            self.steps.append(replace(step, is_written_out=True) if composite else step)
            self._remember(self.steps[-1], setting)
            if composite:
                self._add_composite(*composite, step, setting)

    def _step(self, value: Value, setting: Setting) -> Step:
        scope = setting.scope
        # Any step can change `env`, so a condition on it is never taken to be false.
        # Nor is one on a matrix, whose values are held as text though they may be booleans.
        unsettled = ("env.", "steps.", "matrix.")
        fixed = {name: known for name, known in scope.items() if not name.startswith(unsettled)}
        inputs = {
            name.lower(): fill(each.text, scope).strip() for name, each in value["with"].entries.items()
        }
        action = value["uses"].text.partition("@")[0]
        given = (inputs.get(name, "") for ending, name in _SCRIPT_INPUTS.items() if action.endswith(ending))
        return Step(
            value=value,
            folder=self._folder,
            tokens=self._tokens,
            inputs=inputs,
            env=setting.env,
            script=fill(value["run"].text, scope) or next(given, ""),
            condition=all_of(setting.condition, simplify(condition_of(value["if"]), fixed.get)),
            git_token=self._git_token,
            directory=WORKSPACE.sub("", fill(value["working-directory"].text or setting.directory, scope)),
            checkouts=self._checkouts,
            passed_in=setting.passed_in,
            calls=setting.calls,
        )

    def _remember(self, step: Step, setting: Setting) -> None:
        identifier = step.value["id"].text.lower()
        self._tokens.by_step[identifier] = app_token(step.inputs)
        if step.action == "actions/checkout" and step.input("persist-credentials") != "false":
            token = self._tokens.named_by(step.input("token", "ssh-key")) or self._tokens.own
            if repository := step.input("repository"):
                token = token._replace(repositories=(repository,))
            self._git_token = widest([self._git_token, token])
        if step.action == "actions/checkout" and (folder := self._checked_out(step, setting)):
            self._mount(posixpath.normpath(step.input("path")), folder)
        if "GITHUB_ENV" in step.script or "login" in step.script:
            self._token_variables |= _tokens_left_by(step)
        for file, prefix in (("GITHUB_OUTPUT", f"steps.{identifier}.outputs"), ("GITHUB_ENV", "env")):
            if file in step.script and (identifier or file == "GITHUB_ENV"):
                self._handed_on |= {
                    f"{prefix}.{name.lower()}": text for name, text in _fixed_values(step, file)
                }

    def _checked_out(self, step: Step, setting: Setting) -> Folder | None:
        repository, ref = step.input("repository"), step.input("ref")
        if not repository or "github." in repository or self._folder.identity.is_named(repository):
            return self._folder
        origin = setting.origin or self._folder
        if "workflow_repository" in repository or (origin.identity.is_named(repository) and "$" in ref):
            return origin
        return self._folder.at(repository, ref or "HEAD")

    def _mount(self, path: str, folder: Folder) -> str:
        """Puts a repository at a path, and another's also at the name by which its files are known."""
        name = "." if folder is self._folder else folder.identity.slug or folder.identity.name
        added = dict.fromkeys(filter(None, (path, name if name != "." else "")), folder)
        self._checkouts = tuple(dict.fromkeys((*added.items(), *self._checkouts)))
        return name

    def _composite(self, step: Step, setting: Setting) -> tuple[Folder, str, Value] | None:
        """The composite action that a step uses, with its repository and its path there."""
        uses = step.value["uses"].text
        if uses.startswith("./"):
            places = list(step.places(f"$GITHUB_WORKSPACE/{uses}"))
        elif not uses or (setting.keeps_whole and "@" in uses and setting.keeps_whole(step.action)):
            return None
        else:
            places = list(filter(None, [place_of_use(uses, setting.origin or self._folder)]))
        for folder, path in places:
            action = folder.yaml(f"{path}/action.yml") or folder.yaml(f"{path}/action.yaml")
            if (folder, path) in setting.inside:
                self._folder.warn(
                    step.span, f"the action {quoted(path)} uses itself", "remove one of the uses"
                )
            elif action and action["runs"]["steps"]:
                return folder, path, action
            elif folder.callee and "@" in uses and not (action or folder.read(f"{path}/Dockerfile")):
                self._folder.warn(step.span, f"the action {quoted(uses)} cannot be read", "check the path")
        return None

    def _add_composite(self, folder: Folder, path: str, action: Value, step: Step, around: Setting) -> None:
        defaults = {
            name.lower(): fill(about["default"].text, {}) for name, about in action["inputs"].entries.items()
        }
        scope = {name: value for name, value in around.scope.items() if name.startswith("env.")}
        scope |= {
            f"inputs.{name}": as_string(as_expression(text))
            for name, text in {**defaults, **step.inputs}.items()
        }
        place = posixpath.normpath(f"$GITHUB_WORKSPACE/{self._mount('', folder)}/{path}")
        is_remote = folder is not self._folder and "@" in step.value["uses"].text
        setting = around._replace(
            scope=scope | {"github.action_path": Literal(place)},
            env={**around.env, "GITHUB_ACTION_PATH": place},
            condition=step.condition,
            inside=(*around.inside, (folder, path)),
            passed_in=(step.value["with"], *around.passed_in, action["inputs"]),
            directory="",
            origin=folder,
            calls=(*around.calls, RemoteCall(step.value["uses"].text, folder)) if is_remote else around.calls,
        )
        self.add(action["runs"]["steps"], setting)


def _flattened(steps: Value) -> Iterator[Value]:
    """The steps under `parallel` are steps of the job like any other."""
    for step in steps.items:
        yield from _flattened(step["parallel"]) if step["parallel"].is_list else [step]


def _tokens_left_by(step: Step) -> Iterator[tuple[str, str]]:
    """The variables through which later steps get a token. Signing `gh` in comes to the same."""
    for command, _ in step.commands:
        name, _, value = (command.printed or "").partition("=")
        if command.words[:3] == ("gh", "auth", "login"):
            name, value = "GH_TOKEN", command.input
        elif "GITHUB_ENV" not in command.output:
            continue
        if name in VARIABLES and value:
            yield name, value


def _is_fixed(command: Command) -> bool:
    """A variable that is printed may have been set in a branch."""
    has_variable = "$" in EMBEDDED.sub("", command.written)
    return command.printed is not None and not command.is_conditional and not has_variable


def _fixed_values(step: Step, file: str) -> Iterator[tuple[str, Expression]]:
    """The values that a step always hands on, if it only prints texts."""
    # Most steps print a variable, and this tells so without parsing them.
    if any(file in line and line.count("$") > 1 for line in EMBEDDED.sub("", step.script).splitlines()):
        return
    writers = [command for command, _ in step.commands if file in command.output]
    if step.value["if"] or not all(map(_is_fixed, writers)):
        return
    for name, line, _, lines in _HANDED_ON.findall("\n".join(command.printed or "" for command in writers)):
        text = line or lines
        if not re.search(r"^\$|\$\(" if lines else r"[$`]", EMBEDDED.sub("", text)):
            yield name, as_expression(text)
