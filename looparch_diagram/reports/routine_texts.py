"""A skill for each loop, and the sheet that says how to make routines of them."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.tools import rules_in
from looparch_diagram.renderers.markdown import markdown_code, markdown_fence, markdown_text
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.reports.routine import DOCUMENTED_ON, Caution, Routine
from looparch_diagram.sheet.topics import SAFEGUARDS, facts_of
from looparch_diagram.words import one_line, printable

_LONGEST_DESCRIPTION = 1024


class _LiveForm(NamedTuple):
    """Text that does something in a skill's body, which is a template."""

    pattern: str
    inert: str
    # What it would have done, if making it inert changes what the model reads.
    danger: str | None = None


_LIVE_FORMS = (
    # One backslash escapes an argument and two do not, so after a backslash an invisible character does it.
    _LiveForm(r"(?<=\\)\$(?=\d|ARGUMENTS)", "$\u2060"),
    _LiveForm(r"\$(?=\d|ARGUMENTS)", r"\\$"),
    _LiveForm(r"\$\{(?=CLAUDE_)", r"$\\{", "be replaced by a variable"),
    _LiveForm(r"(?<![^\s\ufeff])!(?=`)", r"\\!", "run as a shell command"),
    _LiveForm(r"(```|~~~)(\s*)!", r"\1\2\\!", "run as a shell script"),
    _LiveForm(r"(?<![^\s\ufeff])@(?=[\w./~\"])", r"\\@", "attach a file"),
)


def prompt_cautions(routine: Routine) -> list[Caution]:
    return [
        Caution(
            ("prompt",),
            f"in a skill, part of this prompt would {form.danger}, so it got a backslash",
            "check that the skill still says what you mean",
        )
        for form in _LIVE_FORMS
        if form.danger and re.search(form.pattern, printable(routine.loop.prompt))
    ]


def skill_text(architecture: Architecture, routine: Routine) -> str:
    loop = routine.loop
    description = one_line(loop.description or f"Runs one turn of the loop {loop.name}.")
    front_matter = fill(
        "skill-front-matter.yaml.j2",
        _yaml_string,
        routine=routine,
        tools=rules_in(loop.tools),
        description=description[:_LONGEST_DESCRIPTION],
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
        safeguards=[fact.text for fact in facts_of(loop, *SAFEGUARDS)],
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
    for form in _LIVE_FORMS:
        text = re.sub(form.pattern, form.inert, text)
    return text


def _yaml_string(value: Any) -> str:
    """JSON's strings are YAML's too. Three hyphens are split, since some readers end front matter at any."""
    return json.dumps(one_line(value), ensure_ascii=False).replace("---", "-\\u002d-").replace("\ufeff", "")
