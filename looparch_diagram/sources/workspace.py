"""The checkouts that are read together: which repository each is, and where a call to one of them leads."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.address import web_address
from looparch_diagram.read.filesystem import FileSystem, git_folder, small_file
from looparch_diagram.words import kebab, one_line


class Checkout(NamedTuple):
    """A folder to read. Its remote, or else its name, gives what is left out here."""

    folder: Path
    id: str | None = None
    repository: str | None = None
    private: bool = False
    # The files that were named, as paths from the folder. With none, all of it is read.
    only: tuple[str, ...] = ()


class Identity(NamedTuple):
    """Which repository a checkout is."""

    folder: Path
    id: str
    name: str
    is_private: bool
    # Such as https://github.com/acme/app, and acme/app.
    url: str | None = None
    slug: str | None = None
    only: tuple[str, ...] = ()

    def is_named(self, slug: str) -> bool:
        return slug.casefold() == (self.slug or "").casefold()


class Callee(NamedTuple):
    """The files of a repository that another one calls."""

    identity: Identity
    files: FileSystem
    # They are those of the ref that was asked for. If the clone lacks it, they are the working files.
    is_at_ref: bool


class Workspace:
    """Maps OWNER/NAME to a checkout, so that a reader can follow a call or a write to another repository."""

    def __init__(self, checkouts: Sequence[Checkout], files: FileSystem, with_setup: bool = True) -> None:
        self.files = files
        # Only a comparison needs the loops' `setup`, which takes a fifth of the time.
        self.with_setup = with_setup
        self.identities = _told_apart(checkouts, files)
        self.repositories = [identity for identity in self.identities if not identity.only]
        self.is_organisation = len(self.repositories) > 1
        # For readers, so that what many repositories call is read once.
        self.cache: dict[object, Any] = {}
        self._by_slug = {each.slug.casefold(): each for each in reversed(self.repositories) if each.slug}
        self._by_name = {each.name.casefold(): each for each in self.repositories if not each.slug}
        self._owners = {slug.partition("/")[0] for slug in self._by_slug}

    def identity_of(self, slug: str) -> Identity | None:
        """The checkout of OWNER/NAME. One with no remote goes by its name, unless the owner is a stranger."""
        owner, _, name = slug.casefold().partition("/")
        is_ours = owner in self._owners if self._owners else owner not in ("actions", "github")
        by_name = self._by_name.get(name) if is_ours and self.is_organisation else None
        return self._by_slug.get(slug.casefold(), by_name)

    def callee(self, slug: str, ref: str, caller: Identity) -> Callee | None:
        """OWNER/NAME at `ref` if the clone has it, and otherwise as it is. `None` with no checkout."""
        if not (identity := self.identity_of(slug)):
            return None
        if (key := (Callee, identity, ref)) not in self.cache:
            files = self._files_at(identity.folder, ref)
            self.cache[key] = Callee(identity, files or self.files, files is not None)
        callee: Callee = self.cache[key]
        return callee

    def _files_at(self, folder: Path, ref: str) -> FileSystem | None:
        """A clone's files at a ref. The branch that is checked out is read with its latest edits."""
        head = small_file(git_folder(folder) / "HEAD").strip()
        if head == f"ref: refs/heads/{ref}":
            return self.files
        from looparch_diagram.read.git import Revision

        # What is not a plain name could mean something else to git.
        for name in (ref, f"origin/{ref}") if head and re.fullmatch(r"\w[\w./+-]*", ref) else ():
            try:
                return Revision(name, folder)
            except LooparchError:
                continue
        return None


def as_id(name: str) -> str:
    """A name as an id. `GitHub` is one word in a file's name, though `kebab` would split it."""
    return kebab(name.lower())


def marked(identifier: str, definition: str) -> str:
    """An id that several loops want, with a mark of where this one is defined.

    None keeps the plain id, so a new loop can never take over what was approved for an old one.
    """
    return f"{identifier}-{crc32(definition.encode(errors='replace')) >> 8:06x}"


def identify(checkout: Checkout, files: FileSystem) -> Identity:
    """Which repository a checkout is: by what was given, else by its remote, else by its folder."""
    real = checkout.folder.resolve()
    written = checkout.repository or files.known_as.get(real) or _remote(checkout.folder) or ""
    is_slug = re.fullmatch(r"[\w-]+/[\w.-]+", written)
    address = web_address(f"https://github.com/{written}" if is_slug else written)
    slug = address.path.strip("/").removesuffix(".git") if address else ""
    url = f"{address.scheme}://{address.netloc}/{slug}" if address and slug else None
    own_name = files.known_as.get(real, real.name)
    if not checkout.repository:
        files.known_as.setdefault(real, url or own_name)
    if len(checkout.only) == 1:
        slug_name, own_name = "", Path(checkout.only[0]).stem
    else:
        slug_name = slug.rpartition("/")[2]
    name = one_line(slug_name or checkout.id or own_name) or "repository"
    identifier = checkout.id or as_id(name) or "repository"
    return Identity(checkout.folder, identifier, name, checkout.private, url, slug or None, checkout.only)


def _told_apart(checkouts: Sequence[Checkout], files: FileSystem) -> list[Identity]:
    """The checkouts' identities. Repositories of one name are each called after their owner too."""
    identities = [identify(checkout, files) for checkout in checkouts]
    uses = Counter(identity.id for identity in identities if not identity.only)
    for index, (checkout, identity) in enumerate(zip(checkouts, identities, strict=True)):
        if uses[identity.id] > 1 and not (checkout.id or checkout.only):
            name = identity.slug or "/".join(identity.folder.resolve().parts[-2:])
            identities[index] = identity._replace(id=as_id(name) or identity.id, name=one_line(name))
    # Names such as a-b and a_b, or .github and github, still give one id. The odd ones are marked.
    uses = Counter(identity.id for identity in identities)
    for index, (checkout, identity) in enumerate(zip(checkouts, identities, strict=True)):
        slug = (identity.slug or "").lower()
        if uses[identity.id] > 1 and slug and slug.replace("/", "-") != identity.id and not checkout.id:
            identities[index] = identity._replace(id=marked(identity.id, slug))
    return identities


def _remote(folder: Path) -> str | None:
    """The address of `origin`. It is read from the disk even for a revision, which has no remotes."""
    import configparser

    config = configparser.ConfigParser(
        strict=False, interpolation=None, allow_no_value=True, inline_comment_prefixes=("#", ";")
    )
    git = git_folder(folder)
    try:
        text = small_file(git / small_file(git / "commondir").strip() / "config")
        # To git, indentation means nothing. To this parser, it would continue the line above.
        config.read_file(line.strip() for line in text.splitlines())
        return (config.get('remote "origin"', "url") or "").strip('"')
    except (ValueError, configparser.Error):
        return None
