"""Markdown as a run of headings and labelled fields, however people dress the labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from looparch_diagram.model import blueprint as terms
from looparch_diagram.model.blueprint import CARD_LABELS, Prose
from looparch_diagram.read.syntax.source import LINE_END, Source

_LABELS = {
    label.casefold(): label
    for label in (*CARD_LABELS, *terms.SUMMARY_LABELS, *terms.ROLLOUT_LABELS, *terms.HANDOFF_LABELS)
} | {terms.CHILD_DECISION.casefold(): terms.CHILD_DECISION, "proposed starting stage": terms.STAGE}
# `When: x`, `**When:** x` and `**When**: x`.
_FIELD = re.compile(
    r"(?P<dress>[*_`]{0,3})(?P<label>[A-Za-z][\w ,/-]{0,70}?)"
    r"(?:(?P=dress) ?[:：]| ?[:：](?P=dress))(?P<value>.*)"
)
_BOLD_SECTION = re.compile(rf"(\*\*|__)((?:{'|'.join(terms.SECTIONS)})\b[^*_]*?):?\1:?", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"---\r?\n(?:(?![#\r\n]|When:).*\n)+?---\r?\n")
_BOLD_LEVEL = 6
_DEEPEST_FENCE = 3


@dataclass
class Heading:
    """A Markdown heading."""

    level: int
    text: str
    line: int


class _Border:
    """A rule, or the end of a fence. What follows it is no part of a card's last field."""


@dataclass(eq=False)
class Entry:
    """A field, or with no `label` any other paragraph, item or code. `depth` counts the lists around it."""

    label: str | None
    line: int
    depth: int
    markdown: str
    # What stands before its first colon, known or not, and what marks it as a list item.
    written_label: str = ""
    bullet: str = ""
    is_code: bool = False
    # Of a card's last field: the paragraphs right after it.
    unread: list["Entry"] = field(default_factory=list)

    @property
    def whole(self) -> str:
        return f"{self.label}: {self.markdown.strip()}" if self.label else self.markdown

    @property
    def prose(self) -> Prose:
        lines = [line.strip() for line in self.markdown.strip().split("\n")]
        return Prose("\n".join(map(_plain_text, lines)), "\n".join(lines))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _plain_text(markdown: str) -> str:
    """What a reader sees of one line. Code keeps its backticks, since a picture has no font for it."""
    if not re.search(r"[*_`\\\[&<]", markdown):
        return markdown
    tokens = _parser().parseInline(markdown)[0].children or ()
    return "".join(f"`{token.content}`" if token.type == "code_inline" else token.content for token in tokens)


def outline(source: Source) -> list[Heading | Entry]:
    """The headings and entries of a text.

    A nested list, a table or code belongs to the field above it. So does prose between a card's fields.
    """
    merged: list[Heading | Entry] = []
    loose: list[Entry] = []
    is_past_border = False
    for item in _items(source.text.replace("\xa0", " "), first_line=1, fences=0):
        if isinstance(item, _Border):
            is_past_border = True
            continue
        last = merged[-1] if merged else None
        if isinstance(item, Entry) and isinstance(last, Entry):
            if not loose and _continues(last, item):
                bullet = item.bullet if item.depth > last.depth else ""
                last.markdown += f"\n{bullet}{item.whole}"
                continue
            if item.label is None and last.label in CARD_LABELS:
                loose.append(item)
                if not is_past_border:
                    last.unread.append(item)
                continue
            if item.label in CARD_LABELS[1:]:
                last.markdown += "".join(f"\n{entry.bullet}{entry.markdown}" for entry in loose)
                loose, last.unread = [], []
        merged += [*loose, item]
        loose, is_past_border = [], False
    return merged + loose


def _continues(last: Entry, item: Entry) -> bool:
    is_nested = item.depth > last.depth
    if item.label:
        return is_nested and (
            last.label in CARD_LABELS or bool(last.label and last.depth and item.label not in CARD_LABELS)
        )
    if last.label is None and not last.depth and not last.written_label:
        return False  # Plain prose only introduces what follows.
    return (
        is_nested
        or item.is_code
        or item.markdown.startswith("|")
        or not (last.markdown.strip() or item.written_label)
    )


def _items(text: str, first_line: int, fences: int) -> Iterator[Heading | Entry | _Border]:
    # Front matter would read as a heading.
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    indents = [_indent(line) for line in LINE_END.split(text)]
    # How far the bullet of each open list item is indented.
    margins: list[int] = []
    bullet = ""
    before = Token("", "", 0)
    for token in _parser().parse(text):
        start, end = token.map or (0, 0)
        line, depth = first_line + start, len(margins)
        if token.type == "list_item_open":
            margins.append(indents[start])
            bullet = f"{token.info}. " if token.info else "- "
        elif token.type == "list_item_close":
            margins.pop()
        elif token.type == "inline":
            # Markdown adds a line right under a list to its last item, but authors go by the indent.
            depths = [depth, *(sum(indent > at for at in margins) for indent in indents[start + 1 : end])]
            entries = list(_entries(token.content, line, depths, bullet))
            # Markdown takes a card's fields for a heading if `---` stands right under them.
            is_underlined_field = before.markup == "-" and any(
                isinstance(e, Entry) and e.label for e in entries
            )
            if before.type == "heading_open" and not is_underlined_field:
                yield Heading(int(before.tag[1]), _plain_text(token.content), line)
            else:
                yield from entries
        elif token.type in ("fence", "code_block"):
            yield from _fenced(token.content, line + (token.type == "fence"), depth, fences)
        elif token.type == "hr":
            yield _Border()
        before = token


def _indent(line: str) -> int:
    spaced = line.expandtabs(4)
    return len(spaced) - len(spaced.lstrip(" >"))


def _fenced(content: str, line: int, depth: int, fences: int) -> list[Heading | Entry | _Border]:
    """The entries of a fence, if it holds a card or a blueprint. Any other is code of the field above."""
    inner = list(_items(content, line, fences + 1)) if fences < _DEEPEST_FENCE else []
    if sum(isinstance(item, Entry) and item.label is not None for item in inner) > 1:
        return [*inner, _Border()]
    code = (
        f"`` {text.strip()} ``" if "`" in text else f"`{text.strip()}`"
        for text in content.split("\n")
        if text.strip()
    )
    return [Entry(None, line, depth, "\n".join(code), is_code=True)]


def _entries(paragraph: str, first_line: int, depths: list[int], bullet: str) -> Iterator[Heading | Entry]:
    """The fields of one paragraph. A line that starts no field wraps the one before."""
    entry: Entry | None = None
    lines = (line.strip().removesuffix("\\") for line in paragraph.split("\n"))
    for number, (line, depth) in enumerate(zip(lines, depths, strict=False), first_line):
        found, section = _FIELD.fullmatch(line), _BOLD_SECTION.fullmatch(line)
        written = found["label"].strip() if found else ""
        label = _LABELS.get(written.casefold())
        if entry and not section and _wraps(entry, written, label):
            entry.markdown += ("\n" if line.startswith("|") else " ") + line
            continue
        if entry:
            yield entry
        value = found["value"] if found and label else line
        entry = None if section else Entry(label, number, depth, value, written, bullet if depth > 0 else "")
        if section:
            yield Heading(_BOLD_LEVEL, section[2], number)
    if entry:
        yield entry


def _wraps(entry: Entry, written: str, label: str | None) -> bool:
    if written.islower():
        # `check:` or `missing evidence:` is just where the text wrapped, unless every label is written so.
        return not (label in CARD_LABELS and entry.written_label.islower())
    return label is None and not (written and entry.written_label and entry.label is None)
