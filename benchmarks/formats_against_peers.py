"""Compare the readers and writers with pyAgrum, pgmpy and ProbLog.

    python benchmarks/formats_against_peers.py [FOLDER...]

Reads the bnlearn networks in the pgmpy package, and every known file in each FOLDER, and compares
every table entry with a peer's. Then the peers read what problog-lite writes, and the reverse.
The exit status is 1 if a peer disagrees where it is a valid oracle.
"""

import gzip
import logging
import sys
import tempfile
import time
import warnings
from itertools import product
from pathlib import Path

import pgmpy
import pyagrum
from pgmpy import readwrite
from problog import get_evaluatable
from problog.program import PrologString

from problog_lite import files
from problog_lite.errors import KBError
from problog_lite.formats import extensions, peers

TOLERANCE = 2e-6
BNLEARN = Path(pgmpy.__file__).parent / "utils" / "example_models"
WRITTEN = ("asia", "sachs", "child", "alarm", "insurance")
PGMPY = {".bif": "BIF", ".xml": "XMLBIF", ".bifxml": "XMLBIF", ".net": "NET", ".xdsl": "XDSL"}
# Neither peer follows the UAI specification, and pyAgrum runs XDSL's first parent fastest.
PYAGRUM = (".bif", ".bifxml", ".net")


def our_tables(network):
    """Each variable's parents, and its numbers in the order of `Table.rows`."""
    return {v.name: (v.parents, [[float(p) for p in row] for row in v.cpd.rows]) for v in network}


def pyagrum_tables(path):
    net = pyagrum.loadBN(str(path))
    return {n: (net.cpt(n).names[::-1], net.cpt(n).toarray()) for n in net.names()}


def pgmpy_tables(path):
    reader = getattr(readwrite, PGMPY[files.extension(path)] + "Reader")
    return {c.variable: (c.variables, c.values) for c in reader(str(path)).get_model().cpds}


def difference(network, tables):
    """The largest gap between two entries, once the peer's rows are scaled to sum to 1."""
    worst = 0.0
    for name, (parents, rows) in our_tables(network).items():
        axes, numbers = tables[name]
        theirs = numbers.transpose([list(axes).index(n) for n in (*parents, name)])
        theirs = theirs.reshape(len(rows), -1)
        worst = max(worst, abs(theirs / theirs.sum(axis=1, keepdims=True) - rows).max())
    return worst


def compare(label, network, path):
    """Print each peer's verdict on the file, and say whether any disagreed."""
    verdicts, failed = [], False
    extension = files.extension(path)
    for peer, read, known in (("pyAgrum", pyagrum_tables, PYAGRUM), ("pgmpy", pgmpy_tables, PGMPY)):
        if extension not in known or (peer == "pgmpy" and path.stat().st_size > 100_000):
            continue
        try:
            gap = difference(network, read(path))
        except Exception as error:
            verdicts.append(f"{peer} cannot read it ({type(error).__name__})")
        else:
            failed |= not gap <= TOLERANCE
            verdicts.append(f"{peer} {'agrees' if gap <= TOLERANCE else 'DISAGREES'} ({gap:.0e})")
    print(f"{label:32}{'; '.join(verdicts) or 'no peer to ask'}", flush=True)
    return failed


def check_reader(path, scratch):
    try:
        network = extensions.read(path).network
    except KBError as error:
        print(f"{path.name:32}refused: {error.message}")
        return False
    if path.suffix == ".gz":
        (scratch / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        path = scratch / path.stem
    return compare(path.name, network, path)


def check_writers(name, scratch):
    network, failed = extensions.read(BNLEARN / f"{name}.bif.gz").network, False
    for extension in (".bif", ".bifxml", ".net", ".xdsl"):
        path = scratch / f"ours_{name}{extension}"
        extensions.write(network, path)
        failed |= compare(path.name, network, path)
    return failed


def check_peer_writers(name, scratch):
    network, failed = extensions.read(BNLEARN / f"{name}.bif.gz").network, False
    extensions.write(network, scratch / "plain.bifxml")
    model, net = peers.to_pgmpy(network), pyagrum.loadBN(str(scratch / "plain.bifxml"))
    for peer, extension in product(("pgmpy", "pyAgrum"), (".bif", ".bifxml", ".net", ".xdsl")):
        path = scratch / f"{peer}_{name}{extension}"
        if peer == "pgmpy":
            getattr(readwrite, PGMPY[extension] + "Writer")(model).write(str(path))
        else:
            pyagrum.saveBN(net, str(path), allowModificationWhenSaving=True)
        try:
            tables = {c.variable: (c.variables, c.values) for c in model.cpds}
            gap = difference(extensions.read(path).network, tables)
        except KBError as error:
            print(f"{path.name:32}refused: {error.message}")
        else:
            failed |= not gap <= TOLERANCE
            print(f"{path.name:32}{'read back' if gap <= TOLERANCE else 'MISREAD'} ({gap:.0e})")
    return failed


def check_problog(name, scratch):
    """ProbLog's marginals of our program, against pyAgrum's of the network."""
    network = extensions.read(BNLEARN / f"{name}.bif.gz").network
    extensions.write(network, scratch / "net.pl")
    extensions.write(network, scratch / "net.bifxml")
    engine = pyagrum.LazyPropagation(pyagrum.loadBN(str(scratch / "net.bifxml")))
    gap = 0.0
    for variable in network:
        atom = variable.name if variable.name[0].islower() else f"'{variable.name}'"
        expected = engine.posterior(variable.name).tolist()
        is_atom = variable.true_value is not None
        program = f"{(scratch / 'net.pl').read_text()}query({atom if is_atom else atom + '(_)'})."
        for term, chance in get_evaluatable().create_from(PrologString(program)).evaluate().items():
            value = None if is_atom else str(term.args[0]).strip("'")
            index = variable.true_value if is_atom else variable.values.index(value)
            gap = max(gap, abs(chance - expected[index]))
    verdict = "agrees" if gap <= TOLERANCE else "DISAGREES"
    print(f"{f'ours_{name}.pl':32}ProbLog {verdict} ({gap:.0e})")
    return not gap <= TOLERANCE


def time_munin(scratch):
    start = time.process_time()
    extensions.read(scratch / "munin.bif")
    middle = time.process_time()
    pgmpy_tables(scratch / "munin.bif")
    ours, theirs = middle - start, time.process_time() - middle
    print(f"Loading munin.bif: problog-lite {ours:.2f} s, pgmpy {theirs:.2f} s of processor time")


def main(folders):
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    paths = [path for folder in (BNLEARN, *folders) for path in sorted(Path(folder).iterdir())]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        failures = [check_reader(path, scratch) for path in paths if extensions.is_foreign(path)]
        failures += [check_writers(name, scratch) for name in WRITTEN]
        failures += [check_peer_writers(name, scratch) for name in ("asia", "insurance")]
        failures += [check_problog(name, scratch) for name in ("asia", "survey", "cancer")]
        time_munin(scratch)
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
