"""Several threads ask one knowledge base. Each answer has a closed form."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import problog_lite

LENGTH = 30
CHAIN = "".join(f"0.9::edge({n},{n + 1}).\n" for n in range(LENGTH))
RULES = "path(X,Y) :- edge(X,Y).\npath(X,Y) :- edge(X,Z), path(Z,Y).\nquery(path(0,3))."


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def asked(kb, start):
    atom = f"path({start},{LENGTH})"
    first = next(kb.run()).values["path(0,3)"]
    return kb.prob(atom), kb.ask(f"P({atom})").value, kb.distribution(atom)["true"], first


@pytest.mark.parametrize("is_shared", [True, False])
def test_threads_get_right_answers(is_shared):
    for _ in range(4):
        kb = problog_lite.parse(CHAIN + RULES)
        bases = [kb if is_shared else problog_lite.parse(CHAIN + RULES) for _ in range(8)]
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(asked, bases, range(8)))
        link = Fraction(9, 10)
        assert found == [(link ** (LENGTH - start),) * 3 + (link**3,) for start in range(8)]
