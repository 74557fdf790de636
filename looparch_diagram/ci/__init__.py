"""`looparch ci`: what the GitHub action and the pre-commit hooks run. Only they may rely on it."""

import click

from looparch_diagram.ci import action, hook

command = click.Group("ci", [action.command, hook.command], hidden=True)
