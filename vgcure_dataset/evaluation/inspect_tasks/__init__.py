"""Our tasks for Inspect. This is the only code that imports it, and this file does not, as it is optional."""

from importlib.util import find_spec

from ...core.support.errors import VGCureError


def require_inspect(purpose: str) -> None:
    if not find_spec("inspect_ai"):
        raise VGCureError(f'{purpose} needs Inspect; run pip install ".[api]" in the checkout.')
