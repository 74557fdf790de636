"""GET requests to hosts that nobody vouches for, bounded in address, redirects, bytes and time.

This uses httpx's transports without its client, which would send credentials from URLs and `.netrc`,
and would inflate a compressed body without limit.
"""

import ssl
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from looparch_diagram import limits
from looparch_diagram.icons.guard import RefusedError, UnknownHostError, checked_addresses, is_loopback
from looparch_diagram.icons.icon import IconError, NotTriedError, PassingError

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; looparch favicon fetcher)",
    "Accept": "text/html, image/png, image/svg+xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_TRY_LATER = (408, 425, 429)
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class Download(NamedTuple):
    """The body of an answer."""

    # Where the redirects ended.
    url: httpx.URL
    content: bytes


class TooSlowError(PassingError):
    def __init__(self) -> None:
        super().__init__("the host did not answer in time")


class UnreachableError(PassingError):
    """No connection could be made, so another path on that host will fare no better."""


class _Connection(NamedTuple):
    transport: httpx.HTTPTransport
    # What to connect to: checked addresses, or the host's name when a proxy does the connecting.
    targets: list[str]


class Session:
    """The requests for one site's icon. They share connections, cookies and a deadline."""

    def __init__(self, tls: ssl.SSLContext, allow_private: bool, deadline: float) -> None:
        self._tls = tls
        self._allow_private = allow_private
        self._deadline = deadline
        # Some sites give their icon only to a visitor who has the front page's cookie.
        self._cookies = httpx.Cookies()
        self._connections: dict[tuple[str, str], _Connection] = {}

    def close(self) -> None:
        for connection in self._connections.values():
            connection.transport.close()

    def seconds_left(self) -> float:
        return _seconds_until(self._deadline)

    def get(self, url: str, *, share: float = 1, start_suffices: bool = False) -> Download:
        """Download in at most `share` of the time left, so that one stall leaves time for something else."""
        deadline = time.monotonic() + share * self.seconds_left()
        try:
            return self._follow(httpx.URL(url), deadline, start_suffices)
        except httpx.TimeoutException as error:
            raise TooSlowError from error
        except httpx.ConnectError as error:
            if not _is_untrusted(error):
                raise UnreachableError("the connection failed") from error
            if isinstance(self._tls, truststore.SSLContext):
                fix = "add its authority to the system's trust store, or name it in SSL_CERT_FILE"
                raise UnreachableError("the host's certificate is not trusted", fix) from error
            self._use_system_trust()
            return self.get(url, share=share, start_suffices=start_suffices)
        except httpx.ProxyError as error:
            raise UnreachableError("the proxy refused the connection") from error
        except httpx.TransportError as error:
            raise PassingError("the host's answer is malformed or broke off") from error
        except (httpx.HTTPError, zlib.error) as error:
            raise IconError("the host's answer is malformed") from error
        except (httpx.InvalidURL, ValueError) as error:
            raise IconError("the address is malformed") from error

    def _use_system_trust(self) -> None:
        """Switches to the system's store of authorities, where a company's own is.

        That comes second, and is not shared between sites, because truststore reloads every certificate
        for each connection on Linux, and lets one handshake through at a time.
        """
        self.close()
        self._connections.clear()
        self._tls = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def _follow(self, url: httpx.URL, deadline: float, start_suffices: bool) -> Download:
        for _ in range(limits.ICON_REDIRECTS + 1):
            with closing(self._send(url, deadline)) as response:
                if response.is_success:
                    chunks = _chunks(response, deadline)
                    return Download(url, _start_of_body(chunks) if start_suffices else b"".join(chunks))
                if not response.has_redirect_location:
                    is_passing = response.is_server_error or response.status_code in _TRY_LATER
                    raise (PassingError if is_passing else IconError)(
                        f"the host answered HTTP {response.status_code}"
                    )
                url = url.join(response.headers["Location"])
        raise IconError(f"the host redirects more than {limits.ICON_REDIRECTS} times")

    def _send(self, url: httpx.URL, deadline: float) -> httpx.Response:
        if url.scheme not in ("http", "https") or not url.host:
            raise IconError("the host points to an address that is not http or https")
        request = httpx.Request("GET", url.copy_with(userinfo=b""), headers=_HEADERS, cookies=self._cookies)
        host = url.raw_host.decode()
        if (url.scheme, host) not in self._connections:
            self._connections[url.scheme, host] = self._connection(url.scheme, host)
        transport, targets = self._connections[url.scheme, host]
        while True:
            try:
                response = transport.handle_request(_request_to(request, targets[0], deadline, len(targets)))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if len(targets) == 1:
                    raise
                del targets[0]
            else:
                response.request = request
                self._cookies.extract_cookies(response)
                return response

    def _connection(self, scheme: str, host: str) -> _Connection:
        proxy = _proxy_for(scheme, host)
        try:
            addresses = checked_addresses(host, self._allow_private)
        except UnknownHostError:
            if not proxy:
                raise
            if not self._allow_private:
                raise RefusedError("only the proxy can tell whether the address is public") from None
        else:
            if not proxy or all(map(is_loopback, addresses)):
                return _Connection(httpx.HTTPTransport(verify=self._tls), addresses)
        try:
            return _Connection(httpx.HTTPTransport(verify=self._tls, proxy=proxy), [host])
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise NotTriedError("the proxy setting is unusable", "name an HTTP proxy, or none") from error


def _is_untrusted(error: httpx.ConnectError) -> bool:
    """Whether a certificate was refused. httpx wraps httpcore's error, whose argument is the original."""
    cause = error.__cause__ or error
    return any(isinstance(original, ssl.SSLCertVerificationError) for original in cause.args)


def _proxy_for(scheme: str, host: str) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _request_to(request: httpx.Request, target: str, deadline: float, targets_left: int) -> httpx.Request:
    """The request as sent to one address. Its `Host` header and the certificate check keep the name."""
    seconds = _seconds_until(deadline)
    timeout = httpx.Timeout(seconds, connect=seconds / min(targets_left, 2))
    extensions = {"sni_hostname": request.url.raw_host.decode(), "timeout": timeout.as_dict()}
    url = request.url.copy_with(host=target)
    return httpx.Request("GET", url, headers=request.headers, extensions=extensions)


def _chunks(response: httpx.Response, deadline: float) -> Iterator[bytes]:
    """The body, inflated. The chunk that passes the limit is the last."""
    is_compressed = response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    received = produced = 0
    for raw in response.iter_raw():
        chunk = inflater.decompress(raw, limits.ICON_BYTES + 1 - produced) if is_compressed else raw
        yield chunk
        received += len(raw)
        produced += len(chunk)
        if max(received, produced) > limits.ICON_BYTES:
            raise IconError(f"the site's icon is larger than {limits.ICON_BYTES:,} bytes")
        _seconds_until(deadline)


def _start_of_body(chunks: Iterator[bytes]) -> bytes:
    """As much of a page as arrives within the limits. Raises if it breaks off before its head ends."""
    body = bytearray()
    try:
        for chunk in chunks:
            body += chunk
    except (PassingError, httpx.TransportError):
        if b"</head" not in body.lower():
            raise
    except IconError:
        pass  # It is larger than the limit.
    return bytes(body)


def _seconds_until(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise TooSlowError
    return seconds
