"""The lmms-eval command with only our tasks, since indexing its own takes ten seconds a process."""

from lmms_eval import __main__ as command
from lmms_eval.tasks import TaskManager

from lmms_eval_tasks.task_files import task_folders


def manager(*arguments, **options):
    return TaskManager("ERROR", list(map(str, task_folders())), include_defaults=False)


def main():
    command.TaskManager = manager
    command.cli_evaluate()


if __name__ == "__main__":
    main()
