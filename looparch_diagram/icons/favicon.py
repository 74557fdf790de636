"""Gets one site's favicon: from its front page's links, its manifest, or `/favicon.ico`."""

import base64
import re
from urllib.parse import unquote_to_bytes

import httpx

from looparch_diagram import limits
from looparch_diagram.icons.discovery import DeclaredIcon, PageLinks, best_first, read_manifest, read_page
from looparch_diagram.icons.guard import UnknownHostError
from looparch_diagram.icons.icon import IconError, NotTriedError, PassingError, StopgapError
from looparch_diagram.icons.images import normalised
from looparch_diagram.icons.site import Site, registered_name
from looparch_diagram.icons.web import Session, TooSlowError, UnreachableError

_MOST_LINKS_TRIED = 6
_SIGN_IN_HOST = re.compile(r"(?:accounts?|adfs|auth|id|identity|idp|login|oauth|signin|sso)[.-]")
_SIGN_IN_PATH = re.compile(r"/(?:auth|authorize|log[_-]?in|oauth2?|saml2?|sign[_-]?in|sso)\b", re.IGNORECASE)


class _ElsewhereError(IconError):
    def __init__(self) -> None:
        super().__init__("the site redirects to a sign-in page or to another site")


class _UnusableImageError(IconError):
    """An icon that was fetched but cannot be used. It is reported in preference to a 404."""


def fetch_favicon(site: Site, session: Session) -> bytes:
    """The site's best icon, as a PNG that is ready for the cache."""
    errors: list[IconError] = []
    declared = _declared_icons(site, session, errors)
    usual = f"{site.origin}/favicon.ico"
    urls = list(dict.fromkeys([*declared[:_MOST_LINKS_TRIED], usual]))
    for url in urls:
        try:
            png = _icon_at(url, session, share=1 if url == urls[-1] else 0.5)
        except IconError as error:
            errors.append(error)
            continue
        for cause in (error for error in errors if isinstance(error, PassingError)):
            raise StopgapError(png, cause)
        return png
    raise min(errors, key=_error_rank)


def _declared_icons(site: Site, session: Session, errors: list[IconError]) -> list[str]:
    """The addresses that the front page and its manifest give. What goes wrong is added to `errors`."""
    icons: list[DeclaredIcon] = []
    try:
        icons, manifest, _ = _front_page(site, session)
        if manifest and not any(icon.is_ideal for icon in icons):
            download = session.get(manifest, share=0.4)
            icons += read_manifest(download.content, str(download.url))
    except IconError as error:
        errors.append(error)
    return best_first(icons)


def _front_page(site: Site, session: Session) -> PageLinks:
    """The front page's links. A page with no icon is followed to where it refreshes, on its own origin."""
    # Only the origin is asked: the path and query of a system's URL may be private.
    home = url = f"{site.origin}/"
    for _ in range(limits.ICON_REDIRECTS + 1):
        landed, content = session.get(url, share=0.6, start_suffices=True)
        asked = httpx.URL(home)
        if registered_name(landed.host) != registered_name(asked.host) or _is_foreign_sign_in(landed, asked):
            raise _ElsewhereError
        page = read_page(content, str(landed))
        if page.icons or page.manifest or not page.refresh or page.refresh == str(landed):
            return page
        if not _has_origin(page.refresh, landed):
            raise _ElsewhereError
        url = page.refresh
    raise IconError(f"the host redirects more than {limits.ICON_REDIRECTS} times")


def _has_origin(url: str, other: httpx.URL) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return (parsed.scheme, parsed.netloc) == (other.scheme, other.netloc)


def _icon_at(url: str, session: Session, share: float) -> bytes:
    if url.startswith("data:"):
        content = _inline_content(url)
    else:
        # Another site is fine here, since icons often live on a CDN.
        landed, content = session.get(url, share=share)
        if _is_foreign_sign_in(landed, httpx.URL(url)):
            raise _ElsewhereError
    seconds = share * session.seconds_left()
    try:
        return normalised(content, seconds)
    except IconError as error:
        raise _UnusableImageError(f"the site's icon {error.reason}") from error


def _inline_content(url: str) -> bytes:
    header, _, data = url.partition(",")
    content = unquote_to_bytes(data)
    try:
        # Browsers forgive missing padding, and Python forgives too much of it.
        return base64.b64decode(content + b"==") if header.lower().endswith(";base64") else content
    except ValueError as error:
        raise IconError("the site's icon is not a readable image") from error


def _is_foreign_sign_in(landed: httpx.URL, asked: httpx.URL) -> bool:
    """Whether it is an identity provider's page, which wears the provider's icon and not the site's."""
    if (landed.host.removeprefix("www."), landed.port) == (asked.host.removeprefix("www."), asked.port):
        return False
    return bool(_SIGN_IN_HOST.match(landed.host) or _SIGN_IN_PATH.search(landed.path))


def _error_rank(error: IconError) -> int:
    """Lowest for the error that explains the most, which is the one that the user hears."""
    ranked = (
        NotTriedError,
        _ElsewhereError,
        TooSlowError,
        UnknownHostError,
        UnreachableError,
        _UnusableImageError,
    )
    return next((rank for rank, kind in enumerate(ranked) if isinstance(error, kind)), len(ranked))
