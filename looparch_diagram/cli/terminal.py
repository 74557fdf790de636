"""All that is said on the terminal. Results go to standard output, and the rest to standard error."""

import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.progress import Progress, silent
from looparch_diagram.words import printable

ARGUMENTS = "looparch.arguments"
_COLOURS = {"error": "red", "warning": "yellow"}


def say(text: str, *, err: bool = False) -> None:
    """`text` is styled already, so any user's text in it must have been made printable."""
    _echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def result(content: str | bytes) -> None:
    """For programs: UTF-8 with line feeds, whatever the platform and locale."""
    _echo(content if isinstance(content, bytes) else content.encode(errors="replace"), nl=False)


def _echo(content: str | bytes, **options: Any) -> None:
    if sys.stdout is None and not options.get("err"):
        raise LooparchError("cannot write the result: standard output is closed")
    try:
        click.echo(content, **options)
    except BrokenPipeError:
        raise  # Click ends quietly on this one.
    except OSError as error:
        raise LooparchError(f"cannot write the result: {error.strerror}") from error


def is_interactive(stream: TextIO | None) -> bool:
    """A standard stream is `None` if it was closed when the command started."""
    return stream is not None and stream.isatty()


def note(text: str) -> None:
    say(printable(text), err=True)


def warning(text: str) -> None:
    say(f"{_severity('warning')} {printable(text)}", err=True)


def error(text: str) -> None:
    say(f"{_severity('error')} {printable(text)}", err=True)


def failure(cause: LooparchError) -> None:
    if cause.findings:
        show_findings(cause.findings, err=True)
    else:
        error(str(cause))


def show_findings(findings: Iterable[Finding], *, err: bool = False) -> None:
    if text := "\n".join(map(_finding_text, findings)):
        say(text, err=err)


def same_command_without(flag: str) -> str:
    """The call that is running, ready to paste into a shell."""
    arguments = click.get_current_context().meta[ARGUMENTS]
    return shlex.join(["looparch", *(argument for argument in arguments if argument != flag)])


@contextmanager
def progress() -> Iterator[Progress]:
    if not is_interactive(sys.stderr):
        yield silent
        return
    from looparch_diagram.cli.progress_bar import ProgressBar

    with ProgressBar() as bar:
        yield bar.report


def _severity(severity: str) -> str:
    return click.style(f"{severity}:", fg=_COLOURS[severity], bold=True)


def _finding_text(finding: Finding) -> str:
    where = click.style(f"{printable(finding.file)}:{finding.line}:{finding.column}:", bold=True)
    lines = [f"{where} {_severity(finding.severity)} {printable(finding.message)} [{finding.rule}]"]
    margin = " " * (len(str(finding.line)) + 2)
    if finding.excerpt:
        source, caret = finding.excerpt
        lines.append(f"  {finding.line} | {source}")
        lines.append(f"{margin} | {click.style(caret, fg=_COLOURS[finding.severity])}")
    lines.append(f"{margin} = {click.style('fix:', fg='cyan')} {printable(finding.hint)}")
    return "\n".join(lines) + "\n"
