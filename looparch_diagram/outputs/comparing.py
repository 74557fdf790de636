"""How generated text is compared, so that a formatter's changes count for nothing and a person's do."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.token import Token

# A row of a table in Markdown, or of a `list-table` in reStructuredText.
_ROW = re.compile(r"(?m)^(?:\||   [* ] -).*")
_JSON_KEYS = {"id", "name", "description", "subtitle", "systems", "loops"}


class TextRules(NamedTuple):
    """What counts when two texts of one kind are compared."""

    # What the text says, without the choices that a formatter makes.
    essence: Callable[[str], str] = str
    # The spaces that the essence leaves out, and that still change what a reader sees.
    spacing: Callable[[str], str] = lambda _: ""
    # For text that git merges row by row, where a digest of the rows would always conflict: all but the rows.
    outline: Callable[[str], str] | None = None

    def shown(self, text: str) -> str:
        return self.essence(text) + self.spacing(text)


def table_outline(text: str) -> str:
    """The words around the tables, but for the counts and plurals in a caption."""
    return " ".join(re.findall(r"[^\s\d\\]+", re.sub(r"s\b", "", _ROW.sub("", text))))


def json_data(text: str) -> dict[str, object] | None:
    """The data, if `text` is the JSON of an architecture."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) and data.keys() >= _JSON_KEYS else None


def is_inventory(text: str) -> bool:
    """Whether CSV has the inventory's columns and no other."""
    from looparch_diagram.sheet.inventory import HEADINGS

    return text.partition("\n")[0].strip("\ufeff\r") == ",".join(HEADINGS)


def _json_essence(text: str) -> str:
    data = json_data(text)
    return json.dumps(data | {"fingerprint": None}, sort_keys=True) if data else text


def _markdown_essence(text: str) -> str:
    """What it shows, however its tables are padded, its characters escaped and its lines wrapped."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").parse(text)
    return json.dumps([[token.type, token.info, _content(token)] for token in tokens])


def _content(token: "Token") -> str:
    if token.type == "fence":
        return "\n".join(line.rstrip() for line in token.content.splitlines() if line.strip())
    if token.type == "html_block":
        return re.sub(r"\s", "", token.content)
    addresses = [str(token.attrs[key]) for key in ("src", "href", "title") if key in token.attrs]
    if token.children is None:
        is_text = token.type in ("text", "text_special", "softbreak")
        return (token.content or " ") if is_text else f"<{token.type} {token.content} {addresses}>"
    return " ".join("".join([*addresses, *map(_content, token.children)]).split())


def _picture_spacing(text: str) -> str:
    return " ".join(" ".join(re.findall(r"(?m)^[ \t]*(<(?:img|source)[^<>]*)", text)).split())


def _rst_spacing(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n")))


EXACT = TextRules()
JSON = TextRules(_json_essence, outline=lambda text: "" if json_data(text) else text)
CSV = TextRules(
    lambda text: text.removeprefix("\ufeff").replace("\r\n", "\n"),
    outline=lambda text: "" if is_inventory(text) else text,
)
MARKDOWN_TEXT = TextRules(_markdown_essence, _picture_spacing)
MARKDOWN_TABLE = MARKDOWN_TEXT._replace(outline=table_outline)
RST_TEXT = TextRules(lambda text: " ".join(text.split()), _rst_spacing)
