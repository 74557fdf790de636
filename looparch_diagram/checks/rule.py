"""What a rule is. It names a place in what it looks at; turning that into a position is not its job."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from looparch_diagram.read.syntax.span import Position
from looparch_diagram.read.syntax.tree import Place

Subject = TypeVar("Subject")


class Problem(NamedTuple):
    """What a rule found, before it has a position in a file."""

    place: Place
    message: str
    hint: str
    # The other cards that it concerns.
    related: tuple[Place, ...] = ()
    # For what has no place in the model, such as a line of a broken workflow.
    position: Position | None = None


class Rule(NamedTuple, Generic[Subject]):
    """One row of the catalogue."""

    id: str
    # The model, for most rules; or the project or one kind of input, for a rule about what is written.
    looks_at: type[Subject]
    # The first sentence of its docstring says what it finds.
    check: Callable[[Subject], Iterable[Problem]]
    # An error, such as a misspelt reference, could be the real cause of what it finds.
    needs_valid_input: bool = False
    # It finds groups of loops by their triggers, so a comment takes one trigger out and leaves the rest.
    groups_triggers: bool = False
    # What it finds may hide a breach. With a policy it is an error, which only the policy's files silence.
    guards_policy: bool = False
