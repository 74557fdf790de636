"""A GitHub host: which repositories it has, and whether the user's token is for it."""

import os
import re
import ssl
from base64 import b64encode
from collections.abc import Iterator, Sequence
from time import sleep, time
from typing import Any, NamedTuple

import httpx
import truststore

from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.model.address import web_address, without_credentials
from looparch_diagram.progress import Progress
from looparch_diagram.words import one_line, quoted

_GITHUB = "https://github.com"
# A name becomes a folder of the cache.
_NAME = r"(?!(?:\.|\.\.|\.git)(?:/|$))[\w.-]{1,100}"
SLUG = re.compile(f"{_NAME}/{_NAME}", re.ASCII | re.IGNORECASE)
_PATH = re.compile(rf"orgs/({_NAME})(?:/repositories)?|({_NAME}(?:/{_NAME})?)", re.ASCII)
_TRIES, _PAUSE_SECONDS, _LONGEST_WAIT_SECONDS, _TIMEOUT_SECONDS = 3, 1, 120, 30


class Listed(NamedTuple):
    """A repository, as the API describes it."""

    slug: str
    is_private: bool
    branch: str = ""
    # Neither a fork, nor archived, nor disabled by the host.
    is_active: bool = True


def names_on_one_host(urls: Sequence[str]) -> tuple[str, list[str]]:
    """The host as SCHEME://HOST, and for each URL an OWNER or an OWNER/NAME."""
    origins, names = set(), []
    for url in urls:
        if without_credentials(url) != url:
            raise UsageError("a URL holds a password or a token", hint="put the token in GH_TOKEN instead")
        address = web_address(url)
        found = address and _PATH.fullmatch(address.path.strip("/").removesuffix(".git"))
        if not found:
            hint = f"give URLs such as {_GITHUB}/acme or {_GITHUB}/acme/app, or else only folders"
            raise UsageError(f"{quoted(url)} is not the URL of an organisation or a repository", hint=hint)
        origins.add(_origin(url))
        names.append(found[1] or found[2])
    if len(origins) > 1:
        raise UsageError("the URLs are on different hosts", hint="scan each host into a file of its own")
    return origins.pop(), names


def _origin(url: str) -> str:
    if not (address := web_address(url)):
        return ""
    usual_port = {"http": ":80", "https": ":443"}[address.scheme]
    host = address.netloc.lower().removesuffix(usual_port)
    return _GITHUB if host in ("github.com", "www.github.com") else f"{address.scheme}://{host}"


class Host:
    """The token and GITHUB_API_URL are those of GITHUB_SERVER_URL, and count for no other host."""

    def __init__(self, origin: str, progress: Progress) -> None:
        api = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/")
        home = _origin(os.environ.get("GITHUB_SERVER_URL") or api.replace("://api.", "://") or _GITHUB)
        self.origin, self._is_home, self._progress = origin, origin == home, progress
        self.api = api if api and self._is_home else _usual_api(origin)
        token = os.environ.get("GH_TOKEN", "").strip() or os.environ.get("GITHUB_TOKEN", "").strip()
        self.token = token if self._is_home else ""
        if not re.fullmatch(r"[!-~]*", self.token):
            raise LooparchError("the token has a space or an odd character in it", hint=self.advice)
        # The token as git sends it.
        self.basic = b64encode(f"x-access-token:{self.token}".encode()).decode()
        headers = {"Accept": "application/vnd.github+json", "User-Agent": "looparch"}
        self.client = httpx.Client(
            headers=headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {}),
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            follow_redirects=True,
            event_hooks={"request": [self._refuse_other_host]},
            timeout=_TIMEOUT_SECONDS,
        )

    def _refuse_other_host(self, request: httpx.Request) -> None:
        """Stops a redirect or a next page that leaves the API. It judges the URL as the client reads it."""
        url, api = request.url, httpx.URL(self.api)
        if (url.scheme, url.netloc) != (api.scheme, api.netloc):
            other = self.without_token(f"{url.scheme}://{url.netloc.decode()}")
            hint = "if that is right, scan it there, or set GITHUB_SERVER_URL and GITHUB_API_URL"
            raise LooparchError(f"{self.api} leads to another host, {other}", hint=hint)

    @property
    def advice(self) -> str:
        """How to be allowed more."""
        if self.token:
            return "check that GH_TOKEN, or else GITHUB_TOKEN, is current and may read these repositories"
        server = "" if self._is_home else f", and GITHUB_SERVER_URL to {self.origin}"
        return f"set GH_TOKEN to a token that may read these repositories{server}"

    def without_token(self, text: str) -> str:
        """What a server or git has said, fit for a message."""
        for secret in (self.basic, self.token) if self.token else ():
            text = text.replace(secret, "[hidden]")
        return one_line(text)[:300]

    def repositories(self, name: str) -> list[Listed]:
        """That of an OWNER/NAME, or all that an organisation or a user owns."""
        self._progress(f"Listing {name}", 0, 1)
        if "/" in name:
            found = [one] if (one := self.repository(name)) else None
        elif (found := self._listing(f"/orgs/{name}/repos?per_page=100")) is None:
            found = self._listing(f"/users/{name}/repos?per_page=100")
            # That list has only public repositories. A token that is no person's has no list of its own.
            if found is not None and self.token:
                own = self._listing("/user/repos?per_page=100&affiliation=owner,collaborator", absent=403)
                found += [each for each in own or () if each.slug.lower().startswith(f"{name.lower()}/")]
        if found is None:
            message = f"{self.api} knows no {'repository' if '/' in name else 'organisation or user'}"
            raise LooparchError(f"{message} {quoted(name)}", hint=f"check its spelling, or {self.advice}")
        return found

    def repository(self, slug: str) -> Listed | None:
        """`None` if there is none, or the token cannot see it. A renamed one comes under its new name."""
        return next(iter(self._listing(f"/repos/{slug}") or ()), None)

    def _listing(self, path: str, absent: int = 404) -> list[Listed] | None:
        first = self._get(self.api + path)
        if first.status_code in (absent, 404) and _rate_limit(first) is None:
            return None
        try:
            return [_listed(entry) for page in self._pages(first) for entry in page]
        except (ValueError, LookupError, TypeError, httpx.InvalidURL):
            message = f"{self.api} does not answer as GitHub's API does"
            raise LooparchError(message, hint="set GITHUB_SERVER_URL and GITHUB_API_URL") from None

    def _pages(self, response: httpx.Response) -> Iterator[list[Any]]:
        seen = set()
        while True:
            if not response.is_success:
                raise self._refusal(response)
            yield data if isinstance(data := response.json(), list) else [data]
            if not (link := response.links.get("next")):
                return
            url = str(response.url.join(link["url"]))
            if url in seen:
                raise ValueError("the pages go round in a circle")
            seen.add(url)
            response = self._get(url)

    def _get(self, url: str) -> httpx.Response:
        """It tries again after a lost connection, a server's error or a short rate limit."""
        for tries_left in reversed(range(_TRIES)):
            try:
                response = self.client.get(url)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                if not tries_left:
                    reason = self.without_token(str(error) or type(error).__name__)
                    raise LooparchError(f"cannot reach {self.api}: {reason}") from None
                sleep(_PAUSE_SECONDS)
                continue
            wait = _PAUSE_SECONDS if response.is_server_error else _rate_limit(response)
            if wait is None or wait > _LONGEST_WAIT_SECONDS or not tries_left:
                break
            self._progress(f"Waiting {wait} s, as the host asks", 0, 1)
            sleep(wait)
        return response

    def _refusal(self, response: httpx.Response) -> LooparchError:
        if (wait := _rate_limit(response)) is not None:
            hint = f"try again in {wait // 60 + 1} min" + ("" if self.token else f", or {self.advice}")
            return LooparchError(f"the rate limit of {self.api} is used up", hint=hint)
        is_json = "json" in response.headers.get("content-type", "")
        said = self.without_token(str(response.json()["message"] if is_json else response.reason_phrase))
        hint = "try again later" if response.is_server_error else self.advice
        return LooparchError(f"{self.api} answers {response.status_code}: {said}", hint=hint)


def _usual_api(origin: str) -> str:
    has_own_host = origin == _GITHUB or origin.endswith(".ghe.com")
    return origin.replace("://", "://api.") if has_own_host else f"{origin}/api/v3"


def _rate_limit(response: httpx.Response) -> int | None:
    """How many seconds to wait, if this answer is a rate limit. GitHub's docs give the three cases."""
    if response.status_code not in (403, 429):
        return None
    after, reset = (response.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return int(after)
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - int(time()), 0) + _PAUSE_SECONDS
    return 60 if response.status_code == 429 or "rate limit" in response.text.lower() else None


def _listed(entry: dict[str, Any]) -> Listed:
    if not SLUG.fullmatch(entry["full_name"]):
        raise ValueError("no repository has such a name")
    is_active = not any(map(entry.get, ("fork", "archived", "disabled")))
    return Listed(entry["full_name"], bool(entry["private"]), entry.get("default_branch") or "", is_active)
