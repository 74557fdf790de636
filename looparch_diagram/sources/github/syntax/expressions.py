"""The language of `if:` and `${{ }}`, as a tree."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

Constant = str | float | bool | tuple["Constant", ...] | None


@dataclass(frozen=True)
class Literal:
    value: Constant


@dataclass(frozen=True)
class Name:
    """Such as `github.event.issue.title`. Case does not count, so `key` is what to compare."""

    path: str

    @property
    def key(self) -> str:
        return self.path.lower()


@dataclass(frozen=True)
class Call:
    """A function in lower case, or an operator. `a != b` is held as `!(a == b)`, and `a[b]` as `[]`."""

    name: str
    arguments: tuple["Expression", ...]

    @property
    def is_boolean(self) -> bool:
        if self.name in ("&&", "||"):
            return all(isinstance(each, Call) and each.is_boolean for each in self.arguments)
        return self.name in (*_COMPARISONS, "!", "contains", "startswith", "endswith")


Expression = Literal | Name | Call

TRUE = Literal(True)
# Stands for an expression that cannot be parsed.
UNREADABLE = Name("unreadable")
EMBEDDED = re.compile(r"\$\{\{((?:'[^']*+'|[^'}$]|\}(?!\})|\$(?!\{\{))*+)\}\}")

_TOKEN = re.compile(r"'(?:[^']|'')*+'|-?\d[\w.]*|[A-Za-z_][\w-]*|&&|\|\||[=!<>]=|\S")
_KEYWORDS: dict[str, Constant] = {"true": True, "false": False, "null": None}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_DEEPEST = 50


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    try:
        return _Parser(text).whole()
    except ValueError:
        return UNREADABLE


def parse_condition(text: str) -> Expression:
    """An `if:`, where `${{ }}` is optional. With text around the braces it is a string, so always true."""
    if whole := EMBEDDED.fullmatch(text):
        return parse(whole[1])
    return parse(text) if text and not EMBEDDED.search(text) else TRUE


def all_of(*conditions: Expression) -> Expression:
    needed = tuple(condition for condition in dict.fromkeys(conditions) if condition != TRUE)
    return Call("&&", needed) if needed else TRUE


def negated(test: Expression) -> Expression:
    return test.arguments[0] if isinstance(test, Call) and test.name == "!" else Call("!", (test,))


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from parts(argument)


def names(expression: Expression) -> list[str]:
    """Those in a text that holds `${{ }}` too."""
    found = []
    for part in parts(expression):
        if isinstance(part, Name):
            found.append(part.key)
        elif isinstance(part, Literal) and isinstance(part.value, str):
            found += names_in(part.value)
    return found


def names_in(text: str) -> list[str]:
    """The names in every `${{ }}` of a text."""
    return [name for inside in EMBEDDED.findall(text) for name in names(parse(inside))]


def spelled(expression: Expression) -> str:
    match expression:
        case Name(path):
            return path
        case Literal(value):
            return _spelled_constant(value)
        case Call("!", (Call("==", (left, right)),)):
            return f"{_operand(left)} != {_operand(right)}"
        case Call("!", (operand,)):
            return f"!{_operand(operand)}"
        case Call("[]", (holder, key)):
            return f"{_operand(holder)}[{spelled(key)}]"
        case Call(name, arguments) if name.isalpha():
            return f"{name}({', '.join(map(spelled, arguments))})"
    return f" {expression.name} ".join(map(_operand, expression.arguments))


def _operand(expression: Expression) -> str:
    is_operation = isinstance(expression, Call) and not expression.name.isalpha() and expression.name != "[]"
    return f"({spelled(expression)})" if is_operation else spelled(expression)


def _spelled_constant(value: Constant) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, tuple):
        return f"fromjson({_spelled_constant(json.dumps(value, ensure_ascii=False))})"
    return "null" if value is None else str(value).lower().removesuffix(".0")


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)[::-1]
        self._depth = 0

    def whole(self) -> Expression:
        expression = self._either()
        if self._tokens:
            raise ValueError("text after the expression")
        return expression

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else None

    def _next(self, wanted: str | None = None) -> str:
        if not self._tokens or wanted not in (None, self._tokens[-1]):
            raise ValueError("something is missing")
        return self._tokens.pop()

    def _either(self) -> Expression:
        operands = [self._both()]
        while self._take("||"):
            operands.append(self._both())
        return Call("||", tuple(operands)) if operands[1:] else operands[0]

    def _both(self) -> Expression:
        operands = [self._comparison()]
        while self._take("&&"):
            operands.append(self._comparison())
        return Call("&&", tuple(operands)) if operands[1:] else operands[0]

    def _comparison(self) -> Expression:
        left = self._operand()
        while operator := self._take(*_COMPARISONS):
            pair = (left, self._operand())
            left = Call("!", (Call("==", pair),)) if operator == "!=" else Call(operator, pair)
        return left

    def _operand(self) -> Expression:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ValueError("nested too deeply")
        operand = Call("!", (self._operand(),)) if self._take("!") else self._properties(self._primary())
        self._depth -= 1
        return operand

    def _properties(self, holder: Expression) -> Expression:
        while opener := self._take(".", "["):
            key = Literal(self._next()) if opener == "." else self._either()
            if opener == "[":
                self._next("]")
            if isinstance(holder, Name) and isinstance(key, Literal) and isinstance(key.value, str):
                holder = Name(f"{holder.path}.{key.value}")
            else:
                holder = Call("[]", (holder, key))
        return holder

    def _primary(self) -> Expression:
        token = self._next()
        if token == "(":
            inner = self._either()
            self._next(")")
            return inner
        if token[0] == "'" and len(token) > 1:
            return Literal(token[1:-1].replace("''", "'"))
        if not (token[0].isalpha() or token[0] == "_"):
            return Literal(float(token))
        if token.lower() in _KEYWORDS:
            return Literal(_KEYWORDS[token.lower()])
        return Call(token.lower(), self._arguments()) if self._take("(") else Name(token)

    def _arguments(self) -> tuple[Expression, ...]:
        arguments: list[Expression] = []
        while not self._take(")"):
            if arguments:
                self._next(",")
            arguments.append(self._either())
        return tuple(arguments)
