"""Draw and check loop architectures. Only the names exported here are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from looparch_diagram.analysis.diff.change import Change
    from looparch_diagram.analysis.exposure import Exposure
    from looparch_diagram.api import diff, exposure, lint, load, render
    from looparch_diagram.errors import Finding, LooparchError
    from looparch_diagram.model.architecture import Architecture
    from looparch_diagram.model.loop import Loop
    from looparch_diagram.model.system import System
    from looparch_diagram.model.trigger import Trigger

__all__ = [
    "Architecture",
    "Change",
    "Exposure",
    "Finding",
    "Loop",
    "LooparchError",
    "System",
    "Trigger",
    "diff",
    "exposure",
    "lint",
    "load",
    "render",
]

_HOMES = {
    "Change": "analysis.diff.change",
    "Exposure": "analysis.exposure",
    "Finding": "errors",
    "Loop": "model.loop",
    "LooparchError": "errors",
    "System": "model.system",
    "Trigger": "model.trigger",
}


def __getattr__(name: str) -> Any:
    # On demand, since the command line passes through here and should load only what it runs.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
