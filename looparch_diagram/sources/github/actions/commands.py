"""What a shell command reads and writes: `gh`, `git`, `curl`, and those that publish."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from looparch_diagram.model.address import web_address
from looparch_diagram.sources.github.actions import api
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.operations import Operation, Service
from looparch_diagram.sources.github.syntax.expressions import EMBEDDED
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import Command, program_name

# Programs that neither reach the network nor run other programs.
_LOCAL = re.compile(
    r":|\[\[?|awk|base64|basename|break|cat|cd|chmod|chown|comm|continue|cp|cut|date|declare|df|diff|dirname|du"
    "|echo|envsubst|exit|export|false|file|find|grep|gzip|head|hostname|id|jq|kill|ln|local|ls|mapfile|mkdir"
    "|mktemp|mv|nl|od|paste|popd|printenv|printf|pushd|pwd|read|readarray|readlink|realpath|return|rg|rm|sed|seq"
    "|set|sha256sum|shift|shopt|sleep|sort|stat|tail|tar|tee|test|touch|tr|trap|tree|true|type|uname|uniq|unset"
    "|unzip|wait|wc|which|whoami|yq|zip"
)
_GH_READS = re.compile("view|(?:.*-)?list|ls|status|diff|checks|checkout|download|watch|clone|get|verify")
_GH_LOCAL = ("copilot", "models", "auth", "config", "extension", "help", "version")
_GH_SWITCHES = ("--paginate", "--slurp", "--silent", "-i", "--include", "--verbose")
_CURL_DATA = re.compile("-[dFT]|--(?:data|form|post-data|post-file|json|upload-file).*")
# Short options that are run together, the last with its value, as in `-sXPOST`.
_JOINED_OPTIONS = re.compile("-[fGiIkLNsSv]*([dFHoTuX])(.*)", re.DOTALL)
_GITHUB_API = re.compile(
    r"(?:api|uploads)\.github\.com|github[._]api_url|github\.event\..*url", re.IGNORECASE
)
_PUBLISHERS = {
    **dict.fromkeys((("twine", "upload"), ("uv", "publish"), ("poetry", "publish")), op.PYPI),
    **dict.fromkeys((("npm", "publish"), ("pnpm", "publish"), ("yarn", "publish")), op.NPM),
    ("cargo", "publish"): Service("crates.io", "https://crates.io"),
    ("docker", "push"): op.CONTAINERS,
}
# Programs whose whole purpose is to do something on another machine.
_CLIENTS = {
    **dict.fromkeys(
        ("ssh", "scp", "sftp"), Operation(Service("SSH server"), "runs commands or copies files")
    ),
    **dict.fromkeys(("mail", "mailx", "sendmail"), Operation(op.EMAIL, "sends messages")),
}
_DEPLOYS = re.compile(
    r"deploy|apply|up|install|upgrade|rollout|destroy|sync|cp|mv|rm|--prod|(?:create|update|put|delete|set)(?:-.*)?"
)
MODEL_ENDPOINT = re.compile(
    r"/chat/completions|/v1/(?:messages|responses)\b|[:.](?:streamG|g)enerateContent|:11434/api/(?:chat|generate)"
    r"|api\.(?:openai|anthropic|deepseek|groq|mistral|cohere|together|fireworks|perplexity|x)\.(?:com|ai)(?![\w/]*/models)|openrouter\.ai/api"
    r"|models\.github\.ai|models\.inference\.ai|generativelanguage\.googleapis|/ai/run/"
)
# The name of a secret or a variable that holds the address of a company's own model.
GATEWAY = re.compile(
    r"(?<![a-z])(?:ai|llm|ollama|litellm|vllm|open_?ai|anthropic|inference)_"
    r"(?:(?:api|base|gateway|proxy|server|service)_){0,2}(?:url|endpoint|host|base)(?![a-z])",
    re.IGNORECASE,
)
# A request to one of these starts the loop's own agent, so its vendor is no system.
_HOSTED_AGENT = re.compile(
    r"//(?:api\.devin\.ai/|api\.codegen\.com/|jules\.googleapis\.com/|app\.all-hands\.dev/api/"
    r"|api\.continue\.dev/agents|api2?\.cursor\.(?:com|sh)/(?:\w+/)?(?:agents|automations))"
)
_REPOSITORY_PATH = re.compile(r"repos/(\$[^/]*|[^/]+/[^/]+)/?(.*)")
_VARIABLE = re.compile(r"\$?\{[^{}]*\}|\$\([^()]*\)|\$\w+")
_REMOTE = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?|\$.*?)(?:\.git)?/?$")
MUTATION = re.compile(r"\bmutation\b[^{]{0,500}\{\s*(?:\w+\s*:\s*)?(\w+)")
_THREAD_ADDRESS = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull)/")


class Effect(NamedTuple):
    # `None` if it may do anything that its token allows.
    operations: Sequence[Operation] | None
    repository: str = ""


def effect_of(command: Command) -> Effect:
    arguments = command.words[1:]
    if command.program == "gh":
        return _gh(command)
    if command.program == "git":
        return _git(arguments)
    if command.program in ("curl", "wget"):
        return _curl(arguments)
    if registry := _PUBLISHERS.get((command.program, "".join(arguments[:1]))):
        return Effect([Operation(registry, "publishes packages")])
    if command.program in _CLIENTS:
        return Effect([_CLIENTS[command.program]])
    program = program_name(command.words[0])
    cloud = op.service_in(program, op.CLOUDS) if program.isalpha() else None
    if cloud and any(map(_DEPLOYS.fullmatch, arguments[:5])):
        return Effect([Operation(cloud, "deploys")])
    return Effect([] if is_local(command) else None)


def is_local(command: Command) -> bool:
    return _LOCAL.fullmatch(command.program) is not None


def remote_in(words: Sequence[str]) -> str:
    """The repository on GitHub that one of the words is the address of."""
    return next((found[1] for word in words if (found := _REMOTE.search(word))), "")


def _gh(command: Command) -> Effect:
    options = Options(_separated(command.words[1:]), _GH_SWITCHES)
    group, verb, *_ = [*options.positional, "", ""]
    repository = options.value("-R", "--repo") or command.variables.get("GH_REPO", "")
    if thread := next(filter(None, map(_THREAD_ADDRESS.match, options.positional)), None):
        repository = thread[1]
    if group == "api":
        return _gh_api(options, verb)
    if group in _GH_LOCAL or options.has("--version", "--help"):
        return Effect([])
    if _GH_READS.fullmatch(verb) or group == "search":
        return Effect(api.reads(f"{group} {verb}", f"gh {group} {verb}".strip()), repository)
    if group == "issue" and verb in ("comment", "edit"):
        # These also take the number of a pull request.
        either = op.COMMENT if verb == "comment" else _edit(options)
        return Effect([either.on(op.Area.ISSUES), either], repository)
    if (group, verb) == ("pr", "edit"):
        return Effect([_edit(options).on(op.Area.PULL_REQUESTS)], repository)
    if group == "label":
        return Effect([Operation(op.Area.ISSUES, "defines labels", ("label.created",))], repository)
    return Effect(api.writes(f"{group} {verb}"), repository)


def _separated(arguments: Sequence[str]) -> list[str]:
    words: list[str] = []
    for word in arguments:
        joined = _JOINED_OPTIONS.fullmatch(word)
        words += filter(None, (f"-{joined[1]}", joined[2])) if joined else [word]
    return words


def _edit(options: Options) -> Operation:
    if options.has("--add-assignee"):
        return op.EDIT._replace(raises=op.EDIT.raises + op.ASSIGN.raises)
    only_labels = options.has("--add-label", "--remove-label") and not options.has("--title", "--body")
    return op.LABEL if only_labels else op.EDIT


def _gh_api(options: Options, path: str) -> Effect:
    fields = options.values("-f", "-F", "--field", "--raw-field")
    if path == "graphql":
        return _graphql(" ".join(fields))
    if not path or ("/" not in path and "$" in path and options.has("-X", "--method")):
        return Effect(None)
    usual = "POST" if fields or options.has("--input") else "GET"
    return effect_of_request(options.value("-X", "--method") or usual, path)


def _graphql(query: str) -> Effect:
    if "{" not in query:
        return Effect(None)
    if mutations := [api.writes(name) for name in MUTATION.findall(query)]:
        return Effect(None if None in mutations else [each for found in mutations for each in found or ()])
    return Effect(api.reads(query, "a GraphQL query"))


def effect_of_request(method: str, path: str) -> Effect:
    # The names of variables, files and branches would be taken for parts of the route.
    path = _VARIABLE.sub("$", EMBEDDED.sub("$", path)).partition("?")[0]
    found = _REPOSITORY_PATH.search(path)
    repository, route = found.groups() if found else ("", path)
    route = re.sub(r"(contents|labels|refs)/.*", r"\1", route)
    if method.upper() == "GET":
        return Effect(api.reads(route, "GitHub's API"), repository)
    return Effect(api.writes(f"{method.lower()} {route}"), repository)


def _git(arguments: Sequence[str]) -> Effect:
    verb = next(iter(Options(arguments, ("--no-pager",)).positional), "")
    return Effect([op.PUSH] if verb == "push" else [], remote_in(arguments))


def _curl(arguments: Sequence[str]) -> Effect:
    words = _separated(arguments)
    options, data_options = Options(words), set(filter(_CURL_DATA.fullmatch, words))
    data_options |= {word.partition("=")[0] for word in data_options}
    sends = data_options and not options.has("-G", "--get")
    method = options.value("-X", "--request", "--method").upper() or ("POST" if sends else "GET")
    sent = options.values(*sorted(data_options), "-H", "--header", "-o", "--output", "-u")
    address = next((word for word in words if word not in sent and word.startswith(("http", "$"))), "")
    if _GITHUB_API.search(address) and address.endswith("graphql"):
        return _graphql(" ".join(sent))
    return effect_of_address(method, address)


def effect_of_address(method: str, address: str) -> Effect:
    if _GITHUB_API.search(address):
        # An event's payload has addresses such as `issue.comments_url`, whose names say what they are.
        return effect_of_request(method, re.sub(r"\$\{\{ *github\.event\.([\w.]+) *\}\}", r"\1", address))
    is_a_model = MODEL_ENDPOINT.search(address) or GATEWAY.search(address) or _HOSTED_AGENT.search(address)
    service = None if method in ("GET", "HEAD") or is_a_model else _service(address)
    return Effect([Operation(service, "sends requests")] if service else [])


def _service(address: str) -> Service | None:
    if chat := op.service_in(address, op.CHATS):
        return chat
    parts = web_address(address)
    host = parts.hostname or "" if parts else ""
    if host in ("localhost", "127.0.0.1"):
        return None
    return Service(host, f"https://{host}") if re.fullmatch(r"[\w-]+(\.[\w-]+)+", host) else op.WEB
