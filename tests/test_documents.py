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
PICTURE, TABLE, DIAGRAM = "a.yaml -o {}.svg --dark-output {}-dark.svg", "a.yaml -f table", "a.yaml"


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


def test_a_marker_may_name_its_syntax_and_a_sites_readme_is_plain():
    write(MKDOCS, "mkdocs.yml")
    write(DEMO, "a.yaml")
    picture = PICTURE.format("a", "a")
    run("embed", write(marker(picture) + marker(f"{picture} --syntax mkdocs"), "README.md"))
    first, second, _ = Path("README.md").read_text(encoding="utf-8").split("/looparch")
    assert ("<picture>" in first, "#only-dark" in second) == (True, True)
