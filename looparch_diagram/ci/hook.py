"""`looparch ci hook`: `lint` or `render` under pre-commit.

pre-commit names only the changed files that match a hook's `files`, and never a deleted one. This adds the
matching files that read something that has changed.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import click
import yaml

from looparch_diagram.ci.inputs import Input, read_input, real_paths, roots, run_on
from looparch_diagram.cli import terminal
from looparch_diagram.project.inputs import as_inputs
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.git import Git

# As in .pre-commit-hooks.yaml.
DEFAULT_FILES = r"\.(looparch|loopmanager)\.ya?ml$"
_CONFIG = Path(".pre-commit-config.yaml")


class _Entry(NamedTuple):
    """One listing of a hook, and the configuration that holds it."""

    config: dict[str, Any]
    hook: dict[str, Any]


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("name", type=click.Choice(["lint", "render"]))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(name: str, arguments: tuple[str, ...]) -> None:
    """Run a command on the files named, and on those that the commit affects."""
    flags, named = _flags_and_files(name, arguments)
    changed = real_paths([*(path for path in named if not path.is_dir()), *_changed_paths()])
    others = [path for path in _selected_files(f"looparch-{name}", arguments) if path not in named]
    has_deletion = not all(map(os.path.lexists, changed))
    affected = [each for each in map(read_input, others) if _is_affected(each, changed, has_deletion)]
    inputs = [*map(read_input, as_inputs(named, Disk())), *affected]
    for empty in (each for each in inputs if each.is_empty):
        terminal.note(f"No agent was found in the workflows of {empty.path}.")
    click.get_current_context().exit(run_on(roots(inputs), name, *flags))


def _flags_and_files(name: str, arguments: Sequence[str]) -> tuple[list[str], list[Path]]:
    """Splits the arguments with the command's own parser, which can tell a file from an option's value."""
    parser = import_module(f"looparch_diagram.cli.{name}").command
    # The last file is a stand-in, as the parser insists on one.
    parsed, _, _ = parser.make_parser(click.Context(parser)).parse_args([*arguments, os.devnull])
    *files, _ = map(Path, parsed["files"])
    flags, unseen = [], list(files)
    for argument in reversed(arguments):
        if unseen and Path(argument) == unseen[-1]:
            unseen.pop()
        elif argument != "--":
            flags.append(argument)
    return flags[::-1], files


def _changed_paths() -> list[Path]:
    """What changed between the two revisions of a push, or else since the last commit."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return _differing(Git().ask("merge-base", start, end) or start, end)
    return [*_differing("--cached"), *_differing()]


def _differing(*sides: str) -> list[Path]:
    return list(map(Path, Git().fields("diff", "--name-only", "--no-renames", *sides, "--")))


def _is_affected(candidate: Input, changed: frozenset[Path], has_deletion: bool) -> bool:
    # An input that found a file by a pattern keeps no trace of it once it is deleted.
    may_miss_a_file = has_deletion and (bool(candidate.reads) or not candidate.is_valid)
    if may_miss_a_file or not changed.isdisjoint(candidate.looks_for):
        return True
    # Of a submodule, git names only the folder.
    return any(not changed.isdisjoint((path, *path.parents)) for path in candidate.reads)


def _selected_files(hook_id: str, arguments: Sequence[str]) -> list[Path]:
    """The files that pre-commit would name if all had changed."""
    entries = _running_entries(hook_id, arguments)
    return [
        Path(name)
        for name in Git().fields("ls-files")
        if any(
            _selects(config, name, "")
            and entry.get("pass_filenames", True)
            and _selects(entry, name, DEFAULT_FILES)
            for config, entry in entries
        )
        and Path(name).is_file()
    ]


def _running_entries(hook_id: str, arguments: Sequence[str]) -> list[_Entry]:
    """The hook's entries that may be the running one, told by their `args`.

    pre-commit does not say which file its `--config` named, so any that lists the hook may be the one.
    """
    fitting = list(_entries_in(_CONFIG, hook_id, arguments))
    if not fitting:
        others = Git().ask("grep", "-lzF", "--untracked", "-e", hook_id, "--", "*.yaml", "*.yml") or ""
        fitting = [
            each for name in others.split("\0")[:-1] for each in _entries_in(Path(name), hook_id, arguments)
        ]
    most = max((len(each.hook.get("args", [])) for each in fitting), default=0)
    return [each for each in fitting if len(each.hook.get("args", [])) == most] or [_Entry({}, {})]


def _entries_in(path: Path, hook_id: str, arguments: Sequence[str]) -> Iterator[_Entry]:
    with suppress(OSError, yaml.YAMLError, LookupError, TypeError):  # It is no configuration.
        config = yaml.safe_load(path.read_bytes())
        for hook in (hook for repository in config["repos"] for hook in repository["hooks"]):
            if hook["id"] == hook_id and (args := hook.get("args", [])) == list(arguments[: len(args)]):
                yield _Entry(config, hook)


def _selects(settings: dict[str, Any], name: str, default_files: str) -> bool:
    is_included = re.search(settings.get("files", default_files), name) is not None
    return is_included and not re.search(settings.get("exclude", "^$"), name)
