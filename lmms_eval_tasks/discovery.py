"""Make lmms-eval find our tasks, with no flag or variable.

lmms-eval has no entry point for tasks. This file is installed as the top-level module
``_vgcure_discovery``, which a ``.pth`` file imports each time Python starts. So it imports nothing, and
does nothing until ``lmms_eval.tasks`` is imported. If that ever fails, ``--include_path`` still works.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


class _Finder:
    @staticmethod
    def find_spec(name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name != "lmms_eval.tasks":
            return None
        others = (finder for finder in sys.meta_path if finder is not _Finder and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_then_register(module: "Any") -> None:
                execute(module)
                try:
                    from lmms_eval_tasks.patches import patch_task_index

                    patch_task_index(module.TaskManager)
                except Exception as error:  # other people's tasks must still run
                    print(f"VGCure's tasks could not be registered ({error!r}); use --include_path.", file=sys.stderr)

            spec.loader.exec_module = execute_then_register  # type: ignore[method-assign]
        return spec


sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]
