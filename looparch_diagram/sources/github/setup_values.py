"""What a loop's `setup` holds for a text: a harmless value, or a digest that no other spelling changes."""

import re
from functools import lru_cache

from looparch_diagram.model.secrets import credentials_in
from looparch_diagram.model.setup import WHOLE_TEXT, is_list_of_names
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    UNREADABLE,
    Call,
    Expression,
    Literal,
    parse_condition,
    spelled,
)
from looparch_diagram.words import digest

_HARMLESS = re.compile(r"true|false|read|write|none|default|inherit|-?\d{1,4}", re.IGNORECASE)
_SECRET = re.compile(r"\$\{\{secrets\.(\w+)\}\}")
_ITEM = re.compile(r"""(?:[^\s,()"']|\([^()]*\))+""")


@lru_cache(maxsize=4096)
def has_credential(name: str, text: str) -> bool:
    """Under a name such as `password`, any text that is written out is one."""
    is_written_out = text and "${" not in text and not _HARMLESS.fullmatch(text)
    return bool(credentials_in(f"{name}: {text}") or (is_written_out and credentials_in(f"{name}: word")))


@lru_cache(maxsize=4096)
def setup_value(name: str, text: str) -> str:
    """What `setup` holds for a text, unless that has a credential."""
    text = text.strip()
    if name == "if" and (condition := parse_condition(text)) not in (UNREADABLE, Literal(True)):
        return " ".join(sorted({digest(spelled(each)) for each in _conjuncts(condition)}))
    text = EMBEDDED.sub(lambda found: "${{" + " ".join(found[1].split()) + "}}", text)
    if _HARMLESS.fullmatch(text):
        return text.lower()
    if secret := _SECRET.fullmatch(text):
        return f"secrets.{secret[1].upper()}"
    if is_list_of_names(name) and "${{" not in text:
        return " ".join(sorted(map(digest, set(_ITEM.findall(text)))))
    return digest(text if name in ("run", "script", WHOLE_TEXT) else " ".join(text.split()))


def _conjuncts(condition: Expression) -> list[Expression]:
    if isinstance(condition, Call) and condition.name == "&&":
        return [each for argument in condition.arguments for each in _conjuncts(argument)]
    return [condition]
