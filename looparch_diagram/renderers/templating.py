"""Fills a template. Each format escapes every printed value, so a template cannot forget to."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

Escaper = Callable[[Any], str]


class Verbatim(str):
    """Text of our own that is already in the output's syntax."""


def fill(template: str, escape: Escaper, **values: Any) -> str:
    return _template(template, escape).render(values)


@cache
def _template(name: str, escape: Escaper) -> Template:
    environment = Environment(
        loader=PackageLoader("looparch_diagram.templates", "."),
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Verbatim) else escape(value),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.filters["verbatim"] = Verbatim
    return environment.get_template(name)
