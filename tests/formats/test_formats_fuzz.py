"""Whatever happens to a file, a reader gives a valid network or a `KBError`."""

import pytest
from formats.test_formats import DAGITTY, NOISY, SAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from problog_lite.errors import KBError
from problog_lite.formats import extensions
from problog_lite.network.variable import Table

FILES = SAMPLES | {"a.dag": DAGITTY, "noisy.xdsl": NOISY}
SCRAPS = st.sampled_from([*'(){}[]<>|;,"%#=&\\-. \n\0é٣09', "", "/*", '""', "1e999", "table", "A"])
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 9), SCRAPS), min_size=1, max_size=3)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(edits=EDITS)
def test_damaged_files(tmp_path_factory, name, edits):
    text, path = FILES[name], tmp_path_factory.getbasetemp() / name
    for position, length, scrap in edits:
        start = position % len(text)
        text = text[:start] + scrap + text[start + length :]
    path.write_text(text, encoding="utf-8")
    try:
        network = extensions.read(path).network
    except KBError as error:
        assert str(error).startswith(f"{path}:")
        return
    for variable in network:
        if isinstance(variable.cpd, Table):
            assert len(variable.cpd.rows) == len(list(network.combinations(variable.parents)))
            for row in variable.cpd.rows:
                assert (len(row), sum(row), min(row) >= 0) == (len(variable.values), 1, True)
