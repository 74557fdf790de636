"""The addresses that people write for a system: URLs, bare hosts and git remotes."""

import re
from urllib.parse import SplitResult, urlsplit

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_SCP_REMOTE = re.compile(r"[\w.-]+@([\w.-]+):(?!\d+(?:/|$))/?(.*)")
_BARE_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?#]|$)")
_GIT_SCHEMES = ("ssh", "git", "git+ssh")

# What looks like a name and a password, but is a host and its port.
_HOST_AND_PORT = (
    r"""(?:[^\s/:@]+@)?(?:(?:localhost|[\w-]+\.[\w.-]+):\d+[/?#]|[\w-]+:\d+[/?#](?![^\s@]*@[\w-]+\.))"""
)
# A password may hold `/`, `#` or `@` unescaped. A lone name is a token, unless it is an SSH login.
_USER_INFO = re.compile(
    rf"""(?<=://)(?:(?!{_HOST_AND_PORT})[^\s/:?#\[]*:[^\s"]{{0,512}}@|(?<!ssh://)[^\s/?#"']+@)"""
    rf"""|(?:^|(?<=[\s"']))(?!mailto:|{_HOST_AND_PORT})[\w.%+-]+:(?![/\\])[^\s"]{{1,512}}@(?=[\w-]+[.:/])""",
    re.IGNORECASE,
)
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&#;])([\w-]{0,30}(?:token|secret|password|passwd|signature|(?:api|access|secret|private)[_-]?key)"
    r"""|sig|pwd|(?:key|auth)(?==[\w-]{20}))=[^\s&#;"']+""",
    re.IGNORECASE,
)


def without_credentials(address: str) -> str:
    """The text without the names, passwords and secret parameters of the addresses in it."""
    return _SECRET_PARAMETER.sub(r"\1=", _USER_INFO.sub("", address))


def masked(line: str) -> str:
    """A line of source with its credentials starred out, so that columns stay where they are."""
    line = _USER_INFO.sub(lambda match: "*" * (len(match[0]) - 1) + "@", line)
    return _SECRET_PARAMETER.sub(lambda match: f"{match[1]}=".ljust(len(match[0]), "*"), line)


def web_address(address: str) -> SplitResult | None:
    """Where a browser would find this address. Only http and https come out."""
    address = without_credentials(address.strip())
    if remote := _SCP_REMOTE.fullmatch(address):
        address = f"ssh://{remote[1]}/{remote[2]}"
    elif not _SCHEME.match(address) and _BARE_HOST.match(address):
        address = f"https://{address}"
    try:
        parts = urlsplit(address)
        host, _ = parts.hostname, parts.port  # Reading the port checks it.
    except ValueError:
        return None
    if host and parts.scheme in _GIT_SCHEMES:
        return SplitResult("https", host, parts.path.removesuffix(".git"), "", "")
    return parts if host and parts.scheme in ("http", "https") else None


def repository_key(address: str) -> str:
    """The same text for every spelling of one repository."""
    parts = web_address(address)
    name = f"{parts.hostname}{parts.path}" if parts else address
    return name.casefold().rstrip("/").removesuffix(".git")


def is_respelling(old: str, new: str) -> bool:
    """Whether both name one repository, on one port, and the new one is encrypted if the old one was."""
    before, after = (
        (parts.scheme, parts.port) if (parts := web_address(text)) else None for text in (old, new)
    )
    return repository_key(old) == repository_key(new) and after in (before, ("https", before and before[1]))
