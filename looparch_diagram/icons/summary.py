"""Says what fell back and why, in one line for each cause."""

from collections import defaultdict
from collections.abc import Iterable

from looparch_diagram.icons.icon import Fallback, Icon
from looparch_diagram.words import count, listed, quoted

_MOST_NAMES = 5
_MOST_LINES = 20


def summarise(fallbacks: Iterable[Fallback]) -> tuple[str, ...]:
    by_cause: dict[str, list[Fallback]] = defaultdict(list)
    for fallback in fallbacks:
        by_cause[fallback.error.reason].append(fallback)
    groups = list(by_cause.values())
    lines = [_line(group) for group in groups[:_MOST_LINES]]
    if others := groups[_MOST_LINES:]:
        lines.append(
            f"icons: {count(len(others), 'more problem')}, for {_names(s for g in others for s in g)}"
        )
    return tuple(lines)


def _line(group: list[Fallback]) -> str:
    error = group[0].error
    drawn = listed(sorted({_kind(fallback.drawn) for fallback in group}), "or")
    line = f"{'icon' if len(group) == 1 else 'icons'} of {_names(group)}: {error.reason} (drawing {drawn})"
    return f"{line}; {error.fix}" if error.fix else line


def _names(fallbacks: Iterable[Fallback]) -> str:
    ids = list(dict.fromkeys(fallback.system for fallback in fallbacks))
    more = [f"{len(ids) - _MOST_NAMES:,} more"] if len(ids) > _MOST_NAMES else []
    return listed([*map(quoted, ids[:_MOST_NAMES]), *more])


def _kind(icon: Icon) -> str:
    return "the favicon" if icon.png else "a brand mark" if icon.mark else "initials"
