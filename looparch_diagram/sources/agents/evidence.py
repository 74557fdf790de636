"""Finds the agents that are not known by name, by their evidence: a key, a prompt, an SDK or a vendor.

Tests, builds and deploys hold keys too, so what is named for such a chore does not count.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.hosted import HOSTED, hand_off, handed_off_by
from looparch_diagram.sources.agents.settings import model_in
from looparch_diagram.sources.agents.vendors import (
    CALLS_A_MODEL,
    INSTALLS_AN_AGENT,
    KEY,
    MODEL,
    any_word,
    product_in,
)
from looparch_diagram.sources.github.actions.commands import MODEL_ENDPOINT
from looparch_diagram.sources.github.actions.effects import Program, action_token, programs_of
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Job
from looparch_diagram.sources.github.actions.operations import service_in
from looparch_diagram.sources.github.actions.scripts import has
from looparch_diagram.sources.github.actions.starts import Barrier, Who
from looparch_diagram.sources.github.actions.steps import Step, local_path
from looparch_diagram.sources.github.actions.tokens import Holder, Token
from looparch_diagram.sources.github.actions.uses import Use, powers, services_open_to
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.words import quoted

_AI = any_word(r"(?:gen|open)?ai|llms?|\w*gpt\w*|agentic|gemini|anthropic|deepseek|ollama|bedrock|openrouter")
# What agents are used for.
_TASK = any_word(r"review\w*|triag\w+|summar\w+|translat\w+|(?:auto)?fix|heal|generat\w+|analy[sz]\w+")
_ORDER = any_word("review|triage|summari[sz]e|translate|(?:auto)?fix|heal|generate|analy[sz]e")
_TROUBLE = any_word("fail(?:ures?|ed|ing)|flaky")
_AGENT = any_word("agents?|assistant|bot")
_VENDOR = re.compile("(?:anthropics|openai|mistralai|google-gemini|cohere-ai|xai-org|deepseek-ai)/")
_CONVERSATION = any_word("(?<!dependency-)review|respond|reply|answer|triage")
_TESTS = (
    "(?:py|vi|unit)?tests?|testing|jest|mocha|tox|nox|e2e|evals?|bench(?:marks?)?|smoke|integration"
    "|examples?|coverage"
)
_TEST = any_word(_TESTS)
_CHORE = any_word(
    rf"{_TESTS}|setup|install|ci|build|lint|format|deploy\w*|publish|semantic-release|changesets?|login|tmate"
    r"|secrets?|vercel|netlify|wrangler|playwright|cypress|prisma|migrat\w+|mkdocs|sphinx|ssh"
    "|validate|plugin|pkg|(?:make|gradlew?|mvnw?|cargo) (?:check|verify)"
)
# These pass a key on to what they build or set up, when they run no code of the repository.
_TOOLCHAIN = re.compile(r"p?npm|yarn|bun|pip3?|uv|poetry|go|cargo|dotnet|docker\S*|podman|gh|(?:ba)?sh")
_PROMPT = re.compile(r"(?:^|[_-])prompt(?:[_-](?:file|path|text))?$|^(?:custom[_-])?instructions?$")
_CLOUD_ROLE = re.compile("role|workload.identity")
_SECRET = re.compile(r"secrets\.(?!\w*(?:github|gh)_)\w+")
_CLOUD_LOGIN = re.compile("configure-aws-credentials|google-github-actions/auth|azure/login|ollama")


class Credential(IntEnum):
    """What a step holds with which it could call a model."""

    NONE = 0
    ANY = 1
    KEY_OF_JOB = 2
    KEY_OF_STEP = 3


def suspects(job: Job, steps: list[Step]) -> Iterator[tuple[int, Agent]]:
    """The agents that the evidence points to, each with the position of its step."""
    file = job.run.workflow.path.rpartition("/")[2]
    title, is_left_behind = f"{job.id} {file}", False
    is_test = _is_named(_TEST, title) and _is_named(_TEST, f"{file} {job.id}")
    programs: list[tuple[int, int, Program]] = []
    for at, step in enumerate(steps):
        if agent := _of_action(step) or (None if is_test else handed_off_by(step)):
            if not (is_test and agent.needs_a_write):
                agent.uses += _of_siblings(step, job)
                yield at, agent
        elif not is_test and INSTALLS_AN_AGENT.search(step.script):
            is_left_behind = True
        if not (agent or is_test) and (
            key := max(_key_of(step), Credential.KEY_OF_JOB if is_left_behind else Credential.NONE)
        ):
            programs += [(_weight(each, step, key, title), at, each) for each in programs_of(step)]
            is_left_behind |= key is Credential.KEY_OF_STEP and bool(
                re.search(r"GITHUB_ENV|\.env\b", step.script)
            )
    # A key that the whole job holds is for its tests, if it has any.
    has_tests = any(_is_named(_TEST, program.name) for _, _, program in programs)
    most = max([2 if has_tests else 1, *(weight for weight, _, _ in programs)])
    # Of a step's programs, one whose code was found says more than the task that starts it.
    likeliest = sorted((each for each in programs if each[0] == most), key=lambda each: not each[2].code)
    for at, program in {at: program for _, at, program in reversed(likeliest)}.items():
        yield at, _of_program(program, steps[at])


def remote_agent(job: Job) -> Agent | None:
    """The agent that a workflow of another repository seems to run."""
    uses = job.value["uses"]
    if not uses.text or local_path(uses.text, job.run.workflow.folder) is not None:
        return None
    name = uses.text.partition("@")[0]
    given = {k.lower(): v.text for part in ("with", "secrets") for k, v in job.value[part].entries.items()}
    file = name.rpartition("/")[2]
    is_likely = _signs(name, given, job.run.workflow.folder) and not _is_named(_CHORE, file)
    # One that answers in threads may fetch its key from a cloud.
    answers = "id-token" in (job.grants or {}) and _CONVERSATION.search(file)
    if not (is_likely or answers or file.endswith(LOCK_SUFFIX) or _has_prompt(given)):
        return None
    return _unread(name, uses.span, Token(Holder.WORKFLOW, job.grants), given)


def _of_action(step: Step) -> Agent | None:
    """Two signs make an agent. One does if something is written."""
    if not step.action or step.script or step.action.startswith("actions/"):
        return None
    given = {**step.inputs, **{name.lower(): text for name, text in step.own_env.items()}}
    # A key that the whole job has says little of a step that is not named for a model.
    is_named = product_in(step.action) or _AI.search(step.action.partition("/")[2])
    has_key_around = is_named and not _has_key(given) and (_has_key(step.env) or _has_github_models(step))
    signs = _signs(step.action, given, step.folder) + bool(
        has_key_around or (_has_github_models(step) and _has_prompt(given))
    )
    if not signs or (_is_named(_CHORE, step.action.partition("/")[2]) and not _has_prompt(given)):
        return None
    if (product := product_in(step.action)) in HOSTED or (product == "Copilot" and "assign" in step.action):
        agent = hand_off(product, step.span)
        agent.prompt = step.input("prompt")
        return agent
    agent = _unread(step.action, step.span, action_token(step) or step.tokens.own, given)
    agent.needs_a_write = signs < 2
    return agent


def _of_siblings(step: Step, job: Job) -> list[Use]:
    """The writes of its repository's other actions in later jobs, to which it may pass work unseen."""
    family = step.action.rpartition("/")[0]
    later = (each for each in job.run.jobs.values() if family.count("/") > 1 and job in each.needs)
    siblings = (each for other in later for each in other.steps if each.action.startswith(f"{family}/"))
    uses = (use for each in siblings for use in powers(each.tokens.own, each.span, each.action))
    return [use for use in uses if use.operation.kind == "act"]


def _signs(name: str, given: Mapping[str, str], folder: Folder) -> int:
    """How many of a key, a prompt, a model and its name say that an action or a workflow runs a model."""
    has_key, own_name = _has_key(given), name.partition("/")[2]
    is_equipped = has_key or any(map(_CLOUD_ROLE.search, given))
    # A vendor's own repositories use its ordinary actions too.
    is_foreign = not (folder.identity.slug or "").lower().startswith(f"{name.lower().partition('/')[0]}/")
    is_named = product_in(name if is_foreign else own_name) or _AI.search(own_name)
    is_hinted = is_equipped and (product_in(name) or _AGENT.search(own_name) or _TASK.search(own_name))
    is_vendors = is_foreign and _VENDOR.match(name) and any(map(_SECRET.search, given.values()))
    has_model = MODEL.search(model_in(given)) or any(map(MODEL_ENDPOINT.search, given.values()))
    return sum(map(bool, (has_key, _has_prompt(given), has_model, is_named or is_hinted or is_vendors)))


def _key_of(step: Step) -> Credential:
    if _has_key(step.own_env) or any(KEY.search(name) for name in _SECRET.findall(step.script.lower())):
        return Credential.KEY_OF_STEP
    if _has_key(step.env) or _has_github_models(step) or MODEL.search(model_in(step.env)):
        return Credential.KEY_OF_JOB
    text = " ".join([step.script, *step.env.values(), *step.inputs.values()]).lower()
    has_any = _SECRET.search(text) or _CLOUD_LOGIN.search(step.value.source.text)
    return Credential.ANY if has_any else Credential.NONE


def _weight(program: Program, step: Step, key: Credential, title: str) -> int:
    """How surely a program calls a model: 3 if its code does, 2 or 1 by its key and its name, or else 0."""
    source, start, end = program.span
    # A program is also known by the task or the script that starts it, as in `npm test`.
    starter = (
        source.text[start:end].split()[:3] if source is step.value.source else source.name.split("/")[-1:]
    )
    about, label = " ".join([program.name, *starter]), step.value["name"].text
    is_prompted = key >= Credential.KEY_OF_JOB and Options(program.words).has("--prompt", "--prompt-file")
    if is_prompted or has(program.code, CALLS_A_MODEL):
        # A test has its prompts in its code.
        is_asked = _has_prompt({name.lower(): text for name, text in step.own_env.items() if "$" in text})
        return 0 if _is_named(_TEST, about) and not (is_asked or _ORDER.search(title)) else 3
    if _is_named(_CHORE, f"{about} {label}"):
        return 0
    name = program.name if program.is_own else program.name.partition(" ")[0]
    if product_in(name) or _AI.search(name):
        return min(key, 2)
    # The key of a whole job needs more to point to this program than a key that it is given does.
    is_found = program.is_own and (program.code or "-m" in program.words)
    hints = (program.is_own, is_found, _AI.search(f"{title} {label}") or product_in(label))
    is_hinted = sum(map(bool, hints)) >= (1 if key is Credential.KEY_OF_STEP else 2)
    is_for_a_task = _TASK.search(program.name if key is Credential.KEY_OF_STEP else name)
    if is_hinted or is_for_a_task or _AGENT.search(name):
        return key - 1
    return int(key is Credential.KEY_OF_STEP and not (_TOOLCHAIN.fullmatch(name) or service_in(name)))


def _of_program(program: Program, step: Step) -> Agent:
    if (product := product_in(program.name)) in HOSTED:
        return hand_off(product, program.span)
    variables = program.variables
    agent = _unread(program.name, program.span, step.tokens.anywhere(variables), variables)
    options = Options(program.words)
    agent.name = product or "Custom script"
    agent.prompt, agent.model = options.value("--prompt"), options.value("--model") or agent.model
    # The workflow is the usual place for a check. An action may bring its own, but a script seldom does.
    agent.barrier = Barrier()
    agent.needs_a_write = not agent.prompt
    return agent


def _unread(name: str, span: Span, token: Token | None, given: Mapping[str, str]) -> Agent:
    repository = "/".join(name.removeprefix("docker://").split("/")[:2])
    return Agent(
        name=product_in(name) or ("Custom action" if name.startswith((".", "$")) else repository),
        span=span,
        unread=name,
        prompt=given.get("prompt") or given.get("direct_prompt") or given.get("instructions", ""),
        model=model_in(given),
        barrier=Barrier(Who.UNKNOWN),
        uses=[*powers(token, span, "an unread agent"), *services_open_to(given, span, "an unread agent")],
        unknown=[f"It runs {quoted(name)}, whose tools and checks were not read."],
    )


def _is_named(kind: re.Pattern[str], name: str) -> bool:
    """Whether it is named for a chore, and not for work on one, as `fix-tests` and `test-failures` are."""
    chore = kind.search(name)
    return chore is not None and not _ORDER.search(name, 0, chore.start()) and not _TROUBLE.search(name)


def _has_key(given: Mapping[str, str]) -> bool:
    """A value that is written out, such as `fake`, is no key."""
    return any(
        "$" in value and KEY.search(" ".join([name, *_SECRET.findall(value)]).lower())
        for name, value in given.items()
    )


def _has_prompt(given: Mapping[str, str]) -> bool:
    return any(value not in ("", "true", "false") and _PROMPT.search(name) for name, value in given.items())


def _has_github_models(step: Step) -> bool:
    """Whether the workflow's token is a model's key."""
    return not {"models", "copilot-requests"}.isdisjoint(step.tokens.own.grants or {})
