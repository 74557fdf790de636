"""What a call of `make` runs, from its makefile and those that it includes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import Command

# Gives the files at a path, in which `*` stands for any text.
FindAll = Callable[[str], Iterable[Source]]

_USUAL_NAMES = ("GNUmakefile", "makefile", "Makefile")
_FOLDER, _FILE = ("-C", "--directory"), ("-f", "--file", "--makefile")
_RULE = re.compile(
    r"^define (?s:.*?)(?:^endef|\Z)|^([^\s:=#][^:=#\n]*):(?!:?=)([^#\n]*).*((?:\n(?:[\t#].*| *$))*)",
    re.MULTILINE,
)
_INCLUDE = re.compile(r"^ *[-s]?include[ \t]+((?:[^#\n]*\\\n)*[^#\n]*)", re.MULTILINE)
_VARIABLE = re.compile(r"^(?:export +|override +)?(\w+) *[:?+]{0,2}= *([^#\n]*)", re.MULTILINE)
_REFERENCE = re.compile(r"\$[({]([^(){}]*)[)}]")
_MAKE = re.compile(r"\$[({]MAKE[)}]")
_PLAIN_NAMES = re.compile(r"\w[\w./ \t|-]*")
_MOST_LEVELS, _LONGEST_LINE = 5, 2000


class Make:
    """One call of `make`: its goals, and all its makefiles as one text."""

    def __init__(self, command: Command, find: FindAll) -> None:
        switches = {word for word in command.words if word.startswith("-")} - {*_FOLDER, *_FILE}
        options = Options(command.words[1:], switches)
        self._goals = [word for word in options.positional if "=" not in word and not word.isdigit()]
        self._folder = posixpath.join("", *options.values(*_FOLDER))
        self._text, seen = "", set[str]()
        for path in (paths := _paths(" ".join(options.values(*_FILE) or _USUAL_NAMES), "")):
            for source in find(posixpath.join(command.directory, self._folder, path)):
                if source.name not in seen:
                    seen.add(source.name)
                    text = _MAKE.sub("make", source.text.replace("\r\n", "\n"))
                    self._text += f"{text}\n"
                    paths += _paths(" ".join(_INCLUDE.findall(text)).replace("\\\n", " "), self._text)

    @property
    def script(self) -> str:
        """The recipes of its goals, after those of all that they need."""
        rules = defaultdict(list)
        for names, needs, recipe in _RULE.findall(self._text):
            for target in names.split():
                rules[target].append((needs, recipe))
        targets, recipes = self._goals[::-1] or [name for name in rules if name[0] not in ".%"][:1], []
        for target in targets:
            for needs, recipe in rules.pop(target, ()):
                targets += sorted(needs.split())
                recipes.append(recipe)
        script = re.sub(r"(?m)^\t[@-]*", "", "".join(reversed(recipes)).strip("\n")).replace("$$", "$")
        return f'cd "{self._folder}"\n{script}' if script and self._folder else script

    @property
    def definition(self) -> str:
        """The makefiles, without the rules that this call surely does not reach."""
        text = re.sub(r"(?m)^\.PHONY *:[\w./ \t-]*$", "", self._text)
        idle: dict[str, list[str]] = defaultdict(list)

        def set_aside(rule: re.Match[str]) -> str:
            if not (_PLAIN_NAMES.fullmatch(rule[1] or "") and _PLAIN_NAMES.fullmatch(f"a{rule[2]}")):
                return rule[0]
            for target in rule[1].split():
                idle[target].append(rule[0])
            return ""

        reached = [" ".join([*_USUAL_NAMES, ":", *self._goals]), _RULE.sub(set_aside, text)]
        for part in reached:
            named = re.findall(r"\w[\w./-]*", re.sub(r"(?m)^[ \t]*#.*", "", part))
            reached += (rule for name in named for rule in idle.pop(name, ()))
        # A target that is worked out at run time may be any.
        kept = "\n".join(reached)
        asked = [*(needs for _, needs, _ in _RULE.findall(kept)), *re.findall(r"\bmake .*", kept)]
        is_known = self._goals and not re.search("[$%*]", " ".join(asked))
        return "\n".join(reached[1:]) if is_known else text


def _paths(written: str, makefile: str) -> list[str]:
    """The paths of an `include`, with `*` for what its variables leave open."""
    values: dict[str, str] = {}
    for name, value in _VARIABLE.findall(makefile if "$" in written else ""):
        values[name] = f"{values[name]} {value}" if name in values else value.strip()

    def filled(found: re.Match[str]) -> str:
        return found[1].partition("wildcard ")[2] or values.get(found[1], "*")[:_LONGEST_LINE]

    for _ in range(_MOST_LEVELS):
        written = _REFERENCE.sub(filled, written[:_LONGEST_LINE]) + written[_LONGEST_LINE:]
    paths = (re.sub(r"\*+(?:/\.\.)*/", "*", path) for path in re.sub(r"\$\w+", "*", written).split())
    return list(dict.fromkeys(path if path.strip("*") else "*.mk" for path in paths))
