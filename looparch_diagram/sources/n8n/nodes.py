"""A node as it stands in an export, and the ways to take values from JSON of any shape."""

import re
from typing import Any, NamedTuple

from looparch_diagram.model.secrets import HIDDEN, without_secrets
from looparch_diagram.words import one_line, printable

_OWN_PACKAGES = ("n8n-nodes-base", "@n8n/n8n-nodes-langchain")
_CODE = ("code", "function", "functionItem", "toolCode", "aiTransform")
_NETWORK_CALL = re.compile(
    r"\b(?:helpers\.\w*[rR]equest\w*|fetch\s*\(|axios|requests\.|urllib|https?\.request)"
)
_COMMENT = re.compile(r"^[ \t]*(?://|#).*", re.MULTILINE)
_ROLE = re.compile(r"(?<=.)(?:HitlTool|Tool|Trigger)$")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# With no scheme, a host is told from "Node.js/Python" by its ending.
_PATH_OF_URL = re.compile(
    r"(://[^\s/?#]+|\w\.(?:com|org|net|io|ai|co|app|dev|cloud|example)(?::\d+)?(?=/))"
    r"""[/?#](?:\{\{[^{}]*\}\}|[^\s"'<>)])+"""
)


class Json(NamedTuple):
    """A way through JSON: what is absent, or of another type than the one asked for, is empty."""

    data: Any = None

    def get(self, *keys: str) -> "Json":
        data = self.data
        for key in keys:
            data = data.get(key) if isinstance(data, dict) else None
        return Json(data)

    def first(self, *keys: str) -> "Json":
        """The value of the first of these keys that has one."""
        return next((found for key in keys if (found := self.get(key)).data not in (None, "")), Json())

    @property
    def items(self) -> list["Json"]:
        return list(map(Json, self.data)) if isinstance(self.data, list) else []

    @property
    def entries(self) -> dict[str, "Json"]:
        return {key: Json(data) for key, data in self.data.items()} if isinstance(self.data, dict) else {}

    @property
    def text(self) -> str:
        """A text, a number or a picker's choice, without the `=` that lets it hold `{{ expressions }}`."""
        data = self.data.get("value") if isinstance(self.data, dict) else self.data
        return str(data).removeprefix("=").strip() if type(data) in (str, int, float) else ""

    @property
    def literal(self) -> str:
        """The text, unless a part of it is worked out at run time."""
        return "" if "{{" in self.text else self.text


class Node(NamedTuple):
    whole: Json
    # The end of its type, such as `gmailTool`.
    type: str
    # It comes from another package than n8n's own two, and nothing is known of its code.
    is_foreign: bool
    is_langchain: bool

    @classmethod
    def of(cls, whole: Json) -> "Node":
        package, _, name = whole.get("type").text.rpartition(".")
        return cls(whole, name, package not in _OWN_PACKAGES, package == _OWN_PACKAGES[1])

    @property
    def kind(self) -> str:
        """Its type without its role: `gmail` for `gmailTool` and `gmailTrigger`."""
        return _ROLE.sub("", self.type)

    @property
    def own_kind(self) -> str:
        """Its kind if it is one of n8n's own nodes, since a foreign one may have any name."""
        return "" if self.is_foreign else self.kind

    @property
    def parameters(self) -> Json:
        return self.whole.get("parameters")

    @property
    def is_opaque(self) -> bool:
        """Whether it runs code that looparch does not read."""
        return self.is_foreign or self.kind in _CODE

    @property
    def addresses(self) -> list[str]:
        """Where it sends requests. For code, those that it names, or an empty one if it names none."""
        if self.own_kind in _CODE:
            code = _COMMENT.sub("", "\n".join(str(value.data) for value in self.parameters.entries.values()))
            return (
                (re.findall(r"""https?://[^\s"'`\\]+""", code) or [""]) if _NETWORK_CALL.search(code) else []
            )
        is_request = self.own_kind in ("httpRequest", "toolHttpRequest", "graphql")
        return [self.parameters.first("url", "endpoint").text] if is_request else []

    @property
    def version(self) -> str:
        return self.whole.get("typeVersion").text or "1"


def harmless(text: str) -> str:
    """Text that is fit to publish: without secrets, people's addresses, and the paths of URLs."""
    text = _PATH_OF_URL.sub(rf"\1/{HIDDEN}", without_secrets(text))
    return printable(_ADDRESS.sub(HIDDEN, text) if "@" in text else text)


def label(text: str) -> str:
    return one_line(harmless(text))
