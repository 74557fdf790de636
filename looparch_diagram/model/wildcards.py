"""Names in which `*` stands for any text."""

from fnmatch import fnmatchcase
from functools import lru_cache


def matches(pattern: str, text: str) -> bool:
    return matches_with_case(pattern.casefold(), text.casefold())


def matches_with_case(pattern: str, text: str) -> bool:
    # To `fnmatch`, `?` and `[` would have a meaning too.
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def any_matches(patterns: frozenset[str], text: str) -> bool:
    names, starred = _names_and_patterns(patterns)
    return text.casefold() in names or any(matches(pattern, text) for pattern in starred)


@lru_cache(maxsize=64)
def _names_and_patterns(patterns: frozenset[str]) -> tuple[set[str], list[str]]:
    """The plain names, to look up, and the patterns, to try one by one."""
    return {pattern.casefold() for pattern in patterns}, [pattern for pattern in patterns if "*" in pattern]
