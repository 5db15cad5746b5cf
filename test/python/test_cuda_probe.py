"""How the build looks for nvcc, tried on a project that has nothing else."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import SOURCE

pytestmark = pytest.mark.skipif(shutil.which("nvcc") is None, reason="there is no nvcc")

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(Probe LANGUAGES CXX)
include("{SOURCE}/cmake/Cuda.cmake")
message(NOTICE "with CUDA: ${{PIXRECO_WITH_CUDA}}, for ${{CMAKE_CUDA_ARCHITECTURES}}")
"""


def configure(**variables):
    Path("CMakeLists.txt").write_text(PROJECT)
    done = subprocess.run(["cmake", "-B", "build"], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_the_host_compiler_of_the_environment_is_tried_and_its_refusal_shown():
    compiler = Path("refusing-g++").absolute()
    compiler.write_text("#!/bin/sh\necho this compiler is too new >&2\nexit 1\n")
    compiler.chmod(0o755)
    printed = configure(CUDAHOSTCXX=str(compiler))
    assert "this compiler is too new" in printed
    assert "with CUDA: FALSE" in printed


def test_the_architectures_of_the_environment_are_taken():
    printed = configure(CUDAARCHS="86;89")
    if "No suitable nvcc" in printed:
        pytest.skip("this nvcc does not work with this compiler")
    assert "with CUDA: TRUE, for 86;89\n" in printed
