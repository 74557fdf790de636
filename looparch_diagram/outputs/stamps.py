"""Puts a fingerprint into a file, and reads it back."""

import re
from codecs import BOM_UTF8

from looparch_diagram.outputs.fingerprint import PATTERN, Fingerprint, parse_fingerprint
from looparch_diagram.renderers import FORMATS, FormatName

_TAIL_BYTES = 200


def stamped(name: FormatName, body: bytes, made_from: Fingerprint) -> bytes:
    return FORMATS[name].frame.inserted(
        str(made_from.with_body(_essence(name, body, made_from.version))), body
    )


def staleness(name: FormatName, content: bytes, made_from: Fingerprint) -> list[str]:
    """Why `content` is not what `made_from` gives now; nothing if it is fresh."""
    recorded, essence = _read(name, content)
    if recorded is None:
        return ["it has no fingerprint, so it was edited by hand or not written by looparch"]
    return made_from.with_body(essence).differences(recorded)


def is_unedited(name: FormatName, content: bytes) -> bool:
    recorded, essence = _read(name, content)
    return recorded is not None and recorded.with_body(essence) == recorded


def _read(name: FormatName, content: bytes) -> tuple[Fingerprint | None, bytes]:
    """The stamp, and the essence of the rest."""
    if not FORMATS[name].is_binary:
        # Git and editors change these without anybody's asking.
        content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n"
    stamps = list(re.finditer(FORMATS[name].frame.pattern(PATTERN), content))
    recorded = parse_fingerprint(stamps[-1][0].decode("latin-1")) if stamps else None
    if recorded is None:
        return None, b""
    start, end = stamps[-1].span()
    return recorded, _essence(name, content[:start] + content[end:], recorded.version)


def _essence(name: FormatName, body: bytes, version: int) -> bytes:
    """What must not be edited. Since version 2, a formatter may pad a table, as it may between markers."""
    if name != "table" or version == 1:
        return body
    from looparch_diagram.documents.kinds.markdown import essence

    return essence(body.decode(errors="replace")).encode()


def is_ours(content: bytes) -> bool:
    """Whether looparch wrote the whole file. A document with an embedded part is the user's."""
    # Formatters change the space around a stamp, and after it stands only what closes a file.
    if re.search(rf'(?:<!-- |%% |// |"){PATTERN}(?: -->|"\s*}})?\s*\Z'.encode(), content[-_TAIL_BYTES:]):
        return True
    frames = (known.frame for known in FORMATS.values() if known.is_binary)
    return any(re.search(frame.pattern(PATTERN), content[-_TAIL_BYTES:]) for frame in frames)
