"""ExifTool as one process that stays open, since it takes far longer to start than to answer."""

import atexit
import subprocess
from functools import cache


@cache
def _process():
    command = ["exiftool", "-stay_open", "True", "-@", "-"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(process.communicate, b"-stay_open\nFalse\n")
    return process


def exchange(questions, answers, arguments):
    questions.write("\n".join([*map(str, arguments), "-echo3", "${status}", "-execute\n"]).encode())
    questions.flush()
    *lines, status = iter(answers.readline, b"{ready}\n")
    assert status == b"0\n", arguments
    return b"".join(lines)


def ask(arguments):
    return exchange(_process().stdin, _process().stdout, arguments)


def exiftool(*arguments):
    return ask(arguments)  # looked up on each call, since tests/support/wine.py replaces it
