"""JSON text to a tree. YAML's parser would refuse the escapes that JSON writers use for emoji."""

import json
import re
from typing import Any

from looparch_diagram import limits
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Scalar, Sequence, TreeBuilder, too_many_nodes

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}"]+')
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def json_mistake(text: str) -> json.JSONDecodeError | None:
    ignore: Any = len  # Only the syntax matters here, and a number may be too long to convert.
    try:
        json.loads(text, parse_int=ignore, parse_float=ignore)
    except json.JSONDecodeError as error:
        return error
    except RecursionError:
        pass  # Building the tree refuses the depth, with its position.
    return None


def parse_json(source: Source) -> TreeBuilder:
    if mistake := json_mistake(source.text):
        hint = "JSON needs double quotes and commas between items, and allows no comment or final comma"
        raise source.refusal(mistake.pos, "syntax", f"this is not JSON: {mistake.msg.lower()}", hint)
    if len(source.text) > limits.NODES:
        bare = re.sub(_STRING, "0", source.text)
        if sum(map(bare.count, ",:[{")) - bare.count("[]") - bare.count("{}") >= limits.NODES:
            raise too_many_nodes(source, 0)
    tree = TreeBuilder(source)
    for token in _TOKEN.finditer(source.text):
        text, (start, end) = token[0], token.span()
        if text in "[{":
            tree.open(Sequence(start, end) if text == "[" else Mapping(start, end))
        elif text in "]}":
            tree.close(end)
        elif text[0] == '"':
            tree.scalar(Scalar(start, end, _string(source, token), plain=False))
        else:
            tree.scalar(Scalar(start, end, text, plain=True))
    return tree


def _string(source: Source, token: re.Match[str]) -> str:
    text: str = json.loads(token[0])
    if _HALF_CHARACTER.search(text):
        message = "this text holds half of a surrogate pair"
        raise source.refusal(token.start(), "syntax", message, "write the whole character, or remove it")
    return text
