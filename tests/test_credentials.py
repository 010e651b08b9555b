import pytest

from ctxaudit.base.credentials import find_secrets, mask

# Made up, and joined here so that no scanner takes this file for a leak.
RANDOM = "q7Lm2Vx9Rb4Tn8Kc3Wd6Hy5Jf1Zg0PuEsAoi"
KEY_BODY = (RANDOM * 2)[:64]
CREDENTIALS = [
    f"STOCK_API_KEY={RANDOM}",
    f"Authorization: Bearer {RANDOM}",
    f"password: {RANDOM[:14]}",
    "ghp" + "_" + RANDOM,
    "AK" + "IA" + "Q7LM2VX6RB4TN5KC",
    "sk-" + "ant-api03-" + RANDOM * 2,
    "sk" + "_live_" + RANDOM,
    f"mysql://app:{RANDOM[:12]}@db.shop.internal/orders",
    f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{KEY_BODY}\n{KEY_BODY}\n-----END",
]


@pytest.mark.parametrize("credential", CREDENTIALS)
def test_a_credential_is_found_and_masked(credential):
    text = f"Use `{credential}` here.\nNext line."
    (secret,) = find_secrets(text)
    assert text[secret.start : secret.start + 8] not in mask(text)
    assert mask(text).count("\n") == text.count("\n")
    assert mask(text).endswith("` here.\nNext line.")


@pytest.mark.parametrize(
    "text",
    [
        "AK" + "IAIOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "task-" + RANDOM,
        f"NEXT_PUBLIC_API_KEY={RANDOM}",
        f"# Bad\napi_key = '{RANDOM}'",
        "token = base64ToUtf8From16Bit2Text(raw)",
        "password: Summer2024!!",
        "postgres://app:${DB_PASSWORD}@db.shop.internal/orders",
        "postgres://postgres:postgres@db.shop.internal/orders",
        f"postgres://app:{RANDOM[:12]}@localhost:5432/orders",
        f"postgres://app:{RANDOM[:12]}@db.example.com/orders",
        f"-----BEGIN PRIVATE {'KEY'}-----\n...\n-----END",
    ],
)
def test_placeholders_and_local_passwords_are_not_leaks(text):
    assert not find_secrets(text)


def test_masking_covers_what_only_might_be_a_credential():
    assert mask("DB_PASSWORD=hunter22 make test") == "DB_PASSWORD=**** make test"
    assert mask("API_TOKEN=$API_TOKEN2 make test") == "API_TOKEN=$API_TOKEN2 make test"
