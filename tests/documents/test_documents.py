"""Markers in the documents of real sites, and beside real formatters."""

import functools
import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import DEMO, ROOT, architecture, changed, loop, program, run, write

NAMES = [
    "https://x.example/on_call",
    "~draft~ ~~old~~ $5 and $6",
    "1. <b>R&amp;D</b> {{ x }} {y}",
    "a|b \\ *c* `d` [e](f) _g_ h_",
    '= :smile: ==i== ^j^ ++k++ "l" -- m... n@o.example::',
]
COMMENTS = {"md": "<!-- {} -->", "mdx": "{{/* {} */}}", "rst": ".. {}"}
PICTURE, TABLE, DIAGRAM = "a.yaml -o '{} light.svg' --dark-output {}-dark.svg", "a.yaml -f table", "a.yaml"


def marker(arguments, kind="md", margin=""):
    return "".join(
        f"{margin}{COMMENTS[kind].format(text)}\n\n" for text in (f"looparch: {arguments}", "/looparch")
    )


def page_with_everything(path, kind, title="# Loops\n\n", more=""):
    loops = (loop(f"l{number}", "repo", "jira", name=name) for number, name in enumerate(NAMES))
    write(architecture(*loops), Path(path).with_name("a.yaml"))
    markers = "".join(marker(each.format(kind, kind), kind) for each in (PICTURE, TABLE, DIAGRAM))
    write(f"{title}{markers}{more}The end.\n", path)
    assert run("embed", path).exit_code == 0
    return path


def python_tool(name, *arguments):
    pytest.importorskip(name)
    return subprocess.run([sys.executable, "-m", name, *arguments], capture_output=True, text=True)


def node_tool(name, *arguments):
    script = ROOT / "tests/node_modules/.bin" / name
    if not script.exists():
        pytest.skip("needs Node, and `npm install --prefix tests`")
    return subprocess.run([script, *arguments], capture_output=True, text=True)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder, page):
    """Themes ask for fonts and scripts elsewhere, which the browser is not let fetch."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        yield address
        server.shutdown()


def assert_shows_everything(page, address):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto(address)
        # MkDocs remembers the first theme that it showed.
        page.evaluate("localStorage.clear()")
        page.reload()
        (image,) = page.locator("img[alt^=demo]:visible").all()
        shown = image.evaluate("i => ({src: i.src, loaded: i.naturalWidth > 0, link: i.closest('a').href})")
        assert (shown["loaded"], "-dark.svg" in shown["src"]) == (True, scheme == "dark")
        assert shown["link"] == shown["src"].partition("#")[0]
        assert image.bounding_box()["width"] > 500
    assert [text.strip() for text in page.locator("tbody td:first-child").all_inner_texts()][:5] == NAMES
    assert "looparch" not in page.locator("body").inner_text()


MKDOCS = """\
site_name: Docs
theme:
  name: material
  font: false
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.caret
  - pymdownx.keys
  - pymdownx.mark
  - pymdownx.tilde
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.superfences:
      custom_fences:
        - {name: mermaid, class: mermaid, format: !!python/name:pymdownx.superfences.fence_code_format ""}
"""


def test_mkdocs_material(page):
    write(MKDOCS, "mkdocs.yml")
    blocks = (
        f'!!! note\n\n{marker(TABLE, margin="    ")}    === "Tab"\n\n{marker(DIAGRAM, margin="        ")}'
    )
    page_with_everything("docs/guide/loops.md", "md", more=blocks)
    built = python_tool("mkdocs", "build", "--strict")
    assert built.returncode == 0, built.stderr
    assert Path("site/guide/loops/index.html").read_text(encoding="utf-8").count('<pre class="mermaid">') == 2
    with served("site", page) as address:
        assert_shows_everything(page, f"{address}guide/loops/")
        assert page.locator(".admonition table").count() == 1


def test_sphinx_with_myst_and_restructuredtext(page):
    write('extensions = ["myst_parser", "sphinxcontrib.mermaid"]\nhtml_theme = "furo"\n', "docs/conf.py")
    write("Docs\n====\n\n.. toctree::\n\n   guide/one\n   guide/two\n", "docs/index.rst")
    page_with_everything("docs/guide/one.md", "md")
    page_with_everything(
        "docs/guide/two.rst", "rst", "Loops\n=====\n\n", f".. note::\n\n{marker(TABLE, 'rst', '   ')}"
    )
    # MyST makes quotation marks typographic whatever stands before them.
    built = python_tool("sphinx", "-W", "-q", "-D", "smartquotes=0", "docs", "site")
    assert built.returncode == 0, built.stderr
    with served("site", page) as address:
        for name in ("one", "two"):
            assert_shows_everything(page, f"{address}guide/{name}.html")
            assert page.locator("pre.mermaid").first.text_content().strip().startswith("---\ntitle")


def test_a_theme_with_no_dark_mode_gets_only_the_light_picture():
    write('extensions = ["myst_parser"]\n', "docs/conf.py")
    text = Path(page_with_everything("docs/one.md", "md")).read_text(encoding="utf-8")
    assert text.count("{image}") == 1


def test_material_is_told_by_the_theme_and_not_by_the_word():
    write("site_name: Course material\ntheme: readthedocs\n", "mkdocs.yml")
    assert "#only-dark" not in Path(page_with_everything("docs/a.md", "md")).read_text(encoding="utf-8")


_COMPILE_MDX = """
import {evaluate} from "@mdx-js/mdx";
import gfm from "remark-gfm";
const jsx = (type, props) => typeof type === "function" ? type(props) : {type, ...props};
const options = {jsx, jsxs: jsx, Fragment: "div", remarkPlugins: [gfm]};
const {default: page} = await evaluate(process.argv[1], options);
console.log(JSON.stringify(page({})));
"""


def _html(node):
    if not isinstance(node, dict):
        return (
            "".join(map(_html, node))
            if isinstance(node, list)
            else (node or "").replace("&", "&amp;").replace("<", "&lt;")
        )
    attributes = "".join(f' {key}="{node[key]}"' for key in ("src", "href", "alt") if key in node)
    return f"<{node['type']}{attributes}>{_html(node.get('children'))}</{node['type']}>"


def test_mdx_compiles_and_follows_the_theme_of_docusaurus(page):
    node_tool("prettier", "--version")
    text = Path(page_with_everything("page.mdx", "mdx")).read_text(encoding="utf-8")
    command = [program("node"), "--input-type=module", "-e", _COMPILE_MDX, text]
    compiled = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr
    # As Docusaurus does, the page names its theme in an attribute.
    is_dark = "matchMedia('(prefers-color-scheme: dark)').matches"
    theme = f"document.documentElement.dataset.theme = {is_dark} ? 'dark' : 'light'"
    write(f"<meta charset=utf-8><script>{theme}</script>{_html(json.loads(compiled.stdout))}", "index.html")
    with served(".", page) as address:
        assert_shows_everything(page, address)


@pytest.mark.parametrize(
    ("tool", "name", "options"),
    [
        ("prettier", "a.md", []),
        ("prettier", "docs/a.md", ["--prose-wrap", "always"]),
        ("prettier", "a.mdx", []),
        ("mdformat", "a.md", []),
        ("mdformat", "docs/a.md", ["--wrap", "60"]),
    ],
)
def test_a_formatter_and_the_check_both_pass(tool, name, options):
    write(MKDOCS, "mkdocs.yml")
    path = Path(page_with_everything(name, name.rpartition(".")[2]))
    formatter = node_tool if tool == "prettier" else python_tool
    before = path.read_text(encoding="utf-8")
    assert formatter(tool, *options, *(["--write"] if tool == "prettier" else []), name).returncode == 0
    assert path.read_text(encoding="utf-8") != before
    assert run("embed", name, "--check").exit_code == 0
    run("embed", name)
    assert formatter(tool, *options, "--check", name).returncode == 0
    write(changed("| Manual", "| Hourly", path.read_text(encoding="utf-8")), name)
    assert "edited by hand" in run("embed", name, "--check").stderr


def test_a_table_in_its_own_file_may_be_formatted_too():
    write(architecture(*(loop(f"l{number}", "repo", "jira", name=name) for number, name in enumerate(NAMES))))
    call = ["render", "demo.looparch.yaml", "--focus", "repo", "-o", "a.md"]
    run(*call)
    assert node_tool("prettier", "--write", "--prose-wrap=always", "--print-width=30", "a.md").returncode == 0
    formatted = Path("a.md").read_text(encoding="utf-8")
    write(changed("| Manual", "| Hourly", formatted), "a.md")
    assert "edited by hand" in run(*call, "--check").stderr
    write(formatted, "a.md")
    assert (run(*call, "--check").exit_code, "up to date" in run(*call).stderr) == (0, True)
    write(DEMO)
    assert "Wrote" in run(*call).stderr


def test_markdownlint_finds_nothing_in_what_is_filled_and_still_sees_the_rest():
    linted = node_tool("markdownlint", page_with_everything("a.md", "md", more="<b>Ours</b>\n\n"))
    assert [line.split()[-1] for line in linted.stderr.splitlines()] == ["b]"]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.md", "<!-- looparc: a.yaml -->"),
        ("a.md", "<!-- loop-arch: a.yaml -->"),
        ("a.md", "<!- looparch: a.yaml ->"),
        ("a.md", "<!— looparch: a.yaml —>"),
        ("a.md", "<!-- looparch . -->"),
        ("a.md", "% looparch: a.yaml"),
        ("a.md", "[//]: # (looparch: a.yaml)"),
        ("a.md", "{/_ looparch: a.yaml _/}"),
        ("a.md", "```{note}\n<!-- looparch: a.yaml -->\n<!-- /looparch -->\n```"),
        ("a.mdx", "{/* looprach: a.yaml */}"),
        ("a.mdx", "{ /* looparch: a.yaml */ }"),
        ("a.md", "<!-- \u200blooparch: a.yaml -->"),
        ("a.md", f"```sh\nnever closed\n\n{marker(DIAGRAM)}"),
        ("a.md", f"<pre>\nnever closed\n\n{marker(DIAGRAM)}"),
        ("a.rst", ".. looparch:: a.yaml"),
        ("a.rst", "<!-- looparch: a.yaml -->"),
    ],
)
def test_a_near_miss_is_an_error_with_its_fix(name, line):
    result = run("embed", write(f"Text.\n\n{line}\n", name), "--check")
    assert result.exit_code == 1
    assert "[marker]" in result.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- loops: see below -->\n\n- looparch: a tool\n"),
        ("a.md", f"!!! note\n\n    ```\n{marker(DIAGRAM, margin='    ')}    ```\n"),
        ("a.md", f"```{{code-block}} md\n{marker(DIAGRAM)}```\n"),
        ("a.rst", f"- .. code:: rst\n\n{marker(DIAGRAM, 'rst', '     ')}"),
        ("a.rst", f":Use: Write::\n\n{marker(DIAGRAM, 'rst', '      ')}\n   Then embed.\n"),
        ("a.mdx", f"```mdx\n{marker(DIAGRAM, 'mdx')}```\n"),
        (
            "a.rst",
            f"Write::\n\n{marker(DIAGRAM, 'rst', '   ')}.. code:: rst\n\n{marker(DIAGRAM, 'rst', '   ')}",
        ),
    ],
)
def test_a_document_with_no_marker_outside_code_gets_a_warning(name, text):
    result = run("embed", write(text, name), "--check")
    assert (result.exit_code, result.stderr.startswith("warning:")) == (0, True)


@pytest.mark.parametrize(
    ("name", "above", "margin"),
    [
        ("a.md", "!!!note\n\n", "    "),
        ("a.md", "- !!! note\n\n", "      "),
        ("a.md", "Text[^1]\n\n[^1]: A note\n\n", "    "),
        ("a.md", "Text[^1]\n\n[^1]: A note\nthat runs on\n\n", "    "),
        ("a.md", "Term\n\n:   Its meaning\n\n", "    "),
        ("a.md", "- Item\n\n\t!!! note\n\n", "\t\t"),
        ("site/docs/a.md", "<Tabs>\n  <TabItem>\n\n", "    "),
        ("a.rst", "- Run::\n\n    make\n\n", "  "),
        ("a.rst", "#. .. note::\n\n", "      "),
        ("a.rst", ":Build: Run::\n\n      make\n\n", "   "),
    ],
)
def test_a_marker_that_only_looks_like_code_is_filled(name, above, margin):
    write("", "site/docusaurus.config.js")
    write(DEMO, Path(name).with_name("a.yaml"))
    path = write(above + marker(TABLE, name.rpartition(".")[2], margin), name)
    assert [run("embed", path, *flags).exit_code for flags in (["--check"], [], ["--check"])] == [1, 0, 0]


def test_a_marker_that_became_code_unawares_fails_the_check():
    write(DEMO, "a.yaml")
    path = write(marker(TABLE), "a.md")
    run("embed", path)
    filled = path.read_text(encoding="utf-8")
    write(f"{filled}Text.\n\n{marker(TABLE, margin='    ')}```\n{filled}```\n\n```\n{marker(TABLE)}```", path)
    result = run("embed", path, "--check")
    indented, fenced = (line for line in result.stderr.splitlines() if line.startswith("error:"))
    assert (result.exit_code, "is indented" in indented, "was filled" in fenced) == (1, True, True)


def test_prettier_may_move_a_diagram_left_and_unescape_a_linked_image():
    write(architecture(loop("l", "a", "b"), name=" ".join(NAMES)), "a.yaml")
    indented = f"<details>\n  <summary>Loops</summary>\n\n{marker(DIAGRAM, margin='  ')}</details>\n\n"
    path = write(indented + marker("a.yaml -o a.svg --syntax mkdocs"), "a.md")
    run("embed", path)
    assert node_tool("prettier", "--write", path).returncode == 0
    assert "\n```mermaid" in path.read_text(encoding="utf-8")
    assert run("embed", path, "--check").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("> | Loop", "> [docs]: https://x.example\n>\n> | Loop"),
        ("(a.svg)", '(a.svg "Words")'),
        ("> | triage", "| triage"),
        ("<!-- looparch-fingerprint", "# ❌ <!-- looparch-fingerprint"),
        ("<!-- markdownlint-restore -->", ""),
    ],
)
def test_an_edit_that_no_formatter_makes_is_found(old, new):
    write(DEMO, "a.yaml")
    path = write(marker(TABLE, margin="> ") + marker("a.yaml -o a.svg"), "a.md")
    run("embed", path)
    assert run("embed", path, "--check").exit_code == 0
    write(changed(old, new, path.read_text(encoding="utf-8")), path)
    assert "edited by hand" in run("embed", path, "--check").stderr


@pytest.mark.parametrize(
    ("name", "arguments", "old", "new"),
    [
        ("a.rst", DIAGRAM, "\n   flowchart", "\nflowchart"),
        ("a.rst", DIAGRAM, "mermaid::\n\n", "mermaid::\n"),
        ("a.rst", TABLE, "\n     - ", "\n   - "),
        ("a.rst", "a.yaml -o a.svg", "\n   :alt", " :alt"),
        ("a.md", PICTURE.format("a", "a"), "<img alt", "<imgalt"),
        ("a.md", PICTURE.format("a", "a"), '"a-dark.svg"', '"a-dark .svg"'),
    ],
)
def test_an_edit_of_spaces_alone_is_found_where_they_matter(name, arguments, old, new):
    write(DEMO, "a.yaml")
    run("embed", path := write(marker(arguments, name[2:]), name))
    write(changed(old, new, path.read_text(encoding="utf-8")), path)
    assert "edited by hand" in run("embed", path, "--check").stderr


def test_a_marker_may_name_its_syntax_and_a_sites_readme_is_plain():
    write(MKDOCS, "mkdocs.yml")
    write(DEMO, "a.yaml")
    picture = PICTURE.format("a", "a")
    run("embed", write(marker(picture) + marker(f"{picture} --syntax mkdocs"), "README.md"))
    first, second, _ = Path("README.md").read_text(encoding="utf-8").split("/looparch")
    assert ("<picture>" in first, "#only-dark" in second) == (True, True)


@pytest.mark.parametrize(
    ("settings", "text", "arguments", "said"),
    [
        ("mkdocs.yml", "site_name: Docs\n", "a.yaml", "custom fence"),
        ("mkdocs.yml", MKDOCS, "a.yaml -o ../a.svg", "outside the folder"),
        ("mkdocs.yml", MKDOCS, "a.yaml -o a.svg --dark-output ../d.svg", "d.svg is outside the folder"),
        ("docs/conf.py", 'extensions = ["myst_parser"]\n', "a.yaml", "sphinxcontrib.mermaid"),
        ("mkdocs.yml", MKDOCS, "a.yaml", None),
        ("mkdocs.yml", "site_name: Docs\n", "a.yaml -o a.svg", None),
    ],
)
def test_what_the_site_would_not_show_gets_a_warning(settings, text, arguments, said):
    write(text, settings)
    write(DEMO, "docs/a.yaml")
    result = run("embed", write(marker(arguments), "docs/a.md"))
    assert (result.exit_code, "warning" in result.stderr) == (0, bool(said))
    assert (said or "") in result.stderr
