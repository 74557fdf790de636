"""The shell text that a command goes on to run: given on its line, or kept in a file of the repository."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.github.actions.commands import is_local
from looparch_diagram.sources.github.syntax.code import SHELL_SHEBANG
from looparch_diagram.sources.github.syntax.values import dig, json_object
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import PACKAGE_MANAGERS, Command

# Gives the file at a path, as a step wrote it.
Find = Callable[[str], Source | None]

SOURCE_FILE = re.compile(r"\.(?:py|[cm]?[jt]s|rb|go|php|ps1|java|kts)\b")
_SHELLS = ("bash", "sh", "zsh")
_TAKES_A_SCRIPT = re.compile("-[a-z]*c|--command")
_UNKNOWN_FOLDER = re.compile(r"^\$.*[)}]/|^\$\w+/")


def is_shell(command: Command) -> bool:
    return command.program in (*_SHELLS, "source", ".", "eval", "trap", "su", "runuser", "script")


def inline_script(command: Command) -> str:
    """Of `bash -c TEXT`, also behind a program such as `docker run`, and of `eval`, `trap` and `find`."""
    words = command.words
    if command.program in ("eval", "trap"):
        return " ".join(words[1:] if command.program == "eval" else words[1:2])
    if command.program == "find" and "-exec" in words:
        return " ".join(words[words.index("-exec") + 1 :])
    if command.runs_a_container and (script := _in_container(words)):
        return script
    in_shell = is_shell(command)
    for at, word in enumerate(words[:-1]):
        if in_shell and _TAKES_A_SCRIPT.fullmatch(word):
            return words[at + 1]
        in_shell = in_shell or word.rpartition("/")[2] in _SHELLS
    is_fed = command.program in _SHELLS and not _target(command) and not command.input.startswith("$")
    return command.input if is_fed else ""


def script_file(command: Command, caller: str, find: Find) -> Source | None:
    """The shell script that it runs. `caller` is the path of the file in which the command stands."""
    target = _target(command)
    if not target or not (is_shell(command) or "/" in target):
        return None
    source = next(filter(None, map(find, _places(target, command.directory, caller))), None)
    is_script = source and (is_shell(command) or target.endswith(".sh") or SHELL_SHEBANG.match(source.text))
    return source if is_script else None


def task_script(command: Command, find: Find) -> str:
    """What `npm run NAME` stands for, with the tasks that run before and after it."""
    if command.program not in PACKAGE_MANAGERS:
        return ""
    names = [name for name in Options(command.words[1:], ("-s", "--silent")).positional if name != "run"]
    package = find(posixpath.join(command.directory, "package.json")) if names else None
    if not package:
        return ""
    tasks = json_object(package.text)
    scripts = (dig(tasks, "scripts", when + names[0]) for when in ("pre", "", "post"))
    return "\n".join(map(str, filter(None, scripts)))


def program_path(command: Command) -> str:
    """The file of code that it runs, as it is written. `python -m a.b` runs `a/b.py`."""
    words = command.words
    if command.program.startswith("python") and "-m" in words[1:-1][:2]:
        return words[words.index("-m") + 1].replace(".", "/") + ".py"
    return next((word for word in words[:6] if SOURCE_FILE.search(word) and " " not in word), "")


def program_text(command: Command, find: Find) -> str:
    """The code in another language that it runs: from a file of the repository, its line or its input."""
    if is_local(command):
        return ""
    if path := program_path(command) or ("/" in command.words[0] and command.words[0]):
        places = _places(path, command.directory, "")
        if source := next(filter(None, map(find, places)), None):
            return source.text
    return next((word for word in command.words[:3] if "\n" in word or ";" in word), command.input)


@lru_cache(maxsize=64)
def has(code: str, pattern: re.Pattern[str]) -> bool:
    """Whether a program's code has a pattern. A script may run one program many times."""
    return pattern.search(code) is not None


def _in_container(words: tuple[str, ...]) -> str:
    """An image's entry point is often a shell. A script that is mounted is named by its path outside."""
    volumes = (volume.split(":") for volume in Options(words).values("-v", "--volume"))
    outside = {parts[1]: parts[0] for parts in volumes if parts[1:]}
    given = [after for word, after in pairwise(words) if _TAKES_A_SCRIPT.fullmatch(word)]
    script = given[-1] if given else next((word for word in words if re.fullmatch(r"[^:=]+\.sh", word)), "")
    return f'"{outside[script]}"' if script in outside else script


def _target(command: Command) -> str:
    if not is_shell(command):
        return command.words[0]
    return next((word for word in command.words[1:] if not word.startswith("-") and word != "pipefail"), "")


def _places(target: str, directory: str, caller: str) -> Iterator[str]:
    yield posixpath.join(directory, target)
    yield target
    # A folder that is worked out at run time is usually the script's own, or the repository's root.
    if _UNKNOWN_FOLDER.match(target):
        rest = _UNKNOWN_FOLDER.sub("", target)
        yield from (f"$GITHUB_WORKSPACE/{posixpath.dirname(caller)}/{rest}", f"$GITHUB_WORKSPACE/{rest}")
