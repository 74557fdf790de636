"""Writes a layout file. Each card has a line of its own, so that git can merge changes to different cards."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from looparch_diagram.model.pins import LAYOUT_VERSION, PinnedView
from looparch_diagram.project.pins import Anchor, LayoutFile
from looparch_diagram.read.syntax.source import LINE_END

_HEADING = """\
# Where each card stands: columns from the left, and cards from the top. Move a line to move its card.
# After a loop stand the systems to which it has a line. `looparch pin` adds new cards."""
_PLAIN = re.compile(r"(?!null$)[a-z0-9][a-z0-9:-]*(?<!:)|LR|TB")
_COMMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#]|(?<=\S)#)*+(#.*)""")


def layout_bytes(views: Iterable[PinnedView], former: LayoutFile) -> bytes:
    """A layout file, with the comments, line ends and encoding of the `former` file."""
    rows = [row for view in sorted(views, key=lambda view: (view.filters, view.form)) for row in _rows(view)]
    opening, comments = _comments(former, {anchor for anchor, _ in rows if anchor})
    lines = [*(opening if former.anchors else [_HEADING]), f"version: {LAYOUT_VERSION}", "views:"]
    for anchor, text in rows:
        indent = text[: len(text) - len(text.lstrip())]
        lines += [*(indent + comment for comment in (comments[anchor] if anchor else ())), text]
    text = "\n".join([*lines, *comments[None], ""])
    if former.source is None:
        return text.encode()
    return former.source.encoded(text.replace("\n", "\r\n") if "\r\n" in former.source.text else text)


def _rows(view: PinnedView) -> Iterator[tuple[Anchor | None, str]]:
    first, *rest = (
        f"{name}: {_text(values[0]) if len(values) == 1 else _list(values)}"
        for name, values in view.options.items()
    )
    yield (view.key, None), f"  - {first}"
    yield from ((None, f"    {option}") for option in rest)
    yield None, "    columns:" if view.columns else "    columns: []"
    for column in view.columns:
        yield None, f"      - {column[0].kind}s:"
        for card in column:
            systems = view.lines.get(card.id) if card.kind == "loop" else None
            yield (
                (view.key, card),
                f"          - {_text(card.id)}" + (f": {_list(systems)}" if systems else ""),
            )


def _text(value: str) -> str:
    return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=not value.isprintable())


def _list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(_text, values))}]"


def _comments(former: LayoutFile, kept: set[Anchor]) -> tuple[list[str], dict[Anchor | None, list[str]]]:
    """Those that open the file, and the others by the card or view on their line or next below it."""
    opening: list[str] = []
    comments: dict[Anchor | None, list[str]] = defaultdict(list)
    anchors = [(line, anchor) for line, anchor in former.anchors if anchor in kept]
    is_opening = True
    for line, text in enumerate(LINE_END.split(former.source.text) if former.source else (), 1):
        is_opening = is_opening and not text.startswith("views")
        if comment := _COMMENT.fullmatch(text):
            following = bisect_left(anchors, line, key=lambda anchor: anchor[0])
            anchor = anchors[following][1] if following < len(anchors) else None
            (opening if is_opening else comments[anchor]).append(comment[1])
    return opening, comments
