"""The tests of GPU arrays. With CLHIST_TEST_DEVICE=cuda they use PyTorch, CuPy and JAX on a GPU.

Otherwise they use a stand-in for NVIDIA's driver, which takes over this process's OpenCL.
"""

import os

import pytest
from gpu_libraries import LIBRARIES, ON_GPU

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(scope="session", autouse=True)
def driver(build, tmp_path_factory):
    """The stand-in's controls, or None."""
    if ON_GPU:
        return None
    import imitation_cupy

    os.environ["CLHIST_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    return imitation_cupy.install(build / "tests" / "support" / "libcuda.so.1")


@pytest.fixture(params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()
