"""A contract or a blueprint on its own, as an architecture, so that every output can show it."""

from collections.abc import Sequence
from itertools import count

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.blueprint import OUTCOME, Blueprint
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.formats.document import BlueprintFile, ContractFile, Document
from looparch_diagram.words import kebab


class _Ids:
    """A valid id for each different thing, however alike their names are."""

    def __init__(self) -> None:
        self._by_thing: dict[object, str] = {}
        self._next_number: dict[str, count[int]] = {}
        self._taken: set[str] = set()

    def of(self, thing: object, name: str) -> str:
        if thing not in self._by_thing:
            stem = identifier = kebab(name) or "loop"
            while identifier in self._taken:
                identifier = f"{stem}-{next(self._next_number.setdefault(stem, count(2)))}"
            self._taken.add(identifier)
            self._by_thing[thing] = identifier
        return self._by_thing[thing]


def standalone_architecture(file: Document, budget: Budget) -> Architecture:
    if isinstance(file, BlueprintFile):
        return _of_blueprints(file)
    assert isinstance(file, ContractFile)
    architecture = _of_contracts(file)
    budget.spend("systems", len(architecture.systems), file.source)
    budget.spend("links", len(architecture.index.links), file.source)
    return architecture


def _of_contracts(file: ContractFile) -> Architecture:
    """Contracts as loops, which observe their connectors and inputs, and act on their state and outputs."""
    system_ids, loop_ids = _Ids(), _Ids()
    systems: dict[str, System] = {}

    def system(prefix: str, name: str, what: str) -> str:
        key = system_ids.of((prefix, name), f"{prefix} {name}")
        systems[key] = System(id=key, name=name or what, description=what, connector=None if prefix else name)
        return key

    loops = []
    for contract in file.contracts.values():
        observe = [
            system("", name, "Read-only connector" if name in contract.read_only else "Connector")
            for name in contract.connectors
        ]
        observe += [system("input", name, "Input") for name in contract.inputs]
        act = [system("state", contract.state_spine, "State spine")]
        act += [system("triage", name, "Triage output") for name in contract.triage_outputs]
        loop = Loop(
            id=loop_ids.of(contract.id, contract.id),
            name=contract.title or contract.id or "Loop",
            description=contract.goal,
            triggers=(),
            observe=tuple(observe),
            act=tuple(act),
            prompt="",
            model=contract.model,
            attached_contract=contract,
            stands_alone=True,
        )
        loops.append(loop)
    return Architecture(
        id=kebab(file.id) or "contracts",
        name=file.title or file.id or "Loop Contracts",
        systems=tuple(systems.values()),
        loops=tuple(loops),
        folder=file.source.folder,
    )


def blueprints_by_id(blueprints: Sequence[Blueprint]) -> dict[str, Blueprint]:
    ids = _Ids()
    return {ids.of(index, _name_of(blueprint)): blueprint for index, blueprint in enumerate(blueprints)}


def _name_of(blueprint: Blueprint) -> str:
    return blueprint.title or ("Loop card" if blueprint.is_bare else "Loop blueprint")


def _of_blueprints(file: BlueprintFile) -> Architecture:
    """Blueprints as loops with no systems, since none is guessed from their prose."""
    loops = []
    for identifier, blueprint in blueprints_by_id(file.blueprints).items():
        outcome = blueprint.fields.get(OUTCOME)
        loop = Loop(
            id=identifier,
            name=_name_of(blueprint),
            description=outcome.text if outcome and not outcome.is_gap else None,
            triggers=(),
            observe=(),
            act=(),
            prompt="",
            attached_blueprint=blueprint,
            stands_alone=True,
        )
        loops.append(loop)
    name = loops[0].name if len(loops) == 1 else "Loop cards"
    folder = file.source.folder
    return Architecture(id=kebab(name) or "loop", name=name, systems=(), loops=tuple(loops), folder=folder)
