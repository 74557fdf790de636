"""Markdown as a run of headings and labelled fields, however people dress the labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt

from looparch_diagram.model.blueprint import (
    CARD_LABELS,
    CHILD_DECISION,
    HANDOFF_LABELS,
    ROLLOUT_LABELS,
    SUMMARY_LABELS,
    Prose,
)
from looparch_diagram.readers.source import Source

_LABELS = {
    label.casefold(): label
    for label in (*CARD_LABELS, *SUMMARY_LABELS, *ROLLOUT_LABELS, *HANDOFF_LABELS, CHILD_DECISION)
}
# `When: x`, `**When:** x` and `**When**: x`.
_FIELD = re.compile(
    r"(?P<dress>[*_`]{0,3})(?P<label>[A-Za-z][\w ,/-]{0,70}?)"
    r"(?:(?P=dress) ?[:：]| ?[:：](?P=dress))(?P<value>.*)"
)
_PROSE_LANGUAGES = ("", "markdown", "md", "text", "txt", "plaintext", "yaml")
_DEEPEST_FENCE = 3


@dataclass
class Heading:
    level: int
    text: str
    line: int


@dataclass
class Entry:
    """A field, or with no `label` any other paragraph or list item. `depth` counts the lists around it."""

    label: str | None
    line: int
    depth: int
    markdown: str
    # What stands before a colon where that is no known label; perhaps a slip for one.
    written_label: str = field(default="", repr=False)

    @property
    def whole(self) -> str:
        return f"{self.label}: {self.markdown.strip()}" if self.label else self.markdown

    @property
    def prose(self) -> Prose:
        lines = self.markdown.strip().split("\n")
        return Prose("\n".join(plain_text(line.strip()) for line in lines), "\n".join(lines))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def plain_text(markdown: str) -> str:
    """What a reader sees of one line. Code keeps its backticks, since a picture has no font for it."""
    if not re.search(r"[*_`\\\[&<]", markdown):
        return markdown
    tokens = _parser().parseInline(markdown)[0].children or ()
    return "".join(f"`{token.content}`" if token.type == "code_inline" else token.content for token in tokens)


def outline(source: Source) -> list[Heading | Entry]:
    """A nested list or a table belongs to the field above it. So does prose between two fields of a card."""
    merged: list[Heading | Entry] = []
    loose: list[Entry] = []
    for item in _items(source.text.replace("\xa0", " "), first_line=1, fences=0):
        last = merged[-1] if merged else None
        if isinstance(item, Entry) and isinstance(last, Entry):
            if not loose and _continues(last, item):
                last.markdown += "\n" + "- " * (item.depth > last.depth) + item.whole
                continue
            if item.label is None and last.label in CARD_LABELS:
                loose.append(item)
                continue
            if item.label in CARD_LABELS[1:6]:
                last.markdown += "".join(f"\n{entry.markdown}" for entry in loose)
        loose = []
        merged.append(item)
    return merged


def _continues(last: Entry, item: Entry) -> bool:
    if item.label and (last.label is None or last.label == CHILD_DECISION or not last.depth):
        return False
    is_list_under_prose = last.label is None and not last.depth
    return (item.depth > last.depth and not is_list_under_prose) or (
        item.label is None
        and (item.markdown.startswith("|") or not last.markdown.strip())
        and not item.written_label
    )


def _items(text: str, first_line: int, fences: int) -> Iterator[Heading | Entry]:
    # Front matter would read as a heading.
    if front := re.match(r"---\r?\n(?:(?![#\r\n]|When:).*\n)+?---\r?\n", text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    tokens = _parser().parse(text)
    depth = 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        depth += token.nesting * token.type.startswith("list_item")
        line = first_line + (token.map[0] if token.map else 0)
        if token.type == "inline" and before and before.type == "heading_open":
            is_underlined_field = before.markup == "-" and any(
                entry.label for entry in _entries(token.content.split("\n"), line, depth)
            )
            if is_underlined_field:
                yield from _entries(token.content.split("\n"), line, depth)
            else:
                yield Heading(int(before.tag[1]), plain_text(token.content), line)
        elif token.type == "inline":
            yield from _entries(token.content.split("\n"), line, depth)
        elif (
            token.type in ("fence", "code_block")
            and token.info.strip() in _PROSE_LANGUAGES
            and fences < _DEEPEST_FENCE
        ):
            yield from _items(token.content, line + (token.type == "fence"), fences + 1)


def _entries(lines: Sequence[str], first_line: int, depth: int) -> Iterator[Entry]:
    """The fields of one paragraph. A line that starts no field wraps the one before."""
    entry: Entry | None = None
    for number, line in enumerate((line.strip().removesuffix("\\") for line in lines), first_line):
        found = _FIELD.fullmatch(line)
        written = found["label"].strip() if found else ""
        label = _LABELS.get(written.casefold())
        # Within a paragraph, `check:` or `missing evidence:` in lower case is just where the text wrapped.
        if entry and written.islower() and not (label in CARD_LABELS and entry.written_label.islower()):
            label = None
        if entry and not label:
            entry.markdown += ("\n" if line.startswith("|") else " ") + line
            continue
        if entry:
            yield entry
        entry = Entry(label, number, depth, found["value"] if found and label else line, written)
    if entry:
        yield entry
