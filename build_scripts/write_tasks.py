"""Write the lmms-eval files of our own suites, which ship for ``--include_path`` to find."""

from lmms_eval_tasks.task_files import TASK_FOLDER, task_files
from vgcure_dataset.core import registry


def files() -> dict[str, str]:
    """The content of each file, by its path in the task folder."""
    ours = tuple(f"{suite.name}/" for suite in registry.own_suites())
    return {path: text for path, text in task_files().items() if path.startswith(ours)}


if __name__ == "__main__":
    for stale in TASK_FOLDER.glob("*/*.yaml"):
        stale.unlink()
    for name, text in files().items():
        (TASK_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (TASK_FOLDER / name).write_text(text, encoding="utf-8")
