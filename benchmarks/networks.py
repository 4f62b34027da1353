"""The bnlearn networks, which come with pgmpy, beside pyAgrum and pgmpy."""

import gc
import gzip
import json
import multiprocessing
import random
import resource
import sys
import warnings
from contextlib import suppress
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import problog_lite
from benchmarks.measuring import agree, heading, mean_line, row, run, seconds_text, timed, times
from problog_lite.exact.numbers import read_integer
from problog_lite.language.spelling import condition_text, name_text

MEDIUM = "asia sachs child insurance alarm hailfinder hepar2 win95pts andes pigs water pathfinder"
LARGEST = "barley mildew diabetes link munin munin1 munin2 munin3 munin4"
ALL = f"cancer earthquake survey {MEDIUM} {LARGEST}"
_PEER_SECONDS, _PEER_BYTES = 20, 12 << 30


def path_of(name):
    return Path(find_spec("pgmpy").origin).parent / "utils" / "example_models" / f"{name}.bif.gz"


def questions(network, seed, count, fewest=1):
    """Different questions: a variable, and up to ten leaves with values from a forward sample."""
    rng = random.Random(seed)
    leaves = [name for name in network.named if not network.graph.children[name]]
    found = {}
    while len(found) < count:
        world = {}
        for variable in network.in_order():
            entries = variable.rows[network.row_index(variable.parents, world)]
            weights = [float(entry) for entry in entries]
            [world[variable.name]] = rng.choices(range(len(weights)), weights)
        seen = sorted(rng.sample(leaves, min(len(leaves), rng.randint(fewest, 10))))
        target = rng.choice([name for name in network.named if name not in seen])
        evidence = {name: network[name].values[world[name]] for name in seen}
        found[target, *evidence.items()] = (target, evidence)
    return list(found.values())


def pyagrum_engines(network):
    """A fresh engine for each question, and one that is reused."""
    import pyagrum

    peer = pyagrum.BayesNet()
    for variable in network:
        peer.add(pyagrum.LabelizedVariable(variable.name, "", list(variable.values)))
    for variable in network:
        for parent in reversed(variable.parents):
            peer.addArc(parent, variable.name)
        peer.cpt(variable.name).fillWith([float(p) for each in variable.cpd.rows for p in each])
    kept = pyagrum.LazyPropagation(peer)
    kept.junctionTree()  # Our `load` plans ahead too.

    def ask(engine, target, evidence):
        engine.setEvidence(evidence)
        engine.setTargets({target})
        engine.makeInference()
        return engine.posterior(target).tolist()

    return (lambda *q: ask(pyagrum.LazyPropagation(peer), *q)), (lambda *q: ask(kept, *q))


def pgmpy_engine(kb):
    warnings.simplefilter("ignore")
    from pgmpy.inference import VariableElimination

    engine = VariableElimination(kb.to_pgmpy())
    return lambda target, evidence: engine.query(
        [target], evidence, show_progress=False
    ).values.tolist()


def total_time(engine, asked):
    gc.collect()
    return timed(lambda: [engine(*question) for question in asked])


def bounded(engine, name, asked):
    """`total_time` in a process of its own, or None if that runs out of time or of memory."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    # A forked child would inherit the peers' thread pools without their threads, and hang.
    spawning = multiprocessing.get_context("spawn")
    child = spawning.Process(target=answer_alone, args=(engine, name, asked, sender))
    child.start()
    sender.close()
    receiver.recv()
    try:
        return receiver.recv() if receiver.poll(_PEER_SECONDS) else None
    except EOFError:
        return None
    finally:
        child.kill()


def answer_alone(engine, name, asked, sender):
    engine(problog_lite.load(path_of("asia")))("dysp", {"xray": "yes"})  # This loads its imports.
    ask = engine(problog_lite.load(path_of(name)))
    resource.setrlimit(resource.RLIMIT_AS, (_PEER_BYTES, _PEER_BYTES))
    sender.send("ready")
    with suppress(MemoryError):
        sender.send(total_time(ask, asked))


def float_engine(kb):
    network = kb.context.model.whole()
    return lambda *question: kb.ask(question_text(network, *question), approximate=True).numbers


def fresh_pyagrum_engine(kb):
    return pyagrum_engines(kb.context.model.whole())[0]


def loaded_networks(seed, names=MEDIUM):
    """Each side answers each question once, on a network that it has just loaded."""
    heading(
        "Exact posteriors on a loaded network",
        "Network",
        "problog-lite",
        "pyAgrum",
        "pgmpy",
        "Against pyAgrum",
        "Against pgmpy",
    )
    problog_lite.load("burglary").distribution("Alarm")  # Imports are not timed, on any side.
    ratios = []
    for name in names.split():
        kb = problog_lite.load(path_of(name))
        network = kb.context.model.whole()
        asked = questions(network, seed, 20)
        peers = [*pyagrum_engines(network), pgmpy_engine(kb)]
        ours, answers = total_time(kb.distribution, asked)
        runs = [total_time(peer, asked) for peer in peers]
        for _, theirs in runs:
            for exact, rounded in zip(answers, theirs, strict=True):
                agree(exact.values(), rounded, name)
        agrum, pgmpy = min(runs[0][0], runs[1][0]), runs[2][0]
        ratios.append(agrum / ours)
        each = [seconds_text(seconds / len(asked)) for seconds in (ours, agrum, pgmpy)]
        row(name, *each, times(agrum / ours), times(pgmpy / ours))
    mean_line("Against pyAgrum", ratios)


def floats(seed, names=LARGEST):
    heading(
        "Floating point on the nine largest",
        "Network",
        "problog-lite",
        "pyAgrum",
        "pgmpy",
        "Against the faster",
    )
    ratios = []
    for name in names.split():
        network = problog_lite.load(path_of(name)).context.model.whole()
        asked = questions(network, seed, 10, fewest=10)
        ours, answers = bounded(float_engine, name, asked)
        runs = [bounded(peer, name, asked) for peer in (fresh_pyagrum_engine, pgmpy_engine)]
        for _, theirs in filter(None, runs):
            for answer, rounded in zip(answers, theirs, strict=True):
                agree(answer, rounded, name)
        faster = [min(seconds for seconds, _ in filter(None, runs)) / ours] if any(runs) else []
        ratios += faster
        each = [seconds_text(done[0] / len(asked)) if done else "gave up" for done in runs]
        row(name, seconds_text(ours / len(asked)), *each, "".join(map(times, faster)))
    mean_line("Against the faster", ratios)


def from_the_file(seed, names=ALL):
    heading(
        "An exact posterior from the file, whole process",
        "Network",
        "Variables",
        "Time",
        "Memory",
        "Digits",
    )
    run("problog-lite", "ask", path_of("water"), "marginals")
    for name in names.split():
        network = problog_lite.load(path_of(name)).context.model.whole()
        [question] = questions(network, seed, 1, fewest=10)
        done = run(
            "problog-lite", "ask", path_of(name), question_text(network, *question), "--json"
        )
        if not done.finished:
            row(name, len(network.named), "no answer", "", "")
            continue
        values = [value.split("/") for value in json.loads(done.output)["values"].values()]
        if peer := bounded(pgmpy_engine, name, [question]):
            agree([Fraction(*map(read_integer, value)) for value in values], peer[1][0], name)
        else:
            print(f"pgmpy gave up on {name}, so that answer is not compared.", file=sys.stderr)
        digits = max(len(value[-1]) for value in values)
        row(
            name,
            len(network.named),
            seconds_text(done.seconds),
            f"{done.megabytes} MB",
            f"{digits:,}",
        )


def question_text(network, target, evidence):
    values = [
        (name, network[name].values, network[name].values.index(v)) for name, v in evidence.items()
    ]
    return f"dist {name_text(target)} | {', '.join(condition_text(*each) for each in values)}"


def munin_from_the_file(seed):
    heading("Loading munin and answering, imports left out", "problog-lite", "pgmpy", "Ratio")
    warnings.simplefilter("ignore")
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    path = path_of("munin")
    [(target, evidence)] = questions(problog_lite.load(path).context.model.whole(), seed, 1, 10)

    def with_pgmpy():
        model = BIFReader(string=gzip.decompress(path.read_bytes()).decode()).get_model()
        return VariableElimination(model).query([target], evidence, show_progress=False).values

    ours, exact = timed(lambda: problog_lite.load(path).distribution(target, evidence))
    theirs, rounded = timed(with_pgmpy)
    agree(exact.values(), rounded, "munin")
    row(seconds_text(ours), seconds_text(theirs), times(theirs / ours))
