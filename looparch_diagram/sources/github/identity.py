"""Which repository a folder is."""

import configparser
import re
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.model.address import web_address
from looparch_diagram.sources.repository import Checkout
from looparch_diagram.words import kebab, one_line


class Identity(NamedTuple):
    folder: Path
    id: str
    name: str
    is_private: bool
    # Such as https://github.com/acme/app, and acme/app.
    url: str | None = None
    slug: str | None = None

    def is_named(self, slug: str) -> bool:
        return slug.casefold() == (self.slug or "").casefold()


def identify(checkout: Checkout) -> Identity:
    written = checkout.repository or _origin(checkout.folder) or ""
    is_slug = re.fullmatch(r"[\w-]+/[\w.-]+", written)
    address = web_address(f"https://github.com/{written}" if is_slug else written)
    slug = address.path.strip("/").removesuffix(".git") if address else ""
    url = f"{address.scheme}://{address.netloc}/{slug}" if address and slug else None
    name = one_line(slug.rpartition("/")[2] or checkout.id or checkout.folder.resolve().name) or "repository"
    identifier = checkout.id or as_id(name) or "repository"
    return Identity(checkout.folder, identifier, name, checkout.private, url, slug or None)


def as_id(name: str) -> str:
    """`GitHub` is one word in a file's name, though `kebab` would split it."""
    return kebab(name.lower())


def _origin(folder: Path) -> str | None:
    """From the disk even when a revision is read, since a revision has no remotes."""
    config = configparser.ConfigParser(
        strict=False, interpolation=None, allow_no_value=True, inline_comment_prefixes=("#", ";")
    )
    try:
        # To git, indentation means nothing. To this parser, it would continue the line above.
        config.read_file(line.strip() for line in _small_file(_git_folder(folder) / "config").splitlines())
        return (config.get('remote "origin"', "url") or "").strip('"')
    except (OSError, ValueError, configparser.Error):
        return None


def _git_folder(folder: Path) -> Path:
    """In a worktree or a submodule, `.git` is a file that names the folder."""
    git = folder / ".git"
    if git.is_file():
        git = folder / _small_file(git).removeprefix("gitdir:").strip()
    return git / _small_file(git / "commondir").strip()


def _small_file(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(1_000_000)
