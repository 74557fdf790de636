"""What a picture calls the repositories of its loops and systems."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from looparch_diagram.analysis.view import View
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import WHOLE_REPOSITORY, System


class Repositories:
    """Names each as OWNER/NAME, with its host if two would be alike. One with no address goes by its id."""

    def __init__(self, view: View) -> None:
        cards: tuple[Loop | System, ...] = (*view.loops, *view.systems)
        keys = {
            written: repository_key(written) for written in {card.repository for card in cards} if written
        }
        paths = {key: key.partition("/")[2] or key for key in keys.values()}
        uses = Counter(paths.values())
        self._names = {written: paths[key] if uses[paths[key]] == 1 else key for written, key in keys.items()}

    def of(self, card: Loop | System) -> str | None:
        """The repository that defines a loop, or that a system is a part of."""
        if card.repository:
            return self._names[card.repository]
        is_outside = isinstance(card, System) and card.area in (None, WHOLE_REPOSITORY)
        return None if is_outside else card.repository_id

    def shared(self, systems: Iterable[System]) -> dict[str, list[System]]:
        """The systems of each repository that has several."""
        found = defaultdict(list)
        for system in systems:
            if name := self.of(system):
                found[name].append(system)
        return {name: parts for name, parts in found.items() if len(parts) > 1}
