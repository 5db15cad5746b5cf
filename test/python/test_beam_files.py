"""Pixels are read from files as test beams save them."""

import gzip
import shlex
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import failure, pixreco, table

GEOMETRY = "module,rows,cols,pitchX,pitchY,detId\n0,50,80,0.002,0.002,{}\n1,50,80,0.002,0.002,{}\n"
LONG_IDS = (2**64 - 1, 2**64 - 2)  # A double cannot tell these apart.
PIXELS = [(3, 0, 0, 0, 5), (3, 0, 49, 79, 7), (3, 1, 10, 20, 0), (4, 1, 11, 21, 300), (2**40, 0, 5, 6, 65535)]
OUR_NAMES = ("event", "module", "row", "col", "adc")
JOB = ("run", "job.yaml", "--data", ".", "--output", "out/", "--force")


@pytest.fixture(autouse=True)
def job(in_empty_folder):
    Path("geometry.csv").write_text(GEOMETRY.format(*LONG_IDS))
    Path("job.yaml").write_text(
        "source: {type: DigiFile}\nconditions: {type: GeometryFile}\noutputs: {tables: {pixels: source.pixels}}\n"
    )


def flags(settings):
    return [word for key, value in settings.items() for word in ("--set", f"source.{key}={value}")]


def stored_pixels():
    return [tuple(map(int, line.split(","))) for line in Path("out/pixels.csv").read_text().splitlines()[1:]]


def read(*words, **settings):
    pixreco(*JOB, *words, *flags(settings))
    return stored_pixels()


def refusal(status=1, **settings):
    return failure(*JOB, *flags(settings), status=status)


def csv_text(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def write(header, rows, name="digis.csv"):
    Path(name).write_text(csv_text(header, rows))


def records(rows, names=OUR_NAMES, types=("<i8", "u1", "<u2", ">u2", "<f4")):
    return np.array(rows, list(zip(names, types, strict=True)))


def test_the_flag_in_the_message_reads_a_file_with_other_names():
    write("Event_Number,frame,plane,column,row,charge", [(e, 9, m, c + 1, r + 1, q) for e, m, r, c, q in PIXELS])
    message = refusal()
    assert "digis.csv:1: the header lacks the columns event, col" in message
    assert "its columns are 'Event_Number', 'frame', 'plane', 'column', 'row', 'charge'" in message
    flag = shlex.split(message[message.index("--set") :])
    assert "digis.csv:3: row 50, col 80 is outside module 0" in failure(*JOB, *flag)
    assert "source.firstIndex=1" in failure(*JOB, *flag)
    assert read(*flag, firstIndex=1) == PIXELS


def test_what_is_wrong_with_the_names_is_said():
    write("Run 5, in May\n\nt (ns);it's x;Y".replace(";", ","), [(1, 2, 3)])
    assert "digis.csv:3: the header lacks the columns event, row, col; its columns are 't (ns)'" in refusal()
    message = refusal(columns='{col: "it\'s x"}')
    assert shlex.split(message[message.index("--set") : message.index(". Without")])[1] == (
        'source.columns={event: NAME, row: Y, col: "it\'s x"}'
    )
    write(",".join(OUR_NAMES), PIXELS)
    assert "lacks the column tot" in refusal(columns="{adc: tot}")
    assert "the column 'row' would be both row and col" in refusal(columns="{col: row}")
    assert "unknown key 'column'" in refusal(columns="{column: x}", status=2)
    assert "digis.csv:2: row 0, col 0 is outside" in refusal(firstIndex=1)


@pytest.mark.parametrize(
    ("top", "separator"), [("", ","), ("\ufeff", ", "), ("", " ,"), ("Run 5\n# 3 planes\n\n", "  "), ("", "\t")]
)
def test_a_file_without_a_header_is_given_one(top, separator):
    Path("digis.csv").write_text(top + csv_text("", PIXELS).lstrip().replace(",", separator))
    assert read(header=list(OUR_NAMES)) == PIXELS
    assert "the line does not have the 3 fields that are named" in refusal(header="[event, row, col]")
    assert top or "no line names any columns. If it has no header, give one" in refusal()


def test_without_a_header_a_line_may_end_with_a_separator():
    Path("digis.csv").write_text("1;0;2;3;4;\n")
    assert read(header=list(OUR_NAMES)) == [(1, 0, 2, 3, 4)]


@pytest.mark.parametrize("bad", ["NaN", "", "#DIV/0!"])
def test_without_a_header_a_bad_first_row_is_not_taken_for_a_title(bad):
    Path("digis.csv").write_text(f"{bad},0,1,1,1\n2,0,1,1,1\n")
    assert "digis.csv:1: event " in refusal(header=list(OUR_NAMES))


def test_a_module_is_named_by_a_detector_id_of_64_bits():
    write("event,geometry_id,row,col,adc", [(e, LONG_IDS[m], r, c, q) for e, m, r, c, q in PIXELS])
    assert read(columns="{detId: geometry_id}") == PIXELS
    assert "name its column as detId" in refusal(columns="{module: geometry_id}")
    write("event,detId,row,col,adc", [(1, 2**32 - 1, 0, 0, 1)])
    assert "digis.csv:2: no module of the geometry has the detId 4294967295" in refusal()
    Path("geometry.csv").write_text(GEOMETRY.format(2**63, 2**63))
    assert f"geometry.csv:3: module 1: its detector id, {2**63}, is also that of module 0" in refusal()


def test_the_charge_may_be_absent_or_fractional():
    write("event,module,row,col,tot", PIXELS)
    assert "each pixel has a charge of 1. To name one, use --set 'source.columns={adc: tot}'" in pixreco(*JOB).stderr
    assert stored_pixels() == [(*pixel[:4], 1) for pixel in PIXELS]

    write(",".join(OUR_NAMES), [(1, 0, 1, i, q) for i, q in enumerate(["0.126", "1.24e-1", "3", "655.35", '"0,5"'])])
    assert "digis.csv:2: adc is '0.126', which is not a whole number; --set source.chargeScale" in refusal()
    assert [pixel[4] for pixel in read(chargeScale=100)] == [13, 12, 300, 65535, 50]
    assert "digis.csv:5: adc is '655.35', which is above 65535 when it is scaled" in refusal(chargeScale=101)


def write_planes():
    for plane in (0, 1):
        write("event,row,col,adc", [(e, r, c, q) for e, m, r, c, q in PIXELS if m == plane], f"plane{plane}.csv")


def test_one_file_for_each_plane_is_joined_by_event_number():
    write_planes()
    assert read(file="plane*.csv") == PIXELS
    assert read(file="[plane1.csv, plane0.csv]", planes="[1, 0]") == PIXELS
    assert read(file="plane1.csv", planes=1) == PIXELS[2:4]
    write(",".join(OUR_NAMES), [pixel for pixel in PIXELS if pixel[1] == 0])
    assert read(file="[digis.csv, plane1.csv]", planes="[null, 1]") == PIXELS

    write("event,row,col,adc", [(2**41, 1, 1, 1)], "later.csv")
    assert read(file="[plane0.csv, plane1.csv, later.csv]", planes="[0, 1, 1]") == [*PIXELS, (2**41, 1, 1, 1, 1)]
    assert "plane1.csv:2: event 3 comes after event 2199023255552" in refusal(
        file="[plane0.csv, later.csv, plane1.csv]", planes="[0, 1, 1]"
    )


def test_a_plane_is_never_guessed():
    write_planes()
    assert "plane1.csv: the geometry has 2 modules, but the table lacks the column module" in refusal(file="plane1.csv")
    assert "the geometry has no module 2" in refusal(file="plane1.csv", planes=2, status=2)
    assert "a plane for each of the 2 files, found 3" in refusal(file="plane*.csv", planes="[0, 1, 1]", status=2)
    write(",".join(OUR_NAMES), PIXELS)
    assert "it has a column for the module" in refusal(planes=1)
    assert {pixel[1] for pixel in read(planes=1, columns="{module: null}")} == {1}

    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,50,80,1,1\n")
    assert [pixel[:2] for pixel in read(file="plane*.csv")] == [(3, 0), (3, 0), (2**40, 0), (3, 0), (4, 0)]


def test_each_file_may_be_one_event():
    for number in (9, 10):
        write("module,row,col", [(1, number, 2), (0, number, 3)], f"event{number}.csv")
    assert read(file="event*.csv", columns="{event: null}") == [
        (event, module, row, col, 1) for event, row in ((1, 9), (2, 10)) for module, col in ((1, 2), (0, 3))
    ]


def many_pixels():
    """They fill several of the readers' buffers."""
    return [(i // 3, i % 2, i % 50, i * 7 % 80, i % 1000) for i in range(40_000)]


def test_gzipped_tables_are_read_and_damage_is_found():
    rows = many_pixels()
    text = csv_text(",".join(OUR_NAMES), rows).encode()
    packed = gzip.compress(text[:1001]) + gzip.compress(text[1001:])  # as `cat` joins them
    Path("geometry.csv").write_bytes(gzip.compress(Path("geometry.csv").read_bytes()))
    Path("digis.csv.gz").write_bytes(packed)
    assert read(file="digis.csv.gz") == rows
    for cut in (5, 4000):
        Path("digis.csv.gz").write_bytes(packed[:-cut])
        assert "digis.csv.gz: the gzipped file has been cut short" in refusal(file="digis.csv.gz")
    Path("digis.csv.gz").write_bytes(packed[:-8] + bytes(8))
    assert "digis.csv.gz: the gzipped file is damaged" in refusal(file="digis.csv.gz")


def test_an_hdf5_table_of_records_is_read():
    rows = many_pixels()
    with h5py.File("hits.h5", "w") as file:
        file["meta_data"] = np.zeros(3, [("event", "i8"), ("name", "S8")])
        file["occupancy"] = np.zeros((4, 4))
        file.create_dataset("run/Hits", data=records(rows), chunks=(5000,), compression="gzip", shuffle=True)
    assert read(file="hits.h5") == rows

    with h5py.File("hits.h5", "a") as file:
        file["Ids"] = records([(7, LONG_IDS[1], 1, 2, 3)], ("event", "detId", "row", "col", "adc"), ["u8"] * 5)
    assert "choose one of /Ids, /run/Hits with --set source.table=NAME" in refusal(file="hits.h5")
    assert read(file="hits.h5", table="Ids") == [(7, 1, 1, 2, 3)]
    assert "it has no table /Hits" in refusal(file="hits.h5", table="Hits")
    assert "the table /meta_data lacks the columns row, col; its columns are 'event', 'name'" in refusal(
        file="hits.h5", table="meta_data"
    )


@pytest.mark.parametrize(
    ("types", "row", "message"),
    [
        (["i8"] * 5, (2, 0, -1, 1, 1), "hits.h5:/Hits[1]: row is '-1', which is negative"),
        (["i8"] * 5, (2, 0, 1, 65536, 1), "hits.h5:/Hits[1]: col is '65536', which is above 65535"),
        (["f8"] * 5, (2, 0, 1.5, 1, 1), "row is '1.5', which is not a whole number"),
        (["f8"] * 5, (2, 0, 1, 1, np.nan), "adc is 'nan', which is not a number"),
        (["i8"] * 4 + ["S4"], (2, 0, 1, 1, 1), "the column 'adc' does not hold one number in each record"),
    ],
)
def test_a_bad_record_is_named(types, row, message):
    with h5py.File("hits.h5", "w") as file:
        file["Hits"] = records([(1, 0, 1, 1, 1), row], types=types)
    assert message in refusal(file="hits.h5")


def test_a_frame_as_pandas_saves_it_by_default_is_refused_with_advice():
    with h5py.File("hits.h5", "w") as file:
        file["hits/table"] = np.zeros(3, [("index", "i8"), ("values_block_0", "i8", 5)])
    assert "to_hdf(format='table', data_columns=True)" in refusal(file="hits.h5")


def test_a_missing_filter_is_named_with_its_package():
    blosc = 32001
    with h5py.File("hits.h5", "w") as file:
        file.create_dataset("Hits", (5,), records(PIXELS).dtype, compression=blosc, allow_unknown_filter=True)
    message = failure(*JOB, "--set", "source.file=hits.h5", prefix=("env", "HDF5_PLUGIN_PATH=."))
    assert "(number 32001), which is missing; install the Debian package hdf5-filter-plugin-blosc-serial" in message


def test_only_an_hdf5_file_loads_that_library():
    write(",".join(OUR_NAMES), PIXELS)
    with h5py.File("hits.h5", "w") as file:
        file["Hits"] = records(PIXELS)
    for name in ("digis.csv", "hits.h5"):
        loaded = pixreco(*JOB, "--set", f"source.file={name}", prefix=("env", "LD_DEBUG=files")).stderr
        assert ("libhdf5" in loaded) == (name == "hits.h5")


def test_events_are_built_from_a_time_window():
    start = 1_700_000_000_000_000_000  # A double has no nanoseconds here.
    delays = [30, 0, 100, 101, 250, 201, 202, 900]
    write("toa,module,row,col", [(start + delay, 0, 1, i) for i, delay in enumerate(delays)])
    pixels = read(columns="{time: toa}", timeWindow=100)
    assert [(pixel[0], pixel[3]) for pixel in pixels] == [
        (1, 1),
        (1, 0),
        (1, 2),
        (2, 3),
        (2, 5),
        (3, 6),
        (3, 4),
        (4, 7),
    ]
    assert read(columns="{time: toa}", timeWindow=100, timeDisorder=49) == pixels
    message = refusal(columns="{time: toa}", timeWindow=100, timeDisorder=48)
    assert "digis.csv:7: its time is 49 before that at ./digis.csv:6, and source.timeDisorder allows 48" in message
    assert "set source.timeWindow" in refusal()
    assert "--set source.timeWindow=LENGTH" in refusal(columns="{time: toa}", status=2)


def test_planes_are_joined_by_time_as_if_they_had_been_sorted():
    random = np.random.default_rng(1)
    window, disorder = 25.0, 400.0
    hits = []
    for plane in (0, 1):
        times = np.cumsum(random.integers(0, 60, 3000)) * 1.5625 - 1000
        times = times[np.argsort(times + random.uniform(0, disorder, len(times)))]
        rows = [(time, i % 50, i // 50) for i, time in enumerate(times.tolist())]
        write("time,row,col", rows, f"plane{plane}.csv")
        hits += [(time, plane, row, col) for time, row, col in rows]

    expected, starts = [], []
    for time, *pixel in sorted(hits):
        if not starts or time > starts[-1] + window:
            starts.append(time)
        expected.append((len(starts), *pixel, 1))
    stored = ("--set", "outputs.tables.time=source.time")
    assert sorted(read(*stored, file="plane*.csv", timeWindow=window, timeDisorder=disorder)) == sorted(expected)
    assert table("out", "time")["time"].tolist() == starts
