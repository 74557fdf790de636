"""An agentic workflow's secrets, its network, and the keys of its whole definition."""

import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from looparch_diagram.model.secrets import without_secrets
from looparch_diagram.model.setup import sealed
from looparch_diagram.sources.gh_aw.definition import Definition
from looparch_diagram.sources.gh_aw.lock import Lock
from looparch_diagram.sources.github.actions.tokens import granted
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.reach import secrets_in
from looparch_diagram.sources.github.setup import Setup, events_in
from looparch_diagram.sources.github.syntax.values import texts_in
from looparch_diagram.words import digest

# The compiler gives these to jobs other than the agent's.
_OTHER_JOBS = ("on", "jobs", "safe-outputs")
# Notes for people, and the imports, which count by what they hold.
_NOT_SETUP = ("imports", "source", "metadata", "labels", "emoji")
# Settings that may be given as one word: the key that it stands for, and the word where none is given.
_SHORT_FORMS = {"engine": ("id", "copilot"), "network": ("allowed", "defaults")}
_AGENTS_JOB = re.compile(r"\n  agent:\r?\n(?:(?:   .*|\s*#.*|\r?)\n)*")
_COMPILER = re.compile(r"""(?:compiler_version":"|gh-aw \(|cli_version: "|CLI_VERSION: ")(v\d[\w.]*)""")
# A pin's comment, a mark that the compiler makes anew each time, and lines that only tell a reader.
_LOCK_NOISE = re.compile(
    r"(?<=@[0-9a-f]{40}) #[\w. /@-]*$|_[0-9a-f]{16}(?=_EOF)"
    r"|(?:(?<=- )|^ *)(?:description|required|name|WORKFLOW_DESCRIPTION|GH_AW_WORKFLOW_SOURCE\w*):"
    r"(?!.*\$\{\{).*",
)
_STEP_OR_JOB = re.compile(r" {4,6}- |  ([\w-]+):$")
# The lines into which the compiler copies a name, a limit, a model or the safe outputs.
_COPIED = re.compile(
    r"""^ *(?:GH_AW_(?:INFO_\w+|\w+_CONFIG)|\w*WORKFLOW_NAME|\w+_MODEL|timeout-minutes|Tools):"""
    r"""(?!.*secrets\.).*"""
    r"""|^ *(?:"\w+": " CONSTRAINTS.*|\{"\w+":\{.*\}|[\w-]+: (?:read|none))$""",
)
# What the compiler lists one by one: hosts, commands, actions and permissions to write.
_LISTED = re.compile(
    r"(?:--allow-tool [\\']*)?(?:Bash|shell)\([^()\n]*\)|^ *[\w-]+: write$|\buses: \S+"
    r'|(?<=[", ])[\w*][\w*-]*+(?:\.[\w-]++)+(?=\\?"[],]|,[\w*]|"? --|"?$)',
)
_CACHED_COMMIT = re.compile(r"/[0-9a-f]{40}(?=/)")


def secrets_of(definition: Definition | None, lock: Lock | None) -> set[str]:
    """The secrets of the agent's job. The lock adds the engine's key, and gh-aw's optional tokens."""
    parts = (definition.main, *definition.imported) if definition else ()
    own = [
        value.data
        for part in parts
        for key, value in part.frontmatter.entries.items()
        if key not in _OTHER_JOBS
    ]
    compiled = secrets_in(_AGENTS_JOB.findall(lock.source.text)) if lock else set()
    return secrets_in(texts_in(own)) | {name for name in compiled if not name.startswith("GH_AW_")}


def network_of(definition: Definition) -> set[str] | None:
    """Hosts, and the names of gh-aw's groups of hosts, such as `defaults`."""
    switches = (
        definition.first(*keys) for keys in (["sandbox"], ["sandbox", "agent"], ["network", "firewall"])
    )
    written = definition.each("network")
    hosts = {host for value in written for host in (value["allowed"] if value.entries else value).texts}
    if "*" in hosts or any(switch.is_false or switch.text == "disable" for switch in switches):
        return {"*"}
    if definition.missing or any("$" in host for host in hosts):
        return None
    return hosts if definition.main.frontmatter["network"] else {"defaults", *hosts}


def add_definition(setup: Setup, definition: Definition, folder: Folder) -> None:
    for part in (definition.main, *definition.imported):
        written = setup.data_of(part.frontmatter) if part.frontmatter.entries else {}
        data = {key: value for key, value in written.items() if key not in _NOT_SETUP}
        data |= {"on": events_in(on)} if (on := part.frontmatter["on"]) else {}
        for key, (inner, default) in _SHORT_FORMS.items():
            if text := part.frontmatter[key].text or default * (
                part is definition.main and not definition.each(key)
            ):
                data[key] = {inner: text}
        data |= {"permissions": dict(grants)} if (grants := granted(part.frontmatter["permissions"])) else {}
        if data:
            file = "" if part is definition.main else _CACHED_COMMIT.sub("", part.path)
            setup.texts[file] = part.frontmatter.source.text
            setup.add(file, "", data, folder)


def add_lock(setup: Setup, lock: Lock, prompt: str, folder: Folder) -> None:
    """Adds the lock, so that an edit by hand shows, but not the prompt that older compilers copy into it.

    `lock` is all of it. `lock.parts` only shrinks, and `lock.outputs` only narrows, when its source is
    narrowed and compiled again.
    """
    said = {*map(str.strip, prompt.split("\n"))}
    written = [line for line in lock.source.text.splitlines() if line.strip() not in said]
    lines = list(map(_read_line, written))
    whole = digest("\n".join(line.text for line in lines if line.text))
    # A compiler adds no credential, so a lock has one only if its source has, or is not there to tell.
    if setup.holds_a_credential or not prompt:
        lines = list(map(_read_line, without_secrets("\n".join(written)).split("\n")))
        whole = sealed(whole)
    setup.put("", "lock", whole)
    steps: list[list[str]] = []
    listed, job = set[str](), ""
    for line in dropwhile(lambda line: line.text != "jobs:", lines):
        job = line.job or job
        if line.is_first or not steps:
            steps.append([job])
        steps[-1] += line.words
        listed.update(job * item.endswith("write") + item for item in line.listed)
    parts = sorted(map(digest, {*map(" ".join, steps), *listed}))
    setup.put("", "lock.parts", " ".join(parts) or "empty")
    outputs = found[0] if (found := lock.outputs()) else {}
    setup.add(
        "", "lock", {"outputs": outputs, "handlers": lock.handlers, "env": lock.head["env"].data}, folder
    )
    if version := _COMPILER.search(lock.source.text):
        setup.put("", "compiler", f"github/gh-aw@{version[1]}")


class _Line(NamedTuple):
    """A line of a lock, without what is noise."""

    text: str = ""
    # Whether it starts a step or a job, and the id of that job.
    is_first: bool = False
    job: str = ""
    # What stays the same when a source is narrowed, and what can only become fewer.
    words: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()


@lru_cache(maxsize=16_384)  # Locks share most of their lines.
def _read_line(line: str) -> _Line:
    start, text = _STEP_OR_JOB.match(line), _LOCK_NOISE.sub("", line).strip()
    if text.startswith("#"):
        return _Line()
    own = "" if _COPIED.match(text) else text
    return _Line(
        text=text,
        is_first=bool(start),
        job=(start[1] or "") if start else "",
        words=tuple(re.findall(r"""[^\s\d,\\"']+""", _LISTED.sub("", own))),
        listed=tuple(_LISTED.findall(own)),
    )
