"""The fix for an id that names nothing."""

from collections.abc import Iterable

from looparch_diagram.words import kebab, nearest, quoted

# Each search for a nearest id reads every id, so a file full of mistakes gets only so many.
_MOST_COMPARISONS = 200_000


class Suggester:
    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = set(ids)
        self._nearest: dict[str, str | None] = {}

    def nearest(self, written: str) -> str | None:
        if kebab(written) in self.ids:
            return kebab(written)
        if written not in self._nearest and len(self._nearest) * len(self.ids) < _MOST_COMPARISONS:
            self._nearest[written] = nearest(written, self.ids)
        return self._nearest.get(written)

    def hint(self, written: str, otherwise: str) -> str:
        match = self.nearest(written)
        return f"did you mean {quoted(match)}?" if match else otherwise
