"""A router is a script that sets an output by the event, so that each later job can pick its own case.

One form is followed: a single chain of `if` and `else`, in github-script or in the shell, whose branches set
the output to a fixed text. A branch whose test is more than a comparison of texts stays undecided.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.syntax.evaluation import as_expression, as_output, simplify
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    TRUE,
    Call,
    Expression,
    Literal,
    Name,
    names,
    parse,
)

_INDENTED = r"((?:(?:[ \t].*)?\n)*+)"
_OPERAND = r"[\w.]+"
# JavaScript, and the same as an expression.
_FROM_JAVASCRIPT = (
    (r'"([^"\']*)"', r"'\1'"),
    (r"([=!])==", r"\1="),
    (r"\?\.", "."),
    (r"\.(?:trim|toLowerCase)\(\)", ""),
    (r"\bcontext\.payload\b", "github.event"),
    (r"\bcontext\.eventName\b", "github.event_name"),
    (r"\bcontext\.actor\b", "github.actor"),
    (r"\bprocess\.env\.", "env."),
    (rf"(\[[^\]]*\])\.includes\(({_OPERAND})\)", lambda m: f"contains(fromJSON('{_as_json(m[1])}'), {m[2]})"),
    (r"^\[[^\]]*\]$", lambda m: f"fromJSON('{_as_json(m[0])}')"),
    (rf"({_OPERAND})\.includes\(", r"contains(\1, "),
    (rf"({_OPERAND})\.(startsWith|endsWith)\(", r"\2(\1, "),
)
_DECLARED = re.compile(r"^const (\w+) = (.+?);?$", re.MULTILINE)
_ASSIGNED = re.compile(r"""^(\w+)=(["']?)(\$\{\{.*\}\})\2$""", re.MULTILINE)
_SHELL_COMPARISON = re.compile(
    r"""(["']?)(?:\$\{?(?P<name>\w+)\}?|(?P<inline>\$\{\{[^}]*\}\}))\1 (?P<operator>==?|!=) """
    r"""(?P<before>\*?)(["']?)(?P<text>[^"'$*?`\\]*?)\6(?P<after>\*?)(?= \]| &&| \|\|)"""
)

_Variables = Mapping[str, Expression]


class _Language(NamedTuple):
    chain: re.Pattern[str]
    # Its groups are the test, which `else` lacks, and the body.
    branch: re.Pattern[str]
    # Any way to set the output NAME, and the line that sets it to a fixed text.
    sets: str
    sets_text: str
    # Gives the function that turns one of a script's tests into an expression.
    translator: Callable[[str, _Variables], Callable[[str], Expression | None]]


def output_of(steps: list[Step], name: str, undecided: str) -> Expression | None:
    """What `steps.ID.outputs.NAME` holds, as a `case()`. The name `undecided` stands for an unread test."""
    found = re.fullmatch(r"steps\.([\w-]+)\.outputs\.([\w-]+)", name)
    step = step_named(steps, found[1]) if found else None
    if not (found and step):
        return None
    language = _JAVASCRIPT if step.action == "actions/github-script" else _SHELL
    script = step.input("script") if language is _JAVASCRIPT else step.script
    sets, sets_text = (
        each.replace("NAME", re.escape(found[2])) for each in (language.sets, language.sets_text)
    )
    chains = [chain[0] for chain in language.chain.finditer(script) if re.search(sets, chain[0], re.I)]
    if len(chains) != 1 or re.search(r"\b(?:return|exit)\b", script):
        return None
    env = {f"env.{key.lower()}": as_output(as_expression(text)) for key, text in step.env.items()}
    translate = language.translator(script, env)
    cases: list[Expression] = []
    unexplained = len(re.findall(sets, script, re.I))
    for test, body in language.branch.findall(chains[0]):
        # Only at the branch's own depth, where nothing else can decide whether it runs.
        depth = body.lstrip("\n").partition(body.lstrip()[:1] or "\n")[0]
        values = re.findall(rf"^{depth}{sets_text}", body, re.I | re.MULTILINE)
        unexplained -= len(values)
        cases += [(translate(test) or Name(undecided)) if test else TRUE, Literal(["", *values][-1])]
    output = Call("case", (*cases, Literal("")))
    return None if unexplained else Call("case", (step.condition, output, Literal("")))


def step_named(steps: list[Step], identifier: str) -> Step | None:
    """Nothing if several have the id, as the steps of composite actions may."""
    named = [step for step in steps if step.value["id"].text.lower() == identifier]
    return named[0] if len(named) == 1 else None


def _as_json(items: str) -> str:
    return items.replace("'", '"')


def _resolved(text: str, variables: _Variables) -> Expression | None:
    """Nothing if it names what the script does not settle, or calls a function of its own."""

    def known(name: str) -> Expression | None:
        head, dot, rest = name.partition(".")
        holder = variables.get(head)
        return Name(f"{holder.path}.{rest}") if dot and isinstance(holder, Name) else variables.get(name)

    test = parse(text)
    calls = {name.lower() for name in re.findall(r"(\w+)\(", re.sub("'[^']*'", "", text))}
    is_known = all(name.startswith("github.") or known(name) for name in names(test))
    is_plain = calls <= {"contains", "startswith", "endswith", "fromjson"}
    return simplify(test, known) if is_known and is_plain else None


def _javascript(script: str, env: _Variables) -> Callable[[str], Expression | None]:
    variables = dict(env)

    def translate(text: str) -> Expression | None:
        for pattern, replacement in _FROM_JAVASCRIPT:
            text = re.sub(pattern, replacement, text)
        return _resolved(text, variables)

    for name, text in _DECLARED.findall(script):
        if value := translate(text.removesuffix(" || ''").removesuffix(' || ""')):
            variables[name.lower()] = value
    return translate


def _shell(script: str, env: _Variables) -> Callable[[str], Expression | None]:
    variables = dict(env)
    assigned = re.findall(r"(\w+)=", script)
    for name in assigned:
        variables.pop(f"env.{name.lower()}", None)
    for name, _, text in _ASSIGNED.findall(script):
        if assigned.count(name) == 1:
            variables[f"env.{name.lower()}"] = as_output(as_expression(text))

    def comparison(found: re.Match[str]) -> str:
        name = f"env.{found['name']}" if found["name"] else f"inline{len(variables)}"
        if found["inline"]:
            variables[name] = as_output(as_expression(found["inline"]))
        functions = {("*", "*"): "contains", ("", "*"): "startsWith", ("*", ""): "endsWith"}
        function, text = functions.get((found["before"], found["after"])), found["text"]
        test = f"{function}({name}, '{text}')" if function else f"({name} == '{text}')"
        return f"!{test}" if found["operator"] == "!=" else test

    def translate(test: str) -> Expression | None:
        text = _SHELL_COMPARISON.sub(comparison, test)
        # Between brackets, the shell gives `&&` no precedence over `||`.
        if EMBEDDED.search(text) or ("] &&" in text and "] ||" in text):
            return None
        return _resolved(re.sub(r" \]\]?", ")", re.sub(r"\[\[? ", "(", text)), variables)

    return translate


_JAVASCRIPT = _Language(
    re.compile(r"^if \(.*\{\n(?:(?:[ \t].*|\} else.*\{)?\n)*+\}$", re.MULTILINE),
    re.compile(rf"^(?:\}} else )?(?:if \((.*)\) )?\{{\n{_INDENTED}", re.MULTILINE),
    r"""core\.setOutput\((?:['"`]NAME['"`]|[^'"])""",
    r"""core\.setOutput\(['"]NAME['"], *['"]?((?<=['"])[^'"]*|true|false)['"]?\)""",
    _javascript,
)
_SHELL = _Language(
    re.compile(r"^if .*; *then\n(?:(?:[ \t].*|elif .*; *then|else)?\n)*+fi$", re.MULTILINE),
    re.compile(rf"^(?:(?:el)?if (.*); *then|else)\n{_INDENTED}", re.MULTILINE),
    r"(?<![\w-])NAME(?:=|<<)",
    r"""echo ["']?NAME=([^"'$`\n]*?)["']? *>> *"?\$\{?GITHUB_OUTPUT""",
    _shell,
)
