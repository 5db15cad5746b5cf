import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD, QUIET, SOURCE, failure, pixreco, table


def call(*words, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved."""
    if "PIXRECO_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a build with sanitizers is not for installing")
    folder = tmp_path_factory.mktemp("prefix")
    call("cmake", "--install", BUILD, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved here")


def test_a_moved_installation_runs_the_demo_on_its_own(prefix):
    loaded = subprocess.run(
        [prefix / "bin/pixreco", "run", "demo", *QUIET, "--output", "out.h5", "--set", "outputs.compression=1"],
        env=os.environ | {"LD_DEBUG": "files"},
        capture_output=True,
        text=True,
    )
    assert "100 events in" in loaded.stdout
    assert "Hdf5.so" in loaded.stderr and str(BUILD / "lib") not in loaded.stderr
    assert "Root.so" not in loaded.stderr


def test_the_released_plugins_build_against_it_and_work(prefix):
    """This is one test, so that the plugins are built once however the tests are shared out."""
    shutil.copytree(SOURCE / "test/released", "released")
    call("cmake", "-S", "released", "-B", "build", "-DCMAKE_UNITY_BUILD=ON", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "build", "--parallel", 2)
    results = call("ctest", "--test-dir", "build", "--output-on-failure")
    # Newer versions of CTest leave out the number of failures if there is none.
    assert "0 tests failed out of 2" in results or "100% tests passed out of 2" in results

    def command(*words):
        return call(prefix / "bin/pixreco", *words, env=os.environ | {"PIXRECO_PLUGIN_PATH": "build/examples:build"})

    check_the_released_examples(command)
    check_the_old_names(command)
    check_the_old_format(command)


def check_the_released_examples(command):
    printed = command("run", "released/examples/pairs.yaml", *QUIET, "--max-events", 3, "--set", "busy.minHits=1")
    assert re.search(r"electrons: \d{5}", printed)

    shutil.copy("released/examples/template/job.yaml", ".")
    command("run", "job.yaml", *QUIET, "--output", "template/")
    charges = table("template", "mine")["charge"]
    assert len(charges) > 10
    assert charges.min() >= 80000


def check_the_old_names(command):
    Path("names.yaml").write_text(
        "source: {type: OldSource}\n"
        "modules: {doubled: {type: OldDoubler, number: source}}\n"
        "outputs: {tables: {doubled: doubled}}\n"
    )
    command("run", "names.yaml", "--output", "names/")
    assert list(table("names", "doubled")["twice"]) == [20, 40, 60]


def check_the_old_format(command):
    job = ("run", "demo", *QUIET, "--max-events", 5, "--batch", 2, "--force")
    command(*job, "--output", "whole.h5")
    command(*job, "--shard", "0/2", "--output", "shard0.old")
    command(*job, "--shard", "1/2", "--output", "shard1.old")
    command("merge", "merged.old", "shard0.old", "shard1.old")
    command("compare", "merged.old", "whole.h5")


# pixreco has a class Filter too.
@pytest.mark.parametrize(("name", "flags", "source"), [("Filter", [], "Filter.cc"), ("Mine", ["--cuda"], "Mine.cu")])
def test_a_new_project_works_by_the_commands_that_it_prints(prefix, name, flags, source):
    commands = call(prefix / "bin/pixreco", "new", name, *flags).split("\n\n")[1]
    path = f"{prefix / 'bin'}:{os.environ['PATH']}"
    assert "100% tests passed" in call("bash", "-ec", commands, cwd=name, env=os.environ | {"PATH": path})
    assert len(Path(name, "out/mine.csv").read_text().splitlines()) > 100
    assert [file.name for file in Path(name).glob(f"{name}.*")] == [source]
    assert f'#include "{name}Table.h"' in Path(name, "test.cc").read_text()


def test_new_refuses_a_bad_name_and_an_existing_folder():
    Path("Mine").mkdir()
    Path("Mine/notes").touch()
    for name, message in [("my-hits", "cannot name"), ("RecHits", "already"), ("Mine", "exists already")]:
        assert message in failure("new", name, status=2)


def test_new_refuses_every_name_that_the_template_uses():
    source = (SOURCE / "examples/template/MODULE_NAME.cu").read_text()
    code = re.sub(r'".*?"|//.*|#.*', "", source)
    names = set(re.findall(r"\b[A-Z][a-z]\w*", code))
    assert "Hits" in names
    for name in names:
        assert f"such as My{name}" in failure("new", name, status=2)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("void gone(); auto* used = &gone;", r"Old.so: .*undefined symbol: _Z4gonev; build it again"),
        (
            "namespace pixreco::detail { struct ModuleType {}; void addModuleType(int, const ModuleType&) noexcept; }"
            "int added = (pixreco::detail::addModuleType(0, {}), 0);",
            r"Old.so was built for interface version 0",
        ),
    ],
)
def test_a_plugin_of_another_pixreco_is_named(code, message):
    call(os.environ.get("CXX", "c++"), "-shared", "-fPIC", "-x", "c++", "-", "-o", "Old.so", input=code)
    assert re.search(message, failure("modules", status=2, env=os.environ | {"PIXRECO_PLUGIN_PATH": "Old.so"}))


def test_the_presets_are_valid():
    presets = json.loads((SOURCE / "CMakePresets.json").read_text())["configurePresets"]
    listed = call("cmake", "--list-presets", cwd=SOURCE)
    assert all(f'"{preset["name"]}"' in listed for preset in presets)
    assert "pixreco " in pixreco("--version").stdout
