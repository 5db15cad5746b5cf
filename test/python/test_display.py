import os
import re
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from support import QUIET, failure, pixreco, table
from test_monitor import HOSTILE, browser, texts  # noqa: F401

WITH_HITS = ("--set", "outputs.tables.hits=hits")
BUSY = "{include: tracks, source: {type: Simulation, pileUp: 80}, conditions: {type: IdealConditions}}"
CORNERS = "scene.modules.flatMap((module) => module.corners.map((c) => [c.x, c.y, c.z]))"
HITS_SHOWN = """(() => {
  const screen = views[0].screen();
  const { data, width } = views[0].picture.getImageData(0, 0, views[0].width, views[0].height);
  const redAt = (hit) => data[4 * (Math.floor(screen.y(hit)) * width + Math.floor(screen.x(hit)))];
  return scene.hits.filter((hit) => redAt(hit) === colours.hitBytes[0]).length;
})()"""
COUNT_DRAWING = """(() => {
  window.drawn = [];
  window.squares = 0;
  const draw = drawScene;
  drawScene = (view, ...rest) => { drawn.push(view.figure.id); draw(view, ...rest); };
  views[0].picture.fillRect = () => ++squares;
})()"""


def names_of_events(path="display.html"):
    return [int(number) for number in re.findall(r'data-name="Run 1, block 1, event (\d+)"', Path(path).read_text())]


def notes(path="display.html"):
    return re.search(r'<p id="notes">(.*)</p>', Path(path).read_text())[1]


def of_event(path, name, event):
    columns = table(path, name)
    return {key: values[columns["event"] == event] for key, values in columns.items()}


class Page:
    """A display in the browser. Places are in pixels from the window's top left corner."""

    def __init__(self, driver, path="display.html"):
        self.driver = driver
        driver.get(Path(path).absolute().as_uri())

    def ask(self, expression, *arguments):
        """The value of a JavaScript expression, once the views are drawn."""
        script = f"const done = arguments[arguments.length - 1]; requestAnimationFrame(() => done({expression}))"
        return self.driver.execute_async_script(script, *arguments)

    def place_of(self, view, x, y, z):
        point = f"makePoint({x}, {y}, {z})"
        box = f"views[{view}].overlay.canvas.getBoundingClientRect()"
        screen = f"views[{view}].screen()"
        return np.array(self.ask(f"[{box}.x + {screen}.x({point}), {box}.y + {screen}.y({point})]"))

    def colour_at(self, view, place):
        """The colour of the picture there, as red, green, blue and opacity."""
        box = f"views[{view}].overlay.canvas.getBoundingClientRect()"
        return self.ask(
            f"[...views[{view}].picture.getImageData({place[0]} - {box}.x, {place[1]} - {box}.y, 1, 1).data]"
        )

    def move(self, *places, pressed=False):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*np.rint(places[0]).astype(int).tolist())
        if pressed:
            actions.pointer_action.pointer_down()
            actions.pointer_action.move_to_location(*np.rint(places[-1]).astype(int).tolist())
            actions.pointer_action.pointer_up()
        actions.perform()

    def scroll(self, place, pixels):
        origin = ScrollOrigin.from_viewport(*np.rint(place).astype(int).tolist())
        ActionChains(self.driver).scroll_from_origin(origin, 0, pixels).perform()

    def tip(self):
        names, values = (texts(self.driver, f"#tip:not([hidden]) {cell}") for cell in ("th", "td"))
        return {name: value.replace("−", "-") for name, value in zip(names, values, strict=True)}

    def counts(self):
        return texts(self.driver, "#counts")[0]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """A data set of 7 events, with its hits, tracks and vertices in all.h5."""
    folder = tmp_path_factory.mktemp("sample")
    pixreco("run", "simulate", "--data", folder, "--max-events", 7, "--set", "source.pileUp=6")
    pixreco("run", "tracks", "--data", folder, "--output", folder / "all.h5", *WITH_HITS)
    return folder


def test_the_page_zooms_pans_and_answers_the_pointer(browser, sample):  # noqa: F811
    pixreco("display", "tracks", "--data", sample, "--pick-events", "2,6")
    page = Page(browser)
    browser.find_element("id", "next").click()
    hits, tracks, links, vertices = (
        of_event(sample / "all.h5", name, 6) for name in ("hits", "tracks", "trackHits", "vertices")
    )
    everything = f"{len(hits['charge']):,} hits · {len(tracks['pt'])} tracks · {len(vertices['z'])} vertices"
    assert page.counts() == everything

    # The softest track of the hardest vertex bends most, so a wrong helix would miss its fourth hit.
    row = np.argmin(np.where(tracks["vertex"] == 0, tracks["pt"], np.inf))
    hit = links["hit"][tracks["firstHit"][row] + 3]
    point = [hits[name][hit] for name in ("xGlobal", "yGlobal", "zGlobal")]
    place = page.place_of(0, *point)
    beam = page.place_of(0, 0, 0, 0)
    page.scroll(place, -700)
    assert np.abs(page.place_of(0, *point) - place).max() < 3
    assert np.hypot(*(page.place_of(0, 0, 0, 0) - place)) > 3.5 * np.hypot(*(beam - place))

    place = page.place_of(0, *point)
    page.move(beam, beam + np.rint(beam - place) // 2, pressed=True)
    np.testing.assert_allclose(page.place_of(0, *point), place + np.rint(beam - place) // 2, atol=1)

    place = page.place_of(0, *point)
    assert page.colour_at(0, place) == [0xFF, 0xE1, 0x4D, 0xFF]
    page.move(place)
    tip = page.tip()
    assert (tip["Track"], tip["vertex"], int(tip["charge"])) == (str(row), "0", tracks["charge"][row])
    for name, column in {"pT": "pt", "η": "eta", "φ": "phi", "tip": "tip", "zip": "zip"}.items():
        assert float(tip[name].split()[0]) == pytest.approx(tracks[column][row], abs=1e-3)

    page.move(place, pressed=True)
    assert f"{vertices['nTracks'][0]} of {len(tracks['pt'])} tracks" in page.counts()
    browser.find_element("id", "reset").click()
    assert page.counts() == everything and page.tip() == {}
    np.testing.assert_allclose(page.place_of(0, 0, 0, 0), beam, atol=1)

    page.move(page.place_of(1, 0, 0, vertices["z"][0]))
    assert float(page.tip()["z"].split()[0]) == pytest.approx(vertices["z"][0], abs=0.3)
    colours = dict(page.ask("scene.tracks.map((track) => [track.vertex, track.colour])"))
    assert len(set(colours.values())) == len(colours) > 2

    assert page.ask("performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_a_large_event_is_drawn_whole_and_only_when_it_must_be(browser):  # noqa: F811
    """These are the things that keep the page smooth."""
    Path("job.yaml").write_text(BUSY)
    pixreco("display", "job.yaml", "--max-events", 1)
    page = Page(browser)
    hits = page.ask("scene.hits.length")
    assert hits > 15_000

    # With nothing drawn over them, every hit has coloured the picture at its place.
    for box in ("showDetector", "showTracks"):
        browser.find_element("id", box).click()
    assert page.ask(HITS_SHOWN) == hits

    browser.find_element("id", "showTracks").click()
    page.ask(COUNT_DRAWING)
    page.move(page.place_of(0, 0, 0, 0))
    assert "Track" in page.tip() and page.ask("drawn") == []

    # Many turns of the wheel within a frame draw that view once, and the hits take no call each.
    browser.execute_script(
        "for (let i = 0; i < 20; ++i) views[0].overlay.canvas.dispatchEvent(new WheelEvent('wheel'))"
    )
    assert page.ask("drawn") == ["xy"]
    assert 0 < page.ask("squares") < hits / 3


def test_the_outline_counts_from_the_beam_spot_as_the_hits_do(browser, sample):  # noqa: F811
    Path("spot.csv").write_text("x,y,z\n1,-2,3\n")
    pixreco("display", "phase1", "--data", sample, "--set", f"conditions.beamSpotFile={Path('spot.csv').absolute()}")
    page = Page(browser)
    corners = np.array(page.ask(CORNERS))
    assert len(corners) == 4 * 1856
    np.testing.assert_allclose(corners.mean(axis=0), [-1, 2, -3], atol=0.05)
    assert notes() == "There is no table of tracks, so no tracks are drawn."


def test_an_output_needs_no_other_file_for_its_outline(browser, sample):  # noqa: F811
    Path("spot.csv").write_text("x,y,z\n1,-2,3\n")
    spot = f"conditions.beamSpotFile={Path('spot.csv').absolute()}"
    pixreco("run", "phase1", "--data", sample, "--max-events", 1, "--output", "out.h5", "--set", spot)
    Path("spot.csv").unlink()
    assert "warning" not in pixreco("display", "out.h5").stderr
    corners = np.array(Page(browser).ask(CORNERS))
    assert len(corners) == 4 * 1856
    np.testing.assert_allclose(corners.mean(axis=0), [-1, 2, -3], atol=0.05)


def test_an_output_gives_the_page_of_its_job(sample, suffix):
    pixreco("run", "tracks", "--data", sample, "--output", "out" + suffix, *WITH_HITS)
    pixreco("display", "tracks", "--data", sample, "--output", "job.html", "--skip-events", 1)
    pixreco("display", "out" + suffix, "--data", sample, "--skip-events", 1)
    assert names_of_events() == [2, 3, 4, 5, 6] and notes() == ""
    assert Path("display.html").read_text() == Path("job.html").read_text()


def test_what_an_output_lacks_is_named_and_the_rest_is_drawn(browser, sample):  # noqa: F811
    job = ("run", "tracks", "--data", sample, "--max-events", 1)
    pixreco(*job, "--output", "tracks.h5", "--set", "conditions.field=-2")
    done = pixreco("display", "tracks.h5", "--set", f"display.title={HOSTILE}")
    assert "There is no table of hits, so no hits are drawn." in done.stdout
    page = Page(browser)
    assert "no hits are drawn" in texts(browser, "#notes")[0]
    assert page.counts().startswith(f"{len(table('tracks.h5', 'tracks')['pt'])} tracks")
    assert page.ask("scene.tracks[0].curvature * scene.tracks[0].pt * scene.tracks[0].charge") == pytest.approx(
        -0.006, rel=1e-3
    )
    assert browser.title == HOSTILE and texts(browser, "img") == []

    few = (
        "outputs.tables={a: {from: hits, columns: [xGlobal, yGlobal, zGlobal]}, b: {from: tracks, columns: [pt, eta]}}"
    )
    pixreco(*job, "--output", "few.h5", "--set", few)
    pixreco("display", "few.h5")
    assert "The table of tracks lacks phi, charge" in notes()
    assert Page(browser).counts() == f"{len(table('few.h5', 'a')['xGlobal']):,} hits"
    assert browser.get_log("browser") == []


def test_the_command_writes_only_its_page():
    page = os.fsdecode(b'caf\xe9 "#1".html')
    pixreco("display", "demo", *QUIET, "--pick-events", "1000,3", "--output", page)
    assert os.listdir() == [page] and names_of_events(page) == [3, 1000]


def test_set_works_as_it_does_for_a_job():
    pixreco("display", "demo", *QUIET, "--set", "options.pickEvents=[1, 2, 3, 4, 5, 6, 7]")
    assert names_of_events() == [1, 2, 3, 4, 5, 6, 7]
    pixreco("display", "demo", *QUIET, "--max-events", 2, "--set", "options.maxEvents=3")
    assert names_of_events() == [1, 2]


def test_the_module_draws_the_first_events_on_any_threads_and_after_resuming(sample):
    Path("job.yaml").write_text("include: phase1\nmodules: {display: {type: EventDisplay, hits: hits, events: 3}}")
    job = ("run", "job.yaml", "--data", sample)
    pixreco(*job, "--threads", 4)
    whole = Path("display.html").read_text()
    assert names_of_events() == [1, 2, 3]
    for events in (2, 7):
        pixreco(*job, "--max-events", events, "--output", "out.h5", "--rollover", 2, "--resume")
    assert Path("display.html").read_text() == whole


def test_mistakes_are_refused(sample):
    stored = sample / "all.h5"
    assert "lacks 1 of the picked events: 99" in failure("display", stored, "--pick-events", "99")
    assert "there is no event to draw" in failure("display", stored, "--skip-events", 99)
    assert "at most 100 events" in failure("display", stored, "--max-events", 101, status=2)
    assert "must end in .html" in failure("display", stored, "--output", "out.h5", status=2)
    assert "gone.h5: cannot read" in failure("display", "gone.h5")
    assert "no hits, tracks or vertices" in failure("display", "simulate", status=2)
    assert os.listdir() == []
    Path("display.html").write_text("precious")
    assert "display.html: the file exists" in failure("display", stored, status=2)
