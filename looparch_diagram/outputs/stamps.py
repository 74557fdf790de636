"""Where each format keeps its fingerprint."""

import re
from codecs import BOM_UTF8
from zlib import crc32

from looparch_diagram.outputs.fingerprint import PATTERN, Fingerprint, parse_fingerprint
from looparch_diagram.renderers import FormatName

# What stands before and after the fingerprint, and the end of the body that it goes in front of.
_FRAMES: dict[FormatName, tuple[str, str, str]] = {
    "svg": ("<!-- ", " -->\n", ""),
    "html": ("<!-- ", " -->\n", ""),
    "table": ("\n<!-- ", " -->\n", ""),
    "mermaid": ("%% ", "\n", ""),
    "dot": ("// ", "\n", ""),
    "json": (',\n  "fingerprint": "', '"', "\n}\n"),
}
_PNG_KEYWORD = b"tEXtComment\0"
_PNG_END_BYTES = 12


def stamped(name: FormatName, body: bytes, made_from: Fingerprint) -> bytes:
    text = str(made_from.with_body(body))
    if name == "png":
        chunk = _PNG_KEYWORD + text.encode()
        stamp, end = (len(chunk) - 4).to_bytes(4) + chunk + crc32(chunk).to_bytes(4), _PNG_END_BYTES
    else:
        before, after, ending = _FRAMES[name]
        stamp, end = f"{before}{text}{after}".encode(), len(ending)
    return body[: len(body) - end] + stamp + body[len(body) - end :]


def staleness(name: FormatName, content: bytes, made_from: Fingerprint) -> list[str]:
    """Why `content` is not what `made_from` gives now; nothing if it is fresh."""
    if name == "png":
        pattern = b"(?s:.{4})" + _PNG_KEYWORD + PATTERN.encode() + b"(?s:.{4})"
    else:
        # Git and editors change these without anybody's asking.
        content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n"
        before, after, _ = _FRAMES[name]
        pattern = (re.escape(before) + PATTERN + re.escape(after)).encode()
    stamps = list(re.finditer(pattern, content))
    recorded = parse_fingerprint(stamps[-1][0].decode("latin-1")) if stamps else None
    if recorded is None:
        return ["it has no fingerprint, so it was edited by hand or not written by looparch"]
    start, end = stamps[-1].span()
    return made_from.with_body(content[:start] + content[end:]).differences(recorded)


def is_ours(content: bytes) -> bool:
    """Whether looparch wrote the whole file. A document with an embedded part is the user's."""
    return (
        re.search(rf'(?:<!-- |%% |// |"){PATTERN}(?: -->|"\s*}})?\s*\Z'.encode(), content[-200:]) is not None
    )
