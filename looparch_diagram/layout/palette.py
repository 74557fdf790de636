"""A whole theme from a few colours, and the contrast within it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from looparch_diagram.layout.theme import PALETTES, ThemeName


class _Blend(NamedTuple):
    base: str
    tint: str
    # How much of the tint it takes.
    share: float


_SURFACES: dict[ThemeName, dict[str, _Blend]] = {
    "light": {"system": _Blend("page", "tile", 0.8), "loop": _Blend("system", "accent", 0.08)},
    "dark": {"system": _Blend("page", "ink", 0.05), "loop": _Blend("system", "accent", 0.14)},
}
# Each may build on those above it.
_SHADES = {
    "muted": _Blend("ink", "page", 0.27),
    "rule": _Blend("page", "ink", 0.12),
    "band": _Blend("page", "ink", 0.04),
    "system-edge": _Blend("system", "ink", 0.23),
    "badge": _Blend("system", "page", 0.2),
    "act-fill": _Blend("system", "act", 0.5),
    "loop-edge": _Blend("loop", "accent", 0.65),
    "loop-rule": _Blend("loop", "accent", 0.2),
    "loop-ink": _Blend("ink", "accent", 0.15),
    "loop-muted": _Blend("loop-ink", "loop", 0.24),
}

# The least ratios of WCAG 2, level AA.
_TEXT, _SHAPE = 4.5, 3.0


class Pairing(NamedTuple):
    """A colour that is drawn on another."""

    front: str
    back: str
    least_ratio: float
    words: str


_PAIRINGS = (
    Pairing("ink", "page", _TEXT, "text on the page"),
    Pairing("ink", "system", _TEXT, "a system's name"),
    Pairing("loop-ink", "loop", _TEXT, "a loop's name"),
    Pairing("muted", "page", _TEXT, "small text on the page"),
    Pairing("muted", "system", _TEXT, "small text on a system's card"),
    Pairing("loop-muted", "loop", _TEXT, "small text on a loop's card"),
    Pairing("accent", "loop", _SHAPE, "a symbol on a loop's card"),
    *(Pairing(kind, "page", _SHAPE, f"a line for `{kind}`") for kind in ("observe", "act", "both")),
    *(Pairing(kind, "system", _TEXT, f"a label for `{kind}`") for kind in ("observe", "act", "both")),
)


class PoorContrast(NamedTuple):
    # The given colour to change.
    cause: str
    pairing: Pairing
    ratio: float


def completed(theme: ThemeName, given: Mapping[str, str]) -> dict[str, str]:
    """Every colour of the theme. A shade is mixed anew only if a colour that it follows from was given."""
    colours = {**PALETTES[theme], **given}
    causes = _causes(theme, given)
    for name, blend in _blends(theme).items():
        if name in causes and name not in given:
            colours[name] = _mixed(colours[blend.base], colours[blend.tint], blend.share)
    return colours


def poor_contrasts(theme: ThemeName, given: Mapping[str, str]) -> Iterator[PoorContrast]:
    colours, causes = completed(theme, given), _causes(theme, given)
    for pairing in _PAIRINGS:
        ratio = contrast(colours[pairing.front], colours[pairing.back])
        written = (name for name in (pairing.front, pairing.back) if name in given)
        cause = next(written, None) or causes.get(pairing.back) or causes.get(pairing.front)
        if cause and ratio < pairing.least_ratio:
            yield PoorContrast(cause, pairing, ratio)


def contrast(first: str, second: str) -> float:
    """The ratio of WCAG 2, from 1 to 21."""
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def _blends(theme: ThemeName) -> dict[str, _Blend]:
    return _SURFACES[theme] | _SHADES


def _causes(theme: ThemeName, given: Mapping[str, str]) -> dict[str, str]:
    """For each colour that changes, the given one that it follows from."""
    causes = {name: name for name in given}
    for name, blend in _blends(theme).items():
        if cause := causes.get(blend.base) or causes.get(blend.tint):
            causes.setdefault(name, cause)
    return causes


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _mixed(base: str, tint: str, share: float) -> str:
    pairs = zip(_channels(base), _channels(tint), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (_linear(channel / 255) for channel in _channels(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else float(((level + 0.055) / 1.055) ** 2.4)
