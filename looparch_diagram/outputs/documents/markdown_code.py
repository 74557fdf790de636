"""Which lines of Markdown are code or the like, where a marker is only an example."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

_VERBATIM_HTML = re.compile(r"(?is)<(pre|script|style|textarea)\b.*?(?:</\1>|\Z)")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*\n")
# An admonition or a tab of MkDocs. Its content is indented, which elsewhere would make it code.
_MKDOCS_BLOCK = re.compile(r"( *)(?:!!!|\?\?\?\+?|===[!+]*) +[\w\"]")
_MKDOCS_INDENT = "    "
_DEEPEST_BLOCK = 5
# A directive of MyST whose content is Markdown, though it is fenced as code is.
_MYST_PROSE = re.compile(r"\{(?!code|literal|mermaid|math|raw|eval-rst)[\w-]+\}")


class CodeLines:
    """Sets of the lines' indexes."""

    def __init__(self, lines: list[str], is_mdx: bool) -> None:
        # MDX has no indented code.
        self._parser = MarkdownIt("commonmark").enable("table").disable(["code"] if is_mdx else [])
        front_matter = _FRONT_MATTER.match("\n".join(lines))
        skipped = front_matter[0].count("\n") if front_matter else 0
        lines = [""] * skipped + lines[skipped:]
        for _ in range(_DEEPEST_BLOCK):
            self.verbatim, self.in_directive = set(range(skipped)), set[int]()
            for token in self._parser.parse("\n".join(lines)):
                self._note(token, lines)
            lines, before = self._without_blocks(lines), lines
            if lines == before:
                break

    def _note(self, token: Token, lines: list[str]) -> None:
        first, end = token.map or (0, 0)
        if token.type == "fence" and _MYST_PROSE.match(token.info.strip()):
            inner = CodeLines(token.content.split("\n"), is_mdx=False)
            self.verbatim.update(first + 1 + index for index in inner.verbatim)
            self.in_directive.update(range(first, end))
        elif token.type in ("fence", "code_block"):
            self.verbatim.update(range(first, end))
        elif token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            self.verbatim.update(range(first + 1, end))
        elif token.type == "html_block":
            text = "\n".join(lines[first:end])
            for found in _VERBATIM_HTML.finditer(text):
                start = first + text.count("\n", 0, found.start())
                self.verbatim.update(range(start, start + found[0].count("\n") + 1))

    def _without_blocks(self, lines: list[str]) -> list[str]:
        """With the content of the outermost blocks of MkDocs moved out to where its heading stood."""
        result, margin = [], None
        for index, line in enumerate(lines):
            spaced = line.expandtabs(len(_MKDOCS_INDENT))
            if margin is not None and (spaced.startswith(margin + _MKDOCS_INDENT) or not line.strip()):
                result.append(spaced[len(_MKDOCS_INDENT) :])
                continue
            heading = None if index in self.verbatim else _MKDOCS_BLOCK.match(line)
            margin = heading[1] if heading else None
            result.append("" if heading else line)
        return result
