"""Timing whole processes, and printing tables."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

# Both sides keep their bytecode here, whatever PYTHONDONTWRITEBYTECODE says.
_BYTECODE = tempfile.TemporaryDirectory()
_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE.name}
# Peak memory is inherited from the parent, so a small launcher stands between.
# It waits without a timeout, since waiting with one polls, which would round the times up.
_LAUNCHER = """
import os, resource, signal, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[2:], start_new_session=True)
signal.signal(signal.SIGALRM, lambda *_: os.killpg(child.pid, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
status = child.wait()
seconds = time.perf_counter() - start
print(status, seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: int
    output: str
    finished: bool


def run(program, *arguments, timeout=120, repeats=1):
    """The quickest of some runs of a program that is installed beside this Python."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    runs = []
    for _ in range(repeats):
        launched = [sys.executable, "-c", _LAUNCHER, str(timeout), *command]
        done = subprocess.run(launched, capture_output=True, text=True, env=_ENVIRONMENT)
        status, seconds, peak = done.stderr.split()[-3:]
        megabytes = int(peak) >> (20 if sys.platform == "darwin" else 10)
        runs.append(Run(float(seconds), megabytes, done.stdout, status == "0"))
    return min(runs)


def timed(job, *arguments, **options):
    start = time.perf_counter()
    result = job(*arguments, **options)
    return time.perf_counter() - start, result


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def seconds_text(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def times(ratio):
    return f"{ratio:.1f}×" if ratio < 100 else f"{ratio:.0f}×"


def mean_line(title, ratios):
    print(f"\n{title}, by geometric mean: {times(geometric_mean(ratios))}", flush=True)


def agree(ours, theirs, what, tolerance=1e-5):
    if any(abs(float(a) - float(b)) > tolerance for a, b in zip(ours, theirs, strict=True)):
        raise SystemExit(f"The answers differ on {what}: {list(map(float, ours))} and {theirs}")
