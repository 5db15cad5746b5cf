"""The configuration `telescope`, and its page."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import csv_columns, failure, pixreco, reference_data, table
from test_monitor import HOSTILE, browser, texts  # noqa: F401

ROWS, COLS, PITCH = 100, 200, 0.002
EVENTS = 600
JOB = ("run", "telescope", "--data", ".")


def centres(hits, rows=ROWS, cols=COLS, pitch=PITCH):
    """In pixels from 0."""
    return hits["xLocal"] / pitch + rows / 2 - 0.5, hits["yLocal"] / pitch + cols / 2 - 0.5


def write_geometry(planes):
    lines = "".join(f"{plane},{ROWS},{COLS},{PITCH},{PITCH},{15 * plane}\n" for plane in range(planes))
    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY,z\n" + lines)


def test_the_clusters_of_a_real_test_beam_are_those_of_its_own_analysis():
    data = reference_data() / "data/mimosa26"
    pixreco(
        *("run", "telescope", "--data", data, "--output", "out/", "--set", "source.file=hits.csv"),
        *("--set", "source.columns={event: event_number, col: column, adc: charge}", "--set", "source.firstIndex=1"),
        *("--set", "clusters.distance={rows: 2, cols: 2}", "--set", "clusters.noisyPixelsFile=noisy.csv"),
    )
    hits = table("out", "hits")
    found = np.column_stack(
        [hits["event"], table("out", "clusters")["size"], hits["charge"], *centres(hits, 576, 1152, 0.00184)]
    )
    expected = csv_columns(data / "reference.csv")[1].T
    assert len(found) == len(expected) == 3312
    for cluster in expected:
        assert (np.abs(found - cluster).max(axis=1) < 2e-4).sum() == 1, cluster


def test_charge_stays_as_it_is_and_nothing_is_cut():
    write_geometry(2)
    pixels = ["1,0,10,20,7", "1,0,11,20,3", "1,1,0,0,0", "2,1,99,199,40000", "2,1,98,198,40000"]
    Path("digis.csv").write_text("event,module,row,col,adc\n" + "\n".join(pixels))
    pixreco(*JOB, "--output", "out/")
    hits = table("out", "hits")
    assert hits["charge"].tolist() == [10, 0, 80000]
    assert hits["zGlobal"].tolist() == [0, 15, 15]
    np.testing.assert_allclose(centres(hits), [[10.3, 0, 98.5], [20, 0, 198.5]], atol=1e-4)


@pytest.fixture
def beam():
    """A particle in each event crosses rows 20 to 59 and columns 50 to 149 of plane 0, and plane 1 ten rows further.
    Plane 2 is dead. Two pixels are hot."""
    write_geometry(3)
    lines = []
    for event in range(EVENTS):
        row, col = 20 + event % 40, 50 + event * 7 % 100
        lines += [f"{event},0,{row},{col},{1000 + event}", f"{event},1,{row + 10},{col},3"]
        if event % 2 == 0:
            lines.append(f"{event},1,90,5,3")
        if event % 3 == 0:
            lines.append(f"{event},1,2,190,3")
    Path("digis.csv").write_text("event,module,row,col,adc\n" + "\n".join(lines))


def listed(mask="hotPixels.csv"):
    return Path(mask).read_text().splitlines()[2:]


def test_the_page_shows_planes_maps_correlations_and_hot_pixels(beam, browser):  # noqa: F811
    pixreco(*JOB, "--set", f"monitor.title={json.dumps(HOSTILE)}")
    browser.get(Path("telescope.html").absolute().as_uri())
    assert browser.title == HOSTILE and texts(browser, "img, script") == []
    assert "FED" not in texts(browser, "body")[0]
    assert texts(browser, "#overview b") == ["600", "3", "1700", "2", "0"]
    assert texts(browser, "#planes tr:nth-child(2) td")[3:] == [
        *("200 × 100", "600", "600", "1.000", "1.00", "1299.5", "0")
    ]
    assert texts(browser, "#hot td")[:4] == ["1", "5", "90", "300"]

    def ticks(figure):
        return [float(tick) for tick in texts(browser, f"#maps figure:nth-of-type({figure}) .tick")]

    # The axes fit the beam, and each plane's own charges.
    assert texts(browser, "#maps figcaption")[0] == "Plane 0: pixel map, in bins of 2 × 1"
    assert max(ticks(1)) == 140
    assert 1500 <= max(ticks(3)) <= 2000
    assert set(texts(browser, "#maps .key")) == {f"clusters: {count}, 0 out of range" for count in (600, 1100)}
    assert texts(browser, "#correlations figcaption") == ["Planes 0 and 1, in x", "Planes 0 and 1, in y"]
    assert browser.get_log("browser") == []


def test_the_correlation_of_two_planes_is_a_line(beam, browser):  # noqa: F811
    pixreco(*JOB, "--set", "clusters.noisyPixels=[{module: 1, row: 90, col: 5}, {module: 1, row: 2, col: 190}]")
    browser.get(Path("telescope.html").absolute().as_uri())
    for figure in (1, 2):
        boxes = browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => [e.getBBox().x, e.getBBox().y])",
            f"#correlations figure:nth-of-type({figure}) svg svg path",
        )
        assert len(boxes) >= 40
        assert np.corrcoef(np.transpose(boxes))[0, 1] < -0.99  # On the screen, y runs downwards.


def test_the_list_of_hot_pixels_masks_them_and_keeps_the_earlier_mask(beam):
    Path("noisy.csv").write_text("module,row,col\n1,90,5\n0,1,1\n")
    assert "hot pixels: 1" in pixreco(*JOB, "--set", "clusters.noisyPixelsFile=noisy.csv").stdout
    assert listed() == ["0,1,1", "1,2,190", "1,90,5"]

    done = pixreco(*JOB, "--set", "clusters.noisyPixelsFile=hotPixels.csv", "--output", "out/")
    assert "hot pixels: 0" in done.stdout
    assert len(table("out", "hits")["event"]) == 2 * EVENTS
    assert len(listed()) == 3

    assert "noisy.csv: the file exists" in failure(*JOB, "--set", "monitor.mask=noisy.csv", status=2)


def test_a_job_that_fails_leaves_the_list_of_hot_pixels_alone(beam):
    pixreco(*JOB)
    whole = listed()
    lines = Path("digis.csv").read_text().splitlines()
    Path("digis.csv").write_text("\n".join([*lines[:20], "9999,0,9999,0,1", ""]))
    failure(*JOB)
    assert listed() == whole != []


def test_the_page_is_the_same_for_any_threads_and_after_resuming(beam):
    pixreco(*JOB, "--threads", 1)
    whole = Path("telescope.html").read_text()
    parts = ("--output", "out.h5", "--rollover", 100, "--threads", 3, "--batch", 7)
    pixreco(*JOB, *parts, "--max-events", 200)
    assert Path("telescope.html").read_text() != whole
    pixreco(*JOB, *parts, "--resume")
    assert Path("telescope.html").read_text() == whole


@pytest.mark.parametrize("setting", ["clusters.distance=1", "clusters.distance=3", "clusters.seedThreshold=6"])
def test_small_events_give_the_same_alone_and_in_batches(setting):
    """A few events are large, and some lose all their pixels to the mask or the cut."""
    write_geometry(3)
    random = np.random.default_rng(5)
    sizes = np.where(random.random(900) < 0.01, 40, random.integers(1, 6, 900))
    times = 100 * np.repeat(np.arange(900), sizes)
    pixels = np.column_stack([times, random.integers(0, [3, 5, 5, 9], (len(times), 4))])
    np.savetxt("digis.csv", pixels, "%d", ",", header="time,module,row,col,adc", comments="")
    settings = (
        *(setting, "source.timeWindow=10", "clusters.clusterThreshold_layer1=8"),
        *("clusters.noisyPixels=[{module: 0, row: 1, col: 1}]", "outputs.tables.time=source.time"),
        *(f"outputs.tables.{name}=clusters.{name}" for name in ("digis", "counts", "rejected", "errors")),
    )
    job = (*JOB, *(word for setting in settings for word in ("--set", setting)))
    pixreco(*job, "--output", "alone/", "--batch", 1)
    pixreco(*job, "--output", "together/")
    assert len(table("alone", "hits")["event"]) > 300
    assert table("alone", "rejected")["rejected"].sum() > 50
    for file in Path("alone").glob("*.csv"):
        assert file.read_bytes() == Path("together", file.name).read_bytes(), file


def test_a_small_event_keeps_its_own_errors_in_a_batch(beam):
    pixreco(*JOB, "--set", "outputs.tables.pixels=source.pixels", "--output", "pixels.h5")
    geometry = Path("geometry.csv")
    geometry.write_text(geometry.read_text().replace(f"{ROWS},{COLS}", f"{ROWS},149"))
    Path("stored.yaml").write_text(
        "include: telescope\nremove: modules.monitor\nsource: {type: Hdf5File, file: pixels.h5}\n"
        "modules: {clusters: {pixels: source.pixels}}\noutputs: {tables: {errors: clusters.errors}}\n"
    )
    for batch in (1, 20):
        pixreco("run", "stored.yaml", "--data", ".", "--batch", batch, "--output", f"{batch}/")
    pixels = table("pixels.h5", "pixels")
    outside = pixels["event"][pixels["col"] >= 149]
    assert 0 < len(outside) < EVENTS
    assert table("20", "errors")["event"].tolist() == outside.tolist()
    assert Path("20/hits.csv").read_bytes() == Path("1/hits.csv").read_bytes()
