"""The words of each VNA task under each condition."""

from typing import TYPE_CHECKING

from ...core.row import Row
from ...core.wording import Frame, Wording

if TYPE_CHECKING:  # the second solver uses this module, and must not reach the generators' code through it
    from ...core import Task


def _entry(code: str, variant: str) -> str:
    """Degree has its question and format once for each voice, which its variant starts with."""
    return f"vna.degree.{variant.partition('/')[0]}" if code == "degree" else f"vna.{code}"


def question_text(code: str, variant: str, wording: Wording) -> str:
    question = wording.fill(f"{_entry(code, variant)}.question")
    return f"{wording.fill(f'vna.{code}.definition')} {question}" if variant == "definition" else question


def frame(task: "Task", row: Row, wording: Wording) -> Frame:
    reply = wording.fill(f"{_entry(task.code, row['variant'])}.format")
    return Frame(wording.fill(f"vna.{task.code}.description"), reply=reply)
