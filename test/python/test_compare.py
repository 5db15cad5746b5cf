import shutil
from pathlib import Path

import h5py
import pytest
from small_jobs import tiny_job
from support import failure, pixreco


@pytest.fixture
def job(data):
    words = ("run", "phase1", "--data", data)
    pixreco(*words, "--output", "a.h5")
    return words


def differences(*words):
    return pixreco("compare", *words, status=1).stdout


def test_a_difference_is_located_and_measured_and_can_be_tolerated(job):
    shutil.copy("a.h5", "b.h5")
    with h5py.File("b.h5", "r+") as file:
        row = file["hits/offsets"][2] + 5
        file["hits/xLocal"][row] += 0.25
        file["hits/charge"][0] += 3
        charge = file["hits/charge"][0]
    found = differences("a.h5", "b.h5").splitlines()
    assert found[0].endswith(f"in 1 event (1); at most by 3, at event 1, row 0: {charge - 3} and {charge}")
    assert found[1].startswith("hits.xLocal: 1 of ") and "at most by 0.25, at event 3, row 5" in found[1]
    assert len(found) == 3

    assert "xLocal" not in differences("a.h5", "b.h5", "--tolerance", "10")
    assert "xLocal" in differences("a.h5", "b.h5", "--tolerance", "0.2", "--tolerance", "hits.charge=3")
    pixreco("compare", "a.h5", "b.h5", "--tolerance", "0.3", "--relative-tolerance", "hits.charge=0.01")
    pixreco("compare", "a.h5", "b.h5", "--tables", "digis,counts")
    assert "did you mean 'hits.charge'?" in failure("compare", "a.h5", "b.h5", "--tolerance", "hits.charg=1", status=2)
    assert "did you mean 'hits'?" in failure("compare", "a.h5", "b.h5", "--tables", "hit", status=2)

    with h5py.File("b.h5", "r+") as file:
        file["hits/xLocal"][row] = float("nan")
    assert "at most by inf" in differences("a.h5", "b.h5", "--relative-tolerance", "1e30")


def test_missing_events_tables_and_rows_are_named(job):
    changes = ("--set", "outputs.tables.errors=", "--set", "clusters.clusterThreshold_otherLayers=30000")
    pixreco(*job, "--output", "b/", "--skip-events", 2, *changes)
    found = differences("a.h5", "b")
    assert "only a.h5 has 2 events (1, 2)" in found
    assert "only a.h5 has the table errors" in found
    assert "hits: the numbers of rows differ in 10 events (3, 4, " in found


def test_events_that_recur_are_paired_in_turn(job):
    for name in ("b.h5", "b/"):
        pixreco(*job, "--output", name, "--set", "source.cycle=true", "--pick-events", "1,2,3", "--max-events", 30)
    pixreco("compare", "b.h5", "b")


def with_events(folder, numbers):
    """An output in which each event's hit is at a place that depends on its number."""
    words = tiny_job("tiny", 0)
    with Path("tiny/digis.csv").open("a") as digis:
        digis.writelines(f"{number},0,1,{number},9\n" for number in numbers)
    pixreco(*words, "--output", folder + "/")
    return folder


@pytest.mark.parametrize(
    ("in_a", "in_b", "expected"),
    [
        ([1, 2, 4, 6], [1, 3, 4, 7], ["only a has 2 events (2, 6)", "only b has 2 events (3, 7)"]),
        ([9, 2, 7, 4], [9, 7], ["only a has 2 events (2, 4)"]),
        ([7, 4], [9, 7, 2, 4], ["only b has 2 events (9, 2)"]),
        ([1, 2, 3, 5], [1, 4, 3, 2], ["only a has 1 event (5)", "only b has 1 event (4)", "another order"]),
        (range(1, 51), range(50, 0, -1), ["another order"]),
    ],
)
def test_events_are_paired_by_id_in_any_order(in_a, in_b, expected):
    *found, last = differences(with_events("a", in_a), with_events("b", in_b)).splitlines()
    assert [line.removeprefix("the events are in ") for line in found] == expected
    assert last.endswith(f" {len(set(in_a) & set(in_b))} events.")


def test_plain_csv_files_and_those_that_a_spreadsheet_saved_are_read(job):
    pixreco(*job, "--output", "b/")
    hits = Path("b/hits.csv")
    hits.write_bytes(
        b"\xef\xbb\xbf" + hits.read_bytes().replace(b",", b";").replace(b".", b",").replace(b"\n", b"\r\n")
    )
    pixreco("compare", "a.h5", "b")
    for name in ("provenance.json", "events.csv", ".state"):
        Path("b", name).unlink()
    pixreco("compare", "a.h5", "b")
    Path("b/counts.csv").write_text(Path("b/counts.csv").read_text().replace("nDigis", "nWords"))
    assert "only b has the column counts.nWords" in differences("a.h5", "b")


def test_a_plain_column_gets_a_type_that_holds_all_its_values():
    Path("a").mkdir()
    Path("a/numbers.csv").write_text("event,x\n1,18446744073709551615\n1,-1\n")
    assert "Equal" in pixreco("compare", "a/", "a/").stdout


def test_another_type_or_unit_is_a_difference(job):
    pixreco(*job, "--output", "b/")
    Path("b/provenance.json").write_text(Path("b/provenance.json").read_text().replace('"cm^2"', '"mm^2"'))
    assert "hits.xerrLocal: it is f32 in 'cm^2' in the one and f32 in 'mm^2'" in differences("a.h5", "b")


def test_a_damaged_csv_output_is_refused(job):
    pixreco(*job, "--output", "b/")
    header, first, *rest = Path("b/counts.csv").read_text().splitlines(keepends=True)
    for lines, message in [
        ([*rest], "counts.csv: event 1 has fewer rows than events.csv lists"),
        ([first, first, *rest], "counts.csv: event 1 has more rows"),
        (["1,x,1,1\n", *rest], "counts.csv:2: nModules is 'x', which is not a number"),
    ]:
        Path("b/counts.csv").write_text("".join([header, *lines]))
        assert message in failure("compare", "a.h5", "b")
    assert "c.h5: cannot read: No such file" in failure("compare", "a.h5", "c.h5")
