"""Text inside Markdown."""

import re
from typing import Any

from looparch_diagram.renderers.templating import Verbatim
from looparch_diagram.words import one_line, printable

# An underscore within a word is inert, and so are a colon and a full stop unless they make a link or a list.
_MEANINGFUL = re.compile(r"[\\`*\[\]|~$#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# Python-Markdown would show the backslash before some characters, and its extensions give others a meaning.
# Any other escape is captured, to be kept.
_UNPORTABLE = re.compile(r"\\[~$=]|(\\.)|\^|=(?==)|\+(?=\+)|:(?=[a-z][\w+-]*:)")


def markdown_text(value: Any) -> str:
    """One line that shows as typed in a paragraph, a list item or a table's cell."""
    text = _MEANINGFUL.sub(r"\\\g<0>", one_line(str(value)))
    text = _LIST_NUMBER.sub(r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def portable_text(value: Any) -> str:
    """As `markdown_text`, for a document that Python-Markdown may show too."""
    # Formatters undo an escape that keeps an address from becoming a link, but they leave a tag.
    text = markdown_text(value).replace(r"\://", ":<wbr/>//").replace(r"www\.", "www<wbr/>.")
    return _UNPORTABLE.sub(lambda found: found[1] or f"&#{ord(found[0][-1])};", text)


def markdown_code(text: str) -> Verbatim:
    ticks = _longer_than_any(text, least=1)
    padding = " " if "`" in text else ""
    return Verbatim(f"{ticks}{padding}{one_line(text)}{padding}{ticks}")


def markdown_fence(text: str) -> Verbatim:
    ticks = _longer_than_any(text, least=3)
    return Verbatim(f"{ticks}text\n{printable(text.replace(chr(13), ''))}\n{ticks}")


def _longer_than_any(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
