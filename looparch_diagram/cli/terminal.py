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
_BAR_STEPS = 1000
_CLEAR_LINE, _SHOW_CURSOR = "\r\x1b[K", "\x1b[?25h"
# The progress bar that is on the terminal's last line, if any. Whatever is said goes in its place.
_bars: list[object] = []
_COLOURS = {"error": "red", "warning": "yellow"}


def say(text: str, *, err: bool = False) -> None:
    """Prints a line that is styled already, so any user's text in it must have been made printable."""
    _echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def result(content: str | bytes) -> None:
    """Prints a result for programs: UTF-8 with line feeds, whatever the platform and locale."""
    _echo(content if isinstance(content, bytes) else content.encode(errors="replace"), nl=False)


def _echo(content: str | bytes, **options: Any) -> None:
    if sys.stdout is None and not options.get("err"):
        raise LooparchError("cannot write the result: standard output is closed")
    try:
        if _bars:
            click.echo(_CLEAR_LINE, nl=False, err=True)
        click.echo(content, **options)
    except BrokenPipeError:
        raise  # Click ends quietly on this one.
    except OSError as error:
        raise LooparchError(f"cannot write the result: {error.strerror}") from error


def is_interactive(stream: TextIO | None) -> bool:
    """Whether it is a terminal. A standard stream is `None` if it was closed from the start."""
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
    """A bar on a terminal, from the first report until the work ends."""
    if not is_interactive(sys.stderr):
        yield silent
        return
    bar = click.progressbar(
        list[str](),
        # It is never full, and is drawn after a step back too, since each task starts it again.
        length=_BAR_STEPS + 1,
        item_show_func=lambda words: words,
        show_percent=False,
        show_eta=False,
        update_min_steps=-_BAR_STEPS,
        file=sys.stderr,
    )

    def report(task: str, done: int, total: int) -> None:
        bar.update(
            _BAR_STEPS * done // max(total, 1) - bar.pos, f"{task} {done}/{total}" if total > 1 else task
        )

    _bars.append(bar)
    try:
        yield report
    finally:
        _bars.remove(bar)
        click.echo(_CLEAR_LINE + _SHOW_CURSOR, nl=False, err=True)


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
