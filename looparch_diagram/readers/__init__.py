"""From files to the model. Mistakes come out as findings with their positions."""

from looparch_diagram.readers.architecture import read_architecture
from looparch_diagram.readers.document import Document
from looparch_diagram.readers.json_tree import json_mistake, parse_json
from looparch_diagram.readers.source import Source
from looparch_diagram.readers.tree import items_of
from looparch_diagram.readers.yaml_tree import parse_yaml


def read_document(source: Source) -> Document:
    """Raises `LooparchError` where the text cannot be parsed at all."""
    tree = parse_json(source) if _is_json(source) else parse_yaml(source)
    if tree.root is None or not items_of(tree.root):
        raise source.refusal(0, "empty", "the file is empty", "`looparch init ID` writes one to start from")
    return read_architecture(source, tree.root, tree.findings)


def _is_json(source: Source) -> bool:
    if not source.text.lstrip().startswith(("{", "[")):
        return False
    return source.name.casefold().endswith(".json") or json_mistake(source.text) is None
