"""What goes between a pair of markers: diagrams and tables themselves, or links to pictures."""

import os
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.documents.syntax import HTML_COMMENT, RST_COMMENT, Comment, PictureLink, Syntax
from looparch_diagram.errors import LooparchError
from looparch_diagram.files import existing_content
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.comparing import TextRules, table_outline
from looparch_diagram.outputs.fingerprint import Fingerprint, digest
from looparch_diagram.outputs.plan import Output, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import PATTERN, Stamp, Stored, Wanted
from looparch_diagram.renderers import FORMATS
from looparch_diagram.sheet.cycle import only_loop
from looparch_diagram.sheet.table import table_of
from looparch_diagram.words import count, listed, one_line

_IMAGE_SUFFIXES = [
    suffix for known in FORMATS.values() if known.embedded_as == "image" for suffix in known.suffixes
]
# Git may have put the first line of a conflict on top.
_PICTURE_START = re.compile(
    rb"\x89PNG|(?:<{7} .*\n)?(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<![^>]*>\s*)*<svg|$"
)
# Nobody can mend what a linter says of generated lines, such as their length.
_LINTER_OFF = "<!-- markdownlint-capture --><!-- markdownlint-disable -->"
_LINTER_ON = "<!-- markdownlint-restore -->"


class HostDocument(NamedTuple):
    """The document that holds a marker."""

    path: Path
    syntax: Syntax
    comment: Comment


class _Figure(NamedTuple):
    """One diagram, table or picture. With `--each`, a marker has several."""

    light: Output
    dark: Output | None = None


class Embedding(NamedTuple):
    """What one marker asks for."""

    figures: list[_Figure]
    # The files to write. Mermaid and tables have none.
    pictures: list[Output]
    host: HostDocument

    @classmethod
    def of(
        cls, architecture: Architecture, source: Path, request: Request, host: HostDocument
    ) -> "Embedding":
        """Plans a marker's figures. The request's paths start from the working folder."""
        request = request._replace(style=request.style._replace(fit=request.fit or "page"))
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
        """The marker's new content."""
        text, first = self._text(builder), self.figures[0].light
        comparison = self._comparison(first.format == "table")
        stamp = Stamp.of(text, comparison, self.wanted(builder), repository=first.known_as)
        content = ["", *text.split("\n"), "", self.host.comment.around(str(stamp)), ""]
        return ["", _LINTER_OFF, *content, _LINTER_ON, ""] if self.host.comment == HTML_COMMENT else content

    def wanted(self, builder: OutputBuilder) -> Wanted:
        """What the marker's content is compared with. A linked picture has a stamp of its own."""
        if FORMATS[self.figures[0].light.format].embedded_as != "fence":
            return self._text(builder)
        models, options, icons = zip(*(builder.fingerprint(light) for light, _ in self.figures), strict=True)
        return Fingerprint(digest(models), digest([options, self.host.syntax.name]), digest(icons))

    def stored(self, lines: list[str], margin: str) -> Stored:
        """What a marker holds now, without its stamp and our other comments."""
        texts = [line.lstrip(" \t>").rstrip() for line in lines]
        stamps = [text for text in texts if re.fullmatch(self.host.comment.pattern(PATTERN), text)]
        is_whole = len(stamps) == 1 and texts.count(_LINTER_OFF) == texts.count(_LINTER_ON)
        comments = (*stamps, _LINTER_OFF, _LINTER_ON) if is_whole else ()
        body = [line if text else "" for line, text in zip(lines, texts, strict=True) if text not in comments]
        if self.host.comment != RST_COMMENT:
            # A formatter moves Markdown to the left, and leaves comments be.
            margin = os.path.commonprefix([margin, *filter(None, body)])  # noqa: RUF071 (these are no paths)
        # A line that has left the margin keeps a mark of it.
        text = "\n".join(
            line[len(margin) :] if line.startswith(margin) else line and f"<{line}" for line in body
        )
        stamp = Stamp.found_in(stamps[0]) if is_whole else None
        # Its options may have changed since it was filled, so it may hold a table or not.
        kinds = (self._comparison(is_table) for is_table in (False, True))
        readings = [Stored(self.host.path, text.strip("\n"), stamp, kind) for kind in kinds]
        return next((reading for reading in readings if not reading.is_edited), readings[0])

    def _comparison(self, is_table: bool) -> TextRules:
        return self.host.syntax.comparison._replace(outline=table_outline if is_table else None)

    def _text(self, builder: OutputBuilder) -> str:
        return "\n\n".join(self._markup(figure, builder) for figure in self.figures)

    def _markup(self, figure: _Figure, builder: OutputBuilder) -> str:
        syntax, (light, dark) = self.host.syntax, figure
        if self.pictures:
            alt = one_line(_alt_text(light))
            return syntax.picture(PictureLink(alt, self._path(light), self._path(dark) if dark else None))
        if FORMATS[light.format].embedded_as == "fence":
            return syntax.diagram(builder.body(light).decode().rstrip("\n"))
        return syntax.table(table_of(light.view)).rstrip("\n")

    def _path(self, output: Output) -> str:
        return Path(os.path.relpath(output.path, self.host.path.parent)).as_posix()


def _alt_text(output: Output) -> str:
    view = output.view
    if output.style.view == "card":
        return f"{view.whole.name}: the cycle of {only_loop(view).name}"
    noun = {"matrix": "a matrix", "overview": "an overview", "map": "a map"}.get(
        output.style.view, "a diagram"
    )
    cards = f"{count(len(view.loops), 'loop')} and {count(len(view.systems), 'system')}"
    text = f"{view.whole.name}: {noun} of {cards}"
    return f"{text}. {view.scope}" if view.scope else text


def _refuse_unless_picture(output: Output) -> None:
    """Refuses a marker that would replace anything but a picture, since anybody can write a marker."""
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
