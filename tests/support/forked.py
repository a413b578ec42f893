"""Runs the command in a fork of a process that has already imported it, which saves a second for each run."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess, TimeoutExpired

CAN_FORK = sys.platform == "linux"
TIMEOUT_S = 120


def run(arguments, folder, env, input):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["regulars.cli", "pytest"])  # A child loads the parent's main script again.
    with tempfile.TemporaryDirectory() as scratch:
        stdin, stdout, stderr = streams = [Path(scratch, name) for name in ("in", "out", "err")]
        stdin.write_text(input, "utf-8")
        process = context.Process(target=_main, args=(arguments, folder, env, streams))
        process.start()
        try:
            process.join(TIMEOUT_S)
            if process.is_alive():
                raise TimeoutExpired(arguments, TIMEOUT_S)
            return CompletedProcess(arguments, process.exitcode, stdout.read_text("utf-8"), stderr.read_text("utf-8"))
        finally:
            process.kill()
            process.join()
            process.close()


def _main(arguments, folder, env, streams):
    from regulars.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number, (name, path) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))
    sys.argv = ["regulars", *arguments]
    main()
