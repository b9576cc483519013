"""What the command says about devices and their drivers, and what it does with none."""

import os
import pty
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


def test_the_host_needs_no_driver_and_is_checked(clhist, tmp_path):
    env = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    run = clhist("-b", 2, "--device", "host", "--check", stdin="1\n2\n2\n", env=env)
    assert run.counts == [1, 2]
    assert "check passed: host agrees" in run.err
    table = clhist("devices", "--check", "--device", "host", env=env).out
    assert "\nhost\n" in table
    assert "9 ok, 0 failed, 0 wrong" in table
    assert "\nhost\n" in clhist("devices", "--check", status=3, env=env).out
    sweep = clhist("bench", "--device", "host", "--dims", 1, "-d", 100, "-b", 10, "-s", env=env)
    assert "host" in sweep.out
    assert "skipped" not in sweep.out.replace("0 skipped", "")


@pytest.mark.parametrize("quiet", [[], ["-q"]])
def test_a_terminal_is_told_of_a_build(build, tmp_path, quiet):
    controller, terminal = pty.openpty()
    subprocess.run(
        [build / "clhist", "-", "-b", "2", "-r", "0:2", "--device", "cpu", *quiet],
        input=b"0.5\n1.5\n",
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=os.environ | {"CLHIST_CACHE_DIR": str(tmp_path)},
        check=True,
    )
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(controller, 4096)
    os.close(terminal)
    os.close(controller)
    assert (b"building kernels for " in shown) == (not quiet)
    assert b"building" not in shown.rpartition(b"\r\x1b[K")[2]
