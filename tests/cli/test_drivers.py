"""The advice when NVIDIA's driver is installed and no GPU is listed."""

import subprocess

import pytest


@pytest.mark.parametrize(
    ("drivers", "remedy"),
    [
        (None, "/etc/OpenCL/vendors/nvidia.icd"),
        ("libnvidia-opencl.so.1", "/etc/OpenCL/vendors/nvidia.icd"),
        ("another-driver.so", "mpirun -x OCL_ICD_FILENAMES="),
    ],
)
def test_an_unlisted_nvidia_driver_gets_its_remedy(clhist, tmp_path, drivers, remedy):
    empty_driver = tmp_path / "libnvidia-opencl.so.1"
    subprocess.run(["cc", "-shared", "-x", "c", "/dev/null", "-o", empty_driver], check=True)
    env = {"LD_LIBRARY_PATH": tmp_path, "OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": drivers}
    run = clhist("--device", "gpu", "--dims", 1, status=3, env=env)
    assert "NVIDIA's OpenCL driver is installed" in run.err
    assert remedy in run.err


def test_a_check_of_no_device_does_not_pass(clhist, tmp_path):
    env = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    assert "no OpenCL device" in clhist("devices", "--check", status=3, env=env).err
    assert "add --check" in clhist("devices", "--device", "cpu", status=2).err
