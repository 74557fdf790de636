"""A marker's arguments, read as those of `render` are, but held to the document's project."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from looparch_diagram.cli import options
from looparch_diagram.cli.render import output_options
from looparch_diagram.documents.sites import DIALECTS
from looparch_diagram.errors import LooparchError
from looparch_diagram.files import STANDARD_STREAM, confined
from looparch_diagram.project.inputs import as_one, members_of
from looparch_diagram.read.filesystem import Disk

_COMMAND_LINE_ONLY = {"allow_private_hosts": "--allow-private-hosts", "check": "--check", "force": "--force"}


@click.command(add_help_option=False)
@click.argument("file", type=options.PATH)
@click.option("--syntax", type=options.choice(*DIALECTS))
@output_options
@options.freshness
@options.view
@options.icons
def _marker(**given: Any) -> dict[str, Any]:
    return given


def marker_options(arguments: str, folder: Path) -> dict[str, Any]:
    """A marker's options by name, with paths turned from the document's folder to the working one."""
    try:
        given = _marker.make_context("looparch:", _words(arguments)).params
    except click.ClickException as error:
        raise LooparchError(error.format_message()) from None
    for key, flag in _COMMAND_LINE_ONLY.items():
        if given.pop(key):
            raise LooparchError(f"a marker cannot switch on `{flag}`", hint="give it on the command line")
    if given["folder"] and given["paths"]:
        # The folder is joined on here, so that the whole path is checked.
        given["paths"] = [given["folder"] / path for path in given["paths"]]
        given["dark_path"] = given["dark_path"] and given["folder"] / given["dark_path"]
        given["folder"] = None
    for key in ("file", "folder", "dark_path", "icons_dir", "palette"):
        given[key] = given[key] and _inside(given[key], folder)
    for member in members_of(given["file"], Disk()):  # What a pattern matches may be a link.
        _inside(member.absolute(), folder)
    if not os.path.lexists(as_one([given["file"]], Disk())):
        hint = "give its path from this document's folder"
        raise LooparchError(f"no such file: {given['file']}, which this marker names", hint=hint)
    return given | {"paths": tuple(_inside(path, folder) for path in given["paths"])}


def _words(arguments: str) -> list[str]:
    if "\0" in arguments:
        raise LooparchError("this marker holds a null character", hint="remove it")
    words = shlex.shlex(arguments, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = ""  # On Windows, a backslash separates folders.
    try:
        return list(words)
    except ValueError:
        raise LooparchError("a quotation in this marker is never closed") from None


def _inside(path: Path, folder: Path) -> Path:
    if path == STANDARD_STREAM:
        raise LooparchError("a marker has no standard input or output")
    return confined(str(path), folder)
