import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from selenium import webdriver
from support import QUIET, failure, pixreco, table

HOSTILE = "<img src=x onerror=alert(1)> &amp; \"'"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("there is no chromedriver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--window-size=1400,1000", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def test_the_demo_writes_a_page_that_shows_everything(browser):
    done = pixreco("run", "demo", "--set", "source.pileUp=5", "--max-events", 4, "--output", "out.h5")
    page = Path("demo.html").absolute()
    assert f"page: {page}" in done.stdout
    browser.get(page.as_uri())

    hits = table("out.h5", "hits")
    assert texts(browser, "#overview b")[:3:2] == ["4", f"{len(hits['charge']) / 4:.0f}"]
    assert texts(browser, "#occupancy figcaption")[3:5] == ["Barrel layer 4", "Disk 1 at +z"]
    assert len(texts(browser, "#occupancy path title")) == 1856
    assert texts(browser, "#clusters figcaption") == ["Charge", "Size", "Residuals"]
    assert texts(browser, "#clusters .key")[0].startswith(f"barrel: {(hits['detectorIndex'] < 1184).sum()},")
    assert texts(browser, "#hits .label") == ["z (cm)", "r (cm)", "hits a bin", "x (cm)", "y (cm)", "hits a bin"]

    digis = table("out.h5", "digis")
    ids, counts = np.unique(digis["rawIdArr"][(digis["event"] == 1) & (digis["adc"] > 0)], return_counts=True)
    assert texts(browser, "#display figcaption")[0].endswith(f": {counts.max()} digis")
    colours = "return [...document.querySelectorAll('#display figure:first-child path:has(title)')].map(e => [e.textContent.split(', ')[2], e.getAttribute('fill')])"  # noqa: E501
    pairs = {tuple(pair) for pair in browser.execute_script(colours)}
    assert len(pairs) == len({name for name, _ in pairs}) == len({colour for _, colour in pairs}) > 1

    for figure in browser.find_elements("css selector", "figure"):
        assert figure.size["height"] > 200 and len(figure.find_elements("css selector", ".label")) >= 2
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_errors_and_dead_and_hot_modules_are_listed_and_text_stays_text(browser):
    folder = Path(HOSTILE)
    folder.mkdir()
    geometry = "".join(f"{module},200,200,0.01,0.01,{3 * module}\n" for module in range(8))
    (folder / "geometry.csv").write_text("module,rows,cols,pitchX,pitchY,x\n" + geometry)
    pixels = {module: 0 if module == 2 else 900 if module == 5 else 30 for module in range(8)}
    digis = "".join(f"1,{module},{i // 100 * 2},{i % 100 * 2},15\n" for module, n in pixels.items() for i in range(n))
    (folder / "digis.csv").write_text("event,module,row,col,adc\n" + digis)
    monitor = {"type": "Monitor", "clusters": "clusters", "hits": "hits", "title": HOSTILE}
    Path("job.yaml").write_text(json.dumps({"include": "phase2", "modules": {"monitor": monitor}}))
    pixreco("run", "job.yaml", "--data", folder)
    browser.get(Path("monitor.html").absolute().as_uri())
    assert texts(browser, "#outliers tr > :first-child") == ["dead module", "2", "hot module", "5"]
    assert browser.title == HOSTILE and texts(browser, "h1") == [HOSTILE]
    assert HOSTILE in texts(browser, "#inputs")[0]
    assert texts(browser, "img, script") == []

    damaged = ("--set", "damaged.type=Corrupt", "--set", "damaged.raw=source", "--set", "clusters.raw=damaged")
    pixreco("run", "demo", *QUIET, "--max-events", 3, *damaged, "--output", "out.h5")
    browser.get(Path("demo.html").absolute().as_uri())
    errors = table("out.h5", "errors")
    assert sum(map(int, texts(browser, "#errors td:last-child"))) == len(errors["type"])
    assert len(texts(browser, "#errors path title")) == len(set(zip(errors["fed"], errors["type"], strict=True)))


def test_a_page_replaces_only_an_earlier_page():
    job = ("run", "demo", *QUIET, "--max-events", 1)
    pixreco(*job)
    pixreco(*job)
    Path("demo.html").write_text("precious")
    assert "demo.html: the file exists" in failure(*job, status=2)


def test_the_page_is_utf8_whatever_the_folder_is_called(data):
    folder = data.rename(os.fsdecode(b"caf\xe9 \xc2\xb5"))
    pixreco("run", "monitor", "--data", folder, "--max-events", 1)
    assert "caf\ufffd µ/raw.bin" in Path("monitor.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("adc", "hot"), [(15, 0), (0, 1)], ids=["one large cluster", "faint noise"])
def test_a_module_is_hot_for_noise_but_not_for_one_cluster(adc, hot):
    geometry = "".join(f"{module},200,200,0.01,0.01,{3 * module}\n" for module in range(8))
    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY,x\n" + geometry)
    digis = [f"1,{module},199,{2 * i},15\n" for module in range(8) for i in range(30)]
    spacing = 2 if hot else 1
    digis += [f"1,5,{i // 70 * spacing},{i % 70 * spacing},{adc}\n" for i in range(4900)]
    Path("digis.csv").write_text("event,module,row,col,adc\n" + "".join(digis))
    Path("job.yaml").write_text("include: phase2\nmodules: {monitor: {type: Monitor, clusters: clusters, hits: hits}}")
    assert f"hot modules: {hot}" in pixreco("run", "job.yaml", "--data", ".").stdout


def test_trends_have_a_point_for_each_luminosity_block(browser, data):
    events, at = bytearray((data / "events.raw").read_bytes()), 32
    for block in [3] * 5 + [4] * 4 + [9] * 3:
        events[at + 8 : at + 12] = block.to_bytes(4, "little")
        at += 24 + int.from_bytes(events[at + 16 : at + 20], "little")
    (data / "events.raw").write_bytes(events)
    monitor = {"type": "Monitor", "clusters": "clusters", "hits": "hits", "trends": True, "chips": True}
    Path("job.yaml").write_text(json.dumps({"include": "daq", "modules": {"monitor": monitor}}))
    pixreco("run", "job.yaml", "--data", data, "--output", "out.h5")
    browser.get(Path("monitor.html").absolute().as_uri())
    clusters = table("out.h5", "counts")["nClusters"]
    assert texts(browser, "#trends figure:nth-child(2) circle") == [
        f"run 1, block {block}: {part.mean():.6g} in {len(part)} events"
        for block, part in zip((3, 4, 9), np.split(clusters, (5, 9)), strict=True)
    ]
    assert len(set(texts(browser, "#chips path title"))) == 1856 * 16
    assert "too few events" in texts(browser, "#badChips p")[0]
    assert texts(browser, "#untested p") == ["To look for hot pixels, give Monitor 'pixels: true'."]


def test_a_reference_is_drawn_at_the_same_number_of_events(browser, data):
    pixreco("run", "monitor", "--data", data, "--output", "once/", "--set", "outputs.tables={}")
    (data / "raw.bin").write_bytes((data / "raw.bin").read_bytes() * 2)
    link = ("--set", "monitor.eventDisplay=javascript:a #1.html")
    pixreco("run", "monitor", "--data", data, "--set", "monitor.reference=once", *link)
    browser.get(Path("monitor.html").absolute().as_uri())
    outlines = "return [...document.querySelectorAll(arguments[0])].map(e => e.getAttribute('d'))"
    references = browser.execute_script(outlines, "#clusters .reference")
    assert len(references) == 4
    assert references == browser.execute_script(outlines, "#clusters path[fill-opacity]")
    assert {text.split(": ")[1] for text in texts(browser, "#reference circle")} == {"1.00"}
    assert browser.find_element("css selector", "a").get_attribute("href").endswith("/javascript%3Aa%20%231.html")

    pixreco("run", "phase1", "--data", data, "--max-events", 1, "--output", "bare.h5")
    wrong = failure("run", "monitor", "--data", data, "--set", "monitor.reference=bare.h5")
    assert "bare.h5: this is no reference, since it has no histograms of a Monitor" in wrong
