"""What was found out about a loop, before it has an id and its systems are named."""

from dataclasses import dataclass, field

from looparch_diagram.model.loop import Limits
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.starts import Barrier, Start
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.setup import Setup
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.words import quoted


@dataclass(kw_only=True)
class _Doubts:
    """What the files leave open, a sentence each."""

    unknown: list[str] = field(default_factory=list)
    may_write_more: bool = False

    def doubt_writes(self, sentence: str) -> None:
        """Notes something that was not read, and that may make writes of its own."""
        self.unknown.append(sentence)
        self.may_write_more = True


@dataclass(kw_only=True)
class Agent(_Doubts):
    """One run of an agent, as its step or its agentic workflow sets it up."""

    span: Span
    # The product, such as "Claude Code".
    name: str = ""
    prompt: str = ""
    model: str = ""
    # In Claude's spelling, such as `Bash(git diff:*)`. `None` is not limited.
    tools: dict[str, Span] | None = None
    limits: Limits = field(default_factory=Limits)
    uses: list[Use] = field(default_factory=list)
    # Its own check of who started it.
    barrier: Barrier = field(default_factory=Barrier)
    # It answers only to these, and their comment is its prompt.
    mentions: tuple[str, ...] = ()
    # The label that calls it as a mention does.
    label: str = ""
    # The events on which it runs with no mention.
    unprompted_on: tuple[str, ...] = ()
    # The only events that its action supports, if it is particular.
    events: tuple[str, ...] = ()
    # What it is instead if a comment can start it.
    on_comments: "Agent | None" = None
    # The action, workflow or program that seems to run it, if that could not be read.
    unread: str = ""
    # A bare call of a model may be a test of a key. It is a loop only if its job writes something.
    needs_a_write: bool = False


@dataclass(kw_only=True)
class Draft(_Doubts):
    """A loop as it is found. A job that is called in several ways, or runs several agents, is one."""

    # Where it is defined.
    span: Span
    stem: str
    name: str
    # The workflow that GitHub runs, if there is one yet.
    runs_as: str | None
    job: str = ""
    job_name: str = ""
    description: str = ""
    approval: str = ""
    agents: list[Agent] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)
    # What the steps and jobs around the agents read for them and write for them.
    uses: list[Use] = field(default_factory=list)
    minutes: int | None = None
    # The stems of the workflows that its agent may choose to call.
    may_call: list[str] = field(default_factory=list)
    setup: Setup
    secrets: set[str] = field(default_factory=set)
    # The hosts that each of its runs is held to, where that is known.
    networks: list[set[str] | None] = field(default_factory=list)
    # The workflow or the action of another repository through which its job runs the agent.
    callee: str = ""
    # The jobs in that workflow and beyond that lead to the agent. They tell apart the loops of one call.
    branch: tuple[str, ...] = ()
    is_agentic: bool = False
    enabled: bool = True

    def note_call(self, uses: str, folder: Folder) -> None:
        if folder.callee and not folder.callee.is_at_ref and "@" in uses:
            self.unknown.append(
                f"{quoted(uses)} was read as it is checked out, since the clone lacks that ref."
            )

    def note_environment(self, environment: Value) -> None:
        if name := environment.text or environment["name"].text:
            self.unknown.append(f"Whether the environment {quoted(name)} asks for a review is a setting.")
