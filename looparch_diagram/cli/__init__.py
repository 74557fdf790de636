"""The `looparch` command. A subcommand's module is loaded only when it is called."""

import gc
import io
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from looparch_diagram.cli import terminal
from looparch_diagram.errors import LooparchError, LooparchWarning, UsageError
from looparch_diagram.files import system_failure

_COMMANDS = (
    "init",
    "validate",
    "lint",
    "schema",
    "render",
    "scan",
    "icons",
    "embed",
    "pin",
    "diff",
    "impact",
    "exposure",
    "preview",
    "export",
    "ci",
)
# The module and the name of each that is not the `command` of a module named after it.
_HOMES = {"validate": (".lint", "validate"), "schema": (".init", "schema"), "ci": ("..ci", "command")}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module, name = _HOMES.get(cmd_name, (f".{cmd_name}", "command"))
        return getattr(import_module(module, __name__), name) if cmd_name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[terminal.ARGUMENTS] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("always", LooparchWarning)
            warnings.showwarning = lambda message, *_, **__: terminal.warning(str(message))
            try:
                return super().invoke(ctx)
            except LooparchError as error:
                terminal.failure(error)
                ctx.exit(2 if isinstance(error, UsageError) else 1)
            except KeyboardInterrupt:
                ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="looparch-diagram", message="looparch %(version)s")
def main() -> None:
    """Draw and check loop architectures: systems, and the AI-agent loops that observe and act on them.

    Draw a repository's agent workflows with `looparch render .`, or start a file with `looparch init acme`.
    """


def run() -> None:
    # Nearly all that a run allocates lives to its end, so frequent collections only cost time.
    gc.set_threshold(200_000)
    # These end a run as Ctrl-C does, so that no draft of a file stays behind.
    for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.RawIOBase):
        # With PYTHONUNBUFFERED, a write may take only a part, and raise nothing.
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        main(prog_name="looparch")
    except OSError as error:  # Click has dealt with a broken pipe by now.
        terminal.failure(system_failure(error))
        sys.exit(1)
    finally:
        gc.freeze()  # Spares the collection at exit.
