"""An agentic workflow's Markdown file, together with all that it imports."""

import json
import posixpath
import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.folder import WORKFLOWS, Folder
from looparch_diagram.sources.github.syntax.evaluation import replace_within_limit
from looparch_diagram.sources.github.syntax.values import Value, opens_frontmatter, split_frontmatter
from looparch_diagram.words import quoted

_INPUT = re.compile(r"\$\{\{\s*github\.aw\.(?:import-)?inputs\.([\w-]+)\s*\}\}")
_RUNTIME_IMPORT = re.compile(r"\{\{#runtime-import(\??)[ \t]+([^{}\s]+)[ \t]*\}\}")
_OLDER_IMPORT = re.compile(
    r"^(?:\{\{#import(\??):?[ \t]+([^{}\s]+)[ \t]*\}\}|@include(\??)[ \t]+(\S+))", re.M
)
_IMPORT_CACHE = ".github/aw/imports"


class MarkdownFile(NamedTuple):
    """An agentic workflow's own file, or one that it imports."""

    path: str
    frontmatter: Value
    body: str


class _Import(NamedTuple):
    written: str
    span: Span
    inputs: Value
    # The files through which it was reached, the nearest last.
    through: tuple[str, ...]


@dataclass
class Definition:
    """The source of an agentic workflow: its own file and its imports."""

    main: MarkdownFile
    imported: list[MarkdownFile] = field(default_factory=list)
    prompt: str = ""
    # Imports that could not be read.
    missing: list[str] = field(default_factory=list)

    def each(self, *keys: str) -> list[Value]:
        """A setting wherever it is written, the main file's first."""
        values = [part.frontmatter for part in (self.main, *self.imported)]
        for key in keys:
            values = [value[key] for value in values if key in value]
        return [value for value in values if value]

    def first(self, *keys: str) -> Value:
        return next(
            iter(self.each(*keys)), Value(self.main.frontmatter.source, None, self.main.frontmatter.span)
        )

    def merged(self, *keys: str) -> dict[str, Value]:
        """The entries of a map that several files add to. The main file's win."""
        merged: dict[str, Value] = {}
        for value in self.each(*keys):
            merged |= {name: entry for name, entry in value.entries.items() if name not in merged}
        return merged


def read_markdown(path: str, source: Source, folder: Folder) -> MarkdownFile | None:
    end, body = split_frontmatter(source.text)
    if not end and opens_frontmatter(source.text):
        folder.warn(Span(source, 0, 3), "this frontmatter is never closed", "end it with a line of `---`")
        return None
    frontmatter = folder.parse(source, end)
    return None if frontmatter is None else MarkdownFile(path, frontmatter, body)


def with_imports(main: MarkdownFile, folder: Folder) -> Definition:
    """Breadth first, and each file once, as the compiler does."""
    definition = Definition(main)
    waiting, loaded = _imports_of(main, ()), {main.path}
    for wanted in waiting:
        name, _, section = wanted.written.removesuffix("?").partition("#")
        path = _find(name, wanted.through[-1], folder)
        if path in wanted.through:
            folder.warn(
                wanted.span, f"the import of {quoted(name)} leads back to itself", "remove one import"
            )
        elif path is None and not wanted.written.endswith("?"):
            definition.missing.append(name)
            hint = (
                "run `gh aw compile`, and commit the copy that it keeps" if "@" in name else "check the path"
            )
            folder.warn(wanted.span, f"the import {quoted(name)} is not in the repository", hint)
        elif path and path not in loaded:
            loaded.add(path)
            if part := _load(path, wanted.inputs, folder):
                definition.imported.append(part._replace(body=_section(part.body, section)))
                waiting += _imports_of(part, wanted.through)
            else:
                definition.missing.append(name)
    bodies = (_with_inserts(part.body, folder).strip() for part in (*definition.imported, main))
    definition.prompt = "\n\n".join(filter(None, bodies))
    return definition


def _imports_of(part: MarkdownFile, through: tuple[str, ...]) -> list[_Import]:
    imports, through = part.frontmatter["imports"], (*through, part.path)
    listed = [
        _Import(
            item.text or (item["uses"] or item["path"]).text,
            item.span,
            item["with"] or item["inputs"],
            through,
        )
        for item in (imports["aw"] if imports.entries else imports).items
    ]
    source, no_inputs = part.frontmatter.source, imports["with"]
    in_body = [
        _Import(
            (found[2] or found[4]) + (found[1] or found[3] or ""),
            Span(source, *found.span()),
            no_inputs,
            through,
        )
        for found in _OLDER_IMPORT.finditer(source.text)
    ]
    return [each for each in (*listed, *in_body) if each.written]


def _find(name: str, importer: str, folder: Folder) -> str | None:
    if name.startswith((".github/", "/")):
        candidates = [name.removeprefix("/")]
    else:
        beside = f"{posixpath.dirname(importer)}/{name}"
        candidates = [beside] if name.startswith("./") else [f"{WORKFLOWS}/{name}", beside]
    if remote := re.fullmatch(r"([\w.-]+/[\w.-]+)/([^@]+)(?:@(.+))?", name):
        repository, file, version = remote.groups()
        cache = f"{_IMPORT_CACHE}/{repository}"
        commits = sorted(folder.names(cache), key=lambda commit: commit != version)
        candidates += [f"{cache}/{commit}/{file.replace('/', '_')}" for commit in commits]
    return next((posixpath.normpath(path) for path in candidates if folder.read(path)), None)


def _load(path: str, inputs: Value, folder: Folder) -> MarkdownFile | None:
    source = folder.read(path)
    part = read_markdown(path, source, folder) if source else None
    if not (source and part and _INPUT.search(source.text)):
        return part
    schema = part.frontmatter["import-schema"] or part.frontmatter["inputs"]

    def given(match: re.Match[str]) -> str:
        value = inputs[match[1]] or schema[match[1]]["default"]
        # On one line, so that the lines below stay where they are.
        return " ".join(value.text.split("\n")) if isinstance(value.data, str) else json.dumps(value.data)

    return read_markdown(path, replace(source, text=replace_within_limit(_INPUT, given, source.text)), folder)


def _section(body: str, heading: str) -> str:
    found = re.search(rf"^(#+)[ \t]+{re.escape(heading)}[ \t\r]*$", body, re.MULTILINE) if heading else None
    if not found:
        return body
    following = re.compile(rf"^#{{1,{len(found[1])}}}[ \t]", re.MULTILINE).search(body, found.end())
    return body[found.start() : following.start() if following else None]


def _with_inserts(body: str, folder: Folder) -> str:
    """A runtime import adds text only. One that cannot be read stays as it was written."""

    def inserted(match: re.Match[str]) -> str:
        name = match[2].removeprefix(".github/")
        text = folder.text(f".github/{name}") or folder.text(f"{WORKFLOWS}/{name}")
        return split_frontmatter(text)[1].strip() if text else ("" if match[1] else match[0])

    return replace_within_limit(_RUNTIME_IMPORT, inserted, _OLDER_IMPORT.sub("", body))
