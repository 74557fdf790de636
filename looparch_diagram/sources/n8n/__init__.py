"""Reads the loops in n8n's workflow exports. docs/reference/n8n.md has the rules.

`exports` turns files into workflows. On the way each node is reduced to the few facts that `effects`,
`models` and `triggers` pick from it, so nothing else of a file can reach an output. `runs` follows the
connections, and `reader` makes loops of what they reach.
"""

import re

from looparch_diagram.read.syntax.source import Source

NODE_TYPE = re.compile(r'"type"\s*:\s*"(?:[\w@./\\-]*n8n-nodes-|CUSTOM\.)')
NODES_KEY = re.compile(r'"nodes"\s*:')
_OWN_KEY = re.compile(r'"(?:loops|systems)"\s*:')
# JSON that is no running workflow is not even opened, since a scan would have to fetch it.
_OTHER_JSON = re.compile(
    r"(?:^|/)(?:(?:node_modules|testdata|fixtures|__\w+__)/|(?:package|package-lock|composer|tsconfig[\w.]*)\.json$)"
    r"|\.(?:lock|schema)\.json$"
)


def is_searched(path: str) -> bool:
    """Whether a folder's file at this path is looked at, though nobody named it."""
    return path.lower().endswith(".json") and not _OTHER_JSON.search(path)


def is_export(source: Source) -> bool:
    """Whether it may be meant as one. It may be empty, or cut off before its first node's type."""
    text = source.text
    if not (
        NODES_KEY.search(text) and (source.name.lower().endswith(".json") or re.match(r"\s*[{\[]", text))
    ):
        return False
    return bool(NODE_TYPE.search(text) or not _OWN_KEY.search(text))
