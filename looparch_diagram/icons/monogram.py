"""The letters that stand for a system which has no picture."""

import re

# Bracketed asides and joining words say little about a name.
_ASIDE = re.compile(r"\([^()]*\)")
_MINOR_WORDS = frozenset({"a", "an", "and", "at", "for", "in", "of", "on", "the", "to"})


def monogram(name: str) -> str:
    """The initials of the first two words: `Help Desk` gives `HD`, and `Billing` gives `B`."""
    words = _words(_ASIDE.sub(" ", name)) or _words(name) or ["?"]
    major = [word for word in words if word not in _MINOR_WORDS and word != "The"] or words
    first, *others = (_initial(word) for word in major[:2])
    return first + others[0] if others and _is_narrow(first) and _is_narrow(others[0]) else first


def _words(name: str) -> list[str]:
    if name.isascii():
        return re.findall(r"[A-Za-z0-9][A-Za-z0-9']*", name)
    import regex

    return regex.findall(r"(?:(?=[\p{L}\p{N}\p{So}\p{Extended_Pictographic}])\X['’]?)+", name)


def _initial(word: str) -> str:
    if word.isascii():
        return word[0].upper()
    import regex

    letter: str = regex.findall(r"\X", word)[0]
    # The capital of `ß` is two letters.
    return letter.upper() if len(letter.upper()) == len(letter) else letter


def _is_narrow(initial: str) -> bool:
    """Whether two fit on a tile and read as initials: not emoji, ideographs or letters that join."""
    return (initial.isupper() or initial.isdigit()) and initial[0] < "\u2000"
