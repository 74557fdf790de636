"""Fills a template. Each format escapes every printed value, so a template cannot forget to."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from jinja2.bccache import Bucket, FileSystemBytecodeCache

Escaper = Callable[[Any], str]


class Verbatim(str):
    """Text of our own that is already in the output's syntax."""


def fill(template: str, escape: Escaper, **values: Any) -> str:
    return _template(template, escape).render(values)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling a template takes longer than drawing a small picture. A cache that fails is done without."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    try:
        # Jinja keeps them in a temporary folder that only this user may enter.
        return _CompiledTemplates(pattern="looparch-%s.cache")
    except (OSError, RuntimeError):
        return None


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
        bytecode_cache=_compiled_templates(),
    )
    environment.filters["verbatim"] = Verbatim
    return environment.get_template(name)
