"""Seeded samples, weights and layouts for the tests that compare clhist with something else.

CLHIST_TEST_SEEDS=FIRST:END replaces each test's own seeds, to search further or to replay one.
"""

import os

import numpy as np

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
ENGINE_TYPES = ["f4", "f8", *INTEGERS]


def seeds(count):
    chosen = os.environ.get("CLHIST_TEST_SEEDS")
    return range(*map(int, chosen.split(":"))) if chosen else range(count)


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def samples(rng, dtype, count):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        spans = (info.min, info.max), (max(info.min, -20), 40), (info.max - 9, info.max), (0, 100)
        return rng.integers(*pick(rng, *spans), count, dtype, endpoint=True)
    centre, scale = pick(rng, (0, 1), (0, 1), (5, 20), (1000.5, 0.3), (0, 1e-6), (-3e4, 1e3))
    if dtype.itemsize == 2:
        scale = max(scale, 0.1)  # NumPy misplaces subnormal float16 values
    values = rng.normal(centre, scale, count)
    if rng.random() < 0.3:
        values = values.round(1)  # which puts many on edges
    return values.astype(dtype)


def sprinkle(rng, array, values):
    """Overwrites some elements of a 1-D array with some of `values`."""
    if len(array) and len(values):
        count = rng.integers(1, len(array) // 3 + 2)
        array[rng.integers(len(array), size=count)] = rng.choice(values, count)


def near(edges, dtype):
    """The values of `dtype` on each edge and one step either side."""
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            on = np.asarray(edges).astype(dtype)
            return np.concatenate([on, np.nextafter(on, -np.inf), np.nextafter(on, np.inf)])
    info, finite = np.iinfo(dtype), [edge for edge in edges if np.isfinite(edge)]
    whole = [int(edge) + step for edge in finite for step in (-1, 0, 1)]
    return np.array([value for value in whole if info.min <= value <= info.max], dtype)


def relaid(rng, array):
    """The same values, somewhere else in memory."""
    layout = pick(rng, "packed", "packed", "strided", "reversed", "record", "offset", "fortran")
    if layout == "strided":
        view = np.zeros((*array.shape, rng.integers(2, 5)), array.dtype)[..., 1]
    elif layout == "reversed":
        view = np.zeros_like(array)[::-1]
    elif layout == "record":  # unaligned, too
        view = np.zeros(array.shape, [("flag", "u1"), ("value", array.dtype)])["value"]
    elif layout == "offset":
        view = np.zeros(array.size + 3, array.dtype)[3:].reshape(array.shape)
    else:
        view = np.zeros(array.shape, array.dtype, "F" if layout == "fortran" else "C")
    view[...] = array
    return view
