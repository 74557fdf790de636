"""Names in which `*` stands for any text. Case never counts."""

from functools import lru_cache


def matches(pattern: str, text: str) -> bool:
    first, *rest = pattern.casefold().split("*")
    text = text.casefold()
    if not rest:
        return text == first
    *middle, last = rest
    start, end = len(first), len(text) - len(last)
    if start > end or not (text.startswith(first) and text.endswith(last)):
        return False
    for piece in middle:
        found = text.find(piece, start, end)
        if found < 0:
            return False
        start = found + len(piece)
    return True


def any_matches(patterns: frozenset[str], text: str) -> bool:
    names, starred = _names_and_patterns(patterns)
    return text.casefold() in names or any(matches(pattern, text) for pattern in starred)


@lru_cache(maxsize=64)
def _names_and_patterns(patterns: frozenset[str]) -> tuple[set[str], list[str]]:
    """The plain names, to look up, and the patterns, to try one by one."""
    return {pattern.casefold() for pattern in patterns}, [pattern for pattern in patterns if "*" in pattern]
