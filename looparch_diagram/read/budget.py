"""The limits that hold for all the files of a project together."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import yaml

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.yaml_tree import has_more_values

Measure = Literal["bytes", "values", "scanned values", "includes", "names", "systems", "loops", "links"]

# The most that there may be, and what a message calls it.
_LIMITS: dict[Measure, tuple[int, str]] = {
    "bytes": (limits.INPUT_BYTES, f"{limits.INPUT_BYTES >> 20} MB of text"),
    "values": (limits.NODES, f"{limits.NODES:,} values, with its aliases written out"),
    "scanned values": (limits.SCANNED_NODES, f"{limits.SCANNED_NODES:,} values in its scanned files"),
    "includes": (limits.INCLUDES, f"{limits.INCLUDES:,} includes"),
    "names": (limits.NAMES_SEARCHED, f"{limits.NAMES_SEARCHED:,} file names for its patterns to search"),
    "systems": (limits.SYSTEMS, f"{limits.SYSTEMS:,} systems"),
    "loops": (limits.LOOPS, f"{limits.LOOPS:,} loops"),
    "links": (limits.LINKS, f"{limits.LINKS:,} links"),
}


class LimitError(LooparchError):
    """A limit was passed, which ends the reading of the whole project."""


class Budget:
    """Counts what a project's files hold, and raises `LimitError` past a limit."""

    def __init__(self) -> None:
        self._spent: Counter[Measure] = Counter()
        self._systems: set[str] = set()

    def spend(self, measure: Measure, amount: int, source: Source, offset: int = 0) -> None:
        self._spent[measure] += amount
        most, words = _LIMITS[measure]
        if self._spent[measure] > most:
            message = f"the architecture has more than the limit of {words}"
            hint = "narrow the pattern" if measure == "names" else "make several architectures of it"
            raise LimitError(findings=[source.finding(offset, offset + 1, "limit", message, hint)])

    def spend_system(self, identifier: str, source: Source, offset: int = 0) -> None:
        """Counts a system once, however many files declare it."""
        if identifier not in self._systems:
            self._systems.add(identifier)
            self.spend("systems", 1, source, offset)

    def check_values_ahead(self, sources: Sequence[Source]) -> None:
        """Refuses files that pass the limit together, before any of them is parsed."""
        left = limits.NODES - self._spent["values"]
        sources = [source for source in sources if not source.is_scanned]
        with suppress(yaml.YAMLError):  # A broken file is explained when it is parsed.
            if len(sources) > 1 and has_more_values(sources, left):
                self.spend("values", left + 1, sources[-1])

    def spend_text(self, source: Source) -> Source:
        """Counts a file's text, unless it is a scan, which holds every prompt of an organisation."""
        if not source.is_scanned:
            self.spend("bytes", len(source.text.encode(errors="replace")), source)
        return source
