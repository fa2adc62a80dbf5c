"""Puts a small library in place of SciPy's copy of OpenBLAS, which passes its calls on to NumPy's.

The two differ in their names, and in that NumPy's takes integers of 64 bits. Only the SVMs and the logistic
regression of the published method reach SciPy's. Any other routine ends the program, naming itself.
"""

import re
import shutil
import subprocess
from pathlib import Path

COMPILERS = {"linux": "cc", "win32": "x86_64-w64-mingw32-gcc-posix"}
# What each returns, and its arguments, which are all pointers: to an integer that it reads (i), to one that
# it writes (o), to a letter (c), or to floats (f).
ROUTINES = {
    "daxpy": ("void", "iffifi"),
    "dcopy": ("void", "ififi"),
    "ddot": ("double", "ififi"),
    "dnrm2": ("double", "ifi"),
    "dpotrf": ("void", "cifio"),
    "dscal": ("void", "iffi"),
    "dtrtrs": ("void", "ccciififio"),
}
PREAMBLE = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#define FIND(name) GetProcAddress(GetModuleHandleA(NUMPYS), name)
#else
#include <dlfcn.h>
#define FIND(name) dlsym(dlopen(NUMPYS, RTLD_NOW), name)
#endif
static void absent(const char *name) {
    fprintf(stderr, "The bundle leaves out %s: see packaging/blas.py\\n", name);
    abort();
}
"""


def _passing_on(name: str) -> str:
    result, kinds = ROUTINES[name]
    parameters = ", ".join(f"{'int' if kind in 'io' else 'void'} *a{at}" for at, kind in enumerate(kinds))
    passed = {"i": "&(int64_t){{*a{}}}", "o": "&written", "c": "a{}", "f": "a{}"}
    # Fortran takes the length of each text after all the other arguments.
    arguments = [passed[kind].format(at) for at, kind in enumerate(kinds)] + ["1LL"] * kinds.count("c")
    return f"""
        {result} scipy_{name}_({parameters}) {{
            static {result} (*routine)();
            int64_t written = 0;
            if (!routine && !(routine = (void *)FIND("scipy_{name}_64_"))) absent("{name}");
            {"" if result == "void" else "return"} routine({", ".join(arguments)});
            {f"*a{kinds.index('o')} = written;" if "o" in kinds else ""}
        }}"""


def write(scipys: Path, numpys: Path, target: Path, platform: str) -> None:
    """SciPy imports NumPy first, so NumPy's library is found by its name alone."""
    names = {name.decode() for name in re.findall(rb"\0scipy_([a-z0-9_]+)_(?=\0)", scipys.read_bytes())}
    code = [f'#define NUMPYS "{numpys.name}"', PREAMBLE, *map(_passing_on, ROUTINES)]
    code += [f'void scipy_{name}_(void) {{ absent("{name}"); }}' for name in sorted(names - ROUTINES.keys())]
    options = ["-std=c11", "-shared", "-s", "-o", str(target)]
    options += ["-fPIC", f"-Wl,-soname,{scipys.name}"] if platform == "linux" else []
    subprocess.run([COMPILERS[platform], *options, "-xc", "-"], input="\n".join(code), text=True, check=True)


def share(libraries: Path, platform: str) -> None:
    """Does nothing for macOS, whose wheels use the system's BLAS, or on Windows itself, which has no GCC."""
    if platform in COMPILERS and shutil.which(COMPILERS[platform]):
        [scipys], [numpys] = (libraries.glob(f"{name}.libs/*openblas*") for name in ("scipy", "numpy"))
        write(scipys, numpys, scipys, platform)
