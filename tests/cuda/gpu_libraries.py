"""Each library of GPU arrays, as the tests see it."""

import importlib
import os

import numpy as np
import pytest

ON_GPU = os.environ.get("CLHIST_TEST_DEVICE") == "cuda"

needs_gpu = pytest.mark.skipif(not ON_GPU, reason="needs a GPU: make test-cuda")
needs_stand_in = pytest.mark.skipif(ON_GPU, reason="needs the stand-in for NVIDIA's driver")


class CuPy:
    """`put` also takes a function, such as a slicing, that it applies on the GPU."""

    can_copy = True

    def __init__(self):
        self.module = importlib.import_module("cupy")

    def put(self, values, view=lambda array: array):
        return view(self.module.asarray(np.asarray(values)))

    def take(self, result):
        assert type(result) is self.module.ndarray
        return result.get()


class PyTorch(CuPy):
    def __init__(self):
        self.module = importlib.import_module("torch")

    def put(self, values, view=lambda array: array):
        return view(self.module.from_numpy(np.array(values)).cuda())

    def take(self, result):
        assert result.is_cuda and not result.requires_grad
        return result.cpu().numpy()


class Jax(CuPy):
    def __init__(self):
        self.module = importlib.import_module("jax")

    def put(self, values, view=lambda array: array):
        with self.module.enable_x64(True):
            return view(self.module.device_put(np.asarray(values)))

    def take(self, result):
        assert isinstance(result, self.module.Array) and result.device.platform == "gpu"
        return np.asarray(result)


class Exporter:
    def __init__(self, array, names):
        self.array, self.names = array, names

    def __getattr__(self, name):
        if name not in self.names:
            raise AttributeError(name)
        return getattr(self.array, name)


class DLPack(CuPy):
    """An unknown library, which has nothing but the protocol."""

    can_copy = False
    names = "__dlpack__", "__dlpack_device__"

    def put(self, *arguments):
        return Exporter(super().put(*arguments), self.names)

    def take(self, result):
        assert type(result) is np.ndarray
        return result


class Interface(DLPack):
    names = ("__cuda_array_interface__",)


LIBRARIES = {"cupy": CuPy, "dlpack": DLPack, "interface": Interface}
if ON_GPU:
    LIBRARIES.update(torch=PyTorch, jax=Jax)


def assert_same(library, ours, expected):
    """Values and dtypes, through tuples and lists. Only sums may differ, in their last bits."""
    if isinstance(expected, (tuple, list)):
        assert type(ours) is type(expected)
        for pair in zip(ours, expected, strict=True):
            assert_same(library, *pair)
    else:
        tolerance = 1e-13 if expected.dtype == np.float64 else 0
        np.testing.assert_allclose(library.take(ours), expected, tolerance, strict=True)
