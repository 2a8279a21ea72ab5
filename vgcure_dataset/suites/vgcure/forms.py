"""Where the words of each question, claim and prompt are in the wording file."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...core.row import Row
from ...core.wording import Frame, Wording

if TYPE_CHECKING:  # the second solver uses this module, and must not reach the generators' code through it
    from ...core import Task

WORDING = Path(__file__).with_name("wording.yaml")
_KINDS = {"qa": "question", "fc": "claim"}


def _direction(directed: bool) -> str:
    return "directed" if directed else "undirected"


def form_key(wording: Wording, code: str, form: str, directed: bool) -> str:
    """The entry of a task's question (``form`` qa) or claim (fc). Some tasks have one for each direction."""
    key = f"vgcure.forms.{code}.{_KINDS[form]}"
    return key if key in wording else f"vgcure.forms.{code}.{_direction(directed)}.{_KINDS[form]}"


def opening(wording: Wording, form: str) -> Frame:
    """What comes before a question or claim."""
    return Frame(wording.fill("vgcure.description"), wording.fill(f"vgcure.lead.{_KINDS[form]}"))


def frame(task: "Task", row: Row, wording: Wording) -> Frame:
    key = f"vgcure.formats.{task.answer.name}"
    reply = wording.fill(key if key in wording else f"{key}.{_direction(row['directed'])}")
    return opening(wording, task.format)._replace(reply=reply)
