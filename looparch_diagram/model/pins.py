"""Where a layout file says that the cards of a view stand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from looparch_diagram.model.index import CardKey

LAYOUT_SUFFIX = ".layout.yaml"
LAYOUT_VERSION = 1
# A document's page has room for so many columns.
PAGE_COLUMNS = 5


class Filters(NamedTuple):
    """What a view shows. `focus` is written KIND:ID, and the owners and tags are sorted."""

    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    focus: str | None = None
    depth: int = 1
    repositories: tuple[str, ...] = ()


class Form(NamedTuple):
    """The options that change where cards stand."""

    fit: str = "screen"
    direction: str = "LR"
    lines: str = "auto"

    @classmethod
    def of(cls, fit: str, direction: str, lines: str) -> "Form":
        """The form of these options. A slide is arranged as a screen is, so they share their pins."""
        return cls("screen" if fit == "slide" else fit, direction, lines)


@dataclass(frozen=True)
class PinnedView:
    """The columns of one view. Its ids need not exist any more, and it need not name every card."""

    filters: Filters
    form: Form
    # Each from the top, and all loops or all systems.
    columns: tuple[tuple[CardKey, ...], ...] = ()
    # For each loop, the systems to which it has a line.
    lines: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # The file that it was read from. Pins that are only held in memory have none.
    file: str | None = field(default=None, compare=False)
    # The line in that file of each id that the architecture does not have.
    unknown: Mapping[CardKey, int] = field(default_factory=dict, compare=False)

    @property
    def key(self) -> tuple[Filters, Form]:
        return self.filters, self.form

    @property
    def options(self) -> dict[str, tuple[str, ...]]:
        """What tells it from other views, by the names of the command line's options."""
        form, filters = self.form, self.filters
        options = {
            "fit": (form.fit,),
            "direction": (form.direction,) if form.direction != Form().direction else (),
            "lines": (form.lines,) if form.lines != Form().lines else (),
            "repository": filters.repositories,
            "owner": filters.owners,
            "tag": filters.tags,
            "focus": (filters.focus,) if filters.focus else (),
            "depth": (str(filters.depth),) if filters.depth != Filters().depth else (),
        }
        return {name: values for name, values in options.items() if values}

    @property
    def flags(self) -> str:
        """Its options, ready to paste into a shell."""
        import shlex

        return " ".join(
            f"--{name} {shlex.quote(value)}" for name, values in self.options.items() for value in values
        )


def with_form(pins: Iterable[PinnedView], form: Form) -> PinnedView | None:
    """The pins that a picture follows. A page with none of its own follows the screen's, if they fit it."""
    by_form = {pinned.form: pinned for pinned in pins}
    on_screen = by_form.get(form._replace(fit="screen"))
    if (
        form not in by_form
        and on_screen
        and form.direction == "LR"
        and len(on_screen.columns) <= PAGE_COLUMNS
    ):
        return replace(on_screen, form=form)
    return by_form.get(form)
