"""Fingerprints and `--check`."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from PIL import Image
from support import DEMO, ROOT, architecture, changed, loop, run, write

SUFFIXES = ["svg", "png", "mmd", "dot", "json", "md", "html"]


def check(*arguments):
    return run("render", "demo.looparch.yaml", *arguments, "--check")


@pytest.mark.parametrize("name", [f"a.{suffix}" for suffix in SUFFIXES])
def test_an_output_is_missing_then_fresh_then_stale(name):
    source = write(DEMO)
    missing = check("-o", name)
    assert (missing.exit_code, Path(name).exists()) == (1, False)
    assert f"{name} is out of date: it is missing" in missing.stderr
    assert f"run: looparch render demo.looparch.yaml -o {name}\n" in missing.stderr

    run("render", source, "-o", name)
    written = Path(name).stat()
    write("# A comment\n" + yaml.safe_dump(yaml.safe_load(DEMO)))
    assert check("-o", name).exit_code == 0
    assert "is up to date" in run("render", source, "-o", name).stderr
    assert Path(name).stat().st_ino == written.st_ino
    run("render", source, "-o", name, "--force")
    assert Path(name).stat().st_ino != written.st_ino

    write(changed("[jira]", "[jira, repo]"))
    assert "the model has changed" in check("-o", name).stderr


@pytest.mark.parametrize("name", [f"a.{suffix}" for suffix in SUFFIXES])
def test_a_hand_edit_is_found_and_mended(name):
    run("render", write(DEMO), "-o", name)
    original = Path(name).read_bytes()
    write(original.replace(b"IDAT", b"IDAX").replace(b"triage", b"other"), name)
    assert "edited by hand" in check("-o", name).stderr
    run("render", write(DEMO), "-o", name)
    assert Path(name).read_bytes() == original


@pytest.mark.parametrize("name", ["a.svg", "a.mmd", "a.json", "a.md"])
def test_a_checkout_on_windows_is_fresh(name):
    run("render", write(DEMO), "-o", name)
    write(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"), name)
    assert check("-o", name).exit_code == 0


@pytest.mark.parametrize("pattern", ["Mine.\n\n{}", "{}\nMine.\n"])
@pytest.mark.parametrize("options", [[], ["--focus", "jira"]])
def test_a_table_with_prose_added_is_stale_and_is_kept(pattern, options):
    for _ in range(2):
        assert run("render", write(DEMO), "-o", "a.md", *options, "--force").exit_code == 0
    write(edited := pattern.format(Path("a.md").read_text()), "a.md")
    assert check("-o", "a.md", *options).exit_code == 1
    assert (run("render", write(DEMO), "-o", "a.md").exit_code, Path("a.md").read_text()) == (2, edited)


def test_a_broken_json_input_is_not_overwritten():
    assert run("render", write(DEMO), "-o", write('{"id": "a", "loops": [,]}', "a.json")).exit_code == 2


def test_stamped_files_are_still_valid():
    run("render", write(DEMO), "-o", "a.json", "-o", "a.png")
    assert json.loads(Path("a.json").read_text())["fingerprint"].startswith("looparch-fingerprint:1 ")
    Image.open("a.png").verify()


def test_options_and_icon_files_count():
    run("render", write(DEMO), "-o", "a.svg", "-o", "a.mmd")
    assert "other options" in check("-o", "a.svg", "--theme", "dark").stderr
    assert (
        check("-o", "a.mmd", "--theme", "dark").exit_code
        == check("-o", "a.svg", "--lines", "auto").exit_code
        == 0
    )
    Path("icons_cache").mkdir()
    Image.new("RGB", (8, 8), "red").save("icons_cache/github.com.png")
    assert "an icon file has changed" in check("-o", "a.svg").stderr


def test_a_filtered_view_ignores_a_change_outside_it():
    def data(prompt):
        return architecture(loop("shown", "a", "b"), loop("hidden", "c", "d", prompt=prompt))

    run("render", write(data("One")), "--focus", "shown")
    write(data("Two"))
    assert check("--focus", "shown").exit_code == 0


def test_what_the_first_release_stored_is_still_fresh():
    """These files are never regenerated: they stand for what users have committed."""
    shutil.copytree(ROOT / "tests/stored/1", ".", dirs_exist_ok=True)
    assert run("embed", "--check", "document.md").exit_code == 0
    assert check(*(f"-odemo.{suffix}" for suffix in ("mmd", "dot", "json", "md"))).exit_code == 0
