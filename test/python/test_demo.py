"""The demo runs the whole chain, and shows how fast and how good it is."""

import json
from pathlib import Path

import pytest
from support import QUIET, pixreco, table
from test_monitor import browser, texts  # noqa: F401


def test_the_demo_stores_the_whole_chain_and_gives_two_rates():
    done = pixreco("run", "demo", *QUIET, "--max-events", 3, "--threads", 1, "--output", "out.h5", "--report", "r.json")
    for name in ("counts", "digis", "clusters", "hits", "truth", "particles", "collisions", "tracks", "vertices"):
        assert set(table("out.h5", name)["event"]) == {1, 2, 3}

    report = json.loads(Path("r.json").read_text())
    assert "missing" not in report["results"]["display"]
    rate = report["reconstructionEventsPerSecond"]
    assert f"The reconstruction alone: {rate:.1f} events/s (clusters, hits, tracks, vertices)" in done.stdout
    assert f"The source alone: {report['sourceEventsPerSecond']:.1f} events/s (Simulation)" in done.stdout


def test_a_rate_alone_follows_from_the_times_of_its_steps():
    job = ("run", "demo-hits", *QUIET, "--max-events", 4, "--backend", "cpu", "--threads", 2, "--report", "-")
    report = json.loads(pixreco(*job, "--reconstruction", "clusters,hits").stdout)
    seconds = {step["name"]: step["hostSecondsPerEvent"] for step in report["steps"]}
    assert report["reconstructionEventsPerSecond"] == pytest.approx(2 / (seconds["clusters"] + seconds["hits"]))
    assert report["sourceEventsPerSecond"] == pytest.approx(2 / seconds["source"])
    assert json.loads(pixreco(*job).stdout)["reconstructionEventsPerSecond"] is None


def test_the_page_has_the_validation_and_leads_to_the_display(browser):  # noqa: F811
    done = pixreco("run", "demo", "--set", "source.pileUp=20", "--max-events", 8, "--report", "-")
    results = json.loads(done.stdout)["results"]["validation"]
    browser.get(Path("demo.html").absolute().as_uri())

    assert f"The efficiency is {100 * results['efficiency']:.3g} %" in texts(browser, "#efficiency p")[0]
    assert texts(browser, "#efficiency figcaption") == [
        f"{rate} against {variable}"
        for rate in ("Efficiency", "Fakes and duplicates")
        for variable in ("pt (GeV)", "eta", "pile-up")
    ]
    assert len(texts(browser, "#resolutions figure")) == 5 * 3
    assert any(f"width {results['tip pull width']:.2f}," in key for key in texts(browser, "#resolutions .key"))
    assert len(texts(browser, "#vertexValidation figure")) == 7
    assert len(texts(browser, "#hitValidation circle")) == 2 * 10
    assert browser.get_log("browser") == []

    browser.find_element("link text", "Open the event display").click()
    assert browser.current_url == Path("demo-display.html").absolute().as_uri()
    assert browser.find_elements("css selector", "canvas")
