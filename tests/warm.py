"""A Python that starts with torch and lmms-eval's other libraries loaded, which otherwise takes seconds a process.

``python warm.py ARGUMENTS`` stands for ``python ARGUMENTS``. A server, which loads the libraries at its first call,
forks a process with the caller's streams, folder and variables. That process imports lmms-eval and our packages anew.
The libraries have read their own variables by then, and are offline: to set ``HF_ENDPOINT``, use a fresh Python.
"""

import contextlib
import functools
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading

ADDRESS = "VGCURE_TESTS_WARM_SOCKET"
LIBRARIES = (
    *("lmms_eval.__main__", "vgcure_dataset.cli", "matplotlib.figure", "scipy.stats", "sklearn.ensemble"),
    *("openai", "anthropic", "inspect_ai", "torch.distributed.run", "trl.trainer.sft_trainer"),
)
IMPORTED_ANEW = ("lmms_eval", "vgcure_dataset")  # as prefixes, so also lmms_eval_tasks


@contextlib.contextmanager
def serving(folder):
    """Start the server, and name its socket to every process that this one starts."""
    address = os.environ[ADDRESS] = os.path.join(folder, "warm.socket")
    variables = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": os.path.join(folder, "huggingface")}
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        command = [sys.executable, "-P", "-c", f"import warm; warm.serve({listener.fileno()})"]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "pass_fds": [listener.fileno()]}
        server = subprocess.Popen(command, env=variables, **streams)
    with server:
        yield


def call(arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ[ADDRESS])
        socket.send_fds(server, [b" "], [0, 1, 2])
        server.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode() + b"\n")
        code = int(server.recv(16))
    if code < 0:
        os.kill(os.getpid(), -code)
    sys.exit(code)


@functools.cache
def load_libraries():
    gc.disable()
    for name in LIBRARIES:
        importlib.import_module(name)
    for name in [name for name in sys.modules if name.startswith(IMPORTED_ANEW)]:
        del sys.modules[name]
    gc.freeze()  # or each fork's collector would walk, and so copy, all that is loaded
    gc.enable()


def serve(descriptor):
    """Until its input closes, which is when pytest ends in any way."""
    listener = socket.socket(fileno=descriptor)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        load_libraries()
        with listener.accept()[0] as caller:
            if not os.fork():
                listener.close()
                attend(caller)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()  # so that `time` counts the forks


def attend(caller):
    """Run the caller's command and tell it the exit code. If the caller is killed, so is the command."""
    streams = socket.recv_fds(caller, 1, 3)[1]
    arguments, folder, variables = json.loads(caller.makefile().readline())
    if not (child := os.fork()):
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(variables)
        run(arguments)

    def follow_the_caller():
        with contextlib.suppress(OSError):
            caller.recv(1)
            os.kill(child, signal.SIGKILL)

    threading.Thread(target=follow_the_caller, daemon=True).start()
    with contextlib.suppress(BrokenPipeError):  # the caller was killed
        caller.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os._exit(0)


def run(arguments):
    """As Python's own command line. The process ends as any other, by an exception or ``SystemExit``."""
    sys.path[:0] = [os.getcwd(), *os.environ["PYTHONPATH"].split(os.pathsep)]
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    elif arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        exec(arguments[1], {"__name__": "__main__"})
    else:
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    call(sys.argv[1:])
