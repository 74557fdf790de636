"""What a node reads and writes. Whatever may be a write is one, marked as assumed."""

import re
from typing import NamedTuple

from looparch_diagram.model.loop import AccessKind
from looparch_diagram.sources.n8n.models import is_model_address, is_model_node
from looparch_diagram.sources.n8n.nodes import Json, Node, label
from looparch_diagram.sources.n8n.services import Service, service, service_at, service_of_credential
from looparch_diagram.words import kebab

# Nodes that only shape and steer data.
_PLUMBING = re.compile(
    "aggregate|compareDatasets|compression|convertToFile|crypto|dateTime|debugHelper|editImage|evaluation"
    "|executeWorkflow|executionData|extractFromFile|filter|form|html|htmlExtract|iCal|if|itemLists|jwt|limit"
    "|markdown|merge|moveBinaryData|noOp|quickChart|readPDF|removeDuplicates|renameKeys|respondToWebhook|set"
    "|sort|splitInBatches|splitOut|spreadsheetFile|stopAndError|summarize|switch|timeSaved|totp|wait|xml"
)
_LANGCHAIN_PLUMBING = re.compile(
    r"(?:embeddings|outputParser|reranker|retriever|textSplitter|vectorStoreInMemory)\w*|chat|modelSelector"
    "|document(?:BinaryInput|DefaultData|JsonInput)Loader|guardrails|memory(?:BufferWindow|ChatRetriever|Manager)"
    "|tool(?:Calculator|Executor|Think|VectorStore|Workflow)"
)
_SEARCHES = ("toolSerpApi", "toolSearXng", "toolWikipedia", "toolWolframAlpha")
_STORE = re.compile(r"(memory|vectorStore|chatHubVectorStore)(\w+?)(Chat|Insert|Load)?")
_TARGETS = ("documentId", "table", "tableId", "dataTableId", "channelId", "project", "databaseId")

_READING = re.compile(
    "(?:get|list|search|read|download|find|lookup|query|select|fetch|retrieve|count|check|load|info|history"
    "|replies|availability|keys|translate|enrich|extract|media-url-get|row-(?:not-)?exists|domain-search"
    "|current-weather)(?!.*-(?:and|or|in|out|add|create|update|delete|remove|replace|send|write|execute)\\b)"
    "(?:-.*)?"
)
_WRITING_PATH = re.compile(
    r"hook|/exec\b|/(?:send|create|add|update|delete|set|post|trigger)(?:[A-Z_./?]|$)|\.post[A-Z]"
)
_URL = re.compile(
    r"""(?:\{\{\s*["'`])?(?i:https?)://(?:(?:\{\{[^{}]*\}\}|[^/?#{])*@)?"""
    r"""([\w.-]*\w)(?=:[\d{]|[/?#"'`\s]|\{\{|$)(?::\d+)?(.*)"""
)
_SQL_TEXT = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|\"[^\"]*\"", re.DOTALL)
_SQL_READ = re.compile(r"\s*(?:\(*\s*(?:select|with|show|describe|explain|values)\b|\Z)", re.IGNORECASE)
_SQL_WRITE = re.compile(
    r"\b(?:insert|(?<!for )update|delete|merge|into|create|drop|alter|truncate|grant|call)\b", re.IGNORECASE
)

_SQL_FUNCTION = re.compile(
    r"\b(?:(?:add|create|insert|update|upsert|delete|remove|set|send|mark|exec)_\w+|setval|nextval)\s*\(",
    re.I,
)


class Effect(NamedTuple):
    service: Service
    kind: AccessKind
    how: str = ""
    assumed: bool = False


def effects_of(node: Node) -> list[Effect]:
    kind, given = node.own_kind, node.parameters
    if kind and (node.is_opaque or node.addresses):
        others = (address for address in node.addresses if not is_model_address(address))
        return [effect for address in others for effect in _of_request(node, address)]
    if kind in ("mcpClient", "mcpRegistryClient"):
        return _of_mcp_server(node)
    if kind in _SEARCHES or given.get("builtInTools").first("webSearch", "googleSearch").data:
        return [Effect(service("web"), "observe", "searches")]
    if kind == "agent" and given.get("agent").text == "sqlAgent":
        return _either(service(given.get("dataSource").text or "sqlite"), "runs SQL")
    if kind in ("executeCommand", "ssh", "messageAnAgent"):
        return _either(service(kind), "hands work on" if kind == "messageAnAgent" else "runs commands")
    plumbing = _LANGCHAIN_PLUMBING if node.is_langchain else _PLUMBING
    if plumbing.fullmatch(kind) or is_model_node(node):
        return []
    return _of_store(node, *store.groups("")) if (store := _STORE.fullmatch(kind)) else _of_operation(node)


def _either(reached: Service, how: str) -> list[Effect]:
    return [Effect(reached, "observe", assumed=True), Effect(reached, "act", how, assumed=True)]


def _is_reading(operation: str) -> bool:
    return _READING.fullmatch(kebab(operation)) is not None


def _of_operation(node: Node) -> list[Effect]:
    """A service's node, which says what it does by `resource` and `operation`, or leaves that to defaults."""
    given, reached = node.parameters, service(node.kind)
    defaults = {} if node.is_foreign else reached.default_operations(node.version.partition(".")[0] == "1")
    resource = given.get("resource").text or next(iter(defaults), "")
    operation = given.get("operation").text or _implied_operation(node) or defaults.get(resource, "")
    if not operation or "{{" in operation + resource:
        return _either(reached, "")
    if operation == "executeQuery":
        return _of_sql(reached, given.first("query", "sqlQuery").text)
    if operation == "aggregate" and not re.search(r"\$out|\$merge|\{\{", given.get("query").text):
        operation = "find"
    target = next(filter(None, (label(given.get(key, "cachedResultName").text) for key in _TARGETS)), "")
    if _is_reading(operation) and node.kind != "rocketchat":  # Its `read` marks a room as read.
        return [Effect(reached, "observe", target)]
    how = _in_words(operation, resource)
    write = Effect(reached, "act", f"{how} in {target}" if target else how)
    return [Effect(reached, "observe", target), write] if operation.startswith("find") else [write]


def _implied_operation(node: Node) -> str:
    """Of the nodes that have no `operation`."""
    if node.type.endswith("HitlTool"):
        return "sendAndWait"
    if node.kind == "facebookGraphApi":
        return node.parameters.get("httpRequestMethod").text.lower() or "get"
    if node.kind == "discord" and node.parameters.get("authentication").text == "webhook":
        return "sendMessage"
    return {"writeBinaryFile": "writeFile", "documentGithubLoader": "load"}.get(node.own_kind, "")


def _in_words(operation: str, resource: str) -> str:
    """Such as "sends messages", for the operation `send` of the resource `message`."""
    if operation == "sendAndWait":
        return "asks for an answer"
    verb, _, rest = kebab(label(operation)).removeprefix(f"{resource}-").partition("-")
    noun = rest if re.match("(?!(?:or|and|one|as|from|to)-).", rest) else kebab(label(resource))
    noun = {"sheet": "row", "database": "row"}.get(noun, noun).replace("-", " ")
    return (" to " if verb == "reply" else " ").join(_with_s(word) for word in (verb, noun) if word)


def _with_s(word: str) -> str:
    if word.endswith(("ch", "sh", "ss", "x")):
        return f"{word}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word).removesuffix("s") + "s"


def _of_sql(reached: Service, query: str) -> list[Effect]:
    """An expression outside quotes may be any SQL, if it starts a statement or a model fills it in."""
    bare = _SQL_TEXT.sub(" ", re.sub(r"\{\{.*?(?:\}\}|\Z)", " ? ", query, flags=re.DOTALL))
    if _SQL_WRITE.search(bare):
        reads = [Effect(reached, "observe")] if re.search(r"\b(?:select|returning)\b", bare, re.I) else []
        return [*reads, Effect(reached, "act", "runs SQL")]
    only_reads = query and all(map(_SQL_READ.match, bare.split(";"))) and not _SQL_FUNCTION.search(bare)
    if "$fromai" in query.lower() or not only_reads:
        return _either(reached, "runs SQL")
    return [Effect(reached, "observe")]


def _of_store(node: Node, family: str, name: str, ending: str) -> list[Effect]:
    reached = service(name)
    if family == "memory":
        return [Effect(reached, "observe"), Effect(reached, "act", "keeps chat history")]
    mode = node.parameters.get("mode").text or ("insert" if ending == "Insert" else "retrieve")
    return [Effect(reached, "observe") if _is_reading(mode) else Effect(reached, "act", "stores documents")]


def _at(address: str, credential_type: str = "") -> Service | None:
    """Nothing if the host is chosen at run time."""
    url = _URL.match(address)
    host, path = (url[1].lower(), url[2]) if url else ("", "")
    is_whole = "." in host or not path.startswith("{{")
    site = host if re.search(r"\.[a-z]+$", host) else ""
    own = Service(kebab(host), host, site) if kebab(host) and is_whole else None
    return service_at(host, path) or service_of_credential(credential_type) or own


def _of_request(node: Node, address: str) -> list[Effect]:
    given = node.parameters
    reached = _at(address, given.get("nodeCredentialType").text)
    if node.is_opaque:
        return _either(reached or service("unknownHost"), "runs code")
    method = given.first("method", "requestMethod").text.upper() or "GET"
    if node.kind == "graphql":
        query = given.get("query").text
        method = (
            "PUT" if re.search(r"\bmutation\b", query) else "GET" if re.match(r"query|\{\s", query) else ""
        )
    if method in ("PUT", "PATCH", "DELETE") or (method == "POST" and _WRITING_PATH.search(address)):
        return [Effect(reached or service("unknownHost"), "act", "sends requests")]
    if method not in ("GET", "HEAD", "OPTIONS") or _WRITING_PATH.search(address):
        return _either(reached or service("unknownHost"), "sends requests")
    is_page = not (node.whole.get("credentials").data or given.first("sendHeaders", "sendQuery").data)
    if reached and is_page and reached.name == reached.site:
        reached = reached._replace(untrusted=True)
    return [Effect(reached or service("web"), "observe")]


def _of_mcp_server(node: Node) -> list[Effect]:
    given = node.parameters
    reached = _at(given.first("endpointUrl", "sseEndpoint").text) or service("unknownHost")
    chosen: list[Json] = given.get("includeTools").items if given.get("include").text == "selected" else []
    tools = [tool.literal for tool in chosen or [given.get("tool")]]
    if not all(tools):
        return _either(reached, "uses MCP tools")
    return [
        Effect(reached, "observe") if _is_reading(tool) else Effect(reached, "act", "uses MCP tools")
        for tool in tools
    ]
