"""Likelihood weighting on bnlearn's alarm, beside pgmpy's.

Run it from the top of the project: python -m benchmarks.sampling_against_pgmpy
"""

import warnings

import problog_lite
from benchmarks.measuring import agree, heading, row, seconds_text, timed, times
from benchmarks.networks import path_of

TARGET, VALUE = "HYPOVOLEMIA", "TRUE"
EVIDENCE = {"CVP": "HIGH", "BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW", "EXPCO2": "LOW"}


def weighting_times(samples=100_000, repeats=3):
    """Our seconds and pgmpy's, each the best of some runs, for one estimate on a loaded network."""
    warnings.simplefilter("ignore")
    from pgmpy.sampling import BayesianModelSampling

    kb = problog_lite.load(path_of("alarm"))
    sampler = BayesianModelSampling(kb.to_pgmpy())
    givens = ", ".join(f"{name} = {value}" for name, value in EVIDENCE.items())

    def ours(seed):
        question = f"P({TARGET} = {VALUE} | {givens})"
        return kb.ask(f"sample {question} by weighting samples {samples} seed {seed}").decimal

    def theirs(seed):
        drawn = sampler.likelihood_weighted_sample(
            [*EVIDENCE.items()], samples, seed=seed, show_progress=False, n_jobs=1
        )
        return drawn["_weight"][drawn[TARGET] == VALUE].sum() / drawn["_weight"].sum()

    exact, best = kb.distribution(TARGET, EVIDENCE)[VALUE], []
    for engine in (ours, theirs):
        runs = [timed(engine, seed) for seed in range(repeats)]
        for _, estimate in runs:
            agree([exact], [estimate], "alarm", tolerance=8 / samples**0.5)
        best.append(min(seconds for seconds, _ in runs))
    return tuple(best)


def main():
    heading("Likelihood weighting on alarm", "Samples", "problog-lite", "pgmpy", "Against pgmpy")
    for samples in (10_000, 100_000):
        ours, theirs = weighting_times(samples)
        row(f"{samples:,}", seconds_text(ours), seconds_text(theirs), times(theirs / ours))


if __name__ == "__main__":
    main()
