"""The command that makes each tool draw an architecture as SVG. Peers get the same cards and links."""

import json
import os
import shutil
import sys
from pathlib import Path

from companies import as_yaml
from PIL import Image, ImageDraw

import looparch_diagram as looparch

HERE = Path(__file__).parent
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_MERMAID_MOST_EDGES = 500


def write_with_icons(architecture: dict, folder: Path) -> Path:
    """Gives every system a host, and that host an icon in the cache."""
    (folder / "icons_cache").mkdir(parents=True, exist_ok=True)
    for number, system in enumerate(architecture["systems"]):
        system["url"] = f"https://{system['id']}.example"
        icon = Image.new("RGBA", (64, 64))
        ImageDraw.Draw(icon).ellipse(
            (4, 4, 60, 60), (number * 37 % 200, number * 11 % 200, number // 200 * 9)
        )
        icon.save(folder / "icons_cache" / f"{system['id']}.example.png")
    source = folder / "graph.looparch.yaml"
    source.write_text(as_yaml(architecture), encoding="utf-8")
    return source


def commands(source: Path, folder: Path) -> dict[str, list[str | Path] | None]:
    """By tool; each writes `folder/TOOL.svg`. `None` stands for a tool that refuses a graph this large."""
    architecture = looparch.load(source)
    links = sum(len({*loop.observe, *loop.act}) for loop in architecture.loops)
    (folder / "graph.dot").write_text(looparch.render(architecture, "dot"), encoding="utf-8")
    (folder / "graph.d2").write_text(_d2(architecture), encoding="utf-8")
    mermaid = _mermaid(architecture, folder, "mermaid", view="flow") if links <= _MERMAID_MOST_EDGES else None
    programs = Path(sys.executable).parent
    ours = [programs / "looparch", "render", source, "--view", "flow", "--force", "--offline", "-o"]
    return {
        "looparch": [*ours, folder / "looparch.svg"],
        "looparch-all": [*ours, folder / "looparch-all.svg", "--lines", "all"],
        "d2": [programs / "d2", "--layout=elk", "--timeout=600", folder / "graph.d2", folder / "d2.svg"],
        "mermaid": mermaid,
        "dot": ["dot", "-Tsvg", folder / "graph.dot", "-o", folder / "dot.svg"],
    }


def page_commands(source: Path, folder: Path) -> dict[str, list[str | Path]]:
    """Ours for a document's column, as SVG and as Mermaid. The peers have no such option."""
    ours = [Path(sys.executable).with_name("looparch"), "render", source, "--force", "--offline"]
    return {
        "looparch-page": [*ours, "--fit", "page", "-o", folder / "looparch-page.svg"],
        "mermaid-page": _mermaid(looparch.load(source), folder, "mermaid-page", fit="page"),
    }


def map_commands(source: Path, folder: Path) -> dict[str, list[str | Path]]:
    """Our map, as SVG and as Mermaid."""
    ours = [Path(sys.executable).with_name("looparch"), "render", source, "--force", "--offline"]
    return {
        "looparch-map": [*ours, "--view", "map", "-o", folder / "looparch-map.svg"],
        "mermaid-map": _mermaid(looparch.load(source), folder, "mermaid-map", view="map"),
    }


def _mermaid(architecture, folder: Path, tool: str, **options) -> list[str | Path]:
    source, settings = folder / f"{tool}.mmd", folder / "browser.json"
    source.write_text(looparch.render(architecture, "mermaid", **options), encoding="utf-8")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    settings.write_text(
        json.dumps({"executablePath": shutil.which("chromium"), "args": CHROMIUM_FLAGS + as_root})
    )
    return [HERE / "node_modules/.bin/mmdc", "-q", "-p", settings, "-i", source, "-o", folder / f"{tool}.svg"]


def _d2(architecture) -> str:
    lines = ["direction: right"]
    lines += [
        f"s-{system.id}: {json.dumps(system.name + chr(10) + system.role)}" for system in architecture.systems
    ]
    for loop in architecture.loops:
        label = "\n".join([loop.name, *(trigger.label for trigger in loop.triggers), loop.owner or ""])
        lines.append(f"l-{loop.id}: {json.dumps(label.strip(), ensure_ascii=False)}")
        lines += [
            f"s-{system} {'<->' if system in loop.act else '->'} l-{loop.id}" for system in loop.observe
        ]
        lines += [f"l-{loop.id} -> s-{system}" for system in loop.act if system not in loop.observe]
    return "\n".join(lines) + "\n"
