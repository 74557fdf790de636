"""`looparch schema`"""

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.read.formats.schema import schema_text


@click.command("schema")
@click.argument("name", type=options.choice("architecture", "contract"), default="architecture")
def command(name: str) -> None:
    """Print a format's JSON Schema, for editors and other tools."""
    terminal.result(schema_text(name))
