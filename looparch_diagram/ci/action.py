"""`looparch ci action`: the GitHub action. action.yml hands over its inputs as environment variables."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from looparch_diagram.ci.base import base_commit
from looparch_diagram.ci.history import History
from looparch_diagram.ci.inputs import Input, deleted_files, expand, looparch, read_input, roots, run_on
from looparch_diagram.ci.review import review, write_summary
from looparch_diagram.cli import terminal
from looparch_diagram.cli.diff import FAIL_ON
from looparch_diagram.cli.report import annotate
from looparch_diagram.errors import LooparchError
from looparch_diagram.files import distinct
from looparch_diagram.project.inputs import as_inputs
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.words import quoted, suggestion

# As in action.yml. Most repositories use only one of them, which is worth no warning.
_DEFAULT_PATTERNS = ("*.looparch.yaml", "*.looparch.yml")
_MODE_FLAGS = {"check": ["--check"], "regenerate": []}


@click.command("action")
def command() -> None:
    """Summarise the change, lint, and check or regenerate the diagrams."""
    if _input("mode") not in _MODE_FLAGS:
        annotate("error", "The input 'mode' is check or regenerate.")
        click.get_current_context().exit(2)
    for kind in (kind for kind in _fail_on() if kind not in FAIL_ON):
        fix = suggestion(kind, FAIL_ON, "give `important`, or a kind that docs/reference/diff.md lists")
        annotate("error", f"In the input 'fail-on', {quoted(kind)} is no kind of change; {fix}")
        click.get_current_context().exit(2)
    mode_flags = _MODE_FLAGS[_input("mode")]
    inputs = roots([read_input(path) for path in as_inputs(_expand("files"), Disk())])
    # Each stage runs even if one before it fails, so that a single run shows all that needs mending.
    passed = [
        _summarise(inputs),
        _lint(inputs),
        *(_render(call, mode_flags) for call in _lines("render")),
        _embed(mode_flags),
    ]
    click.get_current_context().exit(0 if all(passed) else 1)


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _input(name).split("\n") if line.strip()]


def _fail_on() -> list[str]:
    return _input("fail_on").replace(",", " ").split()


def _expand(name: str) -> list[Path]:
    paths = []
    for pattern in _lines(name):
        found = expand(pattern)
        if not found and pattern not in _DEFAULT_PATTERNS:
            annotate("warning", f"In the input '{name}', {quoted(pattern)} matches no file.")
        paths += found
    return distinct(paths)


def _summarise(inputs: Sequence[Input]) -> bool:
    base = _input("base")
    if not base:
        if _fail_on():
            annotate("notice", "There is no base to compare with, so the input 'fail-on' does nothing here.")
        return True
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        try:
            history = History(Path(scratch))
            commit = base_commit(base, history)
            stack.enter_context(history.readable())
            deleted = deleted_files(commit, _lines("files"), inputs)
        except LooparchError as error:
            annotate("error", f"Cannot compare with the base {quoted(base)}: {error}")
            write_summary(["Nothing could be compared; the log says why.\n"])
            return False
        terminal.note(f"Comparing with {commit}.")
        reviews = [review(path, commit, _fail_on()) for path in (*(each.path for each in inputs), *deleted)]
    reviews.sort(key=lambda each: (each.passed, not each.needs_a_look))
    write_summary([each.markdown for each in reviews])
    return all(each.passed for each in reviews)


def _lint(inputs: Sequence[Input]) -> bool:
    if not inputs:
        annotate("error", "The input 'files' matches no file. Give a path or a glob on each line.")
        return False
    flags = ["--strict"] if _input("strict").lower() == "true" else []
    for empty in (each for each in inputs if each.is_empty):
        annotate("notice", f"No agent was found in the workflows of {quoted(str(empty.path))}.")
    return run_on(inputs, "lint", "-f", "github", *flags) == 0


def _render(call: str, mode_flags: Sequence[str]) -> bool:
    try:
        arguments = shlex.split(call)
    except ValueError as error:
        annotate("error", f"In the input 'render', {quoted(call)} cannot be read: {str(error).lower()}.")
        return False
    return looparch("render", *mode_flags, *arguments) == 0


def _embed(mode_flags: Sequence[str]) -> bool:
    if not _lines("docs"):
        return True
    documents = _expand("docs")
    if not documents:
        annotate("error", "The input 'docs' matches no file. Give a path or a glob on each line.")
        return False
    return looparch("embed", *mode_flags, "--", *documents) == 0
