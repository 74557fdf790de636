"""`looparch ci action`: the GitHub action. action.yml hands over its inputs as environment variables."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from looparch_diagram.cli import terminal
from looparch_diagram.cli.ci import patterns
from looparch_diagram.cli.ci.base import base_commit
from looparch_diagram.cli.ci.deleted import deleted_files
from looparch_diagram.cli.ci.history import History
from looparch_diagram.cli.ci.inputs import Input, read_input, roots
from looparch_diagram.cli.ci.programs import LOOPARCH, Git, looparch
from looparch_diagram.errors import LooparchError
from looparch_diagram.words import printable, quoted

# As in action.yml. Most repositories use only one of them, which is worth no warning.
_DEFAULT_PATTERNS = ("*.looparch.yaml", "*.looparch.yml")
_MODE_FLAGS = {"check": ["--check"], "regenerate": []}


@click.command("action")
def command() -> None:
    """Summarise the change, lint, and check or regenerate the diagrams."""
    if _input("mode") not in _MODE_FLAGS:
        _annotate("error", "The input 'mode' is check or regenerate.")
        click.get_current_context().exit(2)
    mode_flags = _MODE_FLAGS[_input("mode")]
    inputs = roots([read_input(path) for path in _expand("files")])
    # Each stage runs even if one before it fails, so that a single run shows all that needs mending.
    passed = [
        _summarise(inputs),
        _lint([each.path for each in inputs]),
        *(_render(call, mode_flags) for call in _lines("render")),
        _embed(mode_flags),
    ]
    click.get_current_context().exit(0 if all(passed) else 1)


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _input(name).split("\n") if line.strip()]


def _expand(name: str) -> list[Path]:
    paths = []
    for pattern in _lines(name):
        found = patterns.expand(pattern)
        if not found and pattern not in _DEFAULT_PATTERNS:
            _annotate("warning", f"In the input '{name}', {quoted(pattern)} matches no file.")
        paths += found
    return patterns.without_repeats(paths)


def _summarise(inputs: Sequence[Input]) -> bool:
    base = _input("base")
    if not base:
        return True
    with TemporaryDirectory() as scratch:
        try:
            history = History(Path(scratch))
            commit = base_commit(base, history)
            deleted = deleted_files(commit, _lines("files"), inputs, Git(history.variables))
        except LooparchError as error:
            _annotate("error", f"Cannot compare with the base {quoted(base)}: {error}")
            _add_to_summary(b"Nothing could be compared; the log says why.\n")
            return False
        terminal.note(f"Comparing with {commit}.")
        for path in (*(each.path for each in inputs), *deleted):
            diff = subprocess.run(
                [*LOOPARCH, "diff", f"--base={commit}", "-f", "markdown", "--", path],
                env=os.environ | history.variables,
                stdout=subprocess.PIPE,
                check=False,
            )
            # Lint fails on a file that is broken now, and a change that mends one must be able to pass.
            _add_to_summary(diff.stdout or b"A file could not be compared; the log says why.\n")
    return True


def _add_to_summary(markdown: bytes) -> None:
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
        summary.write(markdown + b"\n")


def _lint(files: Sequence[Path]) -> bool:
    if not files:
        _annotate("error", "The input 'files' matches no file. Give a path or a glob on each line.")
        return False
    flags = ["--strict"] if _input("strict").lower() == "true" else []
    return looparch("lint", "-f", "github", *flags, "--", *files) == 0


def _render(call: str, mode_flags: Sequence[str]) -> bool:
    try:
        arguments = shlex.split(call)
    except ValueError as error:
        _annotate("error", f"In the input 'render', {quoted(call)} cannot be read: {str(error).lower()}.")
        return False
    return looparch("render", *mode_flags, *arguments) == 0


def _embed(mode_flags: Sequence[str]) -> bool:
    if not _lines("docs"):
        return True
    documents = _expand("docs")
    if not documents:
        _annotate("error", "The input 'docs' matches no file. Give a path or a glob on each line.")
        return False
    return looparch("embed", *mode_flags, "--", *documents) == 0


def _annotate(severity: str, message: str) -> None:
    escaped = printable(message).replace("%", "%25").replace("\n", "%0A")
    terminal.result(f"::{severity}::{escaped}\n")
