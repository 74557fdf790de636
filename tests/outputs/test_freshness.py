"""Fingerprints and `--check`."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from PIL import Image
from support import DEMO, ROOT, architecture, changed, commit_all, loop, run, write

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


@pytest.mark.parametrize("name", ["a.svg", "a.png", "a.mmd", "a.dot", "a.html"])
def test_a_hand_edit_is_found_and_dropped_only_by_force(name):
    run("render", write(DEMO), "-o", name)
    original = Path(name).read_bytes()
    write(edited := original.replace(b"IDAT", b"IDAX").replace(b"triage", b"other"), name)
    assert "edited by hand" in check("-o", name).stderr
    assert (run("render", write(DEMO), "-o", name).exit_code, Path(name).read_bytes()) == (2, edited)
    run("render", write(DEMO), "-o", name, "--force")
    assert Path(name).read_bytes() == original


def test_formatted_json_is_fresh():
    run("render", write(DEMO), "-o", "a.json")
    write(json.dumps(json.loads(Path("a.json").read_text()), sort_keys=True), "a.json")
    assert check("-o", "a.json").exit_code == 0


@pytest.mark.parametrize("call", ["render demo.looparch.yaml --each loop", "embed README.md"])
def test_the_picture_of_a_loop_that_is_gone_fails_the_check_and_is_removed(call):
    write("<!-- looparch: demo.looparch.yaml --each loop -f svg -->\n<!-- /looparch -->\n", "README.md")
    write(architecture(*(loop(name, "a", "b") for name in ("kept", "gone", "edited"))))
    run(*call.split())
    write("<svg/>", "demo.loop.mine.svg")
    write(Path("demo.loop.edited.svg").read_text().replace("edited", "Mine"), "demo.loop.edited.svg")
    write(architecture(loop("kept", "a", "b")))
    assert run(*call.split()).exit_code == 2
    Path("demo.loop.edited.svg").unlink()
    result = run(*call.split(), "--check")
    assert (result.exit_code, "demo.loop.gone.svg is out of date: it is left" in result.stderr) == (1, True)
    assert (run(*call.split()).exit_code, run(*call.split(), "--check").exit_code) == (0, 0)
    assert sorted(map(str, Path().glob("*.svg"))) == ["demo.loop.kept.svg", "demo.loop.mine.svg"]


@pytest.mark.parametrize("name", ["svg", "table", "json", "csv"])
def test_each_never_removes_the_files_of_another_input(name):
    for team in ("sales", "support"):
        path = write(architecture(loop(team, "a", "b")), f"{team}/demo.looparch.yaml")
        call = ("render", path, "--each", "loop", "--out-dir", "out", "-f", name)
        assert (run(*call).exit_code, run(*call, "--check").exit_code) == (0, 0)
    assert sorted(path.stem for path in Path("out").iterdir()) == ["demo.loop.sales", "demo.loop.support"]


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
    assert json.loads(Path("a.json").read_text())["fingerprint"] == "looparch-fingerprint:3"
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


def test_a_prompt_counts_only_where_it_is_shown():
    run("render", write(DEMO), *(f"-oa.{suffix}" for suffix in SUFFIXES))
    write(changed("File tickets.", "Close tickets."))
    assert [suffix for suffix in SUFFIXES if check(f"-oa.{suffix}").exit_code] == ["json", "html"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_teams_output_ignores_another_teams_links_loops_and_systems(suffix):
    ours = loop("page", "alerts", "pager", owner="sre")
    run("render", write(architecture(ours, loop("bill", "a", "b"))), "--owner", "sre", "-o", f"a.{suffix}")
    write(architecture(ours, loop("bill", "a b", "b c"), loop("more", "c", "d")))
    assert check("--owner", "sre", "-o", f"a.{suffix}").exit_code == 0


def test_an_ignore_comment_makes_the_explorer_stale_and_no_picture():
    spare = changed("loops:", "  - id: spare\nloops:")
    run("render", write(spare), "-o", "a.html", "-o", "a.svg")
    assert "unused-system" in Path("a.html").read_text()
    write(changed("id: spare", "id: spare  # looparch: ignore[unused-system]", spare))
    assert (check("-o", "a.html").exit_code, check("-o", "a.svg").exit_code) == (1, 0)
    run("render", "demo.looparch.yaml", "-o", "a.html")
    assert "unused-system" not in Path("a.html").read_text()


def test_an_icons_host_counts_and_the_rest_of_its_address_does_not():
    run("render", write(DEMO), "-o", "a.svg")
    write(changed("example-org/app", "example-org/other"))
    assert check("-o", "a.svg").exit_code == 0
    write(changed("github.com", "gitlab.com"))
    assert check("-o", "a.svg").exit_code == 1


def test_an_output_of_a_later_release_is_stale_and_is_replaced():
    run("render", write(DEMO))
    original = Path("demo.svg").read_text()
    write(original.replace("fingerprint:3", "fingerprint:4"), "demo.svg")
    assert "written by a newer looparch" in check().stderr
    run("render", "demo.looparch.yaml")
    assert Path("demo.svg").read_text() == original


@pytest.mark.parametrize(
    ("after", "subtitle"),
    [
        ([loop("a", "x", "y z"), loop("b", "z", "y")], "1 link added"),
        ([loop("a", "x", "y", prompt="Other."), loop("b", "z", "y")], "1 loop changed"),
        ([loop("a", "x y", "y")], "1 loop, 1 system and 2 links removed, 1 link changed"),
        ([loop("a", "x", "y"), loop("b", "z", "y")], "no loop, system or link"),
    ],
)
def test_a_diffs_picture_counts_the_changes(after, subtitle):
    old = write(architecture(loop("a", "x", "y"), loop("b", "z", "y")), "old.json")
    run("diff", old, write(architecture(*after), "new.json"), "--picture", "diff.svg")
    assert f"<desc>What changed: {subtitle}.</desc>" in Path("diff.svg").read_text()


STORED_CALLS = {
    1: [
        "embed document.md markers.md",
        "render demo.looparch.yaml -odemo.mmd -odemo.dot -odemo.json -odemo.md -odemo.html",
    ],
    2: [
        "embed document.md",
        "render demo.looparch.yaml -odemo.mmd -odemo.dot -odemo.json -odemo.md -odemo.html",
        "render demo.looparch.yaml --view card --focus triage --fit page -ocard.svg -ocard.mmd",
        "render demo.looparch.yaml --view matrix --owner platform --no-icons -omatrix.svg",
        "render demo.looparch.yaml --tag code --depth 2 --direction TB --lines all "
        "--no-descriptions -otag.svg",
        "embed reviewed.md page.mdx page.rst",
        "render reviewed.looparch.yaml --fit slide -oreviewed.pdf -oreviewed.json -oreviewed.html",
        "render reviewed.looparch.yaml --view card --focus triage -oreviewed.svg",
    ],
    3: [
        "embed document.md page.rst",
        "render demo.looparch.yaml -odemo.mmd -odemo.dot -odemo.json -odemo.md",
        "export routines demo.looparch.yaml --out-dir .",
    ],
}


@pytest.mark.parametrize("version", [1, 2])
def test_what_earlier_releases_stored_is_stale_and_one_run_refreshes_it(version):
    """These files are never regenerated: they stand for what users have committed."""
    shutil.copytree(ROOT / f"tests/stored/{version}", ".", dirs_exist_ok=True)
    calls = [call.split() for call in STORED_CALLS[version]]
    for call in calls:
        assert "an earlier looparch made it" in (said := run(*call, "--check").stderr)
        assert "edited by hand" not in said
        assert (run(*call).exit_code, run(*call, "--check").exit_code) == (0, 0)
    assert "looparch-fingerprint:3 " in Path("demo.svg").read_text()
    assert not list(Path().rglob("*.edited-*"))


def test_what_this_version_stored_is_ours_whether_or_not_it_is_fresh():
    shutil.copytree(ROOT / "tests/stored/3", ".", dirs_exist_ok=True)
    Path("claude").rename(".claude")
    commit_all()
    write(changed("name: Triage", "name: Sort", Path("demo.looparch.yaml").read_text()))
    for call in (call.split() for call in STORED_CALLS[3]):
        assert [run(*call, *flags).exit_code for flags in (["--check"], [], ["--check"])] == [1, 0, 0]
    assert not list(Path().rglob("*.edited-*"))
