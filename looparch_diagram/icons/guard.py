"""Keeps a URL in a pull request from reaching the network that CI runs in."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from looparch_diagram.icons.icon import IconError, NotTriedError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some versions of Python take parts of the first two for global. The third is Azure's host agent.
_ALSO_PRIVATE = tuple(map(ip_network, ["192.0.0.0/24", "2001::/23", "168.63.129.16/32"]))


class RefusedError(NotTriedError):
    def __init__(self, reason: str = "the address is not public") -> None:
        super().__init__(reason, "pass --allow-private-hosts if you trust this file")


class UnknownHostError(IconError):
    def __init__(self) -> None:
        super().__init__("the host's name does not resolve")


def checked_addresses(host: str, allow_private: bool) -> list[str]:
    """The host's addresses, IPv4 first. Connect to these: a second lookup could give others."""
    try:
        records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnknownHostError from error
    addresses = sorted(dict.fromkeys(str(record[4][0]) for record in records), key=lambda text: ":" in text)
    if not allow_private and not all(map(is_public, addresses)):
        raise RefusedError
    return addresses


def is_public(text: str) -> bool:
    address = _destination(ip_address(text))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _ALSO_PRIVATE)


def is_loopback(text: str) -> bool:
    return _destination(ip_address(text)).is_loopback


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
