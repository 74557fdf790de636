"""What a run of a workflow can reach, through its connections, its helpers and its sub-workflows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.sources.n8n.exports import ITSELF, Step, Workflow
from looparch_diagram.sources.n8n.triggers import CALLED


class Stop(NamedTuple):
    """A node on the way of a run, by its workflow and its name."""

    workflow: Workflow
    name: str

    @property
    def step(self) -> Step:
        return self.workflow.steps[self.name]


class Run:
    """`by_id` holds the workflows that may be called."""

    def __init__(self, workflow: Workflow, by_id: Mapping[str, Sequence[Workflow]]) -> None:
        self._by_id = by_id
        connected = {name for name, outputs in workflow.outputs.items() if any(outputs)} | {*workflow.helpers}
        triggers = [stop for stop in _enabled(workflow) if stop.step.start and stop.name in connected]
        # A workflow that calls itself has a trigger for that, which is then no way in.
        from_outside = [stop for stop in triggers if not _is_called(stop.step)]
        inside = self._walk(from_outside)
        self.starts = [stop for stop in triggers if stop in from_outside or stop not in inside]
        self.reached = self._walk(self.starts)
        if not self.uses_model:
            # Nodes that no trigger leads to can still be run from the editor.
            self.starts += [stop for stop in _first_nodes(workflow) if stop not in self.reached]
            self.reached = self._walk(self.starts)

    @property
    def uses_model(self) -> bool:
        return any(stop.step.model for stop in self.reached)

    def callees(self, stop: Stop) -> Sequence[Workflow]:
        callee = stop.step.callee
        if isinstance(callee, Workflow):
            return [callee]
        is_own = callee == ITSELF or (callee and callee == stop.workflow.id)
        return [stop.workflow] if is_own else self._by_id.get(callee or "", ())

    def unapproved(self) -> dict[Stop, None]:
        """The nodes that can run though nobody has approved."""
        unasked = self._walk(self.starts, lambda stop: not stop.step.asks_in)

        def is_open(stop: Stop) -> bool:
            step = stop.step
            return not (step.type.endswith("HitlTool") or (step.needs_approval and stop not in unasked))

        return self._walk(self.starts, is_open)

    def _walk(
        self, starts: Iterable[Stop], is_open: Callable[[Stop], bool] = lambda stop: True
    ) -> dict[Stop, None]:
        """The nodes that run. One that is not open shuts its first output and its helpers."""
        seen = dict.fromkeys(starts)
        pending = list(seen)
        for stop in pending:
            for following in self._after(stop, is_open):
                if following.name in following.workflow.steps and following not in seen:
                    seen[following] = None
                    pending.append(following)
        return {stop: None for stop in seen if not stop.step.is_disabled}

    def _after(self, stop: Stop, is_open: Callable[[Stop], bool]) -> Iterator[Stop]:
        workflow, outputs = stop.workflow, stop.workflow.outputs.get(stop.name, [])
        if stop.step.is_disabled:
            outputs = outputs[:1]  # It passes its input on.
        elif not is_open(stop):
            outputs = outputs[1:]
        else:
            yield from (Stop(workflow, name) for name in workflow.helpers.get(stop.name, ()))
            for callee in self.callees(stop):
                yield from (entry for entry in _enabled(callee) if _is_called(entry.step))
        yield from (Stop(workflow, name) for names in outputs for name in names)


def _enabled(workflow: Workflow) -> list[Stop]:
    return [Stop(workflow, name) for name, step in workflow.steps.items() if not step.is_disabled]


def _is_called(step: Step) -> bool:
    return step.type == "start" or (step.start is not None and CALLED in step.start.triggers)


def _first_nodes(workflow: Workflow) -> list[Stop]:
    """Those that no node feeds and no node uses, apart from working triggers."""
    fed = {name for outputs in workflow.outputs.values() for names in outputs for name in names}
    fed.update(name for names in workflow.helpers.values() for name in names)
    steps = workflow.steps.items()
    return [
        Stop(workflow, name)
        for name, step in steps
        if name not in fed and (step.is_disabled or not step.start)
    ]
