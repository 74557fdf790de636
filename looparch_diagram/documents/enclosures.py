"""Which lines of a document are code or the like, where a marker is not filled."""

import re
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from looparch_diagram.documents.syntax import MARGIN, margin_below

# What a line is inside, if a marker there cannot be filled: code or the like that is closed, that is made
# by indentation or that is never closed, or a directive of MyST.
Enclosure = Literal["example", "indented", "unclosed", "directive"]

_VERBATIM_HTML = re.compile(r"(?is)<(pre|script|style|textarea)\b.*?(?:</\1>|\Z)")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*\n")
# An admonition or a tab of MkDocs, a footnote or a definition. Its indented content is no code.
_BLOCK = re.compile(rf"{MARGIN}(?:(?:!!!|\?\?\?\+?|===[!+]*(?= )) *[\w\"]|\[\^[^\]\s]+\]:|[:~][ \t])")
_INDENT = "    "
_DEEPEST_BLOCK = 5
# A directive of MyST whose content is Markdown, though it is fenced as code is.
_MYST_PROSE = re.compile(r"\{(?!code|literal|mermaid|math|raw|eval-rst)[\w-]+\}")
# In reStructuredText, a paragraph that ends in two colons, or a directive whose content is literal.
_OPENS_LITERAL = re.compile(
    rf"(?>{MARGIN})(?:\.\. +(?:code|code-block|sourcecode|parsed-literal|raw)::|(?!\.\. ).*::$)"
)
_FIELD = re.compile(rf"(?>{MARGIN}):[^:]+: ")


def in_markdown(lines: list[str], is_mdx: bool) -> dict[int, Enclosure]:
    """What encloses each such line, by its index."""
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    if is_mdx:
        parser.disable("code")  # MDX has no indented code.
    front_matter = _FRONT_MATTER.match("\n".join(lines))
    skipped = front_matter[0].count("\n") if front_matter else 0
    lines = [""] * skipped + lines[skipped:]
    for _ in range(_DEEPEST_BLOCK):
        enclosed: dict[int, Enclosure] = dict.fromkeys(range(skipped), "example")
        for token in parser.parse("\n".join([*lines, ""])):
            enclosed |= _enclosed_by(token, lines)
        lines, before = _without_blocks(lines, enclosed), lines
        if lines == before:
            break
    return enclosed


def _enclosed_by(token: Token, lines: list[str]) -> dict[int, Enclosure]:
    first, end = token.map or (0, 0)
    if token.type == "code_block":
        return dict.fromkeys(range(first, end), "indented")
    if token.type == "fence" and _MYST_PROSE.match(token.info.strip()):
        inner = in_markdown(token.content.split("\n"), is_mdx=False)
        return {index: inner.get(index - first - 1, "directive") for index in range(first, end)}
    if token.type == "fence":
        is_closed = token.content.count("\n") == end - first - 2
        return dict.fromkeys(range(first, end), "example" if is_closed else "unclosed")
    if token.type != "html_block":
        return {}
    if token.content.lstrip().startswith("<!--"):
        return dict.fromkeys(range(first + 1, end), "example")
    return _verbatim_html(lines, first, end)


def _verbatim_html(lines: list[str], first: int, end: int) -> dict[int, Enclosure]:
    enclosed: dict[int, Enclosure] = {}
    text = "\n".join(lines[first:end])
    for found in _VERBATIM_HTML.finditer(text):
        start = first + text.count("\n", 0, found.start())
        # A blank line may end Markdown's block before the element ends.
        is_closed = any(f"</{found[1]}>".lower() in line.lower() for line in lines[start:])
        indexes = range(start, start + found[0].count("\n") + 1)
        enclosed |= dict.fromkeys(indexes, "example" if is_closed else "unclosed")
    return enclosed


def _without_blocks(lines: list[str], enclosed: dict[int, Enclosure]) -> list[str]:
    """Turns each outermost block into an empty heading, and moves its content out to stand below."""
    result, margin = [], None
    for index, written in enumerate(lines):
        line = written.expandtabs(len(_INDENT))
        if margin is not None and line.startswith(margin + _INDENT):
            result.append(margin + line.removeprefix(margin + _INDENT))
        elif margin is not None and line.strip() in ("", margin.strip()):
            result.append(written)
        elif index not in enclosed and (block := _BLOCK.match(line)):
            margin = margin_below(block["margin"])
            result.append(block["margin"] + "#")
        else:
            # A block's first paragraph may run on with no indentation.
            margin = margin if margin is not None and lines[index - 1].strip() else None
            result.append(written)
    return result


def in_rst(lines: list[str]) -> dict[int, Enclosure]:
    """The lines of literal blocks, by their indexes."""
    enclosed: dict[int, Enclosure] = {}
    opened_at, starts_a_field = None, False
    for index, written in enumerate(lines):
        line = written.expandtabs().rstrip()
        if opened_at is not None and not line[: opened_at + 1].strip():
            enclosed[index] = "example"
            if starts_a_field and line:
                # A field's text may go on at any depth, so the block ends left of its own first line.
                opened_at, starts_a_field = len(line) - len(line.lstrip()) - 1, False
        else:
            opening = _OPENS_LITERAL.match(line)
            opened_at = opening.end("margin") if opening else None
            starts_a_field = _FIELD.match(line) is not None
    return enclosed
