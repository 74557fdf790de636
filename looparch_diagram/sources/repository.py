"""Former names, until the last importers have moved."""

from looparch_diagram.read.part import Notice, Part

Repository = Part
WorkflowProblem = Notice
