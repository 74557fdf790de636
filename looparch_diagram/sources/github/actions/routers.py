"""A router is a script that sets an output by the event, so that each later job can pick its own case.

One form is followed: a single chain of `if` and `else` in github-script, which compares texts. Anything
else stays a condition that is not known.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.syntax.evaluation import as_expression, simplify
from looparch_diagram.sources.github.syntax.expressions import (
    TRUE,
    Call,
    Expression,
    Literal,
    all_of,
    names,
    parse,
)

_CHAIN = re.compile(r"^if \(.*\{\n(?:(?:[ \t].*|\} else.*\{)?\n)*+\}$", re.MULTILINE)
_BRANCH = re.compile(r"^(?:\} else )?(?:if \((.*)\) )?\{\n((?:(?:[ \t].*)?\n)*)", re.MULTILINE)
_FROM_ENVIRONMENT = re.compile(r"^const (\w+) = process\.env\.(\w+);?$", re.MULTILINE)
# JavaScript, and the same as an expression.
_TRANSLATIONS = (
    (r'"([^"\']*)"', r"'\1'"),
    (r"([=!])==", r"\1="),
    (
        r"\[([^\]]*)\]\.includes\((\w+)\)",
        lambda m: f"({' || '.join(f'{m[2]} == {x}' for x in m[1].split(','))})",
    ),
    (r"(\w+)\.includes\(", r"contains(\1, "),
    (r"(\w+)\.(startsWith|endsWith)\(", r"\2(\1, "),
)


class Case(NamedTuple):
    condition: Expression
    value: str


def cases_of(step: Step, output: str) -> list[Case] | None:
    """When the step gives its output each value, if that can be told."""
    script = step.input("script")
    sets = rf"""core\.setOutput\(['"]{re.escape(output)}['"],\s*"""
    chains = [chain for chain in _CHAIN.findall(script) if re.search(sets, chain)]
    if step.action != "actions/github-script" or step.value["if"] or len(chains) != 1 or "return" in script:
        return None
    variables = {
        name.lower(): as_expression(step.env[variable])
        for name, variable in _FROM_ENVIRONMENT.findall(script)
        if variable in step.env
    }
    cases, passed_over = [], list[Expression]()
    for written, body in _BRANCH.findall(chains[0]):
        test = _translated(written, variables) if written else TRUE
        if test is None:
            return None
        # Only at the top of the branch, where nothing else can decide whether it runs.
        if found := re.match(rf"""(?:\s*(?:const|let) .*;)*\s*{sets}['"]([^'"]*)['"]\)""", body):
            cases.append(Case(all_of(*passed_over, test), found[1]))
        passed_over.append(Call("!", (test,)))
    return cases if len(cases) == len(re.findall(sets, script)) else None


def when_equal(cases: list[Case], value: str) -> Expression:
    return Call("||", (*(case.condition for case in cases if case.value == value), Literal(False)))


def _translated(javascript: str, variables: Mapping[str, Expression]) -> Expression | None:
    for pattern, replacement in _TRANSLATIONS:
        javascript = re.sub(pattern, replacement, javascript)
    test = parse(javascript)
    return simplify(test, variables.get) if set(names(test)) <= variables.keys() else None
