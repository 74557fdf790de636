"""`looparch impact`"""

from pathlib import Path

import click

from looparch_diagram.analysis.impact import impact_of
from looparch_diagram.analysis.selection import Selector
from looparch_diagram.cli import options, terminal
from looparch_diagram.reports.impact import impact_json, impact_text
from looparch_diagram.words import printable


@click.command("impact")
@options.file_and_id
@click.option("--tag", metavar="TAG", help="Start from every system and loop with this tag.")
@click.option("--upstream", is_flag=True, help="Ask what writes to it, and what those loops observe.")
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    default=2,
    metavar="N",
    help="How many links to follow (default 2).",
)
@options.report_format("For people (the default) or for programs.", "json")
def command(
    file_and_id: tuple[Path, str | None], tag: str | None, upstream: bool, depth: int, format_name: str
) -> None:
    """Say what breaks if a system or a loop is down, nearest first."""
    file, identifier = file_and_id
    if (identifier is None) == (tag is None):
        raise click.UsageError("give either an ID or --tag")
    architecture = options.project_of(file).valid()
    selector = Selector(architecture)
    start = selector.tagged(tag) if tag is not None else [selector.card(identifier or "")]
    impact = impact_of(architecture, start, upstream, depth)
    if format_name == "json":
        terminal.result(impact_json(architecture, start, upstream, depth, impact))
    else:
        terminal.say(printable(impact_text(architecture, start, upstream, depth, impact)))
