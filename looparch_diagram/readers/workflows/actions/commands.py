"""What a shell command reads and writes: `gh`, `git`, `curl`, and those that publish."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from looparch_diagram.model.address import web_address
from looparch_diagram.readers.workflows.actions import api
from looparch_diagram.readers.workflows.actions import operations as op
from looparch_diagram.readers.workflows.actions.operations import Operation, Service
from looparch_diagram.readers.workflows.syntax.expressions import EMBEDDED
from looparch_diagram.readers.workflows.syntax.options import Options
from looparch_diagram.readers.workflows.syntax.shell import Command

# Programs that neither reach the network nor run other programs.
_LOCAL = frozenset(
    [
        ":",
        "[",
        "[[",
        "base64",
        "basename",
        "break",
        "cat",
        "cd",
        "chmod",
        "comm",
        "continue",
        "cp",
        "cut",
        "date",
        "diff",
        "dirname",
        "du",
        "echo",
        "exit",
        "export",
        "false",
        "file",
        "find",
        "grep",
        "head",
        "jq",
        "ln",
        "local",
        "ls",
        "mkdir",
        "mktemp",
        "mv",
        "nl",
        "od",
        "popd",
        "printf",
        "pushd",
        "pwd",
        "read",
        "readlink",
        "realpath",
        "return",
        "rg",
        "rm",
        "sed",
        "seq",
        "set",
        "sha256sum",
        "shift",
        "sleep",
        "sort",
        "stat",
        "tail",
        "tar",
        "tee",
        "test",
        "touch",
        "tr",
        "trap",
        "tree",
        "true",
        "uniq",
        "unset",
        "unzip",
        "wc",
        "which",
        "yq",
        "awk",
        "mapfile",
        "readarray",
        "command",
        "wait",
        "paste",
        "shopt",
    ]
)
_GH_READS = frozenset(
    [
        "view",
        "list",
        "ls",
        "status",
        "diff",
        "checks",
        "checkout",
        "download",
        "watch",
        "clone",
        "get",
        "verify",
    ]
)
_GH_LOCAL = ("auth", "config", "extension", "help", "version")
_GH_SWITCHES = ("--paginate", "--slurp", "--silent", "-i", "--include", "--verbose")
_CURL_DATA = (
    "-d",
    "--data",
    "--data-raw",
    "--data-binary",
    "--data-urlencode",
    "--json",
    "-F",
    "--form",
    "-T",
)
_PUBLISHERS = {
    **dict.fromkeys((("twine", "upload"), ("uv", "publish"), ("poetry", "publish")), op.PYPI),
    **dict.fromkeys((("npm", "publish"), ("pnpm", "publish"), ("yarn", "publish")), op.NPM),
}
_CHATS = {"slack": op.SLACK, "discord": op.DISCORD, "teams": op.TEAMS}
_REPOSITORY_PATH = re.compile(r"repos/(\$[^/]*|[^/]+/[^/]+)/?(.*)")
_VARIABLE = re.compile(r"\$?\{[^{}]*\}|\$\([^()]*\)|\$\w+")
_REMOTE = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?|\$.*?)(?:\.git)?/?$")
_MUTATION = re.compile(r"\bmutation\b[^{]{0,500}\{\s*(?:\w+\s*:\s*)?(\w+)")
_OCTOKIT_CALL = re.compile(r"\b(?:github|octokit)\.(?:rest\.)?(?!event\.|paginate\.)(\w+\.\w+)\s*[(,]")
_OCTOKIT_REQUEST = re.compile(r"""["'`](GET|POST|PUT|PATCH|DELETE) (/[^"'`\s]+)""")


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
    return Effect([] if command.program in _LOCAL else None)


def effects_of_javascript(script: str) -> dict[str, Effect]:
    """By the text of each call to GitHub's client."""
    effects = {match[0]: Effect(api.called(match[1], match[1])) for match in _OCTOKIT_CALL.finditer(script)}
    effects |= {match[0]: _rest(match[1], match[2]) for match in _OCTOKIT_REQUEST.finditer(script)}
    return effects | {name: Effect(api.writes(name)) for name in _MUTATION.findall(script)}


def remote_in(words: Sequence[str]) -> str:
    """The repository on GitHub that one of the words is the address of."""
    return next((found[1] for word in words if (found := _REMOTE.search(word))), "")


def _gh(command: Command) -> Effect:
    options = Options(command.words[1:], _GH_SWITCHES)
    group, verb, *_ = [*options.positional, "", ""]
    repository = options.value("-R", "--repo") or (command.variables or {}).get("GH_REPO", "")
    if group == "api":
        return _gh_api(options, verb)
    if group in _GH_LOCAL or options.has("--version", "--help"):
        return Effect([])
    if verb in _GH_READS or verb.endswith("-list") or group == "search":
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


def _edit(options: Options) -> Operation:
    only_labels = options.has("--add-label", "--remove-label") and not options.has("--title", "--body")
    return op.LABEL if only_labels else op.EDIT


def _gh_api(options: Options, path: str) -> Effect:
    fields = options.values("-f", "-F", "--field", "--raw-field")
    if path == "graphql":
        return _graphql(" ".join(fields))
    if not path or ("/" not in path and "$" in path and options.has("-X", "--method")):
        return Effect(None)
    attached = next(
        (method for method in ("POST", "PUT", "PATCH", "DELETE") if options.has(f"-X{method}")), ""
    )
    usual = "POST" if fields or options.has("--input") else "GET"
    return _rest(options.value("-X", "--method") or attached or usual, path)


def _graphql(query: str) -> Effect:
    if "{" not in query:
        return Effect(None)
    if mutations := [api.writes(name) for name in _MUTATION.findall(query)]:
        return Effect(None if None in mutations else [each for found in mutations for each in found or ()])
    return Effect(api.reads(query, "a GraphQL query"))


def _rest(method: str, path: str) -> Effect:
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
    options = Options(arguments)
    sends = options.has(*_CURL_DATA, "--post-data", "-XPOST") and not options.has("-G", "--get")
    method = options.value("-X", "--request").upper() or ("POST" if sends else "GET")
    sent = options.values(*_CURL_DATA, "-H", "--header", "-o", "--output", "-u")
    address = next((w for w in arguments if w not in sent and w.startswith(("http", "$"))), "")
    if re.search(r"api\.github\.com|github[._]api_url", address, re.IGNORECASE):
        return _graphql(" ".join(sent)) if address.endswith("graphql") else _rest(method, address)
    if method in ("GET", "HEAD"):
        return Effect([])
    service = _service(address)
    return Effect([Operation(service, "sends requests")] if service else [])


def _service(address: str) -> Service | None:
    if chat := next((service for word, service in _CHATS.items() if word in address.lower()), None):
        return chat
    parts = web_address(address)
    host = parts.hostname or "" if parts else ""
    if host in ("localhost", "127.0.0.1"):
        return None
    return Service(host, f"https://{host}") if re.fullmatch(r"[\w-]+(\.[\w-]+)+", host) else op.WEB
