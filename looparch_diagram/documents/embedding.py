"""What goes between a pair of markers: diagrams and tables themselves, or links to pictures."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from looparch_diagram.analysis.steps import only_loop
from looparch_diagram.documents.kinds.syntax import HTML_COMMENT, Comment, Picture, Syntax
from looparch_diagram.errors import LooparchError
from looparch_diagram.files import existing_content
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.fingerprint import (
    CURRENT_VERSION,
    HAND_EDITED,
    PATTERN,
    Fingerprint,
    digest,
    parse_fingerprint,
)
from looparch_diagram.outputs.plan import Output, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.renderers import FORMATS
from looparch_diagram.renderers.table import table_of
from looparch_diagram.words import count, listed, one_line

_IMAGE_SUFFIXES = [
    suffix for known in FORMATS.values() if known.embedded_as == "image" for suffix in known.suffixes
]
_PICTURE_START = re.compile(rb"\x89PNG|(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<![^>]*>\s*)*<svg|$")
# Nobody can mend what a linter says of generated lines, such as their length.
_LINTER_OFF = "<!-- markdownlint-capture --><!-- markdownlint-disable -->"
_LINTER_ON = "<!-- markdownlint-restore -->"


class Host(NamedTuple):
    """The document that holds a marker."""

    folder: Path
    syntax: Syntax
    comment: Comment


class _Figure(NamedTuple):
    """One diagram, table or picture. With `--each`, a marker has several."""

    light: Output
    dark: Output | None = None


class Embedding(NamedTuple):
    figures: list[_Figure]
    # The files to write. Mermaid and tables have none.
    pictures: list[Output]
    host: Host

    @classmethod
    def of(cls, architecture: Architecture, source: Path, request: Request, host: Host) -> "Embedding":
        """The request's paths start from the working folder."""
        request = request._replace(style=replace(request.style, fit=request.fit or "page"))
        if not request.paths and FORMATS[request.format or "mermaid"].embedded_as in ("fence", "markdown"):
            if request.dark_path or request.folder:
                raise LooparchError(
                    "`--dark-output` and `--out-dir` are for a picture", hint="name the light one with `-o`"
                )
            outputs = plan(architecture, source, request._replace(format=request.format or "mermaid"))
            return cls([_Figure(output) for output in outputs], [], host)
        for path in filter(None, (*request.paths, request.dark_path)):
            _refuse_other_suffix(path)
        outputs = plan(architecture, source, request)
        for output in outputs:
            _refuse_unless_picture(output)
        figures = []
        for _, group in groupby(outputs, key=lambda output: output.selection):
            first, *others = group
            figures.append(_Figure(first, others[-1] if request.dark_path else None))
        return cls(figures, outputs, host)

    def site_problems(self) -> Iterator[str]:
        """Why the document's site would not show it."""
        syntax, first = self.host.syntax, self.figures[0].light
        if syntax.needs_for_mermaid and FORMATS[first.format].embedded_as == "fence":
            yield f"the site draws Mermaid only with {syntax.needs_for_mermaid}"
        shown = (picture for figure in self.figures for picture in (figure.light, figure.dark) if picture)
        for picture in shown if self.pictures else ():
            if syntax.published and not picture.path.resolve().is_relative_to(syntax.published):
                yield f"{picture.path} is outside the folder that the site publishes, so it will not load"

    def lines(self, builder: OutputBuilder) -> list[str]:
        body = "\n\n".join(self._markup(figure, builder) for figure in self.figures).split("\n")
        stamp = self._fingerprint(builder).with_body(self._essence(body, CURRENT_VERSION))
        content = ["", *body, "", self.host.comment.around(str(stamp)), ""]
        return ["", _LINTER_OFF, *content, _LINTER_ON, ""] if self.host.comment == HTML_COMMENT else content

    def staleness(self, lines: list[str], margin: str, builder: OutputBuilder) -> list[str]:
        """Why `lines`, the marker's content, must be written again; nothing if they are fresh."""
        texts = [line.lstrip(" \t>").rstrip() for line in lines]
        stamps = [text for text in texts if re.fullmatch(self.host.comment.pattern(PATTERN), text)]
        recorded = parse_fingerprint(stamps[0]) if len(stamps) == 1 else None
        if recorded is None or texts.count(_LINTER_OFF) != texts.count(_LINTER_ON):
            return [HAND_EDITED if any(texts) else "it is empty"]
        comments = (*stamps, _LINTER_OFF, _LINTER_ON)
        body = [line if text else "" for line, text in zip(lines, texts, strict=True) if text not in comments]
        current = self._fingerprint(builder)
        essence = self._essence(_without_margin(body, margin), recorded.version)
        return current.with_body(essence).differences(recorded)

    def _essence(self, lines: list[str], version: int) -> bytes:
        """What no formatter changes. Version 1 allowed only for blank lines and trailing spaces."""
        if version == 1:
            return "\n".join(line.rstrip() for line in lines if line.strip()).encode()
        return self.host.syntax.essence("\n".join(lines).strip("\n")).encode()

    def _fingerprint(self, builder: OutputBuilder) -> Fingerprint:
        model: list[object] = []
        options: list[object] = []
        for light, dark in self.figures:
            if self.pictures:
                # A link shows only these; each picture has a fingerprint of its own.
                model.append(_alt_text(light))
                options.append([quote(self._path(light)), dark and quote(self._path(dark))])
            else:
                part = builder.fingerprint(light)
                model.append(part.model)
                options.append(part.options)
        options.append(self.host.syntax.name)
        return Fingerprint(CURRENT_VERSION, digest(model), digest(options), icons=digest(None))

    def _markup(self, figure: _Figure, builder: OutputBuilder) -> str:
        syntax, (light, dark) = self.host.syntax, figure
        if self.pictures:
            alt = one_line(_alt_text(light))
            return syntax.picture(Picture(alt, self._path(light), self._path(dark) if dark else None))
        if FORMATS[light.format].embedded_as == "fence":
            return syntax.diagram(builder.body(light).decode().rstrip("\n"))
        return syntax.table(table_of(light.view)).rstrip("\n")

    def _path(self, output: Output) -> str:
        return Path(os.path.relpath(output.path, self.host.folder)).as_posix()


def _without_margin(lines: list[str], margin: str) -> list[str]:
    """Only as much as they all have: a formatter moves content to the left, and leaves comments be."""
    shared = os.path.commonprefix([margin, *filter(None, lines)])  # noqa: RUF071 (these are no paths)
    return [line.removeprefix(shared) for line in lines]


def _alt_text(output: Output) -> str:
    view = output.view
    if output.style.view == "card":
        return f"{view.whole.name}: the cycle of {only_loop(view).name}"
    noun = {"matrix": "a matrix", "overview": "an overview"}.get(output.style.view, "a diagram")
    cards = f"{count(len(view.loops), 'loop')} and {count(len(view.systems), 'system')}"
    text = f"{view.whole.name}: {noun} of {cards}"
    return f"{text}. {view.scope}" if view.scope else text


def _refuse_unless_picture(output: Output) -> None:
    """Anybody who can edit a document can write a marker, so a marker may replace only pictures."""
    target = Path(os.path.realpath(output.path))
    _refuse_other_suffix(output.path)
    _refuse_other_suffix(target)
    content = existing_content(output.path)
    if os.path.lexists(target) and not (target.is_file() and _PICTURE_START.match(content)):
        raise LooparchError(
            f"{output.path} is not a picture, so a marker may not overwrite it", hint="choose another path"
        )


def _refuse_other_suffix(path: Path) -> None:
    if path.suffix.lower() not in _IMAGE_SUFFIXES:
        raise LooparchError(
            f"a marker writes only {listed(_IMAGE_SUFFIXES)} files, not {path.name or path}",
            hint="name a picture, or leave `-o` out for Mermaid or a table",
        )
