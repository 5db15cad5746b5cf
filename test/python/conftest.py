"""These tests use the built command, and the package, as a user would. PIXRECO_BUILD names the build folder."""

import shutil

import pytest
from support import BUILD, QUIET, pixreco


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    pixreco("run", "simulate", "--data", folder, "--max-events", 12, *QUIET)
    pixreco("run", "to-daq", "--data", folder)
    return folder


@pytest.fixture
def data(simulated, tmp_path):
    """A data set of 12 quiet events, as raw.bin and as events.raw, which the test may change."""
    return shutil.copytree(simulated, tmp_path / "data")


@pytest.fixture(params=["/", ".h5", ".root", ".rntuple.root"])
def suffix(request):
    """Each output format."""
    if request.param.endswith(".root") and "RootFormat" not in pixreco("modules").stdout:
        pytest.skip("this build has no ROOT")
    return request.param


@pytest.fixture
def mpirun():
    if not (BUILD / "lib/pixreco/mpi").exists() or not shutil.which("mpirun"):
        pytest.skip("this build has no MPI")
    return ("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n", "3")
