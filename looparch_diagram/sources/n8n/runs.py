"""What a run of a workflow can reach, through its connections, its helpers and its sub-workflows."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.sources.n8n.exports import ITSELF, Step, Workflow
from looparch_diagram.sources.n8n.triggers import CALLED


class Stop(NamedTuple):
    """A node on the way of a run, by its workflow and its name."""

    workflow: Workflow
    name: str

    @property
    def step(self) -> Step:
        return self.workflow.steps[self.name]


# Gives the outputs of a node that are not taken. With any, its helpers do not run either.
_Shut = Callable[[Stop], Collection[int]]


class Run:
    """All that a workflow can reach. `by_id` holds the workflows that may be called."""

    def __init__(self, workflow: Workflow, by_id: Mapping[str, Sequence[Workflow]]) -> None:
        self._by_id = by_id
        connected = {name for name, outputs in workflow.outputs.items() if any(outputs)} | {*workflow.helpers}
        triggers = [stop for stop in _enabled(workflow) if stop.step.start and stop.name in connected]
        # A workflow that calls itself has a trigger for that, which is then no way in.
        called = _started_by(CALLED, workflow)
        from_outside = [stop for stop in triggers if stop not in called]
        inside = self._walk(from_outside)
        self.starts = [stop for stop in triggers if stop in from_outside or stop not in inside]
        self.reached = self._walk(self.starts)
        if not self.uses_model:
            # Nodes that no trigger leads to can still be run from the editor.
            self.starts += [stop for stop in _first_nodes(workflow) if stop not in self.reached]
            self.reached = self._walk(self.starts)
        starts = (stop.step.start for stop in self.starts if not stop.step.is_disabled)
        self._is_open = any(start and start.started_by == "anyone" for start in starts)

    @property
    def uses_model(self) -> bool:
        return any(stop.step.model for stop in self.reached)

    def callees(self, stop: Stop) -> Sequence[Workflow]:
        callee = stop.step.callee
        if isinstance(callee, Workflow):
            return [callee]
        is_own = callee == ITSELF or (callee and callee == stop.workflow.id)
        return [stop.workflow] if is_own else self._by_id.get(callee or "", ())

    def asks(self, stop: Stop) -> bool:
        """Whether it asks for approval. An outsider who starts the run cannot approve it."""
        question = stop.step.question
        return question is not None and not (question.may_ask_the_starter and self._is_open)

    def unapproved(self) -> dict[Stop, None]:
        """The nodes that can run though nobody has approved."""

        def until_asked(stop: Stop) -> Collection[int]:
            return (0,) if self.asks(stop) else ()

        unasked = self._walk(self.starts, until_asked)
        # Here an item's `approved` may come from anywhere.
        unanswered = self._walk(
            (stop for stop in self.reached if not stop.step.keeps_the_answer), until_asked
        )

        def is_answer(name: str, test: Stop) -> bool:
            if not name:
                return test not in unanswered
            named = test._replace(name=name)
            return test not in unasked and named in self.reached and self.asks(named)

        def until_approved(stop: Stop) -> Collection[int]:
            if stop.step.type.endswith("HitlTool"):
                return until_asked(stop)
            return [output for output, name in stop.step.approved_outputs.items() if is_answer(name, stop)]

        return self._walk(self.starts, until_approved)

    def _walk(self, starts: Iterable[Stop], shut: _Shut = lambda stop: ()) -> dict[Stop, None]:
        """The nodes that run."""
        seen = dict.fromkeys(starts)
        pending = list(seen)
        for stop in pending:
            for following in self._after(stop, shut(stop)):
                if following.name in following.workflow.steps and following not in seen:
                    seen[following] = None
                    pending.append(following)
        return {stop: None for stop in seen if not stop.step.is_disabled}

    def _after(self, stop: Stop, shut: Collection[int]) -> Iterator[Stop]:
        workflow, outputs = stop.workflow, stop.workflow.outputs.get(stop.name, [])
        if stop.step.is_disabled:
            outputs = outputs[:1]  # It passes its input on.
        elif shut:
            outputs = [names for output, names in enumerate(outputs) if output not in shut]
        else:
            yield from (Stop(workflow, name) for name in workflow.helpers.get(stop.name, ()))
            for callee in self.callees(stop):
                yield from _started_by(CALLED, callee) or _started_by(MANUAL, callee)
        yield from (Stop(workflow, name) for names in outputs for name in names)


def _enabled(workflow: Workflow) -> list[Stop]:
    return [Stop(workflow, name) for name, step in workflow.steps.items() if not step.is_disabled]


def _started_by(trigger: Trigger, workflow: Workflow) -> list[Stop]:
    return [stop for stop in _enabled(workflow) if stop.step.start and trigger in stop.step.start.triggers]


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
