"""Keeps what looks like a secret out of the model."""

import re

from looparch_diagram.model.address import without_credentials

HIDDEN = "[hidden]"

_KNOWN_FORMS = re.compile(
    r"\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_\w{30,}|pypi-[\w-]{40,}|hf_\w{30,}"
    r"|sk-(?=[\w-]{0,200}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|xox[a-z]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}"
    r"|AIza[\w-]{30,}|eyJ[\w-]{10,2000}\.[\w-]{10,}\.[\w-]*)"
    r"|(?<=hooks\.slack\.com/services/)[\w/]+|(?<=/api/webhooks/)\d+/[\w-]+"
)
_LABELLED = re.compile(
    r"((?:token|secret|passw(?:or)?d|(?:api|access|private)[_ -]?key)"
    r"""["']?\s{0,9}[:=]\s{0,9}["']?|bearer )"""
    r"(?=[\w+/-]{0,200}\d)(?=[\w+/-]{0,200}[a-z])[\w+/-]{12,}=*",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*KEY-----|\Z)", re.DOTALL)
# Most lines of a prompt cannot hold a secret, and these tell so quickly.
_KNOWN_PREFIX = re.compile(r"_|sk-|xox|glpat-|pypi-|A[KS]IA|AIza|eyJ|hooks")
_LABEL = re.compile("token|secret|passw|key|bearer")


def without_secrets(text: str) -> str:
    lines = _PRIVATE_KEY.sub(HIDDEN, text).split("\n")
    return "\n".join(map(_cleaned, lines))


def _cleaned(line: str) -> str:
    if _KNOWN_PREFIX.search(line):
        line = _KNOWN_FORMS.sub(HIDDEN, line)
    if _LABEL.search(line.lower()):
        line = _LABELLED.sub(rf"\1{HIDDEN}", line)
    return without_credentials(line) if "@" in line or "=" in line else line
