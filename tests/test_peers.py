"""The same answers as ProbLog on rule programs, and as pgmpy on published networks."""

import gzip
import random
from importlib.util import find_spec
from pathlib import Path

import pytest
from problog_programs import ANSWERED

import problog_lite
from benchmarks.rules_against_problog import ground_program, outcome, relational_program

pytestmark = pytest.mark.filterwarnings("ignore")


# ProbLog does not finish on some of the cyclic programs, and these seeds take it a moment.
@pytest.mark.parametrize(
    ("make", "seeds"), [(ground_program, range(1, 23)), (relational_program, range(14, 22))]
)
def test_random_programs_agree_with_problog(make, seeds):
    outcomes = [outcome(make(random.Random(seed))) for seed in seeds]
    assert "differed" not in outcomes
    assert outcomes.count("agreed") > len(seeds) / 2


def test_the_hand_derived_programs_agree_with_problog():
    outcomes = [outcome(text) for text, _ in ANSWERED]
    assert "differed" not in outcomes
    assert outcomes.count("agreed") >= 0.9 * len(outcomes)


@pytest.mark.parametrize("name", ["asia", "child", "insurance", "alarm"])
def test_posteriors_agree_with_pgmpy(name):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    path = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models" / f"{name}.bif.gz"
    peer = BIFReader(string=gzip.decompress(path.read_bytes()).decode()).get_model()
    kb, engine, rng = problog_lite.load(path), VariableElimination(peer), random.Random(name)
    for _, world in peer.simulate(5, seed=0, show_progress=False).iterrows():
        target, *seen = rng.sample(sorted(peer.nodes), 5)
        evidence = {variable: world[variable] for variable in seen}
        factor = engine.query([target], evidence, show_progress=False)
        expected = dict(zip(factor.state_names[target], factor.values, strict=True))
        found = {value: float(p) for value, p in kb.distribution(target, evidence).items()}
        assert found == pytest.approx(expected, abs=1e-6)
