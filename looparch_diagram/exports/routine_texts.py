"""A skill for each loop, and the sheet that says how to make routines of them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from looparch_diagram.analysis.facts import safeguard_facts
from looparch_diagram.exports.routine import DOCUMENTED_ON, Caution, Routine
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.tools import rules_in
from looparch_diagram.renderers.markdown import markdown_code, markdown_fence, markdown_text
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.words import one_line, printable

_LONGEST_DESCRIPTION = 1024
# A skill's body is a template. For each form that is live there: the pattern, what makes it inert, and, where
# that changes what the model reads, what it would have done.
_LIVE_FORMS = (
    # One backslash escapes an argument and two do not, so after a backslash an invisible character does it.
    (r"(?<=\\)\$(?=\d|ARGUMENTS)", "$\u2060", None),
    (r"\$(?=\d|ARGUMENTS)", r"\\$", None),
    (r"\$\{(?=CLAUDE_)", r"$\\{", "be replaced by a variable"),
    (r"(?<![^\s\ufeff])!(?=`)", r"\\!", "run as a shell command"),
    (r"(```|~~~)(\s*)!", r"\1\2\\!", "run as a shell script"),
    (r"(?<![^\s\ufeff])@(?=[\w./~\"])", r"\\@", "attach a file"),
)


def prompt_cautions(routine: Routine) -> list[Caution]:
    return [
        Caution(
            ("prompt",),
            f"in a skill, part of this prompt would {danger}, so it got a backslash",
            "check that the skill still says what you mean",
        )
        for pattern, _, danger in _LIVE_FORMS
        if danger and re.search(pattern, printable(routine.loop.prompt))
    ]


def skill_text(architecture: Architecture, routine: Routine) -> str:
    loop = routine.loop
    front_matter = fill(
        "skill-front-matter.yaml.j2",
        _yaml_string,
        routine=routine,
        tools=rules_in(loop.tools),
        description=one_line(loop.description or f"Runs one turn of the loop {loop.name}.")[
            :_LONGEST_DESCRIPTION
        ],
        architecture=architecture.id,
    )
    return front_matter + _inert(_instructions(routine))


def _instructions(routine: Routine) -> str:
    loop = routine.loop
    return fill(
        "skill.md.j2",
        one_line,
        prompt=Verbatim(printable(loop.prompt.replace("\r\n", "\n"))),
        observed=[system for system in routine.systems if system.id in loop.observe],
        acted_on=[system for system in routine.systems if system.id in loop.act],
        hows={(access.kind, access.system): access.how for access in loop.links},
        safeguards=[fact.text for fact in safeguard_facts(loop)],
    )


def sheet_text(architecture: Architecture, routines: Sequence[Routine]) -> str:
    return fill(
        "routines.md.j2",
        markdown_text,
        name=architecture.name,
        documented_on=DOCUMENTED_ON,
        routines=routines,
        code=markdown_code,
        codes=lambda texts: Verbatim(", ".join(map(markdown_code, texts))),
        instructions=lambda routine: markdown_fence(_instructions(routine).strip()),
    )


def _inert(text: str) -> str:
    for pattern, replacement, _ in _LIVE_FORMS:
        text = re.sub(pattern, replacement, text)
    return text


def _yaml_string(value: Any) -> str:
    """JSON's strings are YAML's too. Three hyphens are split, since some readers end front matter at any."""
    return json.dumps(one_line(value), ensure_ascii=False).replace("---", "-\\u002d-").replace("\ufeff", "")
