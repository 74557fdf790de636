"""The model's small vocabulary that sheets are written in, for the stages that do not know the model."""

from typing import Literal

from looparch_diagram.analysis.view import GroupBy, Mark
from looparch_diagram.model.blueprint import STAGES, STEPS
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Link, LinkKind
from looparch_diagram.model.pins import PAGE_COLUMNS, Filters, Form, PinnedView
from looparch_diagram.model.system import ROLE_LABELS, Role

__all__ = [
    "LINK_LABELS",
    "PAGE_COLUMNS",
    "ROLE_LABELS",
    "STAGES",
    "STEPS",
    "AccessKind",
    "CardKey",
    "Filters",
    "Form",
    "GroupBy",
    "Link",
    "LinkKind",
    "Mark",
    "PinnedView",
    "Role",
    "ViewName",
    "ends",
]

ViewName = Literal["flow", "matrix", "card", "overview", "map"]
