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
