"""A file's text to a document. Its content tells which of the three formats it is."""

import re

from looparch_diagram.read.budget import Budget
from looparch_diagram.read.formats.architecture import read_architecture
from looparch_diagram.read.formats.contract import is_contract, read_contracts
from looparch_diagram.read.formats.document import Document
from looparch_diagram.read.syntax.json_tree import json_mistake, parse_json
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Scalar, items_of
from looparch_diagram.read.syntax.yaml_tree import parse_yaml

_CARD_LABEL = r"(?m)^[-*_+> \t]{0,12}(?:When|Blueprint completeness)[*_]{0,3}:"
_DATA_KEYS = "id|include|amend|policy|loops|systems|stateSpine|loopContracts"
_DATA_KEY = rf"(?m)^\W{{0,12}}(?:{_DATA_KEYS})\W?:"


def parse_document(source: Source, budget: Budget, is_root: bool = True) -> Document:
    """Parses a file of any of our formats. Raises `LooparchError` where nothing can be read."""
    if _is_markdown(source):
        from looparch_diagram.read.formats.blueprint import read_blueprints

        return read_blueprints(source)
    if source.text.lstrip().startswith(("```", "~~~")):
        message, hint = "the file is wrapped in a Markdown code fence", "remove its first and last lines"
        raise source.refusal(len(source.text) - len(source.text.lstrip()), "syntax", message, hint)
    tree = parse_json(source) if _is_json(source) else parse_yaml(source)
    budget.spend("scanned values" if source.is_scanned else "values", tree.nodes, source)
    hint = "`looparch init ID` writes one to start from" if is_root else "write `loops: []`, or remove it"
    if tree.root is None or not items_of(tree.root):
        raise source.refusal(0, "empty", "the file is empty", hint)
    if isinstance(tree.root, Scalar):
        message = "the file is plain text, and holds no architecture, contract, loop card or blueprint"
        raise source.refusal(tree.root.start, "unsupported", message, hint)
    if is_contract(tree.root):
        return read_contracts(source, tree.root, tree.findings)
    return read_architecture(source, tree.root, tree.findings, budget, is_root)


def may_be_written(source: Source) -> bool:
    """Whether it may be in one of our formats, and is not some other JSON, or Markdown with no card."""
    if source.name.casefold().endswith(".json"):
        # Our own JSON output has `loops` too, and a `subtitle`.
        keys = set(re.findall(rf'"({_DATA_KEYS}|subtitle)"\s*:', source.text)) - {"id"}
        return ".looparch." in source.name or bool(keys and "subtitle" not in keys)
    return not _is_markdown(source) or re.search(_CARD_LABEL, source.text) is not None


def _is_markdown(source: Source) -> bool:
    if source.name.casefold().endswith((".md", ".markdown")):
        return True
    return not re.search(_DATA_KEY, source.text) and re.search(_CARD_LABEL, source.text) is not None


def _is_json(source: Source) -> bool:
    if not source.text.lstrip().startswith(("{", "[", "//", "/*")):
        return False
    return source.name.casefold().endswith(".json") or json_mistake(source.text) is None
