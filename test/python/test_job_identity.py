"""What merge and --resume take for the same job."""

import json
import os
import shutil
from pathlib import Path

import pytest
from small_jobs import tiny_job
from support import BUILD, events, failure, pixreco, provenance


@pytest.fixture
def shard():
    job = tiny_job("data", 6)

    def run(name, index, *flags):
        pixreco(*job, "--shard", f"{index}/2", "--output", name, *flags)
        return name

    return run


def as_first_release(folder):
    """Takes from the provenance what the first release did not record."""
    record = provenance(folder)
    del record["resolved"], record["storedConditions"]
    Path(folder, "provenance.json").write_text(json.dumps(record))
    return folder


def test_an_empty_list_is_not_the_default(shard):
    first = shard("a/", 0)
    second = shard("b/", 1, "--set", "clusters.morphingRegion=[]")
    assert "morphingRegion is not set in the one and []" in failure("merge", "all.h5", first, second)
    assert "morphingRegion" in failure("merge", "all.h5", as_first_release(first), as_first_release(second))


def test_another_spelling_of_the_same_job_is_accepted(shard):
    same = ("clusters.morphing=false", "hits.backend=cpu", "outputs.compression=1")
    flags = [word for change in same for word in ("--set", change)]
    pixreco("merge", "all.h5", shard("a.h5", 0), shard("b.h5", 1, *flags, "--set", "outputs.tables.hits=hits.hits"))
    assert events("all.h5") == list(range(1, 7))


def test_a_change_deep_in_a_modules_file_is_another_job(shard):
    rows = "module,row,col\n" + "".join(f"0,{row},{col}\n" for row in range(2, 99) for col in range(99))
    assert len(rows) > 1 << 16
    mask = ("--set", "clusters.noisyPixelsFile=mask.csv")
    Path("data/mask.csv").write_text(rows + "0,1,1\n")
    first = shard("a.h5", 0, *mask)
    Path("data/mask.csv").write_text(rows + "0,1,2\n")
    assert ".sha256 is " in failure("merge", "all.h5", first, shard("b.h5", 1, *mask))


def test_a_rebuilt_plugin_is_another_job():
    shutil.copy(BUILD / "examples/Examples.so", "Mine.so")
    Path("job.yaml").write_text("plugins: Mine.so\ninclude: phase2\nmodules: {pairs: {type: HitPairs, hits: hits}}")
    job = ("run", "job.yaml", *tiny_job("data", 6)[2:], "--output", "out.h5", "--resume")
    pixreco(*job, "--max-events", 2)
    pixreco(*job, "--max-events", 3)
    with Path("Mine.so").open("ab") as library:
        library.write(b"\0")
    assert "plugins.HitPairs is " in failure(*job, status=2)
    assert events("out.h5") == [1, 2, 3]


def test_a_rebuilt_library_under_a_plugin_is_another_job():
    Path("lib").mkdir()
    library = Path(shutil.copy(BUILD / "lib/libpixrecoRecHits.so", "lib")).resolve()
    # The copy is preloaded, because conda's linker gives the build's own folders priority over the search path.
    search_path = os.pathsep.join(filter(None, [str(BUILD / "lib"), os.environ.get("LD_LIBRARY_PATH")]))
    with_copy = os.environ | {"LD_PRELOAD": str(library), "LD_LIBRARY_PATH": search_path}
    job = (*tiny_job("data", 6), "--output", "out.h5", "--resume")
    pixreco(*job, "--max-events", 2)
    pixreco(*job, "--max-events", 3, env=with_copy)
    with library.open("ab") as file:
        file.write(b"\0")
    assert "plugins.RecHits is " in failure(*job, status=2, env=with_copy)


def test_outputs_without_the_resolved_record_still_merge(shard):
    first, second = as_first_release(shard("a/", 0)), shard("b/", 1)
    pixreco("merge", "mixed.h5", second, first)
    assert "resolved" not in provenance("mixed.h5")
    assert provenance("mixed.h5")["storedConditions"] == provenance(second)["storedConditions"]
    assert pixreco("compare", first, shard("new/", 0)).stdout.startswith("Equal")
    pixreco("merge", "old.h5", first, as_first_release(second))
    assert events("old.h5") == list(range(1, 7))
