"""Works out as much of an expression as the files decide, and leaves the rest as it was."""

import json
import math
import re
from collections.abc import Callable, Mapping

from looparch_diagram import limits
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    Call,
    Constant,
    Expression,
    Literal,
    Name,
    all_of,
    negated,
    parse,
    spelled,
)

# What is known of `inputs.x`, `env.y` and the like, by their names in lower case.
Scope = Mapping[str, Expression]


class TooLargeError(Exception):
    """Values that are passed on and repeated can double at every step."""


def simplify(expression: Expression, known: Callable[[str], Expression | None]) -> Expression:
    if isinstance(expression, Name):
        return known(expression.key) or expression
    if isinstance(expression, Literal):
        return Literal(_filled(expression.value, known)) if isinstance(expression.value, str) else expression
    name, arguments = expression.name, [simplify(argument, known) for argument in expression.arguments]
    if name in ("&&", "||"):
        return _short_circuit(name, arguments)
    values = [argument.value for argument in arguments if isinstance(argument, Literal)]
    if name == "format" and arguments and isinstance(arguments[0], Literal):
        return _formatted(_text(arguments[0].value), arguments[1:])
    is_decided = len(values) == len(arguments)
    return (is_decided and _computed(name, values)) or Call(name, tuple(arguments))


def outcome(test: Expression, known: Callable[[str], Expression | None]) -> bool | None:
    """Whether it holds, if what is known decides that."""
    result = simplify(test, known)
    return is_true(result.value) if isinstance(result, Literal) else None


def without_cases(test: Expression, holds: bool) -> Expression | None:
    """For a test of a `case()`, a plain condition under which the test comes out as `holds`."""
    operands = (test, *test.arguments) if isinstance(test, Call) else ()
    choice = next((each for each in operands if isinstance(each, Call) and each.name == "case"), None)
    if not (choice and choice.arguments and isinstance(test, Call)):
        return None
    *pairs, otherwise = choice.arguments
    ways, passed_over = [], list[Expression]()
    for condition, value in (*zip(pairs[::2], pairs[1::2], strict=False), (Literal(True), otherwise)):
        arguments = tuple(value if each is choice else each for each in test.arguments)
        result = simplify(value if test is choice else Call(test.name, arguments), lambda _: None)
        ways.append(all_of(result if holds else negated(result), *passed_over, condition))
        passed_over.append(negated(condition))
    return Call("||", tuple(ways))


def as_output(expression: Expression) -> Expression:
    """Its value as an output or a variable holds it, which is always a text."""
    match expression:
        case Call("||", (Call("&&", (*tests, Literal(str() as text))), *rest)) if text:
            return Call("case", (all_of(*tests), Literal(text), as_output(_short_circuit("||", rest))))
    return as_string(expression)


def as_string(expression: Expression) -> Expression:
    """A boolean as the text `true` or `false`, either of which holds. Anything else stays as it is."""
    match expression:
        case Literal(bool() as value):
            return Literal(_text(value))
        case Name(path) if not path.endswith((".fork", ".draft", ".merged")):
            return expression
        case Name() | Call(is_boolean=True):
            return Call("case", (expression, Literal("true"), Literal("false")))
    return expression


def fill(text: str, scope: Scope) -> str:
    """The text with what is known written in. What is not known stays in `${{ }}`."""
    return _filled(text, scope.get)


def _filled(text: str, known: Callable[[str], Expression | None]) -> str:
    def filled(match: re.Match[str]) -> str:
        written = parse(match[1])
        result = simplify(written, known)
        return match[0] if result == written and not isinstance(result, Literal) else as_text(result)

    return replace_within_limit(EMBEDDED, filled, text)


def replace_within_limit(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    room = limits.INPUT_BYTES

    def counted(match: re.Match[str]) -> str:
        nonlocal room
        replacement = replace(match)
        room -= len(replacement)
        if room < 0:
            raise TooLargeError
        return replacement

    return pattern.sub(counted, text)


def as_expression(text: str) -> Expression:
    """What a filled text stands for, when another expression names it."""
    whole = EMBEDDED.fullmatch(text)
    return parse(whole[1]) if whole else Literal(text)


def as_text(expression: Expression) -> str:
    return _text(expression.value) if isinstance(expression, Literal) else f"${{{{ {spelled(expression)} }}}}"


def is_true(value: Constant) -> bool:
    return isinstance(value, tuple) or bool(value)


def _short_circuit(operator: str, operands: list[Expression]) -> Expression:
    """Both operators give the operand that decides, or else the last."""
    kept = []
    for position, operand in enumerate(operands, 1):
        decides = isinstance(operand, Literal) and is_true(operand.value) == (operator == "||")
        if decides or position == len(operands) or not isinstance(operand, Literal):
            kept.append(operand)
        if decides:
            break
    return Call(operator, tuple(kept)) if kept[1:] else kept[0]


def _formatted(template: str, arguments: list[Expression]) -> Literal:
    texts = {"{{": "{", "}}": "}"} | {f"{{{n}}}": as_text(argument) for n, argument in enumerate(arguments)}
    places = re.compile(r"\{\{|\}\}|\{\d+\}")
    return Literal(replace_within_limit(places, lambda match: texts.get(match[0], ""), template))


def _computed(name: str, values: list[Constant]) -> Literal | None:
    # Of a text that still holds an expression, all that is known is that it is not empty.
    if any("${{" in str(value) for value in values) and not (name == "!" or (name == "==" and "" in values)):
        return None
    match name, values:
        case "!", [value]:
            return Literal(not is_true(value))
        case "==", [left, right]:
            return Literal(_are_equal(left, right))
        case "contains", [tuple() as items, item]:
            return Literal(any(_are_equal(each, item) for each in items))
        case "contains", [whole, part]:
            return Literal(_text(part).lower() in _text(whole).lower())
        case "startswith", [whole, part]:
            return Literal(_text(whole).lower().startswith(_text(part).lower()))
        case "endswith", [whole, part]:
            return Literal(_text(whole).lower().endswith(_text(part).lower()))
        case "fromjson", [value]:
            return _from_json(_text(value))
    return None


def _from_json(text: str) -> Literal | None:
    try:
        data = json.loads(text, parse_int=float)
    except ValueError:
        return None
    items = data if isinstance(data, list) else [data]
    if any(isinstance(item, list | dict) for item in items):
        return None
    return Literal(tuple(data) if isinstance(data, list) else data)


def _are_equal(left: Constant, right: Constant) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left.lower() == right.lower()
    return _number(left) == _number(right)


def _number(value: Constant) -> float:
    try:
        return math.nan if isinstance(value, tuple) else float(value or 0)
    except ValueError:
        return math.nan


def _text(value: Constant) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else spelled(Literal(value))
