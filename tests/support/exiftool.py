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


def exiftool(*arguments):
    process = _process()
    process.stdin.write("\n".join([*map(str, arguments), "-echo3", "${status}", "-execute\n"]).encode())
    process.stdin.flush()
    *lines, status = iter(process.stdout.readline, b"{ready}\n")
    assert status == b"0\n", arguments
    return b"".join(lines)
