"""The form of a loop's `setup`, which a source writes and `diff` reads.

    environment: 3fa2b1c49d0e77a1                 a digest of the value
    permissions.contents: write                   a value that gives nothing away
    steps[checkout]: "1"                          a step, and its position
    steps[checkout].uses: actions/checkout@v5     something that is pinned
    uses: acme/ci/a.yml@COMMIT=v2.1               a commit, and the version that its comment gives
    .mcp.json#mcpServers.db.url: 90c1d2e3f4a5b6c7 a key of another file, which other loops may use too
    env.DB_PASSWORD: ~5d0c9e1f22ab7c40=71b2…      a sealed digest; a scanned file has it without the `=` part

A list of what is allowed or banned has a digest for each name, and an `if` one for each part that must
hold, so that they show which way they changed.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from hashlib import scrypt

from looparch_diagram.words import digest

IN_FILE = "#"
# The one key of a file that has none of its own, such as a script.
WHOLE_TEXT = "(text)"
# The key of a file of instructions, such as CLAUDE.md.
INSTRUCTIONS = "(instructions)"
# Ends the key of something that is put into a prompt, such as a secret or a comment's text.
IN_PROMPT = " in the prompt"
# Stands for the digest of a file that could not even be opened.
NO_DIGEST = "unknown"
# Keys that hold words for the model, as a prompt does.
PROSE_KEY = re.compile(rf"(?:{re.escape(INSTRUCTIONS)}|system[_-]prompt|custom_instructions)$")
BANS = re.compile("(?<![a-z])(?:disallow|deny|denied|blocked)", re.IGNORECASE)
_ALLOWS = re.compile("allow|^(?:roles|toolsets)$", re.IGNORECASE)
# Starts a digest that an edit elsewhere in its file changes too.
OF_WHOLE_FILE = "~"
_COMMENT = re.compile(r"(?<!\S)#.*")
_SEALED = re.compile("~?([0-9a-f]{16})=([0-9a-f]{16})")


@lru_cache(maxsize=1024)
def slow_digest(text: str) -> str:
    """A digest of a text that holds a credential. As with a stored password, each guess at it is costly."""
    return scrypt(text.encode(errors="replace"), salt=b"looparch", n=2**14, r=8, p=1, dklen=8).hex()


def sealed(value: str, file_text: str = "") -> str:
    """Digests of a value that holds a credential. To test a guess at the stored one takes all of the value.

    A short value needs its `file_text` too. Only its words count, and not their order or its comments.
    """
    words = sorted(re.findall(r"\w+", _COMMENT.sub("", file_text)))
    return f"{OF_WHOLE_FILE * bool(words)}{slow_digest(' '.join([*words, value]))}={digest(value)}"


def salted(value: str, salt: str) -> str:
    """Digests of any value. To test a guess at the stored one takes the salt, which no output shows."""
    return f"{digest(salt + value)}={digest(value)}"


def as_stored(setup: Mapping[str, str]) -> dict[str, str]:
    """Without the digests against which a credential could be guessed."""
    return {key: _SEALED.sub(lambda both: both[0].partition("=")[0], value) for key, value in setup.items()}


def comparable(*setups: Mapping[str, str]) -> list[Mapping[str, str]]:
    """With the digests of the values alone if all have those, and otherwise as they are stored."""
    if all(_SEALED.search(" ".join(setup.values())) for setup in setups):
        return [{key: _SEALED.sub(r"\2", value) for key, value in setup.items()} for setup in setups]
    return list(map(as_stored, setups))


def is_list_of_names(name: str) -> bool:
    return bool(BANS.search(name) or _ALLOWS.search(name))
