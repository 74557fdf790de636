"""Small pieces of English for messages and labels, the matching of names, and digests."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from hashlib import sha256

# Control characters, lone surrogates, non-characters and direction overrides: XML refuses most of
# them, and the rest can redraw a terminal or reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_SPACES = re.compile("[ \t\r\n\x85\u2028\u2029]+")
_LONGEST_QUOTE = 80


def printable(text: str) -> str:
    """Replace what cannot be shown, keeping tabs and line feeds."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Printable text on a single line, with single spaces."""
    return printable(_SPACES.sub(" ", text)).strip()


def quoted(text: str) -> str:
    """A user's value as it appears inside a message."""
    line = one_line(text)
    return f"`{line}`" if len(line) <= _LONGEST_QUOTE else f"`{line[:_LONGEST_QUOTE]}…`"


def shorten(text: str, letters: int) -> str:
    """On one line of at most so many letters, cut at a word if that is near, with an ellipsis."""
    line = one_line(text)
    return line if len(line) <= letters else re.sub(r"[,;:]? \S{0,20}$", "", line[:letters]) + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def some_of(names: Sequence[str], most: int = 30) -> str:
    """Such as "a, b and 12 more". As many as a tooltip holds, unless `most` says."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold()[:_LONGEST_QUOTE], by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str], otherwise: str) -> str:
    match = nearest(word, choices)
    return f"did you mean {quoted(match)}?" if match else otherwise


def kebab(text: str) -> str:
    """The nearest valid id; empty if the text has no Latin letter or digit."""
    from unicodedata import normalize

    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", text)
    unaccented = re.sub("[\u0300-\u036f]", "", normalize("NFKD", spaced.casefold()))
    return "-".join(re.findall("[a-z0-9]+", unaccented))


def digest(content: str | bytes) -> str:
    """A short hash, long enough that nobody can make an edit that keeps it."""
    return sha256(
        content if isinstance(content, bytes) else content.encode(errors="surrogatepass")
    ).hexdigest()[:16]


def matches(pattern: str, text: str) -> bool:
    """Whether a name fits a pattern, in which `*` stands for any text. Case does not count."""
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
