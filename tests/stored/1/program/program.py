"""Uses all that the docs of release 0.1.0 promise, and prints what it got as JSON. It is never updated.

It runs in a folder with the files of tests/stored/1 and a composition's blueprint, composition.md.
printed.json is what it printed under that release.
"""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import looparch_diagram as looparch

FILE, EDITED, BROKEN = "demo.looparch.yaml", "edited.yaml", "broken.yaml"
COMMAND = [sys.executable, "-m", "looparch_diagram"]
ICON_FLAGS = "--offline --no-icons --icons-dir icons_cache --allow-private-hosts"
VIEW_FLAGS = "--view flow --owner platform --tag code --focus loop:triage --depth 2 --lines all"
LOOK_FLAGS = "--direction TB --theme dark --descriptions"
ATTRIBUTES = {
    looparch.Architecture: "id name description systems loops",
    looparch.System: "id name role description url repository connector icon tags",
    looparch.Loop: "id name description owner triggers observe act prompt model tools contract blueprint",
    looparch.Trigger: "type value label",
    looparch.Finding: "file line column severity rule message hint",
    looparch.Change: "kind important subject message before after",
}
# These are for people, and their words may improve.
PROSE = ("message", "hint")


def plain(value):
    """An object of the API, or parsed JSON, with only the type of its prose."""
    if type(value) in ATTRIBUTES:
        assert value.__dataclass_params__.frozen
        value = {name: getattr(value, name) for name in ATTRIBUTES[type(value)].split()}
    if isinstance(value, dict):
        return {key: type(item).__name__ if key in PROSE else plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def call(arguments, exit_code=0, given=None):
    done = subprocess.run([*COMMAND, *arguments.split()], input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == exit_code, (arguments, done.stderr)
    return done.stdout


def call_for_json(arguments, exit_code=0):
    return plain(json.loads(call(f"{arguments} -f json", exit_code)))


def hooks(svg):
    """Each group with hooks, by its first ones, with all its hooks and whether it has a shape."""
    found = {}
    for group in ElementTree.fromstring(svg).findall(".//{*}g"):
        data = {name: value for name, value in group.attrib.items() if name.startswith("data-")}
        shapes = [child.tag.partition("}")[2] for child in group if not child.tag.endswith("title")]
        for name in ("system", "loop", "step", "stage", "child"):
            if f"data-{name}" in data:
                is_card = name in ("system", "loop")
                found[f"{name} {data[f'data-{name}']}"] = data | ({"frame": shapes[0]} if is_card else {})
        if "data-link" in data:
            is_line = "data-badge" not in data
            assert "path" in shapes or not is_line
            found[f"link {data['data-link-loop']} {data['data-link-system']}"] = data
    return found


def use_the_api():
    architecture = looparch.load(Path(FILE))
    try:
        looparch.load(BROKEN)
    except looparch.LooparchError as error:
        errors = error.findings
    assert dataclasses.is_dataclass(architecture)
    assert architecture._repr_svg_().startswith("<svg")
    assert looparch.render(architecture, format="png", scale=0.2).startswith(b"\x89PNG")
    starts = {"svg": "<svg", "mermaid": "flowchart", "dot": "digraph", "html": "<html", "table": "| Loop |"}
    for name, start in starts.items():
        assert start in looparch.render(source=FILE, format=name)
    filters = {"focus": "repo", "depth": 2, "owner": "platform", "tag": "code"}
    looks = {"view": "flow", "lines": "all", "direction": "TB", "theme": "dark", "descriptions": False}
    icons = {"icons": True, "offline": True, "icons_dir": "icons_cache", "allow_private_hosts": False}
    return {
        "load": plain(architecture),
        "errors": plain(errors),
        "lint": plain(looparch.lint(path=EDITED)),
        "lint, ignoring": plain(looparch.lint(EDITED, ignore=["unused-system"])),
        "diff": plain(looparch.diff(old=architecture, new=EDITED)),
        "json": json.loads(looparch.render(architecture, "json", owner=None, tag=None, focus=None)),
        "options": hooks(looparch.render(FILE, renderer="graphviz", **filters, **looks, **icons)),
        "flow": hooks(looparch.render(FILE)),
        "matrix": hooks(looparch.render(FILE, view="matrix")),
        "cards": [hooks(looparch.render(file)) for file in ("contract.json", "card.md", "composition.md")],
    }


def use_the_commands():
    assert call("--version").startswith("looparch ")
    call("init acme -o new.yaml")
    call("validate new.yaml contract.json card.md")
    assert call(f"validate {BROKEN} --format github", 1).startswith(f"::error file={BROKEN},line=")
    call(f"lint {EDITED} --strict", 1)
    call(f"render {FILE} --focus nothing", 2)
    assert call("render - -o -", given=Path("new.yaml").read_text("utf-8")).startswith("<svg")
    drawing = f"render {FILE} -o a.svg --output a.png --scale 0.2 --dark-output b.svg --renderer graphviz"
    call(f"{drawing} {VIEW_FLAGS} {LOOK_FLAGS} {ICON_FLAGS} --force")
    call(f"{drawing} --no-descriptions --check", 1)
    call(f"render {FILE} --each system --out-dir each --format mermaid")
    call(f"render {FILE} -o a.json")
    call(f"embed document.md --check {ICON_FLAGS.replace('--no-icons', '')}")
    call("embed document.md --force")
    call(f"icons new.yaml --refresh {ICON_FLAGS.replace('--offline', '')}")
    call(f"diff {FILE} {EDITED} -f markdown --picture diff.svg --theme dark --exit-code {ICON_FLAGS}", 3)
    call(f"export blueprint {FILE} triage -o triage.md")
    call("export routines new.yaml --out-dir routines")
    call("export routines new.yaml --out-dir routines --check")
    return {
        "schemas": [json.loads(call(f"schema {name}"))["type"] for name in ("architecture", "contract")],
        "validate": call_for_json(f"validate {BROKEN}", 1),
        "lint": call_for_json(f"lint {EDITED} --ignore runaway"),
        "each": sorted(path.name for path in Path("each").iterdir()),
        "fingerprint": json.loads(Path("a.json").read_text("utf-8"))["fingerprint"].partition(":")[0],
        "diff": call_for_json(f"diff {FILE} {EDITED}"),
        "diff with git": call_for_json(f"diff {FILE} --base HEAD"),
        "diff's picture": hooks(Path("diff.svg").read_text("utf-8")),
        "impact": call_for_json(f"impact {FILE} repo --depth 3"),
        "upstream": call_for_json(f"impact {FILE} --tag code --upstream"),
    }


def use_the_preview():
    arguments = f"preview {FILE} --port 0 --no-open {VIEW_FLAGS} {LOOK_FLAGS} {ICON_FLAGS}"
    with subprocess.Popen([*COMMAND, *arguments.split()], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(address) as page:
                return b'data-loop="triage"' in page.read()
        finally:
            server.terminate()


if __name__ == "__main__":
    text = Path(FILE).read_text("utf-8")
    Path(BROKEN).write_text(text.replace("act: [jira]", "act: [jria]"), "utf-8")
    edited = text.replace("act: [jira]", "act: [jira, repo]").replace("loops:", "  - {id: spare}\nloops:")
    Path(EDITED).write_text(edited.replace("File tickets.", "Close tickets."), "utf-8")
    print(json.dumps({"api": use_the_api(), "commands": use_the_commands(), "preview": use_the_preview()}))
