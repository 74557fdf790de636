"""A file's text to a document. Its content tells which of the three formats it is."""

import re
from pathlib import Path

from looparch_diagram.read.budget import Budget
from looparch_diagram.read.formats.architecture import read_architecture
from looparch_diagram.read.formats.contract import is_contract, read_contracts
from looparch_diagram.read.formats.document import Document
from looparch_diagram.read.syntax.json_tree import json_mistake, parse_json
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Scalar, items_of
from looparch_diagram.read.syntax.yaml_tree import parse_yaml

_CARD_LABEL = r"(?m)^[-*_+> \t]{0,12}(?:When|Blueprint completeness)[*_]{0,3}:"
_DATA_KEY = r"(?m)^\W{0,12}(?:id|include|amend|policy|loops|systems|stateSpine|loopContracts)\W?:"


def parse_document(source: Source, budget: Budget, is_root: bool = True) -> Document:
    """Raises `LooparchError` where nothing can be read."""
    if _is_markdown(source):
        from looparch_diagram.read.formats.blueprint import read_blueprints

        return read_blueprints(source)
    if source.text.lstrip().startswith(("```", "~~~")):
        message, hint = "the file is wrapped in a Markdown code fence", "remove its first and last lines"
        raise source.refusal(len(source.text) - len(source.text.lstrip()), "syntax", message, hint)
    tree = parse_json(source) if _is_json(source) else parse_yaml(source)
    budget.spend("values", tree.nodes, source)
    hint = "`looparch init ID` writes one to start from" if is_root else "write `loops: []`, or remove it"
    if tree.root is None or not items_of(tree.root):
        raise source.refusal(0, "empty", "the file is empty", hint)
    if isinstance(tree.root, Scalar):
        message = "the file is plain text, and holds no architecture, contract, loop card or blueprint"
        raise source.refusal(tree.root.start, "unsupported", message, hint)
    if is_contract(tree.root):
        return read_contracts(source, tree.root, tree.findings)
    return read_architecture(source, tree.root, tree.findings, budget, is_root)


def is_input_name(path: Path) -> bool:
    """Whether a file that lies among folders may be meant as an input."""
    return path.suffix.lower() in (".yaml", ".yml", ".json")


def is_other_json(source: Source) -> bool:
    """Whether it is some other program's JSON, with none of the keys that a part has."""
    is_json = source.name.casefold().endswith(".json") and ".looparch." not in source.name
    return is_json and not re.search(r'"(?:include|amend|policy|loops|systems)"\s*:', source.text)


def _is_markdown(source: Source) -> bool:
    if source.name.casefold().endswith((".md", ".markdown")):
        return True
    return not re.search(_DATA_KEY, source.text) and re.search(_CARD_LABEL, source.text) is not None


def _is_json(source: Source) -> bool:
    if not source.text.lstrip().startswith(("{", "[", "//", "/*")):
        return False
    return source.name.casefold().endswith(".json") or json_mistake(source.text) is None
