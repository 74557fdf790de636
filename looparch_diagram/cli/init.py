"""`looparch init` and `looparch schema`, which help to write a first file."""

import json
import re
import shlex
from pathlib import Path

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, write_new
from looparch_diagram.read.formats.schema import schema_text
from looparch_diagram.words import kebab, quoted


@click.command("init")
@click.argument("identifier", metavar="ID")
@click.option("-o", "--output", type=options.PATH, help="Where to write it (default: ID.looparch.yaml).")
def command(identifier: str, output: Path | None) -> None:
    """Write a small architecture to start from. It never overwrites."""
    if not re.fullmatch("[a-z0-9][a-z0-9-]*", identifier):
        raise UsageError(
            f"{quoted(identifier)} is not an id", hint=f"write {quoted(kebab(identifier) or 'my-company')}"
        )
    path = output or Path(f"{identifier}.looparch.yaml")
    if path == STANDARD_STREAM:
        terminal.result(_starter_file(identifier))
        return
    write_new(path, _starter_file(identifier).encode())
    terminal.note(f"Wrote {path}. Draw it with: {shlex.join(['looparch', 'render', str(path)])}")


@click.command("schema")
@click.argument("name", type=options.choice("architecture", "contract"), default="architecture")
def schema(name: str) -> None:
    """Print a format's JSON Schema, for editors and other tools."""
    terminal.result(schema_text(name))


def _starter_file(identifier: str) -> str:
    import yaml

    from looparch_diagram.renderers.templating import fill

    def yaml_text(value: str) -> str:
        """In quotes where another YAML reader might take it for a number, a date or a boolean."""
        return value if value[0].isalpha() and yaml.safe_load(value) == value else json.dumps(value)

    return fill(
        "starter.yaml.j2", yaml_text, id=identifier, name=identifier.replace("-", " ").strip().title()
    )
