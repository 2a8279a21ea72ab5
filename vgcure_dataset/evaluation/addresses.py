"""What follows from a server's address: whose it is, which key it may be sent, and what of it may be shown."""

import os
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from ..core.support.errors import VGCureError

OPENAI = "https://api.openai.com/v1"
OWN_KEY = "VGCURE_API_KEY"  # the variable with the key of any other server

# A vendor keeps the weights behind a model's name. Any other address may get new ones at any time.
_VENDORS = (
    *("openai.com", "openai.azure.com", "services.ai.azure.com", "anthropic.com", "generativelanguage.googleapis.com"),
    *("openrouter.ai", "x.ai", "mistral.ai", "deepseek.com", "groq.com", "together.xyz", "fireworks.ai"),
    *("dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com"),
)


def check_address(address: str) -> None:
    if not re.match(r"https?://[\w\[]", address):
        raise VGCureError(f"The base URL is {without_secrets(address)!r}; give one such as http://localhost:8000/v1.")


def without_secrets(address: str) -> str:
    """An address as it may be shown or logged.

    >>> without_secrets("https://me:password@example.org/v1/?key=secret")
    'https://example.org/v1'
    """
    return re.sub(r"[^/]*@", "", address.partition("?")[0], count=1).rstrip("/")


def is_vendor(address: str) -> bool:
    """
    >>> is_vendor("https://api.openai.com/v1"), is_vendor("https://gpu-7.example.org/v1")
    (True, False)
    """
    return f".{urlsplit(address).hostname}".endswith(tuple(f".{host}" for host in _VENDORS))


def at_own_server(model: str) -> tuple[str, str | None]:
    """``openai/NAME`` as a name and an address, if ``OPENAI_BASE_URL`` serves a model there that is not OpenAI's."""
    address = os.environ.get("OPENAI_BASE_URL")
    served = re.fullmatch(r"openai/(?!gpt-\d|chatgpt|o\d|azure/)(.+)", model)
    return (served[1], address) if served and address and not is_vendor(address) else (model, None)


def key_variable(address: str) -> str:
    """The environment variable whose key may go to an OpenAI-compatible address."""
    trusted = (without_secrets(known) for known in (OPENAI, os.environ.get("OPENAI_BASE_URL") or OPENAI))
    return "OPENAI_API_KEY" if without_secrets(address) in trusted else OWN_KEY


def secrets_of(address: str) -> list[str]:
    """Its password and any key in its query, and the keys in the environment."""
    url = urlsplit(address)
    in_query = [value for name, value in parse_qsl(url.query) if "version" not in name]
    keys = [value for name, value in os.environ.items() if name.endswith(("_API_KEY", "_AUTH_TOKEN"))]
    return [url.password or "", unquote(url.password or ""), *in_query, *keys]


def redacted(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) > 4:  # a stand-in such as "none" is no secret, and may be a word of the text
            text = text.replace(secret, "[key]")
    return text
