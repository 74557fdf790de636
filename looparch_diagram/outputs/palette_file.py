"""Reads the file that `--palette` names."""

import re
from collections.abc import Collection, Iterator
from math import floor
from pathlib import Path
from warnings import warn

from looparch_diagram.errors import Finding, LooparchError, LooparchWarning
from looparch_diagram.layout.palette import PoorContrast, poor_contrasts
from looparch_diagram.layout.theme import PALETTES, ThemeName
from looparch_diagram.read.syntax.source import Source, open_source, path_error
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.words import listed, quoted, suggestion

# The file's keys are a promise to users, and the names in layout/theme.py are not.
_THEME_NAMES = {
    "page": "page",
    "text": "ink",
    "accent": "accent",
    "system": "system",
    "loop": "loop",
    "observe": "observe",
    "act": "act",
    "both": "both",
}
_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})", re.IGNORECASE)
_HEX_AS_COMMENT = re.compile(r"[\"']?[ \t]*:[ \t]+(#[0-9a-f]+)\b", re.IGNORECASE)
_EXAMPLE = '`light: {accent: "#c8102e"}`'


def read_palette(path: Path) -> dict[ThemeName, dict[str, str]]:
    """The colours that were written, as `#rrggbb` by the theme's names. Warns of poor contrast."""
    if not path.exists():
        hint = f"check the path; a palette is YAML such as {_EXAMPLE}"
        raise path_error(path, "unreadable", "no such palette", hint)
    source = open_source(path)
    tree = parse_yaml(source)
    if not isinstance(tree.root, Mapping) or not tree.root.keys:
        message = "a palette holds colours under `light`, `dark` or both"
        raise source.refusal(tree.root.start if tree.root else 0, "palette", message, f"write {_EXAMPLE}")
    reader = _Reader(source, tree.root)
    palette = {theme: reader.colours(theme) for theme in PALETTES if theme in tree.root.keys}
    if errors := [*tree.findings, *reader.errors]:
        raise LooparchError(findings=sorted(errors, key=lambda error: (error.line, error.column)))
    for theme, colours in palette.items():
        for message in reader.contrast_warnings(theme, colours):
            warn(message, LooparchWarning, stacklevel=2)
    return palette


class _Reader:
    """Reads the colours of one palette file, and gathers its mistakes."""

    def __init__(self, source: Source, root: Mapping) -> None:
        self.errors: list[Finding] = []
        self._source, self._root = source, root
        self._keys: dict[tuple[ThemeName, str], Scalar] = {}
        self._check_keys(root, PALETTES)

    def colours(self, theme: ThemeName) -> dict[str, str]:
        entries = self._root.values[theme]
        if not isinstance(entries, Mapping):
            hint = 'indent colours below it, such as `accent: "#c8102e"`'
            self._error(self._root.keys[theme], f"`{theme}` holds no colours by name", hint)
            return {}
        self._check_keys(entries, _THEME_NAMES)
        colours = {}
        for written, name in _THEME_NAMES.items():
            key = entries.keys.get(written)
            if key and (colour := self._colour(key, entries.values[written])):
                colours[name], self._keys[theme, name] = colour, key
        return colours

    def contrast_warnings(self, theme: ThemeName, colours: dict[str, str]) -> Iterator[str]:
        """One for each colour at fault, with the worst that it does."""
        worst: dict[str, PoorContrast] = {}
        for poor in sorted(poor_contrasts(theme, colours), key=lambda poor: poor.ratio):
            worst.setdefault(poor.cause, poor)
        for name in filter(worst.__contains__, colours):
            key, (_, pairing, ratio) = self._keys[theme, name], worst[name]
            yield (
                f"{self._source.name}:{self._source.line_at(key.start)}: with the {theme} `{key.text}` of "
                f"{colours[name]}, {pairing.words} has a contrast of {floor(ratio * 10) / 10}:1, "
                f"and WCAG asks for {pairing.least_ratio:g}:1"
            )

    def _colour(self, key: Scalar, value: Node) -> str | None:
        if isinstance(value, Scalar) and (found := _HEX.fullmatch(value.text.strip())):
            digits = found[1].lower()
            return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
        hint = 'write six hex digits in quotes, such as `"#c8102e"`'
        if comment := _HEX_AS_COMMENT.match(self._source.text, key.end):
            hint = f"""put it in quotes: `{key.text}: "{comment[1]}"`"""
            self._error(key, f"YAML reads {quoted(comment[1])} as a comment", hint)
        elif isinstance(value, Scalar) and not value.is_null:
            self._error(value, f"{quoted(value.text)} is not a colour in hex", hint)
        else:
            self._error(key, f"`{key.text}` needs one colour", hint)
        return None

    def _check_keys(self, mapping: Mapping, known: Collection[str]) -> None:
        for written, key in mapping.keys.items():
            if written in known or written.startswith("x-"):
                continue
            hint = suggestion(written, known, f"the keys here are {listed(map(quoted, known))}")
            if written in _THEME_NAMES:
                hint = "indent it below `light:` or `dark:`"
            self._error(key, f"{quoted(written)} is not a key here", hint)

    def _error(self, node: Node, message: str, hint: str) -> None:
        self.errors.append(self._source.finding(node.start, node.end, "palette", message, hint))
