"""What goes wrong, as values and as exceptions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One mistake in a file. Lines and columns start at 1; `hint` is the fix."""

    file: str
    line: int
    column: int
    severity: Severity
    rule: str
    message: str
    hint: str
    # The source line and the caret beneath it, with credentials hidden.
    excerpt: tuple[str, str] | None = field(default=None, compare=False, repr=False)
    # Just past its last character on that line.
    end_column: int | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message} [{self.rule}]"


class LooparchError(Exception):
    """A failure that the user can mend. `findings` holds the mistakes in a file, if those are the cause.

    `message` says what is wrong and `hint` how to mend it, if that is known. As text, it is both.
    """

    def __init__(self, message: str = "", findings: Iterable[Finding] = (), *, hint: str = "") -> None:
        self.findings = tuple(findings)
        self.message = message or "\n".join(map(str, self.findings))
        self.hint = hint
        super().__init__(f"{self.message}; {hint}" if hint else self.message)


class MissingExtraError(LooparchError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the `{extra}` extra",
            hint=f'install again as "looparch-diagram[{extra}] @ git+URL", with `--force` for pipx or uv; '
            f"or in a clone, run `pip install '.[{extra}]'`",
        )


class UsageError(LooparchError):
    """The call is wrong, whatever the files hold."""


class LooparchWarning(UserWarning):
    """A result was made, but the user should know something about it."""
