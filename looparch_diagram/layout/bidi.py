"""Which way text runs: the Unicode Bidirectional Algorithm (UAX #9), whose rules the comments name.

It leaves out embeddings, overrides and isolates, since `words.printable` lets none through.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
# Every viewer honours these. Some ignore SVG's `direction`, which also swaps the ends of `text-anchor`.
START_RIGHT_TO_LEFT, END_DIRECTION = "\u202b", "\u202c"

_STRONG = ("L", "R", "AL")
# How each resolved class counts for the neutrals beside it.
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_DEEPEST_BRACKETS = 63


def is_right_to_left(text: str) -> bool:
    """A text takes the direction of its first letter."""
    if text.isascii():
        return False
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in _STRONG), "L") != "L"


def in_direction(line: str, right_to_left: bool) -> str:
    """A line of a paragraph, with a mark in front if on its own it would run the other way."""
    if is_right_to_left(line) == right_to_left:
        return line
    return (RIGHT_TO_LEFT_MARK if right_to_left else LEFT_TO_RIGHT_MARK) + line


def marks_around(line: str) -> tuple[str, str]:
    """What must stand before and after a line for it to run its own way on a left-to-right page.

    They are XML references, since code hosts warn of a file that holds the characters themselves.
    """
    if not is_right_to_left(line):
        return "", ""
    return f"&#{ord(START_RIGHT_TO_LEFT)};", f"&#{ord(END_DIRECTION)};"


def levels(line: str, right_to_left: bool) -> list[int]:
    """The embedding level of each character. Those at an odd level run from right to left."""
    base = "R" if right_to_left else "L"
    classes = [unicodedata.bidirectional(character) or "L" for character in line]
    kept = [index for index, kind in enumerate(classes) if kind != "BN"]  # X9
    kinds = _resolve_weak([classes[index] for index in kept], base)
    _resolve_brackets("".join(line[index] for index in kept), kinds, base)
    for start, end in _runs_of([kind not in _SIDES for kind in kinds]):  # N1, N2
        before = _SIDES[kinds[start - 1]] if start else base
        after = _SIDES[kinds[end]] if end < len(kinds) else base
        kinds[start:end] = [before if before == after else base] * (end - start)
    resolved = dict(zip(kept, kinds, strict=True))
    found, kind = [], base
    for index in range(len(line)):  # I1, I2
        kind = resolved.get(index, kind)
        found.append(1 if kind == "R" else 0 if kind == base else 2)
    return found


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The indexes of runs at these levels, from left to right (L2)."""
    order = list(range(len(run_levels)))
    for level in (2, 1):
        for start, end in _runs_of([own >= level for own in run_levels]):
            order[start:end] = reversed(order[start:end])
    return order


def _resolve_weak(classes: list[str], base: str) -> list[str]:
    """Accents, digits and what stands between digits."""
    kinds: list[str] = []
    letter = base
    for kind in classes:
        if kind == "NSM":  # W1
            kind = kinds[-1] if kinds else base
        elif kind in _STRONG:
            letter = kind
        if kind == "EN" and letter == "AL":  # W2
            kind = "AN"
        kinds.append("R" if kind == "AL" else kind)  # W3
    for index in range(1, len(kinds) - 1):  # W4
        before, kind, after = kinds[index - 1 : index + 2]
        if before == after and (before, kind) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            kinds[index] = before
    for start, end in _runs_of([kind == "ET" for kind in kinds]):  # W5
        if "EN" in kinds[max(0, start - 1) : end + 1]:
            kinds[start:end] = ["EN"] * (end - start)
    letter = base
    for index, kind in enumerate(kinds):  # W7
        letter = kind if kind in _STRONG else letter
        if kind == "EN" and letter == "L":
            kinds[index] = "L"
    return kinds


def _resolve_brackets(text: str, kinds: list[str], base: str) -> None:
    """Both brackets of a pair take one direction (N0)."""
    for start, end in sorted(_bracket_pairs(text)):
        inside = {_SIDES[kind] for kind in kinds[start + 1 : end] if kind in _SIDES}
        if inside:
            before = next((_SIDES[kind] for kind in reversed(kinds[:start]) if kind in _SIDES), base)
            kinds[start] = kinds[end] = base if base in inside else before


def _bracket_pairs(text: str) -> Iterator[tuple[int, int]]:
    closers: list[str] = []
    starts: list[int] = []
    for index, character in enumerate(text):
        if unicodedata.category(character) == "Ps" and unicodedata.mirrored(character):
            if len(closers) == _DEEPEST_BRACKETS:
                return
            # A closing bracket comes next in Unicode, or next but one, as `]` does.
            closers.append(chr(ord(character) + (2 if character in "[{［｛" else 1)))
            starts.append(index)
        elif character in closers:
            while closers.pop() != character:
                starts.pop()
            yield starts.pop(), index


def _runs_of(flags: list[bool]) -> Iterator[tuple[int, int]]:
    """Where each run of true values starts and ends."""
    start = 0
    for flag, run in groupby(flags):
        end = start + len(list(run))
        if flag:
            yield start, end
        start = end
