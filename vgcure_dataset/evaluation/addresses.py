"""What follows from a server's address: whose it is, which key it may be sent, and what of it may be shown."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ..core.support.errors import VGCureError

OPENAI = "https://api.openai.com/v1"
OWN_KEY = "VGCURE_API_KEY"  # the variable with the key of any other server
_SECRET_NAME = r"(?i:api.?key|authorization|secret|password|(?:auth|access).?token|headers)"
_REDACTED = "[REDACTED]"

# A vendor keeps the weights behind a model's name. Any other address may get new ones at any time.
_VENDORS = (
    *("openai.com", "openai.azure.com", "services.ai.azure.com", "anthropic.com", "generativelanguage.googleapis.com"),
    *("openrouter.ai", "x.ai", "mistral.ai", "deepseek.com", "groq.com", "together.xyz", "fireworks.ai"),
    *("dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com", "*aiplatform.googleapis.com", "bedrock-*.amazonaws.com"),
    *("api.cloudflare.com", "router.huggingface.co", "meta.ai", "moonshot.ai", "perplexity.ai", "sambanova.ai"),
)


def check_address(address: str) -> None:
    with suppress(ValueError):  # for a port that is no number
        if re.match(r"https?://[\w\[]", address) and urlsplit(address).port != 0:
            return
    raise VGCureError("The base URL is not a web address; give one such as http://localhost:8000/v1.")


def without_secrets(address: str) -> str:
    """An address as it may be shown or logged.

    >>> without_secrets("https://me:password@example.org/v1/?key=secret")
    'https://example.org/v1'
    """
    return re.sub(r"[^/]*@", "", address.partition("?")[0], count=1).rstrip("/")


def is_vendor(address: str) -> bool:
    """
    >>> is_vendor("https://api.openai.com/v1"), is_vendor("api.x.ai"), is_vendor("https://ec2-7.amazonaws.com/v1")
    (True, True, False)
    """
    host = urlsplit(address).hostname or address
    return any(fnmatch(f".{host}", f"*.{vendor}") for vendor in _VENDORS)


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


def without_keys(settings: Any) -> Any:
    """Some settings, as values or as the text of --model_args, with no key, no header and no secret in an address.

    >>> without_keys('base_url=http://me:password@host/v1?key=k,api_key=k,extra_headers={"X-Auth":"k"},model=m')
    'base_url=http://host/v1,api_key=[REDACTED],extra_headers=[REDACTED],model=m'
    >>> without_keys({"extra_body": {"apiKey": "k", "top_k": 1}}), without_keys('body={"api_key":"k"}')
    ({'extra_body': {'apiKey': '[REDACTED]', 'top_k': 1}}, 'body={"api_key":[REDACTED]}')
    """
    if isinstance(settings, Mapping):
        return {
            name: _REDACTED if value and re.search(rf"{_SECRET_NAME}$", str(name)) else without_keys(value)
            for name, value in settings.items()
        }
    if not isinstance(settings, str):
        return list(map(without_keys, settings)) if isinstance(settings, list) else settings
    shown = re.sub(r'https?://[^,"]+', lambda address: without_secrets(address[0]), settings)
    return re.sub(rf'({_SECRET_NAME}(?:=|": ?))(?:\{{[^}}]*\}}|"[^"]*"|[^,}}]*)', rf"\1{_REDACTED}", shown)
