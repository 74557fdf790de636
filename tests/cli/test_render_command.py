"""Where outputs go, and what is never overwritten."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import jsonschema_rs
import pytest
import yaml
from companies import as_yaml, company
from pictures import Picture
from PIL import Image
from support import DEMO, LOOPARCH, SAMPLES, architecture, changed, loop, run, write

import looparch_diagram as looparch


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize("identifier", ["acme", "no", "007"])
def test_init_writes_a_clean_file_and_never_overwrites(identifier):
    path = Path(f"{identifier}.looparch.yaml")
    assert run("init", identifier).exit_code == 0
    assert looparch.lint(path) == []
    assert looparch.load(path).id == yaml.safe_load(path.read_text())["id"] == identifier
    path.write_text("mine")
    assert (run("init", identifier).exit_code, path.read_text()) == (1, "mine")


def test_init_suggests_an_id():
    result = run("init", "Acme Corp")
    assert (result.exit_code, "`acme-corp`" in result.stderr, files()) == (2, True, [])


def test_the_published_schema_serves_an_editor():
    validator = jsonschema_rs.validator_for(json.loads(run("schema").stdout))
    assert validator.is_valid(yaml.safe_load(DEMO + "name: 2024\ndescription:\n"))
    assert not validator.is_valid(yaml.safe_load(changed("act:", "acts:")))


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ("", ["in/acme.svg"]),
        ("-f mermaid", ["in/acme.mmd"]),
        ("-f table --out-dir out", ["out/acme.md"]),
        ("-o a.png -o b/c.dot", ["a.png", "b/c.dot"]),
        ("-o a.svg --dark-output a-dark.svg", ["a-dark.svg", "a.svg"]),
        ("--each loop", ["in/acme.loop.triage.svg"]),
        ("--each system -o x.json", ["x.system.jira.json", "x.system.repo.json"]),
        ("--each owner", ["in/acme.owner.unowned.svg"]),
    ],
)
def test_where_outputs_go(arguments, written):
    source = write(DEMO, "in/acme.looparch.yaml")
    assert run("render", source, *arguments.split()).exit_code == 0
    assert files() == sorted([*written, "in/acme.looparch.yaml"])


def test_an_owner_cannot_steer_or_share_a_path():
    owners = ["../../Up", "up", "数据"]
    source = write(architecture(*(loop(f"l{n}", "a", "b", owner=owner) for n, owner in enumerate(owners))))
    run("render", source, "--each", "owner", "--out-dir", "out")
    assert files()[1:] == ["out/demo.owner.up-2.svg", "out/demo.owner.up.svg", "out/demo.owner.数据.svg"]


def test_standard_input_and_output():
    data = json.loads(run("render", "-", "-f", "json", stdin=DEMO).stdout)
    assert [(system["id"], system["role"]) for system in data["systems"]] == [
        ("repo", "sensor"),
        ("jira", "actuator"),
    ]
    assert data["loops"][0]["triggers"] == [{"type": "schedule", "value": "0 6 * * *"}]
    assert files() == []


def test_png_is_twice_the_svg_unless_scaled():
    run("render", write(DEMO), "-o", "a.svg", "-o", "a.png")
    run("render", write(DEMO), "-o", "b.png", "--scale", "0.5")
    picture = Picture(Path("a.svg").read_text())
    assert Image.open("a.png").size == (picture.width * 2, picture.height * 2)
    assert Image.open("b.png").width == round(picture.width / 2)
    huge = run("render", write(DEMO), "-o", "c.png", "--scale", "50")
    assert (huge.exit_code, "100 megapixels" in huge.stderr, Path("c.png").exists()) == (1, True, False)


def test_png_warns_of_characters_that_no_font_has():
    result = run("render", write(DEMO + "name: A \U00018b00 Ж\n"), "-o", "a.png")
    assert (result.exit_code, "no font on this machine has \U00018b00, so" in result.stderr) == (0, True)


def test_a_broken_file_leaves_its_old_output_and_spares_the_others():
    write("old", "bad.svg")
    result = run("render", write(changed("[jira]", "[jria]"), "bad.yaml"), write(DEMO, "good.yaml"))
    assert (result.exit_code, "did you mean `jira`" in result.stderr) == (1, True)
    assert (Path("bad.svg").read_text(), Path("good.svg").exists()) == ("old", True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("a.json -f json", "would overwrite the input"),
        ("a.yaml -o ok.svg -o link.svg", "would overwrite the input"),
        ("a.yaml -o logo.svg", "would overwrite the input"),
        ("a.yaml -f json", "not written by looparch"),
        ("a.yaml a.json", "two outputs"),
        ("a.yaml -o ok.svg -o README.md", "not written by looparch"),
        ("a.yaml -o x.docx", "tells no format"),
        ("a.yaml -f png -o x.svg", "does not fit"),
        ("a.yaml -o .", "is a folder"),
        ("a.yaml --scale nan", "above 0"),
        ("a.yaml --depth 2", "--focus"),
        ("a.yaml --view matrix -f mermaid", "Mermaid has no matrix"),
        ("a.yaml --view matrix -f dot", "DOT has no matrix"),
        ("a.yaml --view matrix --renderer mermaid", "Mermaid has no matrix"),
    ],
)
def test_a_wrong_call_writes_nothing(arguments, says):
    write(changed("id: jira", "id: jira\n    icon: logo.svg"), "a.yaml")
    write(yaml.safe_load(DEMO), "a.json")
    write("<svg/>", "logo.svg")
    write("# Mine", "README.md")
    Path("link.svg").symlink_to("a.yaml")
    before = {name: Path(name).read_bytes() for name in files()}
    result = run("render", *arguments.split())
    assert (result.exit_code, says in result.stderr) == (2, True)
    assert {name: Path(name).read_bytes() for name in files()} == before


def test_an_unwritable_path_is_an_error():
    result = run("render", write(DEMO), "-o", "demo.looparch.yaml/a.svg")
    assert (result.exit_code, "cannot write" in result.stderr) == (1, True)


def test_the_bytes_do_not_depend_on_the_process():
    def rendered(folder, **environment):
        source = write((SAMPLES / "large.looparch.yaml").read_bytes(), f"{folder}/a.yaml")
        outputs = [f"-o{folder}/a.{suffix}" for suffix in ("svg", "mmd", "dot", "json", "md", "html")]
        subprocess.run([*LOOPARCH, "render", source, *outputs], env=os.environ | environment, check=True)
        return [Path(output[2:]).read_bytes() for output in outputs]

    assert rendered("a", PYTHONHASHSEED="1") == rendered(
        "b/c", PYTHONHASHSEED="2", LC_ALL="C", TZ="Asia/Tokyo"
    )


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "merman", None)
    result = run("render", write(DEMO), "--renderer", "mermaid")
    assert (result.exit_code, "looparch-diagram[mermaid]" in result.stderr) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("lines", ["auto", "all"])
def test_long_work_shows_progress_and_ends_on_interrupt(lines):
    source = write(as_yaml(company(3000 if lines == "auto" else 1000)))
    terminal, its_end = os.openpty()
    process = subprocess.Popen(
        [*LOOPARCH, "render", source, "--view", "flow", "--lines", lines],
        stderr=its_end,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(its_end)
    shown = b""
    while b"Arranging" not in shown:
        shown += os.read(terminal, 4096)
    process.send_signal(signal.SIGINT)
    with suppress(OSError):  # A terminal that nobody reads would block the command.
        while os.read(terminal, 4096):
            pass
    assert (process.wait(), files()) == (130, [source.name])
    os.close(terminal)


def test_a_second_small_picture_loads_no_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "looparch_diagram", "render", write(DEMO), "-o", "-"]
    for _ in range(2):
        imports = subprocess.run([*command, "-f", "svg"], capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "jinja2" in loaded
    assert not loaded & {
        "PIL",
        "httpx",
        "markdown_it",
        "regex",
        "tree_sitter",
        "uharfbuzz",
        "zipfile",
    }
