"""Writes small repositories into the test's folder, and reads them."""

import json
from pathlib import Path
from textwrap import dedent

from support import write

from looparch_diagram.read.filesystem import Disk
from looparch_diagram.sources.github import reader
from looparch_diagram.sources.workspace import Checkout, Workspace

KEY = "${{ secrets.MODEL_KEY }}"
OWN_TOKEN = "${{ github.token }}"
WRITE = {"contents": "write", "issues": "write", "pull-requests": "write"}
OPENED = {"issues": {"types": ["opened"]}}
COMMENTED = {"issue_comment": {"types": ["created"]}}
# It checks nobody and writes nothing, so a test sees only what stands around it.
AGENT = {"id": "ask", "uses": "actions/ai-inference@v2", "with": {"prompt": "Sum it up."}}


def put(files):
    """A name with no folder is a workflow's, and `/NAME` is in the root."""
    for name, content in files.items():
        path = name.removeprefix("/") if "/" in name else f".github/workflows/{name}"
        write(dedent(content).lstrip("\n") if isinstance(content, str) else content, f"app/{path}")


def read_repository(checkout, files):
    workspace = Workspace([checkout], files)
    return reader.read(workspace.identities[0], workspace)


def read(files=None, **settings):
    put(files or {})
    return read_repository(Checkout(Path("app"), **{"repository": "acme/app", **settings}), Disk())


def workflow(*steps, on=OPENED, **job):
    return {"on": on, "jobs": {"work": {"steps": list(steps), **job}}}


def loop_of(*steps, files=None, **settings):
    (loop,) = read({"bot.yml": workflow(*steps, **settings), **(files or {})}).loops
    return loop


def claude(**inputs):
    return {"uses": "anthropics/claude-code-action@v1", "with": {"anthropic_api_key": KEY, **inputs}}


def source(frontmatter, body="Do the work."):
    return f"---\n{dedent(frontmatter).strip()}\n---\n{body}\n"


def lock(on, outputs, extra=""):
    return (
        f"# gh-aw-metadata: {{}}\nname: Bot\non: {json.dumps(on)}\njobs:\n  agent:\n    env:\n"
        f"      GH_AW_SAFE_OUTPUTS_CONFIG: {json.dumps(json.dumps(outputs))}\n{extra}"
    )


def agentic(frontmatter, files=None):
    (loop,) = read({"bot.md": source(frontmatter), **(files or {})}).loops
    return loop


def links(loop, kind="act"):
    """The systems without the repository's name, with `?` after one that is assumed."""
    return {
        link.system.removeprefix("app-") + ("?" if link.assumed else "")
        for link in loop.links
        if link.kind == kind
    }


def raised(loop):
    return {event for link in loop.links for event in link.raises or ()}


def triggers(loop):
    return {trigger.value: trigger.only for trigger in loop.triggers}


def problems(repository):
    return [(each.rule, Path(each.span.source.name).name, each.span.line) for each in repository.problems]
