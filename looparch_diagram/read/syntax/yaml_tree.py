"""YAML text to a tree, with the parser's complaints put in the writer's terms."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import yaml

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.schedule import CRON_FOR_WORD
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import (
    Mapping,
    Scalar,
    Sequence,
    TreeBuilder,
    items_of,
    too_deep,
    too_many_nodes,
)
from looparch_diagram.words import quoted

_KEY_AND_VALUE = re.compile(r"[ ]*(?:- +)*(?:[\w-]+: +)?(?P<value>\S.*)")
_MARGIN = re.compile(r" *(?:- +)?(?:\w[\w-]*)?")
_ODD_SPACE = re.compile("(?m)^[ -]*(?:[\\w-]+:)?([\xa0\u2000-\u200b\u202f\u3000])")
# A mark that starts no collection, as it shares one with the next item or key, or with the brace before it.
_SHARED_MARKS = (
    r"(?m)^( *+)-(?: .*|\r)?\n(?=(?:\1 .*\n){0,8}+\1-\s)",
    r"(?m)^( *+)\w++: .*(?<!,)(?<!,\r)\n(?=\1\w++: )",
    r"\{ *+\w++:",
)
_STANDARD_TAG = "tag:yaml.org,2002:"
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'"}


def parse_yaml(source: Source) -> TreeBuilder:
    if unfit := yaml.reader.Reader.NON_PRINTABLE.search(source.text):
        message = f"YAML does not allow the control character U+{ord(unfit[0]):04X}"
        raise source.refusal(unfit.start(), "syntax", message, "remove it")
    try:
        if has_more_values([source], source.most_values):
            raise too_many_nodes(source, 0)
        return _build(source)
    except yaml.MarkedYAMLError as error:
        raise _explained(source, error) from None


def _events(source: Source) -> Iterator[Any]:
    return iter(yaml.CSafeLoader(source.text).get_event, None)


def has_more_values(sources: Collection[Source], most: int) -> bool:
    """Whether they hold more than `most` values. Counting is much quicker than building their trees."""
    if sum(source.text.count(mark) for source in sources for mark in ",:-?[{") * 2 < most:
        return False
    # A value is one event, or two if it holds others; the stream and the document take four.
    events = sum(yaml.CSafeLoader(source.text).raw_parse() - 4 for source in sources)
    excess = events - most
    if excess <= 0:
        return False
    if excess > most or excess > sum(_most_collections(source.text) for source in sources):
        return True
    # Twice the number of values is the number of events plus that of scalars, so counting can stop early.
    scalars = (event for source in sources for event in _events(source) if type(event) is yaml.ScalarEvent)
    return next(islice(scalars, 2 * most - events, None), None) is not None


def _most_collections(text: str) -> int:
    """A quick upper bound: each starts at one of these marks."""
    return sum(map(text.count, ":-?[{")) - sum(len(re.findall(marks, text)) for marks in _SHARED_MARKS)


def _build(source: Source) -> TreeBuilder:
    tree = TreeBuilder(source)
    events = _events(source)
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            if event.tag and not event.tag.startswith(_STANDARD_TAG):
                message = "YAML reads a value that starts with `!` as a tag"
                tree.findings.append(source.finding(start, end, "syntax", message, "put it in quotes"))
            plain = not event.style and event.tag != f"{_STANDARD_TAG}str"
            tree.scalar(Scalar(start, end, event.value, plain), event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind = Mapping if isinstance(event, yaml.MappingStartEvent) else Sequence
            tree.open(kind(start, end), event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            tree.close(end)
        elif isinstance(event, yaml.AliasEvent):
            tree.alias(event.anchor or "", start)
        elif isinstance(event, yaml.DocumentEndEvent) and items_of(tree.root):
            _refuse_second_document(source, events)
    return tree


def _refuse_second_document(source: Source, events: Iterator[Any]) -> None:
    """Refuses a second document, unless it is the empty one that a closing `---` starts."""
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.NodeEvent) and end > start:
            message = "a second YAML document starts here, and a file holds only one"
            hint = "remove the `---` above, or move this part to a file of its own"
            raise source.refusal(start, "syntax", message, hint)


def _explained(source: Source, error: yaml.MarkedYAMLError) -> LooparchError:
    problem = error.problem_mark.index if error.problem_mark else 0
    context = error.context_mark.index if error.context_mark else problem
    line = source.line_at(problem)
    start, end = source.line_span(line)
    indentation = re.match(r"[ \t-]*", source.text[start:end])
    if indentation and "\t" in indentation[0]:
        tab = start + indentation[0].index("\t")
        return source.refusal(tab, "syntax", "YAML does not allow a tab as indentation", "indent with spaces")
    if conflict := re.search(r"(?m)^(?:<{7}|={7}\r?$|>{7})", source.text):
        return source.refusal(conflict.start(), "syntax", "the file holds a merge conflict", "resolve it")
    # The parser may stumble only on the line after the one that holds the space.
    if odd := _ODD_SPACE.search(source.text, source.line_span(max(line - 1, 1))[0], end):
        message = f"YAML does not take U+{ord(odd[1]):04X} for a space, though it looks like one"
        return source.refusal(odd.start(1), "syntax", message, "type an ordinary space in its place")
    if "nesting depth" in (error.problem or ""):
        return too_deep(source, problem)
    if re.search("escape|hex", error.problem or ""):
        message = "in double quotes, YAML reads a backslash as the start of an escape"
        return source.refusal(problem, "syntax", message, "use single quotes, or double the backslash")
    if error.problem == "could not find expected ':'":
        hint = "write `key: value`, with a space after the colon; indent a line that continues the one above"
        return source.refusal(context, "syntax", "this line is neither a key nor a list item", hint)
    opener = source.text[context : context + 1]
    runs_on = source.line_at(context) < line or problem == len(source.text)
    if opener in _CLOSERS and runs_on and "block" not in (error.context or ""):
        return source.refusal(
            context, "syntax", f"this `{opener}` is never closed", f"add the `{_CLOSERS[opener]}`"
        )
    return _misread_value(source, problem, error.problem or "")


def _misread_value(source: Source, offset: int, problem: str) -> LooparchError:
    start, end = source.line_span(source.line_at(offset))
    written = _KEY_AND_VALUE.match(source.text, start, end)
    character = source.text[offset : offset + 1]
    in_margin = _MARGIN.fullmatch(source.text, start, offset) and character not in "*@`%"
    if not written or in_margin:
        hint = "line it up with its neighbours; if it continues a text above, put that text in quotes"
        return source.refusal(offset, "syntax", "the indentation of this line fits nothing above it", hint)
    value = written["value"].partition(" # ")[0].strip()
    if value.startswith("@") and value[1:].casefold() in CRON_FOR_WORD:
        hint = f'write `"{CRON_FOR_WORD[value[1:].casefold()]}"`'
        return source.refusal(offset, "syntax", f"{quoted(value)} is not a five-field cron", hint)
    if value.startswith("[") and value.endswith("]"):
        message = "YAML cannot read this list: an item holds a character that has a meaning there"
        return source.refusal(offset, "syntax", message, "put that item in quotes")
    if character == ":":
        message = "YAML reads a colon and a space inside a value as another key"
    elif value[:1] in "*@`%&|>'\"[{,":
        message = f"YAML gives a meaning to the `{value[:1]}` that starts this value"
    else:
        message = f"YAML cannot read this ({problem})"
    in_quotes = '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return source.refusal(offset, "syntax", message, f"put it in quotes: {quoted(in_quotes)}")
