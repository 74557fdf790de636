"""A loop's whole definition as keys and digests, so that `diff` sees an edit that nothing else shows.

model/setup.py describes the keys. Comments, key order, quoting and layout leave no trace in them.
"""

import json
import posixpath
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from looparch_diagram.model.secrets import credentials_in, public_line, without_secrets
from looparch_diagram.model.setup import IN_FILE, IN_PROMPT, INSTRUCTIONS, PROSE_KEY, WHOLE_TEXT, sealed
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.jobs import Job
from looparch_diagram.sources.github.actions.make import Make
from looparch_diagram.sources.github.actions.scripts import program_path, task_script
from looparch_diagram.sources.github.actions.starts import events_of
from looparch_diagram.sources.github.actions.steps import Step, local_path
from looparch_diagram.sources.github.actions.tokens import granted
from looparch_diagram.sources.github.agent_files import instructions_of, settings_of
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.setup_values import has_credential, setup_value
from looparch_diagram.sources.github.syntax.code import imported_paths, plain_code, without_comments
from looparch_diagram.sources.github.syntax.expressions import EMBEDDED
from looparch_diagram.sources.github.syntax.values import Value, json_object
from looparch_diagram.words import kebab

# What a skill, a command or a subagent can have beyond its words, and a command that it runs as it loads.
_POWERS = re.compile(
    r"""^["']?(allowed-tools|permissionMode|hooks|mcpServers)["']? *:(.*(?:\n(?!["']?\w).*)*)""", re.MULTILINE
)
_RUN_ON_LOADING = re.compile(r"(?<!\S)(?:!`|```!)[^`]+`")
# Keys that only tell a reader something.
_LABEL = re.compile(
    r"(?:|jobs\.[^.]+\.|.*\]\.)(?:name|run-name|description|author|branding|\$schema)"
    r"|(?:.*puts|on\.workflow_call\.secrets)\.[^.]+\.(?:description|required)"
)
# These mean something even with nothing in them.
_SWITCH = re.compile(
    r"(?:on|tools|safe-outputs|lock\.(?:outputs|handlers)|(?:on\.\w+\.)?inputs|on\.\w+\.secrets)\.[^.]+"
)
# A script that is run, and not only named: at the start of a command, or after a program that runs scripts.
_SCRIPT = re.compile(
    r"""(?:(?:^|[;&|(])[ \t"']*+(?:\$\{\{[^}]*\}\}|\$\{?\w+\}?"?)?"""
    r"|\b(?:python[\d.]*|node|bash|z?sh|source|ruby|tsx|ts-node|bun|deno|pwsh|run|exec|require|import"
    r"|command:|args:)(?!\w).{0,120}?(?<![\w./-]))"
    r"([\w./-]{1,200}\.(?:sh|bash|ps1|py|[cm]?[jt]s|rb)\b|(?:\w{0,40}/)?\.[\w./-]{0,200}/[\w-]++(?![./]))",
    re.MULTILINE,
)
_PROSE = re.compile("prompt|instructions|body|message", re.IGNORECASE)
_DATA = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.(?:jsonc?|toml|ya?ml)\b")

_STATUS = re.compile(r"\b(?:always|cancelled|failure|success)(?= *\()", re.IGNORECASE)
# A text of so many letters hides a credential within it as well as its whole file would.
_HARD_TO_GUESS = 200
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+")
_VERSIONED = re.compile(r"""(@[0-9a-f]{40})["']?[ ,}]*#[^\n]{0,80}?\b(v?\d+(?:\.\d+)+|v\d+)\b""")
# An agent's options that the model holds. Each gets a key of its own, apart from the rest of its command.
_OPTION = re.compile(
    r"""(?<!\S)(--(?:(?:dis)?allowed-?tools|max-turns|max-budget-usd|model|(?:append-)?system-prompt))[ =]+"""
    r"""((?:"[^"$`]*+"|'[^'$]*+'|\([^()$`;&|\n]*+\)|[\w,.:/*-])++)(?!\S)""",
    re.IGNORECASE,
)
# What an expression can put into a prompt, and that part of it which holds no secret and no outsider's words.
_CONTEXT = re.compile(r"(?<![\w.'-])(?:secrets|github|env|inputs|steps|needs)\b[\w.*-]*")
_MERE_FACT = re.compile(
    r"github\.(?:repository\w*|run_\w+|event_name|workflow|workspace|(?:.*[._])?(?:number|id|sha|url|actor|login))"
)
# What a shell runs even in the middle of a prompt.
_RUN_IN_TEXT, _BACKTICKS = r"\$\{\{.*?\}\}|\$\(.*", "|`[^`]*`"


class Setup:
    """Gathers the keys of one loop. `home` is the file that defines it, in the repository `folder`."""

    def __init__(self, home: Source, folder: Folder) -> None:
        self._home, self._folder = home, folder
        self.is_wanted = folder.workspace.with_setup
        # The loop's prompts, which are taken out of the texts that hold them.
        self.prompts: list[str] = []
        self.holds_a_credential = False
        # By `@COMMIT`, the version that a comment gives it.
        self._versions: dict[str, str] = {}
        # The text of each file, by its name in the keys.
        self.texts = {"": home.text}
        self._values: dict[str, dict[str, None]] = {}
        self._seen: set[str] = set()
        # The stretches of YAML whose keys it has.
        self._covered: list[Span] = []

    @property
    def keys(self) -> dict[str, str]:
        """Each key and its value. One that several routes or levels give has all their values."""
        return {key: " ".join(values) for key, values in self._values.items()}

    def covers(self, span: Span) -> bool:
        return any(
            each.source.name == span.source.name and each.start <= span.start <= each.end
            for each in self._covered
        )

    def data_of(self, value: Value) -> Any:
        """A value's data, for `add`."""
        self._covered += [value.span._replace(end=value.node.end)] if value.node else []
        self._versions |= _versions_in(value.source)
        return value.data

    def add_job(self, job: Job, is_own: bool) -> None:
        """The agent's own job, or its caller, goes without its id, and with what its workflow gives it."""
        workflow = job.run.workflow
        file = self._file(job.value.source)
        self._seen.add(job.value.source.name)
        grants = granted(job.value["permissions"] or workflow.value["permissions"])
        data = (self.data_of(job.value) if job.value.entries else {}) | {
            "permissions": "default" if grants is None else dict(grants)
        }
        if name := job.value["environment"].text:
            data["environment"] = {"name": name}
        self.add(file, "" if is_own else f"jobs.{job.id}", data, workflow.folder)
        if is_own:
            shared = {
                key: self.data_of(value) for key, value in workflow.value.entries.items() if key != "jobs"
            }
            # The loop's triggers hold its schedules, however they are spelt.
            events = {
                name: each for name, each in events_in(workflow.value["on"]).items() if name != "schedule"
            }
            shared |= {"on": events, "permissions": {}}
            self.add(file, "", shared, workflow.folder)

    def add_all(self, other: "Setup") -> None:
        """The keys that were gathered for a workflow by itself, under the names that its files have here."""
        home = self._file(other._home)
        repository = home.removesuffix(other._folder.path_of(Span(other._home, 0, 0)))
        for key, values in other._values.items():
            name = f"{repository}{key}" if IN_FILE in key else f"{home}{IN_FILE}{key}" if home else key
            self._values.setdefault(name, {}).update(values)
        self._covered += other._covered
        self._seen |= other._seen

    def add_steps(self, steps: Sequence[Step]) -> None:
        """The actions, workflows and scripts that steps come from or go on to run."""
        for step in steps if self.is_wanted else ():
            self._add_file(step.value.source, step.folder)
            if (action := local_path(step.value["uses"].text, step.folder)) is not None:
                names = step.folder.names(action) if step.folder.peek(f"{action}/Dockerfile") else []
                names = ["action.yml", "action.yaml", *(name for name in names if not name.endswith(".md"))]
                self.add_files((f"{action}/{name}" for name in names), step.folder)
            self._add_named(_SCRIPT, self._without_prompts(step.script), step.directory, step.folder)
            for command, span in step.commands:
                is_make = command.program == "make"
                if (
                    task := Make(command, step.sources).definition
                    if is_make
                    else task_script(command, step.source)
                ):
                    self.add("", f"{kebab(' '.join(command.words[:3]))}.run", task, step.folder)
                self._add_file(span.source, step.folder)
                if "/" in command.words[0] or command.words[1:2] == ("-m",):
                    self.add_files([step.path(program_path(command) or command.words[0])], step.folder)

    def add_agent(self, agent: str, prompt: str) -> None:
        """The files that an agent loads from the repository, and the credentials that its prompt holds."""
        if not self.is_wanted:
            return
        folder, said = self._folder, " ".join(prompt.split())
        self.add_files(settings_of(agent), folder)
        if credentials := credentials_in(prompt):
            self.put("", f"credentials{IN_PROMPT}", sealed(credentials, self.texts[""]))
        self._add_filled_in(prompt)
        for source in instructions_of(agent, prompt, folder):
            file, (words, powers) = self._file(source), _instructions_in(source)
            if words not in said:
                self._put_text(file, INSTRUCTIONS, "", words)
            for name, text in powers:
                self.add(file, name, text, folder)

    def add_settings(self, agent: str, step: Step) -> None:
        """The settings in an agent's working folder, and those that its step names."""
        self.add_files(map(step.path, settings_of(agent)), step.folder)
        given = [text for name, text in step.inputs.items() if "file" in name or not _PROSE.search(name)]
        for text in (step.script, *given):
            self._add_named(_DATA, self._without_prompts(text), step.directory, step.folder)

    def add_files(self, paths: Iterable[str], folder: Folder) -> None:
        for path in dict.fromkeys(map(posixpath.normpath, paths)) if self.is_wanted else ():
            if source := folder.peek(path):
                self._add_file(source, folder)

    def add(self, file: str, key: str, data: Any, folder: Folder) -> None:
        """`data` is dicts, lists and texts. `file` is empty for the loop's own."""
        if not self.is_wanted or _LABEL.fullmatch(key):
            return
        data = _json_in(data) or data if isinstance(data, str) else data
        if isinstance(data, dict) or data == "":
            if _SWITCH.fullmatch(key):
                self.put(file, key, "true")
            elif not data and not key.endswith("permissions"):
                self.put(file, key, "empty")
            for name, value in (data or {}).items():
                self.add(file, f"{key}.{name}" if key else name, value, folder)
        elif isinstance(data, list) and key.endswith(("steps", "].parallel")):
            for position, (label, step) in enumerate(zip(_labels(data), data, strict=True), 1):
                self.put(file, f"{key}[{label}]", str(position))
                self.add(file, f"{key}[{label}]", step, folder)
        else:
            text = _flat(data)
            self._add_text(file, key, text)
            if not _PROSE.search(key.rpartition(".")[2]):
                self._add_named(_SCRIPT, self._without_prompts(text), posixpath.dirname(file), folder)

    def put(self, file: str, key: str, value: str) -> None:
        name = _key_name(key)
        self._values.setdefault(f"{file}{IN_FILE}{name}" if file else name, {})[value] = None

    def _add_text(self, file: str, key: str, text: str) -> None:
        name = key.rpartition(".")[2]
        text = self._without_prompts(text)
        if PROSE_KEY.search(name):
            self._add_filled_in(text)
        if name == "uses" and _ACTION.fullmatch(text):
            version = self._versions.get(text[text.index("@") :])
            self.put(file, key, f"{text}={version}" if version else text)
            return
        if name in ("run", "claude_args", WHOLE_TEXT):
            text = plain_code(text, file if name == WHOLE_TEXT else "")
            for option, value in _OPTION.findall(text):
                self._put_text(file, f"{key}.{option}", option, re.sub("[\"']", "", value))
            text = _OPTION.sub("", text)
        elif name == "script":
            text = plain_code(text, ".js")
        if name == "if" and (status := _STATUS.findall(text)):
            # Unlike any other condition, one of these can make a job run more often.
            self.put(file, f"{key}-status", setup_value("status", " ".join(status)))
        if text.strip() or name not in ("claude_args", "prompt"):
            self._put_text(file, key, name, text)

    def _put_text(self, file: str, key: str, name: str, text: str) -> None:
        value = setup_value(name, text)
        if has_credential(name, text):
            self.holds_a_credential = True
            value = sealed(value, self.texts[file] if len(text) < _HARD_TO_GUESS else "")
        self.put(file, key, value)

    def _add_filled_in(self, prompt: str) -> None:
        """Adds what GitHub puts into a prompt, since more of that is more than a change of words."""
        for name in _CONTEXT.findall(" ".join(EMBEDDED.findall(prompt)).lower()):
            if not _MERE_FACT.fullmatch(name):
                self.put("", name + IN_PROMPT, "empty")

    def _without_prompts(self, text: str) -> str:
        """The text without the loop's prompts, since an edit to one is a change of its own."""
        for prompt in filter(None, map(str.strip, self.prompts)):
            written = prompt if prompt in text else _as_wrapped_in(text, prompt)
            if written:
                runs = _RUN_IN_TEXT + ("" if re.search(r"""<<-? *["']""", text) else _BACKTICKS)
                text = text.replace(written, " ".join(["", *re.findall(runs, written), ""]), 1)
        return text

    def _add_named(self, pattern: re.Pattern[str], text: str, directory: str, folder: Folder) -> None:
        """Adds the files that a text names. A variable that starts a path may be the root or `directory`."""
        for written in dict.fromkeys(pattern.findall(text) if "." in text else ()):
            ends = dict.fromkeys([written, written.partition("/")[2] or written])
            self.add_files((posixpath.join(start, end) for end in ends for start in {directory, ""}), folder)

    def _add_file(self, first: Source, folder: Folder) -> None:
        """Adds a file and, if it is a script, all that it imports."""
        for source in (pending := [first]):
            if source.name in self._seen or source.name == self._home.name:
                continue
            self._seen.add(source.name)
            self._versions |= _versions_in(source)
            file, data = self._file(source), _parsed(source, folder)
            self.add(file, WHOLE_TEXT if data is None else "", source.text if data is None else data, folder)
            imported = imported_paths(source.text, folder.path_of(Span(source, 0, 0)))
            pending += filter(None, map(folder.peek, dict.fromkeys(map(posixpath.normpath, imported))))

    def _file(self, source: Source) -> str:
        file = "" if source.name == self._home.name else self._folder.path_of(Span(source, 0, 0))
        self.texts[file] = source.text
        return file


def events_in(on: Value) -> dict[str, Any]:
    """The same for `on: push`, `on: [push]` and `on: {push: }`."""
    return {event: value.data if on.entries else {} for event, value in events_of(on).items()}


@lru_cache(maxsize=256)
def _versions_in(source: Source) -> dict[str, str]:
    return dict(_VERSIONED.findall(source.text))


@lru_cache(maxsize=1024)
def _instructions_in(source: Source) -> tuple[str, list[tuple[str, str]]]:
    """The words of a Markdown file, and the keys with which it does more than instruct."""
    text = source.text.replace("\r\n", "\n")
    head = text.partition("\n---")[0] if text.startswith("---") else ""
    powers = [(name, re.sub(r"(?m)^ *- |[][]", "", value)) for name, value in _POWERS.findall(head)]
    powers += [("run", command) for command in _RUN_ON_LOADING.findall(text)]
    return " ".join((_POWERS.sub("", head) + text.removeprefix(head)).split()), powers


def _as_wrapped_in(text: str, prompt: str) -> str:
    """The prompt with the spaces and line breaks that it has in `text`, if it is there."""
    if len(text) < len(prompt) // 2 or " ".join(words := prompt.split()) not in " ".join(text.split()):
        return ""
    found = re.search(r"\s+".join(map(re.escape, words)), text)
    return found[0] if found else ""


def _json_in(text: str) -> dict[str, Any] | None:
    """The object that an input holds as JSON, unless reading it would lose a variable."""
    data = json_object(text) if text.startswith("{") else None
    return data if data and json.dumps(data).count("$") == text.count("$") else None


def _parsed(source: Source, folder: Folder) -> Any:
    """The data of a settings file. Nothing for code, or for what does not parse."""
    path = folder.path_of(Span(source, 0, 0))
    if path.endswith((".json", ".jsonc")):
        return json_object(without_comments(source.text) if "//" in source.text else source.text)
    if path.endswith(".toml"):
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(source.text)
    if re.search(r"(?:\baction|\.github/workflows/[^/]+)\.ya?ml$", path):
        return value.data if (value := folder.parse(source)) and value.entries else None
    return None


def _labels(steps: list[Any]) -> list[str]:
    """What each step goes by: its action, its id or its name, with a number after one that is repeated."""
    labels, uses = [], Counter[str]()
    for step in (step if isinstance(step, dict) else {} for step in steps):
        action = str(step.get("uses", "")).partition("@")[0].rpartition("/")[2]
        label = kebab(without_secrets(action or str(step.get("id") or step.get("name") or "")).lower())[:40]
        uses[label := label or "run"] += 1
        labels.append(f"{label}-{uses[label]}" if uses[label] > 1 else label)
    return labels


def _flat(data: Any) -> str:
    """Data as one text. A list counts in any order, unless it has options or exclusions."""
    if isinstance(data, dict):
        return ", ".join(f"{key}: {_flat(value)}" for key, value in sorted(data.items()))
    if not isinstance(data, list):
        return str(data)
    items = list(map(_flat, data))
    return " ".join(items if any(item.startswith(("-", "!")) for item in items) else sorted(items))


@lru_cache(maxsize=4096)
def _key_name(key: str) -> str:
    return public_line(key).replace(IN_FILE, " ")
