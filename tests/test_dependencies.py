"""Every dependency has a floor, and does its job. `.ci/run` also runs this file at those floors.

There it has pytest alone, and no conftest.py.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tree_sitter_bash
from codeowners import CodeOwners
from icons.icon_server import BLUE, serving, svg
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image
from tree_sitter import Language, Parser

from looparch_diagram import render

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIREMENTS = list(map(Requirement, PROJECT["dependencies"]))
ARCHITECTURE = """\
id: acme
systems:
  - {id: app, url: "URL"}
  - {id: team, name: "👩‍💻 Équipe"}
  - {id: dashboards, icon: grafana}
loops:
  - {id: sync, trigger: "0 9 * * mon#2", observe: [app, dashboards], act: [team], prompt: Sync.}
  - {id: tidy, trigger: {schedule: "0 9 * * *", timezone: Asia/Tokyo}, observe: app, act: [], prompt: Tidy.}
"""
# The commands below do not import these. resvg draws their PNG in a child, and the rest are tested apart.
TESTED_APART = {"codeowners", "lucide", "resvg-py", "tree-sitter", "tree-sitter-bash"}


@pytest.mark.parametrize("requirement", REQUIREMENTS, ids=str)
def test_a_dependency_has_a_floor(requirement):
    assert ">=" in {specifier.operator for specifier in requirement.specifier}


def test_every_dependency_does_its_job(tmp_path):
    imported = set()
    settings = {"LOOPARCH_OFFLINE": "0", "XDG_CACHE_HOME": str(tmp_path), "PYTHONIOENCODING": "utf-8"}

    def looparch(*arguments, exit_code=0):
        result = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "looparch_diagram", *arguments],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
        )
        said = result.stdout + re.sub(r"(?m)^import time:.*\n", "", result.stderr)
        assert (result.returncode, "Traceback" in said) == (exit_code, False), said
        imported.update(re.findall(r"(?m)^import time:.*\| +(\w+)", result.stderr))
        return said

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    with serving({"/favicon.ico": svg()}) as server:
        write("a.yaml", ARCHITECTURE.replace("URL", server.url))
        assert looparch("icons", "a.yaml", "--allow-private-hosts").startswith("fetched")
    looparch("render", "a.yaml", "--lines", "all", "-oa.svg", "-oa.png", "-oa.html", "-oa.json")
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(part in picture for part in (">👩‍💻<", "Monday", "<image", "#f46800"))
    png = Image.open(BytesIO((tmp_path / "a.png").read_bytes())).convert("RGBA")
    assert BLUE in {colour for _, colour in png.getcolors(png.width * png.height)}
    assert json.loads((tmp_path / "a.json").read_bytes())["id"] == "acme"

    write("doc.md", "<!-- looparch: a.yaml -f table -->\n<!-- /looparch -->\n")
    looparch("embed", "doc.md")
    assert "| sync |" in (tmp_path / "doc.md").read_text(encoding="utf-8")

    write("slip.yaml", ARCHITECTURE.replace("trigger", "triger"))
    assert "did you mean `trigger`?" in looparch("lint", "slip.yaml", exit_code=1)

    owners = packages_distributions()
    used = {canonicalize_name(name) for module in imported for name in owners.get(module, ())}
    assert {canonicalize_name(requirement.name) for requirement in REQUIREMENTS} - used <= TESTED_APART


def test_codeowners_takes_the_last_match():
    owners = CodeOwners("* @acme/all\n/.github/workflows/ @acme/sre\n")
    assert owners.of(".github/workflows/fix.yml") == [("TEAM", "@acme/sre")]


def test_tree_sitter_reads_its_bash_grammar():
    script = Parser(Language(tree_sitter_bash.language())).parse(b"git diff | claude -p 'Review it'")
    (pipeline,) = script.root_node.children
    assert [command.child_by_field_name("name").text for command in pipeline.named_children] == [
        b"git",
        b"claude",
    ]


def test_lucide_draws_the_glyphs_of_a_card():
    card = render(
        ROOT / "samples/governed/governed.looparch.yaml", view="card", focus="ship-releases", icons=False
    )
    glyphs = ElementTree.fromstring(card).findall("{*}defs/{*}g")
    assert len(glyphs) > 5
    assert all(len(glyph) for glyph in glyphs)
