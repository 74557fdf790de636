"""Scripts in a form that a comment or a formatter does not change, and the files that they import."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

_JAVASCRIPT = re.compile(r"\.[cm]?[jt]s$")
_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+"|\\."""
_TEMPLATE = r"`(?:[^`\\]|\\.)*+`"
_PATTERN = r"[=(,:!&|?] ?/(?![/*])(?:[^/\\\n]|\\.)*+/"
_HERE_TEXT = r"""<<-? *["']?(\w+)(?:.*?^[ \t]*\2$|.*)|"{3}.*?"{3}"""
# The first group of each is kept as it is, and the rest is a comment. GitHub fills in `${{ }}` even there.
_REST_OF_LINE = r"(?![^\n]*\$\{\{)[^\n]*"
_HASH_COMMENTS = re.compile(
    rf"({_HERE_TEXT}|{_QUOTED})|(?<!\S)#(?!!){_REST_OF_LINE}", re.DOTALL | re.MULTILINE
)
_SLASH_COMMENTS = re.compile(
    rf"({_QUOTED}|{_TEMPLATE}|{_PATTERN})|(?<!\S)(?://{_REST_OF_LINE}|/\*[^$]{{0,5000}}?\*/)", re.DOTALL
)
# A line break counts after `return` and before `++`, and a comma does not before a closing bracket.
_TOKEN = re.compile(rf"{_QUOTED}|{_TEMPLATE}|\breturn\n|\n?(?:\+\+|--)|\w+|(?!,\s*[)\]}}])\S", re.DOTALL)
# After `if (…)`, a semicolon is a statement of its own.
_LAST_SEMICOLON = re.compile(r"^(?!(?:if|for|while|\} else)\b)(.*);$", re.MULTILINE)
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([\w\s,]*|[\w., ]+)", re.MULTILINE)
_RELATIVE_IMPORT = re.compile(r"""\b(?:from|import|require|require_relative)[ (]*["'](\.[\w./-]+)["']""")


@lru_cache(maxsize=1024)
def plain_code(code: str, file: str) -> str:
    """Code without comments and layout. It is taken for shell, unless `file` has another ending."""
    if file.endswith(".py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                return "".join(re.findall(r"\A#!.*", code)).strip() + _python(ast.parse(code))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
    lines = without_comments(code, file)
    if not _JAVASCRIPT.search(file):
        return lines
    tokens = _TOKEN.findall(_LAST_SEMICOLON.sub(r"\1", lines))
    return " ".join(f'"{token[1:-1]}"' if token[0] == "'" else token for token in tokens)


def without_comments(code: str, file: str) -> str:
    """Code without its comments, empty lines and, unless it may matter, indentation."""
    comments = _SLASH_COMMENTS if _JAVASCRIPT.search(file) else _HASH_COMMENTS
    lines = comments.sub(lambda found: found[1] or "", code.replace("\r\n", "\n")).replace("\\\n", " ")
    keeps_indent = re.search(r":\n[ \t]", lines) and comments is _HASH_COMMENTS
    return "\n".join(
        line.rstrip() if keeps_indent else " ".join(line.split())
        for line in lines.split("\n")
        if line.strip()
    )


def _python(node: object) -> str:
    """A syntax tree as text. Unlike `ast.dump`, it is the same in each version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return " ".join(str(node.value.value).split())
    if isinstance(node, ast.AST):
        fields = (f"{name}={_python(each)}" for name, each in ast.iter_fields(node) if each not in (None, []))
        return f"{type(node).__name__}({','.join(fields)})"
    return f"[{','.join(map(_python, node))}]" if isinstance(node, list) else repr(node)


def imported_paths(code: str, file: str) -> Iterator[str]:
    """The paths, from the repository's root, at which the modules that a script imports could be."""
    folder = posixpath.dirname(file)
    for module in _RELATIVE_IMPORT.findall(code) if _JAVASCRIPT.search(file) else ():
        stem = posixpath.join(folder, module.removesuffix(".js"))
        yield from (stem + end for end in ("", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"))
    for package, names in _PYTHON_IMPORT.findall(code) if file.endswith(".py") else ():
        dots = len(package) - len(package.lstrip("."))
        for name in re.findall(r"[\w.]+", names):
            parts = f"{package} {name}".replace(".", " ").split()
            is_from_root = not dots and parts[:1] == file.split("/")[:1]
            stem = "" if is_from_root else posixpath.join(folder, "../" * (dots - 1))
            for part in parts:
                stem = posixpath.join(stem, part)
                yield from (f"{stem}.py", f"{stem}/__init__.py")
