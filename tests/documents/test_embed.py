import re
from itertools import permutations
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support import DEMO, architecture, changed, commit_all, loop, run, write


def marker(arguments="demo.looparch.yaml", margin=""):
    return f"{margin}<!-- looparch: {arguments} -->\n{margin}<!-- /looparch -->\n"


def embed(document, name="README.md", source=DEMO):
    write(source)
    result = run("embed", write(document, name))
    return result, Path(name).read_bytes()


def fences(content):
    return [token for token in MarkdownIt().parse(content.decode()) if token.type == "fence"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_byte_outside_the_markers_stays(encoding, line_end):
    before = f"# Tïtle  {line_end}\x0c\u2028\n<!-- looparch: demo.looparch.yaml -->{line_end}"
    after = f"<!-- /looparch -->{line_end}mixed\nno final newline"
    _, content = embed((before + after).encode(encoding))
    inside = content.decode(encoding).removeprefix(before).removesuffix(after)
    assert content == (before + inside + after).encode(encoding)
    assert f"{line_end}{line_end}```mermaid{line_end}" in inside
    assert inside.count("\n") == inside.count(line_end)
    assert "up to date" in run("embed", "README.md").stderr
    run("embed", "README.md", "--force")
    assert Path("README.md").read_bytes() == content


@pytest.mark.parametrize(
    "document",
    [
        f"```markdown\n{marker()}```\n",
        f"~~~\n{marker()}~~~\n",
        f"Text\n\n{marker(margin='    ')}",
        "Write `<!-- looparch: a.yaml -->` there.\n",
        f"<pre>\n{marker()}</pre>\n",
        f"<div>\n<pre>\n{marker()}</pre>\n</div>\n",
        f"---\nexample: |\n{marker(margin='  ')}---\n",
        "<!-- looparch draws the picture below -->\n",
    ],
)
def test_a_marker_in_code_is_left_alone(document):
    result, content = embed(document)
    assert (result.exit_code, content.decode()) == (0, document)


@pytest.mark.parametrize(
    ("document", "level"),
    [
        (f"1. Item\n\n   - Inner\n{marker(margin='     ')}", 4),
        ("- " + marker(margin="  ").lstrip(), 2),
        (marker(margin="> "), 1),
        (f"<details>\n<summary>Loops</summary>\n{marker()}</details>\n", 0),
    ],
)
def test_a_marker_inside_something_stays_inside(document, level):
    _, content = embed(document)
    (fence,) = fences(content)
    assert (fence.level, fence.content.startswith("---\ntitle")) == (level, True)
    assert run("embed", "README.md", "--check").exit_code == 0


@pytest.mark.parametrize("options", ["", "-f table", "-o a.svg", "-o a.svg --dark-output b.svg"])
def test_no_text_can_close_the_fence_or_the_marker(options):
    text = '\n```\n<!-- /looparch -->\n"]() --> <!-- looparch: x -->'
    data = architecture(loop("l", "a", "b", name=text, prompt=text, description=text), name=text)
    _, content = embed(marker(f"demo.looparch.yaml {options}"), source=data)
    assert (content.count(b"<!-- /looparch"), len(fences(content))) == (1, 0 if options else 1)
    assert run("embed", "README.md", "--check").exit_code == 0


def test_pictures_are_written_and_linked_from_the_document():
    commit_all()
    one = marker("../demo.looparch.yaml -o 'img/a b.svg'")
    _, content = embed(one + marker("..\\demo.looparch.yaml -o l.png --dark-output d.png") + one, "docs/a.md")
    assert b"![demo: a diagram of 1 loop and 2 systems](img/a%20b.svg)" in content
    assert b'<source media="(prefers-color-scheme: dark)" srcset="d.png">' in content
    assert sorted(path.name for path in Path("docs").rglob("*.*")) == ["a b.svg", "a.md", "d.png", "l.png"]
    Path("docs/d.png").unlink()
    assert "d.png is out of date: it is missing" in run("embed", "docs/a.md", "--check").stderr


def test_each_gives_a_diagram_for_each():
    assert len(fences(embed(marker("demo.looparch.yaml --each system"))[1])) == 2


def test_each_pairs_every_picture_with_its_dark_one():
    _, content = embed(marker("demo.looparch.yaml --each system -o l.svg -o l.png --dark-output d.svg"))
    linked = [f"{theme}.system.{system}.svg" for system in ("jira", "repo") for theme in "dl"]
    assert re.findall(r'(?:src|srcset)="(.*?)"', content.decode()) == linked


@pytest.mark.parametrize(
    ("options", "alt"),
    [
        ("--focus triage", "demo: a diagram of 1 loop and 2 systems. Within 1 link of Sort"),
        ("--view matrix --each loop", "demo: a matrix of 1 loop and 2 systems. Within 1 link of Sort"),
        ("--view card", "demo: the cycle of Sort"),
    ],
)
def test_alt_text_tells_the_view_and_follows_a_new_name(options, alt):
    embed(marker(f"demo.looparch.yaml -o a.svg {options}"))
    write(DEMO + "    name: Sort\n")
    run("embed", "README.md")
    assert f"![{alt}](" in Path("README.md").read_text()


def test_check_names_the_marker_the_cause_and_the_cure():
    _, content = embed("Intro\n\n" + marker("demo.looparch.yaml -f table"))
    assert b"| triage | Daily 06:00 UTC | repo | jira |" in content
    write(content.replace(b"| triage", b"| other"), "README.md")
    assert "it was edited by hand" in run("embed", "README.md", "--check").stderr
    write(content, "README.md")
    write(changed("0 6", "0 7"))
    result = run("embed", "--check", "README.md")
    assert (result.exit_code, Path("README.md").read_bytes()) == (1, content)
    assert result.stderr.startswith("error: README.md:3 is out of date: the model has changed")
    assert result.stderr.endswith("To mend it, run: looparch embed README.md\n")


@pytest.mark.parametrize(
    ("broken", "says"),
    [
        ("<!-- looparch: demo.looparch.yaml -->\n", "never closed"),
        ("<!-- looparch: demo.looparch.yaml -->\n" + marker(), "never closed"),
        ("<!-- /looparch -->\n", "closes no marker"),
        ("See <!-- looparch: demo.looparch.yaml --><!-- /looparch -->\n", "alone on one line"),
        ("<!-- looparch demo.looparch.yaml -->\n<!-- /looparch -->\n", "spelt exactly"),
        ("<!-- end looparch -->\n", "spelt exactly"),
        (marker("bad.yaml"), "did you mean `jira`"),
        (marker("gone.yaml"), "no such file"),
        (marker("demo\0.yaml"), "null character"),
        (marker("'demo.looparch.yaml"), "quotation"),
        (marker(""), "Missing argument"),
        (marker("demo.looparch.yaml --focus jria"), "fix: did you mean `jira`"),
        (marker("demo.looparch.yaml --help"), "--help"),
        (marker("demo.looparch.yaml --allow-private-hosts"), "cannot switch on"),
        (marker("demo.looparch.yaml -o ../out.svg"), "outside"),
        (marker("demo.looparch.yaml -f svg --out-dir .."), "outside"),
        (marker("../elsewhere.yaml"), "outside"),
        (marker("demo.looparch.yaml -f svg -o Makefile"), "only .svg and .png"),
        (marker("demo.looparch.yaml -o other.yaml"), "only .svg and .png"),
        (marker("demo.looparch.yaml -o page.html"), "only .svg and .png"),
        (marker("demo.looparch.yaml -o link.svg"), "only .svg and .png"),
        (marker("demo.looparch.yaml -o notes.svg"), "is not a picture"),
        (marker("demo.looparch.yaml -o first.svg --theme dark"), "a different picture"),
    ],
)
def test_a_mistake_has_its_line_and_changes_nothing(broken, says):
    write(changed("[jira]", "[jria]"), "bad.yaml")
    write("my notes", "notes.svg")
    Path("link.svg").symlink_to("bad.yaml")
    document = marker("demo.looparch.yaml -o first.svg") + "\n" + broken
    result, content = embed(document)
    assert (result.exit_code, content.decode(), Path("first.svg").exists()) == (1, document, False)
    assert result.stderr.startswith("README.md:4:")
    assert says in result.stderr


@pytest.mark.parametrize("above", ["<div>\n", "Text\n"])
def test_a_marker_that_filling_would_turn_into_code_is_refused(above):
    document = above + marker(margin="    ")
    result, content = embed(document)
    assert (result.exit_code, content.decode(), "indented" in result.stderr) == (1, document, True)


def test_prose_after_an_unclosed_marker_is_never_replaced():
    document = "<!-- looparch: demo.looparch.yaml -->\n\nMine.\n\n" + marker().replace(
        "looparch:", "Looparch:"
    )
    result, content = embed(document)
    assert (result.exit_code, content.decode()) == (1, document)


def test_render_does_not_take_a_document_with_an_embed_for_its_own():
    _, content = embed(marker("demo.looparch.yaml -f table"))
    assert run("render", "demo.looparch.yaml", "-o", "README.md", "--force").exit_code == 2
    assert Path("README.md").read_bytes() == content


@pytest.mark.parametrize("options", ["", "-f table", "-f table --focus jira", "-o a.svg"])
@pytest.mark.parametrize("is_filled", [False, True])
def test_the_users_own_text_is_replaced_only_by_force(options, is_filled):
    document = marker(f"demo.looparch.yaml {options}")
    document = embed(document)[1].decode() if is_filled else document
    result, content = embed(edited := document.replace("\n", "\n\nMine.\n", 1))
    assert (result.exit_code, content.decode(), "`--force`" in result.stderr) == (1, edited, True)
    assert run("embed", "README.md", "--force").exit_code == 0
    write(changed("id: triage", "id: sort"))
    assert run("embed", "README.md").stderr.startswith("Wrote ")
    assert "Mine" not in Path("README.md").read_text()


@pytest.mark.parametrize(("old", "new"), list(permutations(["-f mermaid", "-f table", "-o a.svg"], 2)))
def test_other_options_are_no_edit(old, new):
    _, content = embed(marker(f"demo.looparch.yaml {old}"))
    result, content = embed(changed(old, new, content.decode()))
    assert (result.exit_code, "warning" in result.stderr) == (0, False)
    assert content == embed(marker(f"demo.looparch.yaml {new}"))[1]


def test_a_stamp_without_its_diagram_is_stale():
    _, content = embed(marker())
    write(re.sub(rb"(?s)```.*```", b"", content), "README.md")
    assert run("embed", "README.md", "--check").exit_code == 1


def test_a_missing_input_says_where_paths_start():
    result, _ = embed(marker(), "docs/index.md")
    assert (result.exit_code, "from this document's folder" in result.stderr) == (1, True)
