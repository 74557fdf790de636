"""One part of a project: the systems and loops of a written file, or those that a source found."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from looparch_diagram.errors import Finding
from looparch_diagram.model.architecture import Repository, Unread
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.read.syntax.span import Position, Span
from looparch_diagram.read.syntax.tree import Place

# The rules of notices. The first says that something could not be read.
UNREAD_WORKFLOW = "unread-workflow"
IGNORED_SETTING = "ignored-setting"
UNFAMILIAR_AGENT = "unfamiliar-agent"
NOT_COMPILED = "not-compiled"
STALE_LOCK = "stale-lock"


class Notice(NamedTuple):
    """A warning of `lint` that only reading a loop's definition can show."""

    rule: str
    span: Span
    message: str
    hint: str
    # The ids of the loops that it concerns.
    loops: tuple[str, ...] = ()
    # Where it stands, as PATH:LINE from the root of its repository.
    place: str = ""

    @property
    def finding(self) -> Finding:
        return self.span.finding(self.rule, self.message, self.hint, "warning")


@dataclass(frozen=True, kw_only=True, eq=False)
class Part:
    """What one file or one checkout adds to an architecture."""

    id: str
    name: str = ""
    systems: tuple[System, ...] = ()
    loops: tuple[Loop, ...] = ()
    repositories: tuple[Repository, ...] = ()
    unread: tuple[Unread, ...] = ()
    problems: tuple[Notice, ...] = ()
    # Its cards were found in definitions, now or by `scan`, so that nobody can edit them.
    is_found: bool = True
    # Where each thing was found. A place with no span of its own is shown at the nearest one above it.
    #   ()   ("systems", ID)   ("loops", ID)   ("loops", ID, "startedBy" or another key of the format)
    #   ("loops", ID, "observe" or "act", SYSTEM)   ("loops", ID, "trigger", VALUE)
    #   ("loops", ID, "tools", TOOL)
    spans: Mapping[Place, Span] = field(default_factory=dict)

    def position(self, place: Place) -> Position:
        """Where a place was found, or else the nearest one above it."""
        depths = [depth for depth in range(len(place), 0, -1) if place[:depth] in self.spans]
        spans = [self.spans[place[:depth]] for depth in depths] or [self.spans[()]]
        return Position(spans[0], max(depths, default=0), spans)

    def with_loop_ids(self, new: Mapping[str, str]) -> "Part":
        """The same part, in which each loop that `new` names has its new id."""

        def moved(place: Place) -> Place:
            return (
                ("loops", new.get(str(place[1]), place[1]), *place[2:]) if place[:1] == ("loops",) else place
            )

        return replace(
            self,
            loops=tuple(replace(loop, id=new[loop.id]) if loop.id in new else loop for loop in self.loops),
            problems=tuple(
                notice._replace(loops=tuple(new.get(loop, loop) for loop in notice.loops))
                for notice in self.problems
            ),
            spans={moved(place): span for place, span in self.spans.items()},
        )
