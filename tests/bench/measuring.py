"""Takes a command's time and memory, and prints a ratio against its target."""

import statistics
import subprocess
import sys
from typing import NamedTuple

MISSED = []

# A process's peak memory starts at its parent's, so a small parent does the measuring.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*command):
    done = subprocess.run([sys.executable, "-c", METER, *map(str, command)], capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return Cost(*map(float, done.stdout.split()))


def medians(times, *actions):
    """Taking turns, so that a busy moment weighs on all alike."""
    rounds = [[action().seconds for action in actions] for _ in range(times)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def figure(number):
    """Three significant digits, and no exponent for thousands."""
    return f"{number:.3g}" if number < 999.5 else f"{float(f'{number:.3g}'):,.0f}"


def row(work, over, under, *, at_least=None, at_most=None, unit="s"):
    ratio = over / under
    target = f"at least {at_least}" if at_least else f"at most {at_most}" if at_most else ""
    if ratio < (at_least or 0) or ratio > (at_most or ratio):
        MISSED.append(work)
        target += " (missed)"
    measured = f"{figure(over)} {unit} / {figure(under)} {unit}"
    print(f"| {work} | {measured} | {figure(ratio)} | {target} |", flush=True)
