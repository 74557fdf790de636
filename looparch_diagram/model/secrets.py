"""Keeps what looks like a credential out of the model.

A credential is told by its issuer's prefix, by the label before it, or by being random.
"""

import re
from functools import lru_cache

from looparch_diagram.model.address import without_credentials
from looparch_diagram.words import one_line

HIDDEN = "[hidden]"

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)", re.DOTALL
)
_ISSUED = re.compile(
    r"\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_\w{30,}|pypi-[\w-]{40,}|hf_\w{30,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}"
    r"|sk-(?=[\w-]{0,200}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|x(?:ox[a-z]|app)-[\w-]{10,}"
    r"|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,2000}\.[\w-]{10,}\.[\w-]*)"
    r"|(?<=hooks\.slack\.com/services/)[\w/]+|(?<=/api/webhooks/)\d+/[\w-]+|(?<=/bot)\d+:[\w-]{30,}"
)
_NAME = (
    r"(?:token|secret|pass(?:word|wd|phrase|code)|credentials?|cookie|authorization"
    r"|(?:api|access|account|private|secret|license) ?key"
    r"|[_-]key|(?<![a-z])(?:pass|pwd?|pat|auth)(?=[\"']?[:=]))"
)
_LABELLED = re.compile(
    # `password: X`, `"api_key" = "X"`, `the token is X`, `--secret X` and `Authorization: Basic X`.
    rf"""(?P<label>{_NAME}(?:_\w{{1,20}}(?==))?(?:\\?["'`*]){{0,3}}(?: {{0,9}}(?:=>|:=|[:=])\**|>"""
    r"""|(?: (?:for|of)(?: \S{1,40}){1,3}?)? is:?| )"""
    r"""[ \t]{0,40}(?:(?:basic|bearer|token) )?|\bbearer """
    # The options in which programs take a password without naming it.
    r"""|(?<!\S)(?:-u|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:"'%]{0,99}:(?!//)"""
    r"""|\b(?:(?:login|sshpass|mysql\w*|mongo\w*)\b[^|;&]{0,200}? (?-i:-p)|redis-cli\b[^|;&]{0,200}? -a) ?)"""
    r"""(?P<value>\\?(?P<quote>["'`])(?! |(?:basic|bearer|token) )[^"'`]{1,500}(?P=quote)|[^\s"'`]{1,999})""",
    re.IGNORECASE,
)
# A variable, an expression, a placeholder, a path, an option, code or a setting's value.
_NO_CREDENTIAL = re.compile(
    r"\$[{(]|\$[A-Za-z_]+\b|\$[A-Z_\d]+\b|[{<\[(*]|[.~]*/[a-z.]|--?[a-z]|https?:|(?:secrets|env|process|os)\."
    r"|[A-Za-z_.]+[(\[]|(?:[A-Z]+_)+[A-Z]+$|(?:true|false|null|none|read|write|inherit|required|string)$|.{,3}$"
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-_/.'’][^\W\d_]+)*\W*|\d{1,5}\W*")
_LONG_WORD = re.compile(r"(?<![\w+-])[\w+-]{24,}=*")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
# Most lines of a prompt cannot hold a credential, and these tell so quickly.
_ISSUERS = re.compile(r"_|sk-|SG\.|xox|xapp|glpat-|pypi-|A[KS]IA|AIza|eyJ|hooks|/bot")
_LABELS = re.compile("token|secret|pass|pw|pat[\"':=]|key|bearer|auth|cred|cookie| -[upa]|-user")


def without_secrets(text: str) -> str:
    return "\n".join(map(_cleaned, _PRIVATE_KEY.sub(HIDDEN, text).split("\n")))


def public_line(text: str) -> str:
    """A text as one line that is fit to show."""
    return one_line(without_secrets(text))


def credentials_in(text: str) -> str:
    """The lines of a text that hold a credential, without their layout."""
    lines = [line for line in text.split("\n") if _cleaned(line) != line]
    return " ".join(" ".join([*_PRIVATE_KEY.findall(text), *lines]).split())


@lru_cache(maxsize=16_384)  # Workflows share most lines, through their imports and their callers.
def _cleaned(line: str) -> str:
    if "@" in line or "=" in line:
        line = without_credentials(line)
    if _ISSUERS.search(line):
        line = _ISSUED.sub(HIDDEN, line)
    if _LABELS.search(line.lower()):
        line = _without_labelled(line)
    return _LONG_WORD.sub(lambda word: HIDDEN if _is_random(word[0]) else word[0], line)


def _without_labelled(line: str) -> str:
    kept, done, at = [], 0, 0
    while found := _LABELLED.search(line, at):
        # What is no credential may be the label of one, as in `secret token: X`.
        at = found.start("value")
        value = found["value"].strip("\\\"'`") if found["quote"] else found["value"].rstrip(".,;:)]}\\*")
        if _is_credential(value, found):
            start = line.index(value, at)
            kept += [line[done:start], HIDDEN]
            done = at = start + len(value)
    return "".join([*kept, line[done:]])


def _is_credential(value: str, found: re.Match[str]) -> bool:
    """Ordinary words are one only where they are set as a value, and do not go on as a sentence."""
    if _NO_CREDENTIAL.match(value):
        return False
    label, before = found["label"].rstrip().lower(), found.string[max(found.start() - 40, 0) : found.start()]
    # Most things that are called a key only name something.
    if re.match(r"[_-]key", label) and _WORDS.fullmatch(value):
        return False
    is_option = re.search(r"(?<!\S)-[\w-]*$", before + label) or label.startswith("-u")
    if is_option or label.endswith("=") or _is_random(value):
        return True
    is_set = label.endswith((":", "*", ">", " is", " basic"))
    if _WORDS.fullmatch(value):
        return is_set and bool(found["quote"] or found.start("value") + len(value) == len(found.string))
    return is_set or (len(value) >= 8 and " " not in value and any(map(str.isdigit, value)))


def _is_random(word: str) -> bool:
    """Whether it changes between capitals, small letters and digits more often than a name does."""
    pieces = _PIECE.findall(word)
    is_mixed = word not in (word.lower(), word.upper())
    return is_mixed and len(pieces) > 5 and sum(map(len, pieces)) < 2.8 * len(pieces)
