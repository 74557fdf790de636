"""Reads the loops in n8n's workflow exports. docs/reference/n8n.md has the rules.

`exports` turns files into workflows. On the way each node is reduced to the few facts that `effects`,
`models` and `triggers` pick from it, so nothing else of a file can reach an output. `runs` follows the
connections, and `reader` makes loops of what they reach.
"""

import re

from looparch_diagram.read.syntax.source import Source

NODE_TYPE = re.compile(r'"type"\s*:\s*"(?:[\w@./-]*n8n-nodes-|CUSTOM\.)')


def is_export(source: Source) -> bool:
    """Whether it is meant as one. It may still be broken."""
    text = source.text
    return '"nodes"' in text and bool(re.match(r"\s*[{\[]", text) and NODE_TYPE.search(text))
