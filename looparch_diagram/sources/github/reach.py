"""The secrets and the hosts that are within an agent's reach."""

from collections.abc import Iterable, Sequence

from looparch_diagram.sources.github.actions.jobs import Job
from looparch_diagram.sources.github.actions.operations import WEB
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.syntax.evaluation import fill
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    Call,
    Expression,
    Literal,
    Name,
    parse,
)
from looparch_diagram.sources.github.syntax.values import texts_in


def secrets_of(job: Job, steps: Sequence[Step]) -> set[str]:
    """Those of a job and of its `steps` up to the agent's, since an earlier step can leave one behind."""
    around = (job.value[key].data for key in ("with", "secrets", "container", "services"))
    texts = [fill(text, job.setting.scope) for data in around for text in texts_in(data)]
    texts += [text for step in steps for text in (step.script, *step.inputs.values(), *step.env.values())]
    call = job if job.value["uses"] else job.run.caller
    inherits = call is not None and call.passes_all_secrets
    return secrets_in(texts) | ({"*"} if inherits else set())


def secrets_in(texts: Iterable[str]) -> set[str]:
    """The names of the secrets that texts use, and `*` where they take them all. The job's token is none."""
    written = (inside for text in texts for inside in EMBEDDED.findall(text) if "secrets" in inside.lower())
    return {name.upper() for inside in written for name in _secrets(parse(inside))} - {"GITHUB_TOKEN"}


def _secrets(expression: Expression) -> list[str]:
    match expression:
        case Call("[]", (Name(holder), Literal(str() as name))) if holder.lower() == "secrets":
            return [name]
        case Name(path) if path.lower().partition(".")[0] == "secrets":
            return [path.partition(".")[2] or "*"]
        case Call(_, arguments):
            return [name for argument in arguments for name in _secrets(argument)]
    return []


def network_of(steps: Sequence[Step], uses: Iterable[Use]) -> set[str] | None:
    """The hosts that a firewall among `steps` allows; or any, if the agent is seen to reach the web."""
    for step in steps:
        hosts = step.input("allowed-endpoints")
        blocks = step.input("egress-policy") in ("", "block") and not step.value["if"]
        if step.action == "step-security/harden-runner" and blocks and hosts and "$" not in hosts:
            return {host.removesuffix(":443") for host in hosts.split()}
    return {"*"} if any(use.operation.target == WEB for use in uses) else None
