"""An agentic workflow, as far as it is the same for all that call it.

The source says what is meant, and the lock what really runs. Either may be missing.
"""

from dataclasses import dataclass
from functools import cached_property

from looparch_diagram.read.part import STALE_LOCK
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.gh_aw.definition import Definition, MarkdownFile, read_markdown, with_imports
from looparch_diagram.sources.gh_aw.lock import Lock, is_lock, read_lock
from looparch_diagram.sources.gh_aw.outputs import SafeOutput, outputs_of_lock, outputs_of_source
from looparch_diagram.sources.gh_aw.setup import add_definition, add_lock, secrets_of
from looparch_diagram.sources.gh_aw.triggers import has_trigger, starts_of_source
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Workflow
from looparch_diagram.sources.github.actions.starts import Start, starts_of
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.setup import Setup
from looparch_diagram.sources.github.syntax.values import Value, opens_frontmatter
from looparch_diagram.words import listed, quoted

COMPILE = "run `gh aw compile`, and commit the lock"


@dataclass(frozen=True, eq=False)
class AgenticWorkflow(Workflow):
    """`path` is that of its lock. `value` is the lock's head or, with no lock, the source's frontmatter."""

    main: MarkdownFile | None
    lock: Lock | None

    @cached_property
    def jobs(self) -> dict[str, Value]:
        return {}

    @property
    def span(self) -> Span:
        return (self.main.frontmatter if self.main else self.value)["on"].span

    def declared(self, kind: str) -> Value:
        compiled = super().declared(kind)
        return compiled if compiled or not self.main else self.main.frontmatter["on"]["workflow_call"][kind]

    @cached_property
    def definition(self) -> Definition | None:
        return with_imports(self.main, self.folder) if self.main else None

    @cached_property
    def starts(self) -> list[Start]:
        if self.main is None:
            return starts_of(self.value["on"], self.folder)
        return _as_compiled(
            starts_of_source(self.main.frontmatter["on"], self.folder), self.lock, self.folder
        )

    @cached_property
    def condition(self) -> str:
        if self.main:
            return self.main.frontmatter["if"].text
        return self.lock.condition(self.folder) if self.lock else ""

    @cached_property
    def outputs(self) -> list[SafeOutput]:
        if self.definition:
            return _outputs(self.definition, self.lock, self.folder)
        return (self.lock and outputs_of_lock(self.lock)) or []

    @cached_property
    def secrets(self) -> set[str]:
        return secrets_of(self.definition, self.lock)

    @cached_property
    def setup(self) -> Setup:
        setup = Setup(self.span.source, self.folder)
        if self.definition:
            add_definition(setup, self.definition, self.folder)
        if self.lock and setup.is_wanted:
            add_lock(setup, self.lock, self.definition.prompt if self.definition else "", self.folder)
        return setup


def agentic_workflow(path: str, folder: Folder) -> AgenticWorkflow | None:
    """The one whose lock has this path, or will have it once it is compiled."""
    written = path.removesuffix(LOCK_SUFFIX) + ".md"
    source, compiled = folder.read(written), folder.read(path)
    part = read_markdown(written, source, folder) if source and opens_frontmatter(source.text) else None
    main = part if part and has_trigger(part.frontmatter) else None
    lock = read_lock(path, folder) if main or (compiled and is_lock(compiled)) else None
    if lock:
        return AgenticWorkflow(path, lock.head, folder, main, lock)
    return AgenticWorkflow(path, main.frontmatter, folder, main, None) if main else None


def _as_compiled(starts: list[Start], lock: Lock | None, folder: Folder) -> list[Start]:
    """The source's starts, with the lock's times for its schedules and any events that only the lock has."""
    if lock is None:
        return starts
    compiled, events = starts_of(lock.head["on"], folder), {start.event for start in starts}
    written = [start for start in starts if start.event == "schedule"]
    crons = [start for start in compiled if start.event == "schedule"]
    added = [start for start in compiled if start.event not in events]
    extra = sorted({start.event for start in added} - {"workflow_dispatch", "workflow_call"})
    if starts and extra:
        message = f"the lock also runs on {listed(map(quoted, extra))}, which this file does not name"
        folder.warn(starts[0].span, message, COMPILE, STALE_LOCK)
    elif {start.cron for start in written if start.cron} - {start.cron for start in crons} or (
        written and not crons
    ):
        folder.warn(written[0].span, "the lock has another schedule than this file", COMPILE, STALE_LOCK)
    if not lock.refuses_forks:
        starts = [start._replace(barrier=start.barrier._replace(own_branch=False)) for start in starts]
    timed = [cron._replace(span=written[0].span) for cron in crons] if written else []
    return [*timed, *(start for start in starts if start.event != "schedule"), *added]


def _outputs(definition: Definition, lock: Lock | None, folder: Folder) -> list[SafeOutput]:
    """The writes of the lock and of its source together: one runs today, and the other once compiled."""
    written, compiled = outputs_of_source(definition), outputs_of_lock(lock) if lock else None
    if compiled is None:
        # An import that was not read may hold an output, and then there is no default.
        # Nor did the compilers from before safe outputs add one.
        has_default = not definition.missing and (lock is None or lock.reads_only)
        return [output for output in written if has_default or not output.is_default]
    running = {output.destination for output in compiled}
    written = [output for output in written if not output.is_default or output.destination in running]
    meant = {output.destination for output in written}
    only_compiled = [output for output in compiled if output.destination not in meant]
    only_written = [output for output in written if output.destination not in running]
    if only_written or (only_compiled and not definition.missing):
        span: Span = only_written[0].span if only_written else definition.first("safe-outputs").span
        names = sorted({quoted(output.name) for output in (*only_written, *only_compiled)})
        folder.warn(span, f"this file and its lock differ in {listed(names)}", COMPILE, STALE_LOCK)
    return [*written, *only_compiled]
