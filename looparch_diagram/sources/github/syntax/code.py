"""Scripts in a form that a comment or a formatter does not change, and the files that they import.

Only what is surely a comment or layout is left out. From where that is in doubt, the text is kept as it is.
"""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce

_JAVASCRIPT = re.compile(r"\.[cm]?[jt]s$")
_SHELL_FILE = re.compile(r"(?:^|\.(?:ba|z)?sh)$")
SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|z|da)?sh\b")
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# GitHub fills in `${{ }}` even in a comment.
_SLASH_COMMENT = r"//(?![^\n]*\$\{\{)[^\n\r\u2028\u2029]*|/\*(?:(?!\$\{\{).)*?\*/"
_JAVASCRIPT_TOKEN = re.compile(
    rf"(?P<gap>(?:\s|{_SLASH_COMMENT})++)|{_STRING}|\w+|\+\+|--(?!>)"
    rf"""|`(?:[^`\\$]|\\.|\$(?!\{{)|\$\{{\{{[^}}]*\}}\}}|\$\{{(?:[^`{{}}/"']|{_STRING})*+\}})*+`"""
    # A slash may divide or start a pattern. Either ends with its line, if nothing there could go on.
    r"""|(?:/(?!\*)|<!--|-->)(?:(?!/\*)[^\n`])*+(?<!\\)$|(?:[/`"']|<!--|-->).*|.""",
    re.DOTALL | re.MULTILINE,
)
_ENDS_WITH_ITS_LINE = {"return", "yield", "break", "continue", "async", "++", "--"}

# A shell's double quotes, and what stands in brackets inside them. Each may hold the other, here three deep.
_DOUBLE = r""""(?:[^"\\`$]|\\.|`[^`]*`|\$(?![({])|\$[({]INSIDE[)}])*+\""""
_INSIDE = rf"""(?:[^\\"'(){{}}#<]|\\.|'[^']*'|(?<!\s)#|<<<|<(?!<)|{_DOUBLE}|[({{]INSIDE[)}}])*+"""
_NESTED = reduce(lambda inner, _: _INSIDE.replace("INSIDE", inner), range(3), r"\w*")
_HASH_COMMENT = r"(?<!\S)#(?![!>]|[^\n]*(?:\$[({]|\\$))[^\n]*"
_SHELL_TOKEN = re.compile(
    rf"(?P<gap>(?:[ \t\n]|(?<=\s)\\\n|{_HASH_COMMENT})++)|(?<![^\s;&|(])#[^\n]*|\\.#?|<<<"
    r"""|<<-? *["'\\]?(?P<end>[^\s"';&|<>)]++).*?(?:^(?P=end)$|\Z)|"{3}.*?"{3}"""
    rf"""|\$'(?:[^'\\]|\\.)*+'|'[^']*+'|`(?:[^`\\]|\\.)*+`|{_DOUBLE.replace("INSIDE", _NESTED)}"""
    rf"""|\$\{{{_NESTED}\}}|(?:["'`]|\$\{{).*""",
    re.DOTALL | re.MULTILINE,
)
# Comments that Python or its launcher obeys.
_DIRECTIVE = re.compile(r"\A#!.*|^[ \t]*#.*coding[:=].*|^# /// .*(?:\n#.*)*", re.MULTILINE)
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([\w\s,]*|[\w., ]+)", re.MULTILINE)
_RELATIVE_IMPORT = re.compile(r"""\b(?:from|import|require|require_relative)[ (]*["'](\.[\w./-]+)["']""")


@lru_cache(maxsize=1024)
def plain_code(code: str, file: str) -> str:
    """Code without comments and layout, if its language is known. With no `file`, it is a shell's."""
    code = code.replace("\r\n", "\n")
    if file.endswith(".py"):
        with (
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return "\n".join([*_DIRECTIVE.findall(code), _python(ast.parse(code))])
    if _JAVASCRIPT.search(file):
        return _javascript(code)
    return _shell(code) if _SHELL_FILE.search(file) or SHELL_SHEBANG.match(code) else code


def without_comments(json: str) -> str:
    return re.sub(rf"(?s)({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", lambda found: found[1] or "", json)


def _shell(code: str) -> str:
    keeps_indent = re.search(r":\n[ \t]", code)  # A step may run Python.

    def plain(token: re.Match[str]) -> str:
        _, line_end, indent = re.sub(r"#.*|\\\n", "", token[0]).rpartition("\n")
        return line_end + indent * bool(keeps_indent) if line_end else " "

    return _SHELL_TOKEN.sub(lambda token: plain(token) if token["gap"] else token[0], code).strip()


def _javascript(code: str) -> str:
    tokens, has_line_ended = [""], False
    for found in _JAVASCRIPT_TOKEN.finditer(code):
        if found["gap"]:
            has_line_ended = bool(re.search("[\n\r\u2028\u2029]", found[0]))
            continue
        token = f'"{found[0][1:-1]}"' if re.fullmatch("'[^\"']*'", found[0]) else found[0]
        if tokens[-1] + token in (",)", ",]", ",}", ";}"):
            tokens.pop()
        elif has_line_ended and (tokens[-1] in _ENDS_WITH_ITS_LINE or token in ("++", "--")):
            tokens.append("\n")
        tokens.append(token)
        has_line_ended = False
    return " ".join(tokens).removesuffix(" ;")


def _python(node: object) -> str:
    """A syntax tree as text. Unlike `ast.dump`, it is the same in each version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return repr(str(node.value.value).split())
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
