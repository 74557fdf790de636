"""Credentials in prompts and commands are hidden, and the words around them stay."""

import random
import string

import pytest
from checkouts import claude, loop_of

from looparch_diagram.model.secrets import HIDDEN, without_secrets

FORMS = [
    "Log in with password: {}",
    "The password is {}",
    "Use the password {} to log in.",
    "**Password:** {}",
    "DB_PASS={} ./migrate",
    "export STRIPE_KEY='{}'",
    "SECRET_KEY_BASE={}",
    '{{"client_secret": "{}", "scope": "all"}}',
    'curl -d "{{\\"apiKey\\":\\"{}\\"}}"',
    "curl -u admin:{} https://shop.example",
    "curl --user 'admin:{}' https://shop.example",
    "curl -H 'Authorization: Basic {}' https://shop.example",
    "curl -H 'X-Api-Key: {}' https://shop.example",
    "Cookie: {}",
    '{{"Authorization": "Bearer {}"}}',
    "tool --api-key {} --verbose",
    "tool --password={}",
    "secret token: {}",
    "mysql -u root -p{} shop",
    "docker login -u bot -p {} registry.example",
    "Bash(deploy --token {}:*)",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("value", ["Tr0ub4dor&3!x$y", "9f8e7d6c5b4a39281706", "c2hvcDpvcGVuc2VzYW1l"])
def test_a_value_after_a_label_is_hidden(form, value):
    assert without_secrets(form.format(value)) == form.format(HIDDEN)


@pytest.mark.parametrize(
    "form",
    ["password: {}", "PASSWORD={} run", "tool --password {} go", 'secret: "{}" here', "curl -u me:{} x"],
)
def test_a_plain_word_is_hidden_where_it_is_set_as_a_value(form):
    assert without_secrets(form.format("swordfish")) == form.format(HIDDEN)


def test_random_text_is_hidden_without_a_label():
    chance = random.Random(1)
    keys = ["".join(chance.choices(string.ascii_letters + string.digits, k=40)) for _ in range(200)]
    assert sum(without_secrets(f"Send {key} along.") == f"Send {HIDDEN} along." for key in keys) >= 195


@pytest.mark.parametrize(
    "text",
    [
        "Check the token: it must not be expired.",
        "The password is never printed.",
        "Look for secret scanning alerts and token-based authentication.",
        "GH_TOKEN=${{ secrets.PAT }} gh api --token $TOKEN -H 'Authorization: Bearer $KEY'",
        "password: <your password>",
        "id-token: write",
        'cache-key: "weekly-report"',
        'Authorization: "Bearer ${{ secrets.KEY }}"',
        "date -u +%H:%M:%S; redis-cli -p 6379 ping",
        "max_tokens: 40960",
        'api_key = os.environ["KEY"]',
        "git push -u origin main:main",
        "Bash(gh auth token:*)",
        "Revert 24dcd50c05aa1b2c3d4e5f60718293a4b5c6d7e8 in AbstractSingletonProxyFactoryBean2.",
    ],
)
def test_words_and_references_stay(text):
    assert without_secrets(text) == text


def test_a_loop_holds_no_credential():
    step = claude(
        prompt="Use password: Open5esame!", claude_args="--allowedTools 'Bash(curl -u me:Open5esame!)'"
    )
    assert "Open5esame" not in repr(loop_of(step))


@pytest.mark.parametrize(
    "text",
    [
        "Protocol=https;AccountKey=Zq7planted9X==;",
        "<password>Zq7planted9X</password>",
        "The password for the admin is Zq7planted9X",
        "SG.plantedabcdefghij.plantedabcdefghij",
    ],
)
def test_labels_in_connection_strings_markup_and_sentences(text):
    assert "planted" not in without_secrets(text)
