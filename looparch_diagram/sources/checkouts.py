"""Reads a repository's folder as one part of a project."""

import os
from dataclasses import replace

from looparch_diagram.model.loop import links_of
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.sources.github import read_repository
from looparch_diagram.sources.no_agents import NoAgentsError
from looparch_diagram.sources.repository import Checkout, Repository


def read_checkout(checkout: Checkout, files: FileSystem, budget: Budget) -> Repository:
    """A repository may have no agent, yet or any more. Any other folder without one is a mistake."""
    try:
        repository = read_repository(checkout, files)
    except NoAgentsError as error:
        if not (files.is_folder(checkout.folder / ".github") or os.path.lexists(checkout.folder / ".git")):
            raise
        return replace(error.repository, why_empty=tuple(error.findings))
    source = repository.position(()).span.source
    for system in repository.systems:
        budget.spend_system(system.id, source)
    budget.spend("loops", len(repository.loops), source)
    budget.spend("links", sum(len(links_of(loop)) for loop in repository.loops), source)
    return repository
