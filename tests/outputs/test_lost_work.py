"""No command loses what someone wrote, and a failure of the system gets a message, not a traceback."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support import DEMO, LOOPARCH, architecture, changed, commit_all, git, loop, program, run, write

from looparch_diagram import renderers

MARKER = "<!-- looparch: demo.looparch.yaml {} -->\n<!-- /looparch -->\n"
HAND_DRAWN = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>\n'


def shell(line, *prefix):
    """Runs a line in which `looparch` is the command, as a user whom permissions bind."""
    if os.geteuid() == 0:
        prefix = (program("setpriv"), "--bounding-set=-dac_override,-dac_read_search", *prefix)
    script = f'looparch() {{ {shlex.join([*prefix, *LOOPARCH])} "$@"; }}; {line}'
    return subprocess.run([program("bash"), "-c", script], capture_output=True, text=True)


@pytest.fixture
def save_while_drawing(monkeypatch):
    def arrange(text, name):
        draw = renderers.render

        def save_and_draw(*arguments):
            write(text, name)
            return draw(*arguments)

        monkeypatch.setattr(renderers, "render", save_and_draw)

    return arrange


@pytest.mark.parametrize("options", ["", "-o demo.svg"])
def test_a_document_saved_during_embed_survives(options, save_while_drawing):
    write(DEMO)
    write(MARKER.format(options), "README.md")
    save_while_drawing(edited := "A new line.\n\n" + MARKER.format(options), "README.md")
    result = run("embed", "README.md")
    assert (result.exit_code, Path("README.md").read_text()) == (1, edited)
    assert "README.md changed while looparch was drawing" in result.stderr
    assert run("embed", "README.md").exit_code == 0
    assert Path("README.md").read_text().startswith("A new line.")


@pytest.mark.parametrize("outputs", [["-oa.md"], ["-ofirst.mmd", "-oa.md"]])
def test_a_file_saved_during_render_survives(outputs, save_while_drawing):
    save_while_drawing("My notes.\n", "a.md")
    assert run("render", write(DEMO), *outputs).exit_code != 0
    assert Path("a.md").read_text() == "My notes.\n"


def test_a_document_given_under_two_names_is_filled_once():
    write(DEMO)
    Path("index.md").symlink_to(write(MARKER.format(""), "README.md"))
    assert run("embed", "README.md", "index.md").exit_code == 0
    assert Path("README.md").read_text().count("```mermaid") == 1


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("render demo.looparch.yaml", "demo.svg"),
        ("render demo.looparch.yaml -f png", "demo.png"),
        ("render demo.looparch.yaml -f mermaid --out-dir out", "out/demo.mmd"),
        ("render demo.looparch.yaml -o a.dot --each system", "a.system.repo.dot"),
        ("render demo.looparch.yaml -o a.svg", "a.svg"),
        ("embed README.md", "demo.svg"),
        ("embed named.md", "a.svg"),
    ],
)
def test_a_diagram_is_replaced_only_if_ours_or_forced(call, name):
    write(DEMO)
    write(MARKER.format("-f svg"), "README.md")
    write(MARKER.format("-o a.svg"), "named.md")
    write(HAND_DRAWN, name)
    before = set(Path().rglob("*"))
    result = run(*call.split())
    assert (result.exit_code, Path(name).read_text(), set(Path().rglob("*"))) == (2, HAND_DRAWN, before)
    assert "`--force`" in result.stderr
    assert f"run: looparch {call} --force\n" in run(*call.split(), "--check").stderr

    assert run(*call.split(), "--force").exit_code == 0
    write(changed("id: triage", "id: sort"))
    assert f"Wrote {name}" in run(*call.split()).stderr


@pytest.mark.parametrize(
    ("format_name", "name", "content"),
    [
        ("table", "doc.mdx", "# Guide\n"),
        ("table", "doc.rst", "Guide\n=====\n"),
        ("json", "package.json", '{"name": "app"}'),
        ("json", "list.json", "[1]"),
        ("svg", "Makefile", "all:\n"),
        ("mermaid", "main.py", "print(1)\n"),
    ],
)
def test_any_other_file_of_the_users_stays_even_if_forced(format_name, name, content):
    result = run("render", write(DEMO), "-f", format_name, "-o", write(content, name), "--force")
    assert (result.exit_code, Path(name).read_text()) == (2, content)


def test_our_table_under_another_suffix_is_replaced_until_prose_is_added():
    call = ("render", write(DEMO), "-f", "table", "-o", write("", "doc.mdx"), "--force")
    assert (run(*call).exit_code, run(*call).exit_code) == (0, 0)
    write(edited := "Mine.\n\n" + Path("doc.mdx").read_text(), "doc.mdx")
    assert (run(*call).exit_code, Path("doc.mdx").read_text()) == (2, edited)


ROWS = [
    ("embed README.md", "README.md"),
    ("embed page.rst", "page.rst"),
    ("render demo.looparch.yaml -oa.md", "a.md"),
    ("render demo.looparch.yaml -oa.json", "a.json"),
]


def generate(call, source=DEMO):
    write(source)
    for name, text in (
        ("README.md", MARKER),
        ("page.rst", ".. looparch: demo.looparch.yaml {}\n\n.. /looparch\n"),
    ):
        if name in call and not Path(name).exists():
            write(text.format("-f table"), name)
    return run(*call.split())


@pytest.mark.parametrize(("call", "name"), ROWS)
@pytest.mark.parametrize("is_committed", [False, True])
def test_an_edited_row_is_kept_in_a_copy(call, name, is_committed):
    generate(call)
    if is_committed:
        commit_all()
    original = Path(name).read_text()
    write(edited := changed("triage", "my note", original), name)
    assert run(*call.split(), "--check").exit_code == 1
    assert f"warning: {name} may have been edited by hand" in generate(call).stderr
    assert (Path(name).read_text(), Path(f"{name}.edited-1").read_text()) == (original, edited)


@pytest.mark.parametrize(("call", "name"), ROWS)
def test_our_own_rows_are_replaced_without_a_copy_here_and_in_another_clone(
    call, name, monkeypatch, tmp_path
):
    generate(call)
    assert generate(call, changed("0 6", "0 7")).stderr == f"Wrote {name}\n"
    commit_all()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
    assert generate(call, changed("0 6", "0 8")).stderr == f"Wrote {name}\n"


def branches(call, *edits):
    """Makes each edit of the loops on a branch of its own, and returns whether git can merge the two."""
    loops = [loop(f"l{number}", "a", "b", trigger=f"0 {number} * * *") for number in range(8)]
    text = json.dumps(architecture(*loops), indent=2)
    generate(call, text)
    commit_all()
    git("tag", "start")
    for number, edit in enumerate(edits):
        git("checkout", "-qb", f"b{number}", "start")
        generate(call, changed(*edit, text))
        commit_all()
    with suppress(subprocess.CalledProcessError):
        return bool(git("merge", "--no-edit", "b0"))
    return False


@pytest.mark.parametrize("call", [*(call for call, _ in ROWS), "render demo.looparch.yaml --focus a -oa.md"])
def test_edits_of_different_loops_merge_into_a_fresh_table_or_json(call):
    assert branches(call, ("0 1 ", "5 1 "), ("0 6 ", "5 6 "))
    assert run(*call.split(), "--check").exit_code == 0


@pytest.mark.parametrize(
    "call",
    [
        *(call for call, _ in ROWS),
        *(f"render demo.looparch.yaml -oa.{suffix}" for suffix in ("svg", "mmd", "html")),
        "embed pictures.md",
    ],
)
def test_force_mends_any_conflict(call):
    write(MARKER.format("") + MARKER.format("-o a.svg"), "pictures.md")
    assert not branches(call, ("0 1 ", "5 1 "), ("0 1 ", "9 1 "))
    git("checkout", "--theirs", "demo.looparch.yaml")
    assert run(*call.split()).exit_code != 0
    assert run(*call.split(), "--check").stderr.endswith(" --force\n")
    assert (run(*call.split(), "--force").exit_code, run(*call.split(), "--check").exit_code) == (0, 0)


def test_force_mends_a_conflict_whose_sides_each_close_the_fence():
    inside = "```mermaid\n<<<<<<< HEAD\na\n```\n=======\nb\n```\n>>>>>>> other\n"
    write(MARKER.format("").replace("\n", f"\n{inside}", 1), "README.md")
    assert generate("embed README.md --force").exit_code == 0
    assert "=======" not in Path("README.md").read_text()


def test_a_diffs_picture_replaces_only_its_own():
    call = ("diff", write(DEMO), write(changed("0 6", "0 7"), "new.yaml"), "--picture")
    assert [run(*call, "a.svg").exit_code for _ in range(2)] == [0, 0]
    assert (run(*call, write(HAND_DRAWN, "a.svg")).exit_code, Path("a.svg").read_text()) == (2, HAND_DRAWN)


def test_our_json_from_standard_output_is_replaced():
    write(run("render", write(DEMO), "-f", "json", "-o", "-").stdout, "a.json")
    assert run("render", "demo.looparch.yaml", "-o", "a.json").exit_code == 0


@pytest.mark.parametrize("target", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])
def test_a_stream_given_by_its_path_is_appended_to(target):
    write(DEMO)
    write("Earlier.\n", "log.txt")
    assert shell(f"looparch render demo.looparch.yaml -f mermaid -o {target} log.txt").returncode == 0
    assert Path("log.txt").read_text().startswith("Earlier.\n---\ntitle:")


def test_a_stream_cannot_be_checked():
    assert run("render", write(DEMO), "-f", "dot", "-o", "/dev/stdout", "--check").exit_code == 2


@pytest.mark.parametrize(
    "call", ["init zed", "export blueprint demo.looparch.yaml -o a.md", "render demo.looparch.yaml -o a.mmd"]
)
def test_a_write_that_fails_midway_says_so_and_leaves_no_file(call):
    write(DEMO)
    # The limit would cut Python's bytecode files short too, and later runs could not import them.
    result = shell(f"export PYTHONDONTWRITEBYTECODE=1; looparch {call}", program("prlimit"), "--fsize=100")
    assert (result.returncode, [path.name for path in Path().iterdir()]) == (1, ["demo.looparch.yaml"])
    assert "cannot write" in result.stderr


@pytest.mark.parametrize("call", ["render demo.looparch.yaml -f html -o -", "schema"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_result_that_is_cut_short_fails(call, unbuffered):
    write(DEMO)
    line = f"export PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED={unbuffered}; looparch {call} > out"
    result = shell(line, program("prlimit"), "--fsize=1000")
    assert (result.returncode, result.stderr) == (1, "error: cannot write the result: File too large\n")


_SIGNALLED_AT_THE_LAST_MOMENT = """
import os, pathlib, signal, sys
from looparch_diagram.cli import run
number = signal.Signals[sys.argv.pop()]
signal.signal(number, signal.SIG_DFL)
pathlib.Path.replace = lambda *_: signal.raise_signal(number)
run()
"""


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_cancelled_run_leaves_no_draft(name, status):
    call = [sys.executable, "-c", _SIGNALLED_AT_THE_LAST_MOMENT, "render", write(DEMO), "-oa.dot", name]
    assert subprocess.run(call).returncode == status
    assert [path.name for path in Path().iterdir()] == ["demo.looparch.yaml"]


def test_a_replaced_file_keeps_its_owner_group_and_mode():
    write(DEMO)
    path = write(MARKER.format(""), "README.md")
    path.chmod(0o640)
    # Only root may give a file away.
    access = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), [os.getegid(), *os.getgroups()][-1])
    os.chown(path, *access)
    assert "Wrote" in run("embed", path).stderr
    assert (path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o777) == (*access, 0o640)


IN_A_DELETED_FOLDER = "top=$PWD; mkdir gone; cd gone; rmdir ../gone;"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("touch demo.svg; chmod 0 demo.svg; looparch embed README.md", "cannot read demo.svg"),
        ("touch a.md; chmod 0 a.md; looparch render demo.looparch.yaml -o a.md", "cannot read a.md"),
        ("looparch render - <&-", "standard input is closed"),
        ("looparch lint - 0> out", "cannot read standard input"),
        ("looparch render demo.looparch.yaml -f png -o - >&-", "standard output is closed"),
        ("mkdir -m 0 shut; looparch lint -f github shut/a.yaml", "Permission denied"),
        ("mkdir -m 0 shut; looparch preview shut/a.yaml", "Permission denied"),
        ("looparch init a -o README.md/a.yaml", "Not a directory"),
        ("looparch render demo.looparch.yaml -f dot -o /dev/fd/99999999999999999999", "cannot write"),
        ("mkdir -m 0 shut; looparch init a -o shut/a.yaml", "cannot write"),
        (f"{IN_A_DELETED_FOLDER} looparch render $top/demo.looparch.yaml -o a.svg", "has been deleted"),
        (f"{IN_A_DELETED_FOLDER} looparch export routines $top/demo.looparch.yaml", "has been deleted"),
        (f"{IN_A_DELETED_FOLDER} looparch lint -f github a.yaml", "has been deleted"),
    ],
)
def test_a_failure_of_the_system_is_a_message(line, says):
    write(DEMO)
    write(MARKER.format("-o demo.svg"), "README.md")
    result = shell(line)
    assert result.returncode == 1
    assert says in result.stderr + result.stdout
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    "line", ["looparch embed README.md 2>&-", f"{IN_A_DELETED_FOLDER} looparch embed $top/README.md"]
)
def test_what_is_not_needed_may_be_missing(line):
    write(DEMO)
    write(MARKER.format("-o demo.svg"), "README.md")
    assert shell(line).returncode == 0
    assert "](demo.svg)" in Path("README.md").read_text()
