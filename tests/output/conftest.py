import numpy as np
import pytest


@pytest.fixture
def events(tmp_path):
    """Columns x, y, z, w and n, saved as events.csv and in two parts as a.csv and b.csv."""
    random = np.random.default_rng(5)
    columns = {name: random.normal(size=600) for name in "xyz"}
    columns["w"] = random.uniform(0.5, 2, 600)
    columns["n"] = random.integers(-2, 4, 600)
    table = np.column_stack(list(columns.values()))
    for name, rows in {"events": table, "a": table[:250], "b": table[250:]}.items():
        np.savetxt(tmp_path / f"{name}.csv", rows, "%.17g", ",", header="x,y,z,w,n", comments="")
    return columns
