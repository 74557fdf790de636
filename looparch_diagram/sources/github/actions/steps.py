"""One step of a job: what it uses, the files that it names, and the commands that it runs."""

import fnmatch
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions import scripts
from looparch_diagram.sources.github.actions.make import Make
from looparch_diagram.sources.github.actions.tokens import JobTokens, Token
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.expressions import Expression
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.sources.shell import parser as shell
from looparch_diagram.sources.shell.parser import Command

WORKSPACE = re.compile(r"^(?:\$\{\{\s*github\.workspace\s*\}\}|\$\{?GITHUB_WORKSPACE\}?)/+")
_MOST_SCRIPTS = 50


class RemoteCall(NamedTuple):
    """A `uses` that was followed into another repository."""

    uses: str
    folder: Folder


class Located(NamedTuple):
    """A command, and where it is written."""

    command: Command
    span: Span


@dataclass(frozen=True)
class Step:
    """A step of a job, with the inputs and variables that the files settle filled in."""

    value: Value
    folder: Folder
    tokens: JobTokens
    inputs: Mapping[str, str]
    env: Mapping[str, str]
    script: str
    condition: Expression
    # What an earlier checkout left behind for `git`.
    git_token: Token | None
    directory: str
    # The folders that hold a repository's files, other than the workspace itself, the latest first.
    checkouts: tuple[tuple[str, Folder], ...]
    # Where its inputs can come from: the `with` and the defaults of the composite actions around it.
    passed_in: tuple[Value, ...]
    # The composite actions of other repositories that it is a step of, the outermost first.
    calls: tuple[RemoteCall, ...] = ()
    # It uses a composite action, whose steps follow it in the job.
    is_written_out: bool = False

    @cached_property
    def action(self) -> str:
        """What it uses, in lower case and without the version. Nothing if its steps stand for it."""
        return "" if self.is_written_out else self.value["uses"].text.partition("@")[0].lower()

    @property
    def span(self) -> Span:
        return (self.value["uses"] or self.value["run"]).span

    @property
    def own_env(self) -> dict[str, str]:
        """The variables that it sets itself, and not its job or its workflow."""
        return {name: self.env[name] for name in self.value["env"].entries}

    @property
    def token(self) -> Token | None:
        """The token in its environment."""
        return self.tokens.among(self.env)

    def token_of(self, command: Command) -> Token | None:
        return self.tokens.among(command.variables)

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
        """From its repository's root."""
        return next(self.places(written))[1]

    def places(self, written: str) -> Iterator[tuple[Folder, str]]:
        """The repositories that a path may lead into, each with the path from its root."""
        is_absolute = WORKSPACE.match(written)
        path = WORKSPACE.sub("", written) if is_absolute else posixpath.join(self.directory, written)
        path = posixpath.normpath(path)
        for name, folder in sorted(self.checkouts, key=lambda checkout: checkout[0] == "."):
            if name == "." or f"{path}/".startswith(f"{name}/"):
                yield folder, path if name == "." else path[len(name) + 1 :] or "."
        yield self.folder, path

    def source(self, written: str) -> Source | None:
        """A file that its script names. Only a shell script that cannot be read is worth a warning."""
        read = Folder.read if written.endswith(".sh") else Folder.peek
        return next(filter(None, (read(*place) for place in self.places(written))), None)

    def sources(self, pattern: str) -> Iterator[Source]:
        """The files at a path, in which `*` stands for any text."""
        for folder, path in dict.fromkeys(self.places(pattern)):
            found = fnmatch.filter(folder.paths(""), path) if "*" in path else [path]
            yield from filter(None, map(folder.peek, found))

    def file(self, written: str) -> str | None:
        sources = (folder.read(path) for folder, path in self.places(written) if written)
        return next((source.text for source in sources if source), None)

    def _parsed(self, script: str, variables: Mapping[str, str]) -> list[Command]:
        return shell.commands(
            script, variables, lambda path: file.text if (file := self.source(path)) else None
        )

    @cached_property
    def commands(self) -> list[Located]:
        language = self.value["shell"].text
        if not self.script or language.startswith(("python", "node")):
            return []
        # PowerShell's plain commands read as the shell's, once their lines are joined.
        script = self.script.replace("`\n", "\\\n") if language in ("pwsh", "powershell") else self.script
        found = self._parsed(script, self.env)
        return self.followed(
            [
                Located(command, (self.value["run"] or self.value["with"]).span_of(command.written))
                for command in found
            ]
        )

    def followed(self, commands: list[Located]) -> list[Located]:
        """With the commands of the scripts that these go on to run, each script once."""
        result, waiting, seen = [], commands[::-1], set[str]()
        while waiting:
            command, span = located = waiting.pop()
            source = scripts.script_file(command, self.folder.path_of(span), self.source)
            text = scripts.inline_script(command) or scripts.task_script(command, self.source)
            text = Make(command, self.sources).script if command.program == "make" else text
            text = source.text if source else text
            is_followed = bool(text) and (text in seen or len(seen) < _MOST_SCRIPTS)
            # A program such as `docker` or `make` may do more than its script shows.
            if not (is_followed and (source or scripts.is_shell(command))):
                result.append(located)
            if is_followed and text not in seen:
                seen.add(text)
                for inner in reversed(self._parsed(text, command.variables or self.env)):
                    place = _place_in(source, inner) if source else span
                    waiting.append(Located(inner._replace(is_conditional=True), place))
        return result


def _place_in(source: Source, command: Command) -> Span:
    start = max(source.text.find(command.written), 0)
    return Span(source, start, start + len(command.written))


def local_path(uses: str, folder: Folder) -> str | None:
    """The path that `uses` names, if it is in this repository."""
    if uses.startswith(("./", "$/")):
        return posixpath.normpath(uses[2:])
    owner, _, rest = uses.partition("@")[0].partition("/")
    repository, _, path = rest.partition("/")
    # A repository's own name with no path is the action that it publishes, which is known by that name.
    return posixpath.normpath(path) if path and folder.identity.is_named(f"{owner}/{repository}") else None


def place_of_use(uses: str, origin: Folder) -> tuple[Folder, str] | None:
    """The repository and the path that a `uses` in a file of `origin` names, if the workspace has it."""
    # In the repository that runs it, its own name stands for its files as they are.
    if (path := local_path(uses, origin)) is not None and not (origin.callee and "@" in uses):
        return origin, path
    found = re.fullmatch(r"([\w.-]+/[\w.-]+)(?:/([^@]*))?@(.+)", uses)
    if not found or (origin.identity.is_named(found[1]) and not origin.callee):
        return None
    folder = origin.at(found[1], found[3])
    return (folder, posixpath.normpath(found[2] or ".")) if folder else None
