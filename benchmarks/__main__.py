"""python -m benchmarks [--seed N] [SECTION...] prints tables, and stops if answers differ."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import growth, homework, networks, programs, sampling_against_pgmpy

SECTIONS = {
    "networks": lambda seed, _: networks.loaded_networks(seed),
    "floats": lambda seed, _: networks.floats(seed),
    "files": lambda seed, _: networks.from_the_file(seed),
    "munin": lambda seed, _: networks.munin_from_the_file(seed),
    "programs": programs.rule_programs,
    "homework": lambda _, folder: homework.whole_process(folder),
    "lessons": lambda *_: homework.lessons(),
    "separation": lambda seed, _: homework.separation(seed),
    "marginals": lambda seed, _: homework.marginals(seed),
    "sampling": lambda *_: sampling_against_pgmpy.main(),
    "growth": growth.growth,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
options = parser.parse_args()
if unknown := set(options.sections) - SECTIONS.keys():
    parser.error(f"there is no section {min(unknown)}")
with tempfile.TemporaryDirectory() as folder:
    for name in options.sections or SECTIONS:
        SECTIONS[name](options.seed, Path(folder))
